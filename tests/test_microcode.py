"""The assembler, the model, and the processor's ways of changing its program."""

import json
import re
from importlib import util
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    TOY,
    assert_lint_clean,
    assert_verifies,
    cli,
    cli_json,
    in_ci,
    slow,
    small_curve,
    tool,
)

import bincurve
from bincurve.backends.processor.assembler import assemble
from bincurve.backends.processor.image import Image, parse_hex_file

NEGATE = "start:\tXOR r1, r0, r1 ; -P\n\n  out R0, r1\n"


def test_the_encoding_is_fixed():
    text = """top: nop
        xor r1, r2, r3\n rotl r1, r2\n shfr k, k\n mul r4, r5, r6\n tfr r7, r8
        jkz top\n jcz end\n jmp 0x123\n ldb r9, 0xab\n selk r1, r2, r3\n selc r1, r2, r3
        stat invalid, nonzero\n stat infinity, zero\n end: out r1, r2"""
    words = "0000 1123 2120 3ff0 4456 5780 6000 700e 8123 99ab a123 b123 c006 c001 d012"
    stored = "// bincurve microcode, encoding 1\n" + words.replace(" ", "\n") + "\n"
    assert assemble(text, "t.s", None).hex_file() == stored
    assert parse_hex_file(stored, "t.hex").words == assemble(text, "t.s", None).words
    with pytest.raises(bincurve.BincurveError, match="a later bincurve"):
        parse_hex_file(stored.replace("encoding 1", "encoding 2"), "t.hex")


@given(st.lists(st.integers(0, 0xFFFF), min_size=1, max_size=30))
def test_a_disassembly_assembles_to_the_same_words(words):
    assert assemble(Image(words).disassembly(), "t.s", None).words == words


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("nop\nadd r1, r2", "t.s:2: 'add' is not an instruction"),
        ("xor r1, r2", "t.s:1: XOR takes register, register, register"),
        ("tfr r1, r16", "t.s:1: 'r16' is not a register"),
        ("nop\njmp nowhere\nnop", "t.s:2: the label 'nowhere' is not defined"),
        ("a:\nA: nop", "t.s:2: the label 'a' is already defined"),
        ("ldb r1, 256", "'256' is not a byte"),
        ("const r1, b", "give one with --curve"),
        (".endif", "has no .if"),
        ("; nothing", "no instruction"),
        ("nop\n" * 4097, "t.s:4097: .* limit of 4096"),
    ],
)
def test_errors_give_file_line_and_cause(text, error):
    with pytest.raises(bincurve.BincurveError, match=error):
        assemble(text, "t.s", None)


def test_asm_command(tmp_path):
    (tmp_path / "p.s").write_text(NEGATE, "utf-8-sig", newline="\r\n")
    assert (
        "000  1101  XOR  r1, r0, r1"
        in cli("asm", tmp_path / "p.s", "-o", tmp_path / "p.hex").stdout
    )
    assert cli("asm", tmp_path / "p.hex", "--disassemble").stdout.split()[-3:] == [
        "OUT",
        "r0,",
        "r1",
    ]
    assert "overwrite" in cli("asm", tmp_path / "p.s", "-o", tmp_path / "p.s", status=2).stderr


@pytest.mark.parametrize("program", [in_ci("ladder"), slow("affine"), slow("projective")])
def test_the_model_agrees_with_the_rtl_to_the_cycle(program, generate):
    path = generate("sect113r1", "microcoded", program=program, ways=16)
    assert_verifies(path)
    for scalar in ("0", "1f00ba12345678"):
        traced, simulated = (cli_json(c, path, "--scalar", scalar) for c in ("trace", "mul"))
        assert {key: traced[key] for key in simulated} == simulated
        assert sum(traced["profile"].values()) == traced["cycles"]
    entries = json.loads((path / "manifest.json").read_text())
    assert entries["constant_time"] == (program == "ladder")
    assert ("depends on the key" in (path / "datasheet.md").read_text()) == (program != "ladder")
    assert bincurve.simulate(path).multiply((1 << 113) - 1).cycles == entries["cycles"]


def test_trace_shows_registers():
    options = ("ladder", "--curve", "sect113r1", "--scalar", "5")
    stops = cli_json("trace", *options, "--at", "ROUND")["trace"]
    assert len(stops) == 113
    assert (stops[0]["registers"]["zd"], stops[-1]["registers"]["rounds"]) == ("0", "1")
    assert "SELK  px, xd, xa" in cli("trace", *options, "--steps").stdout
    assert "there are round, recover" in cli("trace", *options, "--at", "x", status=2).stderr


def test_a_program_of_ones_own(generate, tmp_path):
    (tmp_path / "p.s").write_text(NEGATE)
    path = generate(TOY, "microcoded", program=tmp_path / "p.s")
    (tmp_path / "p.s").unlink()
    assert bincurve.simulate(path).multiply(5) == ("ok", TOY.gx, TOY.gx ^ TOY.gy, 6)
    assert cli_json("trace", path, "--scalar", "5")["cycles"] == 6
    entries = json.loads((path / "manifest.json").read_text())
    assert (entries["cycles"], entries["constant_time"]) == (None, False)


def test_a_loadable_core(generate, tmp_path):
    path = generate(TOY, "microcoded", loadable=True)
    assert_lint_clean(path)
    assert cli_json("verify", path, "--program", "projective")["failed"] == 0
    programs = {"negate": NEGATE, "endless": "again: jmp again", "unfinished": "nop"}
    for name, text in programs.items():
        (tmp_path / name).write_text(text)
    run = ("--scalar", "1", "--max-cycles", "5000", "--program")
    assert cli_json("mul", path, *run, tmp_path / "negate")["y"] == f"{TOY.gx ^ TOY.gy:02x}"
    assert cli_json("mul", path, *run, tmp_path / "unfinished", status=1)["status"] == "fault"
    assert "no result after 5000" in cli("mul", path, *run, tmp_path / "endless", status=1).stderr
    stopped = cli("trace", tmp_path / "endless", "--curve", "sect113r1", *run[:4], status=1)
    assert "did not end within 5000" in stopped.stderr


def run_bitstream(folder, k, point, work):
    """Recovers a netlist from the binary bitstream alone, and shifts a request through it."""
    tool("iceunpack", folder / "ice40/bitstream.bin", work / "back.asc")
    pins = ("-s", "-d", "ct256", "-p", folder / "ice40/pins.pcf")
    netlist = tool("/usr/bin/python3", "/usr/bin/icebox_vlog", *pins, work / "back.asc").stdout
    # icebox_vlog declares each port again, which Icarus allows only after an old-style header.
    ports = re.search(r"module chip \((.*)\);", netlist)[1]
    header = f"module chip ({re.sub('(in|out)put ', '', ports)}); {ports.replace(',', ';')};"
    (work / "chip.v").write_text(re.sub(r"module chip .*", header, netlist))
    on = bincurve.simulate(folder)._folder.curves[0]
    m = on.curve.m
    request = k << 2 * m | on.to_ports(point[0]) << m | on.to_ports(point[1])
    cells = Path(util.find_spec("pyosys").origin).parent / "share/ice40/cells_sim.v"
    bench = Path(__file__).parent / "hardware/pins_tb.sv"
    values = (f"-Ppins_tb.M={m}", f"-Ppins_tb.REQUEST={request}", "-DNO_ICE40_DEFAULT_ASSIGNMENTS")
    tool(
        "iverilog",
        "-g2012",
        "-s",
        "pins_tb",
        *values,
        "-o",
        work / "tb",
        bench,
        work / "chip.v",
        cells,
    )
    x, y, status = map(int, tool("vvp", "-n", work / "tb").stdout.split()[:3])
    assert status == 0
    return on.from_ports(x), on.from_ports(y)


@pytest.mark.slow
def test_a_patched_bitstream_runs_its_new_program_and_curve(generate, tmp_path, monkeypatch):
    monkeypatch.setenv("BINCURVE_CACHE", str(tmp_path / "cache"))
    other = small_curve(TOY.poly, 0, 0x35)
    (tmp_path / "c.json").write_text(json.dumps(bincurve.algebra.catalogue.to_row(other)))
    path = generate(TOY, "microcoded", fabric="lut4", store=512)
    assert "routing" in cli("patch", path, "-o", tmp_path / "first").stderr
    new = ("--program", "projective", "--curve", tmp_path / "c.json")
    assert "routing" not in cli("patch", tmp_path / "first", *new, "-o", tmp_path / "second").stderr
    for folder, curve in ((tmp_path / "first", TOY), (tmp_path / "second", other)):
        expected = curve._group.multiply(0x53, curve._base_point)
        assert run_bitstream(folder, 0x53, curve._base_point, tmp_path) == expected
    refusal = cli("patch", path, "--curve", "sect113r1", "-o", tmp_path / "third", status=2)
    assert "not over the field" in refusal.stderr


def test_the_manuals_program_doubles(tmp_path):
    manual = (Path(__file__).parent.parent / "docs/microcode.md").read_text()
    (tmp_path / "double.s").write_text(re.search(r"```asm\n(.*?)```", manual, re.S)[1])
    curve = bincurve.curve("sect113r1")
    traced = cli_json("trace", tmp_path / "double.s", "--curve", "sect113r1", "--scalar", "2")
    assert (int(traced["x"], 16), int(traced["y"], 16)) == curve._group.multiply(
        2, curve._base_point
    )
