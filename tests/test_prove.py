"""The proofs hold on every preset, and each of them can fail."""

import re

import pytest
from support import EXHAUSTIVE, TOY, cli, cli_json, edit, small_curve

from bincurve.arch.presets import PRESETS
from bincurve.flows.proofs.subject import Subject
from bincurve.flows.prove import prove
from bincurve.formats import manifest


def statuses(path):
    return {verdict.status for verdict in prove(Subject(manifest.load(path)))}


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset(preset, generate):
    assert statuses(generate(TOY, preset, bus="apb")) == {"proved"}


@pytest.mark.parametrize(
    ("curves", "preset", "options"),
    [
        ("B-163", "fast", {}),
        ("B-163", "bit-serial", {}),
        ("sect113r1", "small", {}),
        (TOY, "hpecc", {"fabric": "lut4", "segment": 3}),
        ([TOY, EXHAUSTIVE[0]], "balanced", {"leaf": 2}),
        (TOY, "pdpa", {"multiplier": "interleaved"}),
        ("sect113r1", "microcoded", {"ways": 7}),
        pytest.param("B-571", "fast", {}, marks=pytest.mark.slow),
    ],
)
def test_larger_and_other_cores(curves, preset, options, generate):
    assert statuses(generate(curves, preset, **options)) == {"proved", "not applicable"}


def test_a_key_dependent_program_is_called_so(generate):
    path = generate(TOY, "microcoded", program="affine")
    assert re.search(r"depends on the key .* k = 0x1 takes \d+ cycles", cli("prove", path).stdout)
    edit(path / "manifest.json", '"constant_time": false', '"constant_time": true')
    assert cli_json("prove", path, status=1)["failed"] == 1


@pytest.mark.parametrize(
    ("module", "old", "new", "failure"),
    [
        # Wrong for one pair of basis elements, and for one operand in 2^7.
        ("mul_parallel", ".d_i(reduced)", ".d_i(reduced ^ M'(a_i[3] & b_i[5]))", "bit 0 is not"),
        ("tile", ".d_i(product)", ".d_i(product ^ (a_i[3] & b_i[5]))", "a = 0x8, b = 0x20"),
        ("tile", ".d_i(product)", ".d_i(product ^ &a_i)", "not a linear or bilinear"),
        ("square", "W'(a_i);", "W'(a_i ^ a_i[2]);", "square .* a = 0x4"),
        ("shell", "(out_valid_o && out_ready_i)", "out_valid_o", "held until .*trace.vcd"),
        ("shell", " && status == OK", "", "outputs are zero"),
        ("sequencer", "rst_i || step_done", "step_done", "reset leads to idle"),
        (
            "key",
            "position_nq == '1;",
            "position_nq == '1 || &lower_bits_q;",
            "no operand influences",
        ),
        ("key", "position_nq == '1;", "1'b0;", "every request .* still low"),
        ("registers", "default: window = '0;", "default: window = k;", "scalar's register reaches"),
    ],
)
def test_a_planted_bug_is_found(module, old, new, failure, generate):
    path = generate(TOY, "hpecc", bus="wishbone")
    edit(path / f"rtl/bincurve_{module}.sv", old, new)
    failed = [v for v in prove(Subject(manifest.load(path))) if v.status == "failed"]
    assert any(re.search(failure, f"{v.property} {v.detail}") for v in failed), failed


@pytest.mark.parametrize(
    ("module", "old", "new"),
    [
        ("digits", "'(other_a_i)", "'(other_a_i ^ other_a_i[5])"),
        ("mul_serial", "b_q <= PRESET;", "b_q <= PRESET ^ 1;"),
    ],
)
def test_a_bug_in_a_side_operand_is_found(module, old, new, generate):
    path = generate(small_curve((8, 4, 3, 1, 0), 0x20, 0x53), "small", digit=1)
    edit(path / f"rtl/bincurve_{module}.sv", old, new)
    failed = [v.property for v in prove(Subject(manifest.load(path))) if v.status == "failed"]
    assert failed == ["mul_serial is right in GF(2^8), for all operands"]
