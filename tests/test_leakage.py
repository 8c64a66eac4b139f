"""The leakage assessment finds what is planted, and nothing where there is nothing."""

import re

import numpy as np
import pytest
from support import TOY, cli_json, edit, slow, small_curve

from benchmarks.jobs import curve_for
from bincurve.formats import manifest
from bincurve.leakage.assessment import assess
from bincurve.leakage.statistics import THRESHOLD, Moments, welch_t
from bincurve.simulation.requests import Request
from bincurve.simulation.switching import Switching

CURVE = small_curve((11, 2, 0), 1, 0x2B)
SPY = """
  logic [399:0] spy_q;
  always_ff @(posedge clk_i) spy_q <= start ? '0 : spy_q ^ {400{advance && key_bit}};
endmodule"""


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
    path = generate(CURVE, randomize=True)
    before = assessed(path)
    edit(path / "rtl/bincurve_core.sv", "endmodule", SPY)
    after = assessed(path)
    assert before.bits_read < 0.9 < 0.99 < after.bits_read
    assert after.by_register["spy_q"] > THRESHOLD < np.abs(after.t).max()

    folder = manifest.load(path)
    switching, (on,) = Switching(folder), folder.curves
    with switching.recording() as record:
        traces = [record(Request(on, k, on.domain.base)) for k in (0, 0b101_0000_0110)]
    counts = np.frombuffer(traces[1], np.uint16).reshape(-1, len(switching.registers))
    assert counts[:, switching.registers.index("spy_q")].sum() == 4 * 400
    assert len(counts) == on.cycles + 1


def test_two_sets_from_one_distribution_show_nothing(generate):
    found = assessed(
        generate(CURVE, randomize=True), first_set=lambda random: random.getrandbits(11)
    )
    assert 1 < np.abs(found.t).max() < THRESHOLD


@pytest.mark.parametrize("preset", ["hpecc", "tiny"])
def test_the_command(preset, generate, tmp_path):
    figures = cli_json("leakage", generate(TOY, preset), "--traces", "100", "-o", tmp_path / "out")
    assert (figures["traces"], figures["max_t"] > THRESHOLD) == (100, True)
    assert figures["length_read"] > 2 * figures["length_by_guessing"]
    assert (tmp_path / "out/leakage.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("preset", ["fast", slow("balanced"), slow("small")])
def test_randomize_hides_the_length_and_the_bits_from_one_trace(preset, generate):
    plain, hidden = (
        assessed(generate(curve_for(41), preset, randomize=on), 200) for on in (False, True)
    )
    assert min(plain.length_read, plain.changes_read) > 0.8
    assert hidden.length_read < 0.2
    assert max(hidden.bits_read, hidden.changes_read) < 0.56


def test_a_balanced_twin_makes_up_its_registers_toggles(generate):
    folder = manifest.load(generate(TOY, "tiny", randomize=True))
    switching, (on,) = Switching(folder), folder.curves
    watched = [
        re.search("u_last_bit|u_condition", name) is not None for name in switching.registers
    ]
    with switching.recording() as record:
        traces = [record(Request(on, k, on.domain.base)) for k in (0b0000110, 0b0101010)]
    first, second = (np.frombuffer(t, np.uint16).reshape(-1, len(watched)) for t in traces)
    assert (first[:, watched] != second[:, watched]).any()
    assert (first[:, watched].sum(axis=1) == second[:, watched].sum(axis=1)).all()
