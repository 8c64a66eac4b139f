"""The folder's assertions hold under all that `verify` does, and they can fail."""

from dataclasses import replace

import pytest
from support import EXHAUSTIVE, TOY, edit, slow

from bincurve.errors import CheckFailed
from bincurve.formats import manifest
from bincurve.simulation.verify import verify

ASSERTIONS = "sva/bincurve_assertions.sv"


@pytest.fixture(autouse=True)
def under_verilator(monkeypatch):
    monkeypatch.setenv("BINCURVE_SIMULATOR", "verilator")


def verify_with_assertions(path):
    folder = manifest.load(path)
    assert ASSERTIONS not in folder.sources
    return verify(replace(folder, sources=(*folder.sources, ASSERTIONS)), random_cases=1)


@pytest.mark.parametrize(
    ("curves", "preset", "options"),
    [
        ([TOY, EXHAUSTIVE[0]], "fast", {"bus": "apb", "randomize": True}),
        (TOY, "microcoded", {"bus": "wishbone", "loadable": True}),
        slow(
            TOY,
            "pdpa",
            {"bus": "axi4-lite", "affine": False, "check_result": False, "randomize": False},
        ),
    ],
)
def test_they_hold(curves, preset, options, generate):
    summary = verify_with_assertions(generate(curves, preset, **options))
    assert summary.failures == []
    assert summary.passed > 70


@pytest.mark.parametrize(
    ("bus", "module", "old", "new", "rule"),
    [
        (None, "shell", "(out_valid_o && out_ready_i)", "out_valid_o", "holds_its_result"),
        ("apb", "registers", "in_valid && (in_ready || failed_q)", "in_valid", "caller_"),
        ("apb", "apb", "rst_i || !access_o", "rst_i || !s_apb_psel", "answers_"),
        ("wishbone", "wishbone", "{!refused_i,", "{1'b1,", "gives_one_answer"),
        ("axi4-lite", "axi4_lite", "refused_i, 1'b0}", "refused_i, refused_i}", "gives_okay"),
    ],
)
def test_they_can_fail(bus, module, old, new, rule, generate):
    path = generate(TOY, "hpecc", bus=bus)
    edit(path / f"rtl/bincurve_{module}.sv", old, new)
    with pytest.raises(CheckFailed, match=rule):
        verify_with_assertions(path)
