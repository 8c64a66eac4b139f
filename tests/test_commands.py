"""`mul`, `verify` and `report`, as a user runs them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import TOY, cli, cli_json, edit, openssl_key, openssl_secret, slow

import bincurve

K163 = bincurve.curve("K-163")


def test_lists():
    assert "dstu257pb" in cli("curves").stdout
    assert "segment=14" in cli("presets").stdout
    assert len([row for row in cli_json("curves") if "poly" in row]) == 47
    assert cli_json("presets")[0]["name"] == "fast"


def test_key_agreement_with_openssl(generate, tmp_path):
    ours, our_public = openssl_key(tmp_path, "sect163k1", "ours")
    theirs, their_public = openssl_key(tmp_path, "sect163k1", "theirs")
    result = cli_json("mul", generate(K163), "--scalar", ours, "--point", their_public)
    assert result["x"] == openssl_secret(theirs, our_public).hex()


@pytest.mark.slow
@pytest.mark.ci
def test_mistakes_that_others_have_shipped(generate):
    path = generate(K163)

    def mul(k, point=None, status=0):
        return cli_json(
            "mul", path, "--scalar", k, *["--point", point] * bool(point), status=status
        )

    assert mul("2")["x"] == "00cb5ca2738fe300aacfb00b42a77b828d8a5c41eb"
    cycles = bincurve.Design(K163).cycles
    assert mul("0") == {"status": "infinity", "x": None, "y": None, "cycles": cycles}
    assert mul("1", f"{K163.gx:x},{K163.gy ^ 1:x}", status=1)["status"] == "invalid-point"
    wide = f"{K163.gx | 1 << 163:x},{K163.gy:x}"
    assert "164 bits" in cli("mul", path, "--scalar", "1", "--point", wide, status=2).stderr
    assert "164 bits" in cli("mul", path, "--scalar", "f" * 41, status=2).stderr
    core = bincurve.simulate(path)
    assert core.multiply(K163.n - 1) == ("ok", K163.gx, K163.gx ^ K163.gy, cycles)
    assert core.multiply(3, (0, 1))[:3] == ("ok", 0, 1)
    with pytest.raises(bincurve.BincurveError, match="not negative"):
        core.multiply(-1)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("result_o <= result_i", "result_o <= result_i ^ W'(1)", "expected ("),
        ("out_valid_o <= 1'b1", "out_valid_o <= 1'b0", "not zero while"),
        ("start_o = in_valid_i", "start_o = 1'b0 && in_valid_i", "no result after"),
        ("(out_valid_o && out_ready_i)", "out_valid_o", "changed before it was taken"),
        (" && status == OK", "", "not zero with status"),
        ("!release_i && !out_valid_o", "!release_i", "second request"),
        ("invalid_i ? INVALID", "1'b0 ? INVALID", "expected the status invalid-point"),
    ],
)
def test_verify_catches_a_broken_shell(old, new, complaint, generate):
    path = generate(TOY, "hpecc")
    edit(path / "rtl/bincurve_shell.sv", old, new)
    assert complaint in " ".join(cli_json("verify", path, status=1)["failures"])


def test_verify_catches_a_wrong_latency_and_a_weak_reset(generate):
    path = generate(TOY, "hpecc")
    cycles = bincurve.Design(TOY, "hpecc").cycles
    edit(path / "manifest.json", f'"cycles": {cycles}', f'"cycles": {cycles + 1}')
    assert "the manifest says" in cli("verify", path, status=1).stderr
    path = generate(TOY, "hpecc")
    edit(path / "rtl/bincurve_shell.sv", "empty = rst_i ||", "empty = (rst_i && !out_valid_o) ||")
    assert cli_json("verify", path, status=1)["failed"] > 0


def test_rtl_that_does_not_build(generate):
    path = generate(TOY)
    edit(path / "rtl/bincurve_shell.sv", "endmodule", "")
    assert "building the RTL failed" in cli("mul", path, "--scalar", "1", status=1).stderr


def test_vector_files(generate, tmp_path):
    path, vectors = generate(K163), tmp_path / "v.rsp"
    good = f"d = 1\nQx = {K163.gx:x}\nQy = {K163.gy:x}\n"
    vectors.write_text(f"[K-233]\n{good}")
    assert "none for sect163k1" in cli("verify", path, "--vectors", vectors, status=2).stderr
    vectors.write_text(f"[P-192]\n{good}[K-163]\n{good}{good.replace('d = 1', 'd = 2')}")
    summary = cli_json("verify", path, "--vectors", vectors, status=1)
    assert (summary["failed"], summary["skipped"]) == (1, 1)
    assert "v.rsp:9" in summary["failures"][0]


@pytest.mark.parametrize("simulator", ["cxxrtl", "verilator"])
@pytest.mark.slow
@pytest.mark.ci
def test_waves_and_two_runs_at_once(simulator, generate, tmp_path, monkeypatch):
    monkeypatch.setenv("BINCURVE_SIMULATOR", simulator)
    command = [sys.executable, "-m", "bincurve", "mul", generate(TOY, "llecc"), "--scalar", "1"]
    runs = [
        subprocess.Popen([*command, "--waves", tmp_path / name], stdout=subprocess.PIPE, text=True)
        for name in ("a b.vcd", "c.vcd")
    ]
    assert all(f"{TOY.gx:02x}" in run.communicate()[0] for run in runs)
    assert "step_q" in (tmp_path / "a b.vcd").read_text()


@pytest.mark.parametrize("preset", ["fast", slow("word-serial")])
def test_cxxrtl_verifies(preset, generate, monkeypatch):
    monkeypatch.setenv("BINCURVE_SIMULATOR", "cxxrtl")
    assert cli_json("verify", generate("sect113r1", preset))["failed"] == 0


def test_a_missing_compiler_is_named(generate, monkeypatch):
    path = generate(TOY)
    monkeypatch.setenv("PATH", os.devnull)
    monkeypatch.delenv("CXX", raising=False)
    assert "apt install g++" in cli("mul", path, "--scalar", "1", status=3).stderr


@pytest.mark.slow
def test_report_counts_what_synthesis_made(generate):
    figures = cli_json("report", generate(TOY), "--target", "xc7")
    cells = figures["cells"]
    plain = sum(count for kind, count in cells.items() if kind.startswith(("LUT", "INV")))
    assert figures["luts"] == plain + 4 * cells["RAM32M"]
    assert figures["cycles"] == bincurve.Design(TOY).cycles
    assert figures["ffs"] > 5 * TOY.m
    assert 3 < figures["lut_levels"] < 20
    assert figures["brams"] == 0
    assert {"multipliers", "control", "register file"} <= figures["units"].keys()


def test_help():
    for command in ((), ("generate",), ("mul",)):
        shown = cli(*command, "-h").stdout
        assert "Usage: bincurve" in shown
        assert "<bool>" not in shown


def test_a_vcd_is_for_its_owner_alone(generate, tmp_path):
    path, new, old = generate(TOY), tmp_path / "new.vcd", tmp_path / "old.vcd"
    old.write_text("$version an earlier run $end")
    old.chmod(0o644)
    with old.open() as earlier_reader:
        for waves in (new, old):
            cli("mul", path, "--scalar", "5b", "--waves", waves)
            assert (waves.stat().st_mode & 0o777, "k_i" in waves.read_text()) == (0o600, True)
        assert "k_i" not in earlier_reader.read()


KEY = "03f1c2a97be4d5068e71bd42c9aa50137d6e98f4b2"
PIECES = [KEY[first : first + 6] for first in range(0, len(KEY), 6)]


@pytest.mark.parametrize(
    "arguments",
    [
        ("mul", "DIR", "--scalar", *PIECES),
        ("mul", "--scalar", *PIECES[:2]),
        ("run", "DIR", f"--scalar={PIECES[0]}", PIECES[1]),
        ("mul", "DIR", f"--scalar{KEY}"),
        ("mul", "DIR", "--scalar", KEY.replace("e", "w")),
        ("mul", KEY, "--scalar", "DIR"),
        ("run", "DIR", "multiply", KEY),
        ("run", "DIR", KEY),
        ("mul", "DIR", "--scalar", "1", "--point", KEY[1:]),
        ("mul", "DIR", "--scalar", "1", "--point", f"1,{KEY}z"),
        ("mul", "DIR", "--scalar", "1", "--curve", ":".join(PIECES)),
        ("verify", "DIR", "--vectors", "FILE"),
        ("trace", "ladder", "--curve", "K-163", "--scalar", *PIECES),
    ],
)
def test_no_error_repeats_part_of_a_key(arguments, tmp_path):
    (tmp_path / "key.txt").write_text(KEY)
    paths = {"DIR": Path(__file__).parent / "stored/format1/core", "FILE": tmp_path / "key.txt"}
    said = cli(*(paths.get(argument, argument) for argument in arguments), status=2).stderr
    assert said.startswith("error: ")
    assert not any(piece in said for piece in PIECES)
