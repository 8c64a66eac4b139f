"""The preset `tag`. Tests that run every preset cover it too."""

import json
import shutil
from dataclasses import replace
from random import Random

import pytest
from support import (
    EXHAUSTIVE,
    TOY,
    assert_lint_clean,
    assert_right_everywhere,
    assert_verifies,
    cli,
    cli_json,
    edit,
    run_testbench,
    slow,
    tool,
)

import bincurve
from benchmarks import faults, injection
from benchmarks.jobs import LIBERTY, curve_for
from bincurve.catalogue.options import PROTECTIONS
from bincurve.formats import manifest
from bincurve.interface.answers import x_with_no_point
from bincurve.leakage.assessment import assess
from bincurve.measure.asic import Mapped
from bincurve.proofs.prove import prove
from bincurve.proofs.subject import Subject
from bincurve.simulation import cases, input_changes
from bincurve.simulation.core import Simulation
from bincurve.simulation.requests import Change
from bincurve.simulation.verify import verify

BARE = dict.fromkeys(PROTECTIONS, False)
SMALLEST = {"x_only": True, "digit": 2, **BARE}


def on_a_chip(path):
    return cli_json("report", path, "--target", "asic", "--liberty", LIBERTY)


def failed_proofs(path):
    verdicts = prove(Subject(manifest.load(path)))
    return [each.property for each in verdicts if each.status not in ("proved", "not applicable")]


@pytest.mark.parametrize(
    ("index", "options"),
    [
        (1, SMALLEST),
        slow(0, {"x_only": True, "digit": 3}),
        slow(2, {"x_only": True, "digit": 1, "randomize": False}),
        slow(2, {"digit": 5, **BARE}),
    ],
    ids=str,
)
def test_every_scalar_and_every_x(index, options, generate):
    path = generate(EXHAUSTIVE[index], "tag", **options)
    assert_lint_clean(path)
    assert_right_everywhere(path)
    run_testbench(path)


def test_the_smallest_tag_at_a_real_size(generate):
    path = generate("B-163", "tag", **SMALLEST)
    entries, curve = json.loads((path / "manifest.json").read_text()), bincurve.curve("B-163")
    assert entries["holds_inputs"] and entries["fabric"] == "gates"
    assert "test_enable_i" in entries["ports"] and not {"y_i", "y_o"} & set(entries["ports"])
    assert entries["cycles"] <= 90_000

    domain = manifest.load(path).curves[0].domain
    x, _ = domain.group.multiply(0x1234, domain.base)
    for point in (f"{curve.gx:x}", f"{curve.gx:x},{curve.gy:x}", f"02{curve.gx:042x}"):
        shown = cli_json("mul", path, "--scalar", "1234", "--point", point)
        assert (int(shown["x"], 16), shown["y"]) == (x, None)
    twisted = ("--scalar", "1", "--point", f"{x_with_no_point(domain):x}")
    assert cli_json("mul", path, *twisted, status=1)["status"] == "invalid-point"


@pytest.mark.slow
@pytest.mark.parametrize(("curve", "options"), [("B-163", {}), ("K-163", {"x_only": True})])
def test_nists_keys(curve, options, generate, vector_file):
    path = generate(curve, "tag", **options)
    assert_lint_clean(path)
    assert_verifies(path, [vector_file("KeyPair.rsp")])
    assert failed_proofs(path) == []


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"x_only": True}, {"randomize": False}], ids=str)
def test_no_change_of_an_input_passes_in_any_cycle(options, generate):
    folder = manifest.load(generate(curve_for(41), "tag", digit=41, **options))
    (on,), random, pairs = folder.curves, Random(1), []
    for k in (0, 2, on.curve.n - 1, random.getrandbits(41)):
        before = cases.by_reference("", on, k, on.domain.base).changed(more={"entropy_i": 77})
        for what, other in input_changes.other_inputs(before.request, random):
            after = cases.by_reference("", on, other.k, other.point)
            for first in (*range(1, 45), *range(on.cycles - 200, on.cycles + 1)):
                for last in (
                    0,
                    random.choice([first, first + 3, random.randint(first, on.cycles)]),
                ):
                    changed = before.changed(change=Change(first, last, other.inputs()))
                    pairs.append(((k, what, first, last), changed, after))
    replies = Simulation(folder)._run([case.request for _, case, _ in pairs])
    passed = [
        title
        for (title, before, after), reply in zip(pairs, replies, strict=True)
        if input_changes.judge(before, after, reply)
    ]
    assert passed == []


@pytest.mark.slow
@pytest.mark.ci
def test_verify_sees_a_changed_input_that_passes(generate):
    path = generate(curve_for(41), "tag", digit=8)
    assert_verifies(path)
    edit(path / "rtl/bincurve_accumulator_shell.sv", ": fault_i || mismatch_i", ": mismatch_i")
    assert any("changes in cycle" in each for each in verify(manifest.load(path)).failures)


@pytest.mark.parametrize(
    ("module", "old", "new", "words"),
    [
        ("mul_step", "digit_i[n]}} & b_i) << n)", "digit_i[0]}} & b_i) << n)", "mul_step"),
        slow("accumulator_shell", "runs_o = !out_valid_o", "runs_o = 1'b1", "is held"),
        slow("accumulator_sequencer", "round != '0", "round != '0 && key_i != '0", "influences"),
    ],
)
def test_a_proof_can_fail(module, old, new, words, generate):
    path = generate(TOY, "tag", **SMALLEST)
    assert failed_proofs(path) == []
    edit(path / f"rtl/bincurve_{module}.sv", old, new)
    assert any(words in title for title in failed_proofs(path))


def test_only_a_chip_has_gated_clocks(generate):
    for fabric, is_gated in (("gates", True), ("lut4", False)):
        path = generate(TOY, "tag", fabric=fabric, **SMALLEST)
        assert (path / "rtl/bincurve_clock_gate.sv").exists() == is_gated
        assert ("create_generated_clock" in (path / "bincurve.sdc").read_text()) == is_gated


@pytest.mark.slow
def test_gating_shows_in_the_energy(generate):
    gated, enabled = (
        on_a_chip(generate(curve_for(9), "tag", fabric=fabric, **SMALLEST))
        for fabric in ("gates", "lut6")
    )
    assert (gated["clock_gates"], enabled["clock_gates"]) == (10, 0)
    assert gated["energy_nj"] < 0.7 * enabled["energy_nj"]
    assert gated["gate_equivalents"] < enabled["gate_equivalents"]


@pytest.mark.slow
def test_the_constraints_name_each_gated_clock(generate, tmp_path):
    path = generate(TOY, "tag", **SMALLEST)
    mapped = Mapped(manifest.load(path), LIBERTY, 600)
    # In a real flow the library's own cell stands here.
    (tmp_path / "gate.v").write_text(
        "module bincurve_clock_gate (clk_i, enable_i, test_enable_i, clk_o);\n"
        "input clk_i, enable_i, test_enable_i; output clk_o;\n"
        "AND2X1 gate (.A(clk_i), .B(enable_i), .Y(clk_o)); endmodule\n"
    )
    shutil.copy(mapped.path / "netlist.v", tmp_path)
    script = [f"read_liberty {LIBERTY}", "read_verilog gate.v", "read_verilog netlist.v"]
    script += ["link_design bincurve_core", f"read_sdc {path}/bincurve.sdc"]
    script += ['puts "clocks: [llength [all_clocks]]"', "exit"]
    (tmp_path / "check.tcl").write_text("\n".join(script))
    said = tool("sta", "-no_splash", "-no_init", "check.tcl", cwd=tmp_path).stdout
    assert f"clocks: {1 + mapped.clock_gates}" in said and "Error" not in said, said


@pytest.mark.slow
def test_area_and_energy(generate):
    assert on_a_chip(generate("B-163", "tag", **SMALLEST))["gate_equivalents"] <= 9_300
    default = on_a_chip(generate("B-163", "tag"))
    assert default["cycles"] <= 50_000 and default["energy_nj"] <= 6_500
    assert default["gate_equivalents"] <= 15_000


@pytest.mark.slow
@pytest.mark.parametrize("x_only", [False, True])
def test_no_fault_passes(x_only, generate):
    campaign = faults.on_operation(
        manifest.load(generate(curve_for(41), "tag", x_only=x_only)), 3000
    )
    for tally in campaign.values():
        # Nothing sees a flip in the result during the last few cycles.
        assert tally.outcomes["wrong"] <= 2 and tally.outcomes["hung"] == 0
        assert tally.outcomes["flagged"] > 500


@pytest.mark.slow
def test_an_offer_that_a_fault_drops_is_made_again(generate):
    folder = manifest.load(generate(TOY, "tag"))
    (on,) = folder.curves
    case = cases.by_reference("", on, 5, on.domain.base)
    with faults.faulty_ports(folder) as (make_runs, victims):
        (valid,) = (each for each in victims if each.name.strip("\\ ") == "out_valid_o")
        moments = range(on.cycles - 3, on.cycles + 4)
        runs = [(case, injection.Fault(valid, injection.WHOLE, cycle)) for cycle in moments]
        assert make_runs(runs).outcomes == {"right": len(runs)}


@pytest.mark.slow
def test_no_fault_lets_an_x_on_the_twist_through(generate):
    folder, random = manifest.load(generate(curve_for(41), "tag", x_only=True, digit=14)), Random(1)
    (on,), runs = folder.curves, []
    with faults.faulty_ports(folder) as (make_runs, victims):
        for _ in range(4000):
            k = random.choice([0, random.getrandbits(41)])
            case = cases.by_reference("", on, k, (x_with_no_point(on.domain), 0))
            late = injection.draw("flip", victims, 400, random)
            runs.append((case, replace(late, cycle=on.cycles - 2 - late.cycle)))
        assert make_runs(runs).causes == {}


@pytest.mark.slow
@pytest.mark.parametrize("x_only", [False, True])
def test_one_trace_shows_the_key_only_without_randomize(x_only, generate):
    def bits_read(**options):
        folder = manifest.load(generate(curve_for(79), "tag", x_only=x_only, digit=20, **options))
        found = assess(folder, folder.curves[0], 2000)
        return max(found.bits_read, found.changes_read)

    # Guessing stays below this by four standard errors.
    assert bits_read() < 0.512
    assert bits_read(randomize=False) > (0.53 if x_only else 0.6)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--set", "x-only=true", "--bus", "apb"), "needs y"),
        (("--curve", "K-163"), "takes one curve"),
        (("--set", "operations=add"), "cannot have the operation add"),
    ],
)
def test_refusals(arguments, words, tmp_path):
    asked = ("generate", "--curve", "B-163", "--preset", "tag", "-o", tmp_path / "core")
    assert words in cli(*asked, *arguments, status=2).stderr
