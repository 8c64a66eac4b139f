"""The generated folder: how it is written, and that it stands alone."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from support import (
    EXHAUSTIVE,
    TOY,
    assert_lint_clean,
    cli,
    edit,
    prime_order_curve,
    run_testbench,
    tool,
)

import bincurve
from bincurve.formats import manifest

ROOT = Path(__file__).parent.parent


def files(path):
    return {p.relative_to(path): p.read_bytes() for p in path.rglob("*") if p.is_file()}


@pytest.mark.parametrize("preset", ["fast", "llecc", "word-serial"])
def test_the_datasheets_command_gives_the_same_bytes(preset, generate, tmp_path, monkeypatch):
    path = generate(TOY, preset, name="ecc", fabric="lut4")
    command = re.search(r"bincurve (generate .*?)-o DIR", (path / "datasheet.md").read_text(), re.S)
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    cli(*shlex.split(command[1].replace("\\\n", "")), "-o", tmp_path / "again", cwd=path)
    assert files(tmp_path / "again") == files(path)


def test_the_datasheet_warns(generate):
    weak, strong = ((generate(c) / "datasheet.md").read_text() for c in (EXHAUSTIVE[0], "K-233"))
    assert "m = 4 is composite" in weak
    assert "The group is small" in weak
    assert "NIST has deprecated" in strong
    assert "Warning" not in strong
    last_cycle = bincurve.Design("K-233").cycles - 1
    assert re.search(rf"\| {last_cycle} \| \d+ \| FINISH_\d+ \| .*release", strong)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "a later bincurve"),
        ({"sources": ["../outside.sv"]}, "lies outside"),
        ({"sources": ["link.sv"]}, "lies outside"),
        ({"sources": ["gone.sv"]}, "is missing"),
        ({"core": "x; shell id"}, "not the name of a module"),
        ({"m": 8}, "as wide as"),
    ],
)
def test_a_manifest_is_not_trusted(change, cause, generate, tmp_path):
    path = generate(TOY)
    (tmp_path / "outside.sv").write_text("")
    (path / "link.sv").symlink_to(tmp_path / "outside.sv")
    entries = json.loads((path / "manifest.json").read_text())
    (path / "manifest.json").write_text(json.dumps(entries | change))
    assert cause in cli("mul", path, "--scalar", "1", status=2).stderr


def test_two_cores_fit_in_one_design(generate):
    folders = [generate(TOY, name="one"), generate(EXHAUSTIVE[0], "bit-serial", name="two")]
    sources = [path / line for path in folders for line in (path / "files.f").read_text().split()]
    tool("iverilog", "-g2012", "-t", "null", *sources)


@pytest.mark.parametrize(
    ("curves", "preset", "options"),
    [
        ([TOY, EXHAUSTIVE[0]], "fast", {}),
        (TOY, "llecc", {}),
        (TOY, "microcoded", {}),
        (TOY, "pdpa", {"affine": False}),
        ([TOY, EXHAUSTIVE[0]], "word-serial", {"bus": "apb", "randomize": True}),
        (
            TOY,
            "pdpa",
            {"bus": "wishbone", "affine": False, "check_result": False, "randomize": False},
        ),
        (TOY, "fewest-cycles", {"bus": "axi4-lite"}),
    ],
)
def test_the_testbench_under_icarus_passes_and_can_fail(curves, preset, options, generate):
    path = generate(curves, preset, **options)
    assert "PASS" in run_testbench(path).stdout
    edit(path / "rtl/bincurve_shell.sv", "result_o <= result_i", "result_o <= ~result_i")
    assert run_testbench(path).returncode != 0


@pytest.mark.slow
def test_the_testbench_under_verilator_and_fusesoc(generate, monkeypatch):
    path = generate(TOY, bus="apb")
    # conda-forge's Verilator names the compiler that it was built with.
    monkeypatch.setenv("MAKEFLAGS", "CXX=g++ LINK=g++ AR=ar")
    sources = ("-f", "files.f", "sva/bincurve_assertions.sv", "tb/bincurve_tb.sv")
    unoptimised = ("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0")
    tool(
        "verilator",
        "--binary",
        "--assert",
        *unoptimised,
        "--top-module",
        "bincurve_tb",
        *sources,
        cwd=path,
    )
    assert "PASS" in tool(path / "obj_dir/Vbincurve_tb").stdout
    fusesoc = (Path(sys.executable).with_name("fusesoc"), "--cores-root", ".", "run", "--target")
    runs = [tool(*fusesoc, t, "bincurve:generated:bincurve", cwd=path) for t in ("sim", "lint")]
    assert "PASS" in runs[0].stdout
    assert not any("deprecated" in (run.stdout + run.stderr).lower() for run in runs)


@pytest.mark.parametrize("name", ["synopsys", "verilator", "pragma", "synthesis"])
def test_a_name_never_begins_a_comment_and_so_is_no_pragma(name, generate):
    path = generate(TOY, name=name, bus="apb")
    assert_lint_clean(path)
    assert not any(re.search(rf"//\s*{name}_", p.read_text()) for p in path.rglob("*.sv"))


@pytest.mark.parametrize("name", ["stdint", "StdDef"])
def test_a_name_that_would_hide_a_c_header_is_refused(name):
    with pytest.raises(bincurve.BincurveError, match="would hide the C library's"):
        bincurve.Design(TOY, name=name, bus="apb")


def test_no_name_makes_two_of_the_drivers_identifiers_equal(generate):
    """With `--name field`, a helper called `field_multiply` would be the call `multiply`."""
    path = generate(TOY, "tiny", name="ecc")
    code = "".join(re.sub(r"//.*|#include.*", "", p.read_text()) for p in path.glob("driver/*"))
    identifiers = set(re.findall(r"\b[A-Za-z]\w*", code))
    prefixed = {word for word in identifiers if word.lower().startswith("ecc_")}
    endings = tuple(word[len("ecc") :] for word in prefixed)
    assert "_multiply" in endings
    assert [word for word in identifiers - prefixed if word.endswith(endings)] == []


@pytest.mark.parametrize("name", ["field", "multiply_and"])
def test_the_driver_compiles_under_an_awkward_name(name, generate):
    sources = (generate(TOY, "tiny", name=name) / "driver").glob("*.c")
    tool("gcc", "-fsyntax-only", "-Wall", "-Werror", *sources)


@pytest.mark.parametrize(
    ("preset", "options"),
    [("tiny", {"operations": "add,scalar-mac"}), ("small", {"bus": "apb"}), ("microcoded", {})],
    ids=str,
)
def test_a_folder_names_nothing_that_it_lacks(preset, options, generate):
    path = generate(prime_order_curve((7, 1, 0), 1, 9), preset, **options)
    folder, datasheet = manifest.load(path), (path / "datasheet.md").read_text()
    named_files = set(re.findall(r"\w+\.sv\b", "".join(p.read_text() for p in path.rglob("*.sv"))))
    assert named_files <= {each.name for each in path.rglob("*.sv")}

    ports = {
        port for module in (folder.top, folder.core) if module for port in ports_of(folder, module)
    }
    assert set(re.findall(r"`(\w+_[io])`", datasheet)) <= ports
    commands = {f"COMMAND_{each.label}" for each in folder.interface.commands} | {"COMMAND_ABORT"}
    assert set(re.findall(r"COMMAND_\w+", datasheet)) <= commands
    assert "gate equivalents" not in datasheet
    assert "input LUTs" not in datasheet


def ports_of(folder, module):
    inputs, outputs = folder.ports_of(module)
    return [*inputs, *outputs]


def test_the_datasheet_explains_a_waveform(generate):
    path = generate(TOY, operations="add")
    datasheet = (path / "datasheet.md").read_text()
    control = "".join(each.read_text() for each in path.glob("rtl/*_control*.sv"))
    in_rtl = dict(re.findall(r"\[STEP_W-1:0\] (\w+) = \d+'d(\d+);", control))
    rows = re.findall(r"^\| [\d-]+ \| (\d+) \| (\w+) \|", datasheet, re.M)
    assert len(rows) > 50
    assert [number for number, _ in rows] == [in_rtl[label] for _, label in rows]
    assert "bit 1 inverted" in datasheet
    assert "bit 1 inverted" not in (generate(TOY, "hpecc") / "datasheet.md").read_text()


@pytest.mark.parametrize(
    ("preset", "fabric"), [("tiny", "lut6"), ("tiny", "gates"), ("microcoded", "gates")]
)
def test_no_rom_depends_on_an_initial_block(preset, fabric, generate):
    for source in generate(TOY, preset, fabric=fabric).glob("rtl/*"):
        assert not re.search(r"^\s*initial\b", source.read_text(), re.M), source.name
