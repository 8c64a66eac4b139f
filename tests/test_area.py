"""The main limits on area. benchmarks/targets.md shows each beside its figure."""

import pytest
from support import in_ci

from benchmarks import headline
from benchmarks.jobs import Job
from bincurve.interface.buses import BUSES

pytestmark = pytest.mark.slow

TWENTY_MINUTES = 1200


def measured(job):
    figures = job.measure(TWENTY_MINUTES)
    assert "error" not in figures, figures["error"]
    return figures


def cases(limits, quick_presets):
    for job, cycles, luts in limits:
        yield in_ci(job, cycles, luts) if job.preset in quick_presets else (job, cycles, luts)


@pytest.mark.parametrize(
    ("job", "cycles", "luts"), list(cases(headline.BARE_LIMITS, ("small", "balanced"))), ids=str
)
def test_a_bare_core(job, cycles, luts):
    figures = measured(job)
    assert figures["cycles"] <= cycles
    assert figures["luts"] <= luts


@pytest.mark.parametrize(
    ("job", "cycles", "luts"),
    list(cases(headline.DEFAULT_LIMITS, ("tiny", "small", "balanced", "fast"))),
    ids=str,
)
def test_a_default_core_beats_the_published_design(job, cycles, luts):
    figures = measured(job)
    assert figures["cycles"] < cycles
    assert figures["luts"] < luts


@pytest.mark.parametrize(
    ("preset", "limit"), [("fast", 8_700), ("balanced", 4_450), ("fastest", 32_800)]
)
def test_the_protections_cost_no_more_than_this(preset, limit):
    assert measured(Job(preset))["luts"] <= limit


@pytest.mark.parametrize(("ours", "theirs", "limit"), headline.RIVALS, ids=str)
def test_area_x_time_on_the_ecp5(ours, theirs, limit):
    assert measured(ours.bare())["area_time"] <= limit * measured(theirs)["area_time"]


@pytest.mark.ci
def test_the_unit_for_arithmetic_mod_n():
    added = measured(headline.WITH_MOD_N)["luts"] - measured(headline.WITHOUT_MOD_N)["luts"]
    assert added <= headline.MOD_N_LUTS


@pytest.mark.parametrize("bus", BUSES)
def test_a_bus_wrapper(bus):
    assert measured(Job("small", options=f"bus={bus}"))["bus_luts"] <= 720


@pytest.mark.parametrize(
    ("options", "most_luts", "most_rams"),
    [("", 900, 4), ("operations=all", 1_200, 6), ("width=32", 1_600, 4)],
)
def test_tiny(options, most_luts, most_rams):
    figures = measured(Job("tiny", options=f"max-m=257 {options}"))
    assert figures["luts"] <= most_luts
    assert figures["brams"] <= most_rams


@pytest.mark.parametrize(
    ("job", "limit"),
    [
        (headline.FAST_BASE, 11_500),
        (headline.FAST_TAU, 13_000),
        (Job("fastest", "B-163", "operations=base"), 39_300),
        (Job("fastest", "K-163", "method=tau"), 38_000),
    ],
    ids=str,
)
def test_the_comb_and_the_tau_adic_method(job, limit):
    assert measured(job)["luts"] <= limit


@pytest.mark.ci
def test_tiny_with_key_slots():
    figures = measured(Job("tiny", "dstu257pb", "keys=4"))
    assert figures["luts"] <= 1_500
    assert figures["brams"] <= 8
