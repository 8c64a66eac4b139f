"""The word-wide core: any curve on one RTL, on every bus, with nothing to read but results."""

import re
from dataclasses import replace

import pytest
from driving import device_of, encoded
from support import (
    EXHAUSTIVE,
    TOY,
    assert_lint_clean,
    assert_right_everywhere,
    cli_json,
    edit,
    prime_order_curve,
    run_testbench,
    small_curve,
)

import bincurve
from bincurve.formats import manifest
from bincurve.interface.calls import Returned
from bincurve.proofs.prove import prove
from bincurve.proofs.subject import Subject
from bincurve.simulation import bus, driver
from bincurve.simulation.verify import verify

KOBLITZ = prime_order_curve((7, 1, 0), 0, 1)
DENSE = small_curve((9, 8, 7, 6, 5, 1, 0), 1, 3)


def rtl(path):
    return manifest.load(path).rtl()


@pytest.mark.parametrize(
    ("curves", "options"),
    [
        ([KOBLITZ, DENSE], {"width": 8, "operations": "all", "randomize": True, "bus": "wishbone"}),
        ([TOY], {"width": 32, "max_m": 70, "bus": "axi4-lite", "fabric": "gates", "wipe": False}),
        pytest.param(["B-163", "c2pnb208w1", "dstu173onb"], {}, marks=pytest.mark.slow),
        pytest.param(["dstu257pb"], {"width": 32, "operations": "all"}, marks=pytest.mark.slow),
    ],
)
def test_it_verifies_with_its_assertions(curves, options, generate, monkeypatch):
    monkeypatch.setenv("BINCURVE_SIMULATOR", "verilator")
    path = generate(curves, "tiny", **options)
    assert_lint_clean(path)
    folder = manifest.load(path)
    folder = replace(folder, sources=(*folder.sources, "sva/bincurve_assertions.sv"))
    summary = verify(folder, random_cases=1)
    assert (summary.failures, summary.passed > 40) == ([], True)


def test_every_request_of_a_small_curve(generate):
    assert_right_everywhere(generate(EXHAUSTIVE[0], "tiny", width=8, check_result=False))


@pytest.mark.slow
@pytest.mark.parametrize("numbers", [((5, 2, 0), 0, 1), ((5, 2, 0), 1, 1), ((5, 3, 0), 1, 6)])
def test_every_request_of_every_operation(numbers, generate):
    assert_right_everywhere(generate(prime_order_curve(*numbers), "tiny", operations="all"))


@pytest.mark.parametrize("width", [8, 16, 32])
def test_polynomials_with_middle_words(width, generate):
    """c2pnb208w1 has m a multiple of the width, and sect239k1 a term far from both ends."""
    names = ["B-163", "c2pnb208w1", "sect239k1", "c2pnb163v3"] if width > 8 else ["sect113r1"]
    simulation = bincurve.simulate(path := generate(names, "tiny", width=width))
    for on in manifest.load(path).curves:
        k = (1 << on.curve.m) // 7
        expected = ("ok", *on.domain.group.multiply(k, on.domain.base), on.cycles)
        assert simulation.multiply(k, curve=on.curve) == expected


def test_the_testbench_and_the_commands(generate):
    path = generate([KOBLITZ, TOY], "tiny", operations="validate")
    assert run_testbench(path).stdout.count("ok: ") > 10
    result = cli_json("run", path, "validate", "--curve", KOBLITZ.name)
    assert (result["status"], int(result["x"], 16)) == ("ok", KOBLITZ.gx)


def test_one_rtl_serves_the_driver_of_any_curve(generate):
    options = {"max_m": 40, "operations": "all"}
    ours, other = (
        generate(KOBLITZ, "tiny", **options),
        generate([EXHAUSTIVE[0], DENSE], "tiny", **options),
    )
    assert rtl(ours) == rtl(other)
    assert "decompress" not in (each.name for each in manifest.load(other).operations)
    (other / "rtl").rename(other / "unused")
    (ours / "rtl").rename(other / "rtl")
    with device_of(other) as call:
        call.use(DENSE)
        call.running.bus.reset()
        call.running.control("abort")
        expected = DENSE._group.multiply(5, DENSE._base_point)
        assert call("multiply", 5, None) == encoded(expected, DENSE)


def test_the_driver_of_another_width_is_refused(generate):
    ours, other = (manifest.load(generate(TOY, "tiny", width=width)) for width in (8, 16))
    with bus.connected(other) as top, driver.running([driver.compiled(ours)], top) as running:
        assert running.init(ours.curves[0]) == Returned.WRONG_DEVICE


@pytest.mark.parametrize(
    ("curve", "preset", "options", "cause"),
    [
        ("K-283", "tiny", {"max_m": 257}, "m = 283, but max-m is 257"),
        (TOY, "tiny", {"width": 12}, "takes 8, 16, 32"),
        (EXHAUSTIVE[0], "tiny", {"operations": "decompress"}, "odd m"),
        (DENSE, "small", {}, "7 terms.*tiny"),
    ],
)
def test_refusals(curve, preset, options, cause):
    with pytest.raises(bincurve.BincurveError, match=cause):
        bincurve.Design(curve, preset, **options)


@pytest.mark.parametrize(
    ("module", "old", "new", "broken"),
    [
        ("engine", "READABLE(32'h50)", "READABLE(32'h54)", "can be read"),
        ("word_processor", "read_i && !running_o &&", "read_i &&", "can be read"),
        ("word_sequencer", "round_o != '0;", "round_o != '0 && !is_odd_i;", "no operand"),
        (
            "word_processor",
            "writes_quotient ? QUOTIENT : d",
            "writes_quotient ? ONE : d",
            "constants",
        ),
        ("schoolbook", "a << row", "a << row / 2", "carry-less"),
        (
            "registers",
            "irq_enable_q <= data[0];",
            "irq_enable_q <= data[0]; if (writes) error_q <= data[1:0];",
            "the wrapper",
        ),
    ],
)
def test_each_proof_can_fail(module, old, new, broken, generate):
    path = generate(TOY, "tiny")
    edit(path / f"rtl/bincurve_{module}.sv", old, new)
    failed = [v.property for v in prove(Subject(manifest.load(path))) if v.status == "failed"]
    assert any(broken in title for title in failed), failed


def test_a_slot_that_is_not_wiped_is_found(generate):
    store = generate(TOY, "tiny") / "rtl/bincurve_store.sv"
    clear = {
        slot: re.search(rf"h(\w+);  // CLEAR  {slot}$", store.read_text(), re.M)[1]
        for slot in (2, 3)
    }
    edit(store, clear[3], clear[2])
    verdicts = prove(Subject(manifest.load(store.parent.parent)))
    # An abort and a command end with the same code, so neither wipes it.
    after_abort, after_command = (v.detail for v in verdicts if v.status == "failed")
    assert "writes slot 3, which an abort does not clear" in after_abort
    assert "leaves something in slot 3" in after_command
