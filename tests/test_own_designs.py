"""For researchers: a replaced multiplier, a user's folder in a sweep, and the script for Vivado."""

import csv
import json
import shutil

import pytest
from support import TOY, cli, cli_json, edit, tool
from test_docs import ROOT, blocks

from bincurve.algebra import catalogue

BARE = {"check_result": False, "wipe": False, "randomize": False}
# With these options few designs need a slow search, and with this limit none is measured.
NARROW_SWEEP = ("--set=powers=0", "--set=multipliers=1", "--set=stages=2", "--max-luts=10")


@pytest.fixture
def own_folder(generate):
    """With the guide's multiplier, which is for two stages and one curve."""
    path = generate(TOY, "fast", **BARE)
    (source,) = (text for _, text, name in blocks(ROOT / "docs/guides/baseline.md") if name)
    (path / "rtl/bincurve_mul_parallel.sv").write_text(source)
    return path


def break_the_multiplier(path):
    edit(path / "rtl/bincurve_mul_parallel.sv", "i >= 0", "i > 0")


@pytest.fixture
def explore(tmp_path):
    (tmp_path / "toy.json").write_text(json.dumps(catalogue.to_row(TOY)))

    def run(*arguments, status):
        where = ("--curve", "toy.json", "--target", "xc7", "-o", "sweep")
        return cli("explore", *where, *NARROW_SWEEP, *arguments, status=status, cwd=tmp_path)

    return run


@pytest.mark.slow
@pytest.mark.ci
def test_verify_and_prove_judge_a_replaced_multiplier(own_folder):
    def of_the_multiplier(status):
        verdicts = cli_json("prove", own_folder, status=status)["properties"]
        return [each["status"] for each in verdicts if each["property"].startswith("mul_parallel")]

    cli("verify", own_folder, "--random", "2")
    assert of_the_multiplier(status=0) == ["proved"]
    break_the_multiplier(own_folder)
    cli("verify", own_folder, "--random", "2", status=1)
    assert of_the_multiplier(status=1) == ["failed"]


@pytest.mark.slow
@pytest.mark.ci
def test_explore_includes_a_folder_only_if_it_is_right(own_folder, explore, tmp_path):
    # A spreadsheet would run this name, and Matplotlib would read it as a formula.
    name = "=mine $\\x$"
    shutil.copytree(own_folder, tmp_path / name)
    break_the_multiplier(own_folder)
    done = explore("--include", name, "--include", own_folder.name, status=1)
    assert "fails `verify`" in done.stderr
    with (tmp_path / "sweep/results.csv").open() as table:
        rows = {row["preset"]: row for row in csv.DictReader(table)}
    assert rows[f"{own_folder.name}/"]["status"] == "failed"
    mine, figures = rows[f"'{name}/"], cli_json("report", tmp_path / name, "--target", "xc7")
    assert (mine["status"], mine["pareto"], mine["fits"]) == ("measured", "true", "false")
    assert (int(mine["luts"]), int(mine["cycles"])) == (figures["luts"], figures["cycles"])
    assert "differs from the other designs in check-result, wipe, randomize" in mine["reason"]


def test_explore_refuses_a_folder_that_does_not_compare(generate, explore, tmp_path):
    other = generate("sect113r1", "tiny")
    assert "but the sweep is for" in explore("--include", other, status=2).stderr
    plain = ("--include", generate(TOY, "tiny"), "--operation", "base")
    assert "does not have the operation base" in explore(*plain, status=2).stderr
    assert not (tmp_path / "sweep").exists()


# Stands in for Vivado, so it can show only that the script is sound Tcl, and its arithmetic.
VIVADO = """
proc read_verilog {flag files} { foreach name $files { puts "read [file exists $name]" } }
proc read_xdc {args} { source [lindex $args end] }
proc report_utilization {args} {
  return "| Slice LUTs   | 901 | 0 |\\n| Slice Registers | 1852 | 0 |\\n| Slice   | 412 | 0 |"
}
proc get_property {name path} { return -0.5 }
proc unknown {args} { puts $args }
source [lindex $argv end]
"""


def test_the_script_for_vivado(generate, tmp_path):
    path = generate(TOY, "tiny", name="ecc").rename(tmp_path / "a folder")
    script = path / "ecc_vivado.tcl"
    assert "NOT RUN" in script.read_text()
    (tmp_path / "vivado.tcl").write_text(VIVADO)
    lines = tool("tclsh", "vivado.tcl", "xc7a35t", "2", script, cwd=tmp_path).stdout.splitlines()
    assert lines.count("read 1") == len((path / "files.f").read_text().split())
    assert any(line.startswith("create_clock -name clk -period 2 ") for line in lines)
    assert "synth_design -top ecc_top -part xc7a35t -mode out_of_context" in lines
    assert {"LUTs: 901", "flip-flops: 1852", "slices: 412", "clock rate: 400.0 MHz"} <= set(lines)
