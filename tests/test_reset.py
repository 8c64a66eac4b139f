"""`--reset async-low`. The benches pulse it between two clock edges, and watch the outputs."""

import json

import pytest
from support import (
    TOY,
    assert_lint_clean,
    assert_verifies,
    cli,
    cli_json,
    edit,
    prime_order_curve,
    run_testbench,
    slow,
)

import bincurve
from benchmarks.jobs import LIBERTY
from bincurve.catalogue.presets import PRESETS
from bincurve.errors import BadInput, CheckFailed
from bincurve.formats import manifest
from bincurve.proofs import asynchronous_reset
from bincurve.proofs.subject import Subject

CURVE = prime_order_curve((7, 1, 0), 1, 9)


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        *((name, {}) if name == "fast" else slow(name, {}) for name in PRESETS),
        *(slow("tag", {"bus": bus}) for bus in ("apb", "axi4-lite")),
    ],
    ids=str,
)
def test_every_preset(preset, options, generate):
    path = generate(CURVE, preset, reset="async-low", **options)
    top = json.loads((path / "manifest.json").read_text())["top"]
    for name in (f"rtl/{top}.sv", "bincurve.vhd", "bincurve.sdc"):
        assert "rst_ni" in (path / name).read_text()
    assert_lint_clean(path)
    assert_verifies(path)
    run_testbench(path)
    assert asynchronous_reset.verdict(Subject(manifest.load(path))).status == "proved"


@pytest.mark.parametrize(
    ("module", "old", "new"),
    [
        ("reset_synchroniser", " or negedge rst_ni", ""),
        slow("core", "rst ? '0 : x_inside", "x_inside"),
    ],
)
def test_a_late_reset_and_an_output_that_stays_are_found(module, old, new, generate):
    path = generate(TOY, "fast", reset="async-low")
    edit(path / f"rtl/bincurve_{module}.sv", old, new)
    assert asynchronous_reset.verdict(Subject(manifest.load(path))).status == "failed"
    with pytest.raises(CheckFailed, match="not zero during the reset"):
        assert_verifies(path)


@pytest.mark.slow
def test_the_other_commands(generate, monkeypatch):
    path = generate(TOY, "tag", reset="async-low")
    assert {each["status"] for each in cli_json("prove", path)["properties"]} == {
        "proved",
        "not applicable",
    }
    for target in (("xc7",), ("ice40",), ("asic", "--liberty", LIBERTY)):
        assert cli_json("report", path, "--target", *target)["ffs"] > 8 * TOY.m
    monkeypatch.setenv("BINCURVE_SIMULATOR", "cxxrtl")
    assert_verifies(path)


def test_an_unknown_reset(tmp_path):
    asked = ("generate", "--curve", "B-163", "--reset", "async", "-o", tmp_path)
    assert "sync-high, async-low" in cli(*asked, status=2).stderr
    with pytest.raises(BadInput, match="no reset"):
        bincurve.Design(TOY, reset=None)
