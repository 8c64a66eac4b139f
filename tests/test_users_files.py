"""No command destroys its own input, or a user's other files."""

import json
import shutil

import pytest
from support import TOY, cli, cli_json, edit

import bincurve
from bincurve.algebra import catalogue
from bincurve.formats import folder_state

TOY_FILE = json.dumps(catalogue.to_row(TOY))


def files(path):
    return {p.relative_to(path).as_posix(): p.read_bytes() for p in path.rglob("*") if p.is_file()}


@pytest.mark.parametrize("name", ["notes.txt", "rtl/bincurve_core.sv", "manifest.json"])
def test_only_an_untouched_folder_is_replaced(name, generate):
    path, other = generate(TOY), bincurve.Design(TOY, "llecc")
    before = (path / name).read_text() if (path / name).exists() else ""
    (path / name).write_text(before.replace('"lut6"', '"lut4"') + "\n")
    changed = files(path)
    with pytest.raises(bincurve.BincurveError, match=f"{name}.*--force"):
        other.write(path)
    assert files(path) == changed
    other.write(path, force=True)
    kept = {"notes.txt": b"\n"} if name == "notes.txt" else {}
    assert files(path) == files(generate(TOY, "llecc")) | kept


def test_force_keeps_git_and_the_curve_file(generate):
    path = generate(TOY, bus="apb")
    (path / ".git").mkdir()
    (path / ".git/HEAD").write_text("mine")
    (path / "mine.json").write_text(TOY_FILE)
    cli("generate", "--curve", path / "mine.json", "-o", path, "--force")
    assert files(path) == files(generate(TOY)) | {
        ".git/HEAD": b"mine",
        "mine.json": TOY_FILE.encode(),
    }
    assert not (path / "driver").exists()


def test_an_input_is_not_overwritten(tmp_path):
    (tmp_path / "curve0.json").write_text(TOY_FILE)
    request = ("generate", "--curve", tmp_path / "curve0.json", "-o", tmp_path, "--force")
    assert "overwrite the input" in cli(*request, status=2).stderr
    assert files(tmp_path) == {"curve0.json": TOY_FILE.encode()}


def test_the_current_folder_stays_the_same_folder(tmp_path):
    identity = tmp_path.stat().st_ino
    for preset in ("word-serial", "hpecc"):
        cli("generate", "--curve", "sect113r1", "--preset", preset, "-o", ".", cwd=tmp_path)
        assert tmp_path.stat().st_ino == identity
        assert folder_state.inspect(tmp_path).is_untouched
    assert not list(tmp_path.glob(".*"))


def test_a_replaced_folder_keeps_its_mode_and_may_have_crlf(generate):
    path = generate(TOY)
    path.chmod(0o750)
    for name, data in files(path).items():
        (path / name).write_bytes(data.replace(b"\n", b"\r\n"))
    bincurve.Design(TOY, "hpecc").write(path)
    assert path.stat().st_mode & 0o777 == 0o750


@pytest.mark.slow
@pytest.mark.ci
def test_waves_and_hex_files_replace_only_their_own_kind(generate, tmp_path):
    path, curve, program = generate(TOY, "hpecc"), tmp_path / "c.json", tmp_path / "my.s"
    curve.write_text(TOY_FILE)
    program.write_text("OUT r0, r1\n")
    commands = [
        ("mul", path, "--scalar", "1", "--waves"),
        ("asm", program, "--curve", curve, "-o"),
    ]
    before = files(tmp_path)
    for command in commands:
        for victim in (path / "manifest.json", path / "rtl/bincurve_core.sv", curve, program):
            assert "would overwrite" in cli(*command, victim, status=2).stderr
    assert files(tmp_path) == before
    for command in commands * 2:
        cli(*command, tmp_path / f"{command[0]}.out")


def test_an_edit_to_the_file_list_is_not_ignored(generate):
    path = generate(TOY, "hpecc")
    edit(path / "files.f", "rtl/bincurve_core.sv", "rtl/bincurve_core.sv\ntb/bincurve_tb.sv")
    assert "files.f was edited" in cli("mul", path, "--scalar", "1").stderr
    shutil.copy(path / "rtl/bincurve_shell.sv", path / "rtl/my_shell.sv")
    edit(path / "files.f", "bincurve_shell", "my_shell")
    assert "make the two agree" in cli("verify", path, status=2).stderr
    edit(path / "manifest.json", '"rtl/bincurve_shell.sv",\n    "', '"rtl/my_shell.sv",\n    "')
    assert cli_json("mul", path, "--scalar", "1")["status"] == "ok"
