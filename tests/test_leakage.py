"""The leakage assessment finds what is planted, and nothing where there is nothing."""

import re

import numpy as np
import pytest
from support import TOY, cli, cli_json, edit, slow, small_curve

from benchmarks.jobs import KOBLITZ_41, Job, curve_for
from bincurve.formats import manifest
from bincurve.leakage.assessment import assess
from bincurve.leakage.statistics import THRESHOLD, Moments, welch_t
from bincurve.simulation.requests import Request
from bincurve.simulation.switching import Switching

CURVE = small_curve((11, 2, 0), 1, 0x2B)
SPY = """
  logic [399:0] spy_q;
  always_ff @(posedge clk_i) spy_q <= start ? '0 : spy_q ^ {400{advance && unused_key_bit}};
endmodule"""
# With 1,000 traces of 41 bits, guessing stays below this by four standard errors.
GUESSING_AT_MOST = 0.523


def assessed(path, traces=400, **more):
    folder = manifest.load(path)
    return assess(folder, folder.curves[0], traces, **more)


def test_welchs_t_on_numbers_worked_by_hand():
    sets = [Moments((1,)), Moments((1,))]
    for moments, values in zip(sets, ([1, 2, 3, 6], [5, 7, 9]), strict=True):
        for value in values:
            moments.add(np.array([value], float))
    assert welch_t(*sets)[0] == pytest.approx((3 - 7) / (14 / 3 / 4 + 4 / 3) ** 0.5)


def test_a_planted_leak_is_counted_named_and_read(generate):
    path = generate(CURVE)
    before = assessed(path)
    edit(path / "rtl/bincurve_core.sv", "endmodule", SPY)
    after = assessed(path)
    assert before.bits_read < 0.9 < 0.99 < after.bits_read
    assert after.by_register["spy_q"] > THRESHOLD < np.abs(after.t).max()

    folder = manifest.load(path)
    switching, (on,), k = Switching(folder), folder.curves, 0b101_0000_0110
    with switching.recording() as record:
        traces = [record(Request(on, each, on.domain.base)) for each in (0, k)]
    counts = np.frombuffer(traces[1], np.uint16).reshape(-1, len(switching.registers))
    walked_ones = (k + on.key_offset).bit_count() - 1
    # In the first cycle the spy is cleared of what the request before left in it.
    assert counts[1:, switching.registers.index("spy_q")].sum() == walked_ones * 400
    assert len(counts) == on.cycles + 1


def test_pooling_the_rounds_finds_a_few_toggles_among_a_multipliers(generate):
    """No single sample shows them: they are a quarter of the noise's standard deviation."""
    path = generate(curve_for(41))
    faint = SPY.replace("399", "3").replace("400", "4").replace("unused_key_bit", "key_flip")
    edit(path / "rtl/bincurve_core.sv", "endmodule", faint)
    assert assessed(path, 1000).changes_read > GUESSING_AT_MOST


def test_an_operation_is_chosen_by_name(generate, tmp_path):
    path = generate(TOY, "hpecc", operations="scalar-mac,add", check_result=True)
    options = ("--traces", "200", "-o", tmp_path / "out", "--operation")
    figures = cli_json("leakage", path, *options, "scalar-mac")
    assert figures["operation"] == "scalar-mac"
    assert any("u_residue" in name for name in figures["registers"])
    assert "takes no scalar" in cli("leakage", path, *options, "add", status=2).stderr


def test_two_sets_from_one_distribution_show_nothing(generate):
    found = assessed(generate(CURVE), first_set=lambda random: random.getrandbits(11))
    assert 1 < np.abs(found.t).max() < THRESHOLD


@pytest.mark.parametrize("preset", ["hpecc", "tiny"])
def test_the_command(preset, generate, tmp_path):
    path = generate(TOY, preset, randomize=False)
    figures = cli_json("leakage", path, "--traces", "100", "-o", tmp_path / "out")
    assert (figures["traces"], figures["max_t"] > THRESHOLD) == (100, True)
    assert figures["length_read"] > 2 * figures["length_by_guessing"]
    assert (tmp_path / "out/leakage.png").read_bytes().startswith(b"\x89PNG")


def assess_job(job, operation, traces):
    with job.generated() as folder:
        return assess(folder, folder.curves[0], traces, folder.operation(operation))


def test_without_randomize_one_trace_shows_the_key_and_its_length():
    found = assess_job(Job("fast", 41, "randomize=false"), "multiply", 200)
    assert min(found.length_read, found.changes_read) > 0.8


@pytest.mark.parametrize(
    ("job", "operation"),
    [
        (Job("fast", 41), "multiply"),
        (Job("fastest", 41), "multiply"),
        (Job("fast", 41, "operations=scalar-mac"), "scalar-mac"),
        *(slow(Job(name, KOBLITZ_41), "multiply") for name in ("fast", "fastest")),
        *(slow(Job(n, 41), "multiply") for n in ("tiny", "small", "balanced", "fewest-cycles")),
        *(slow(Job(n, 41, "bus=apb"), "multiply") for n in ("hpecc", "llecc", "bit-serial")),
        slow(Job("word-serial", 41, "bus=apb"), "multiply"),
        slow(Job("microcoded", 41, "bus=apb ways=8"), "multiply"),
        slow(Job("fastest", 41, "multipliers=2 stages=2"), "multiply"),
        slow(Job("fast", 41, "operations=scalar-divide"), "scalar-divide"),
        slow(Job("fast", 41, "operations=base"), "base"),
        *(slow(Job("tiny", 41, "operations=all"), f"scalar-{n}") for n in ("mac", "divide")),
    ],
    ids=str,
)
def test_by_default_one_trace_shows_neither_bits_nor_length(job, operation):
    found = assess_job(job, operation, 1000)
    assert max(found.bits_read, found.changes_read) < GUESSING_AT_MOST
    assert found.length_read < 0.13


@pytest.mark.slow
def test_nor_does_it_at_a_real_size_after_3000_traces():
    found = assess_job(Job("fast", "sect113r1"), "multiply", 3000)
    assert max(found.bits_read, found.changes_read) < 0.51


def test_a_balanced_shadow_makes_up_its_registers_toggles(generate):
    folder = manifest.load(generate(TOY, "tiny"))
    switching, (on,) = Switching(folder), folder.curves
    watched = [
        re.search("u_last_bit|u_started|u_condition", name) is not None
        for name in switching.registers
    ]
    with switching.recording() as record:
        traces = [record(Request(on, k, on.domain.base)) for k in (0b0000110, 0b0101010)]
    first, second = (np.frombuffer(t, np.uint16).reshape(-1, len(watched)) for t in traces)
    assert (first[:, watched] != second[:, watched]).any()
    assert (first[:, watched].sum(axis=1) == second[:, watched].sum(axis=1)).all()
