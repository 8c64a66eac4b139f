"""A killed run or a full disk leaves nothing that is taken for whole."""

import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import TOY, cli, cli_json

from bincurve.design import Design, specify
from bincurve.emit import folder
from bincurve.emit.write import write_folder
from bincurve.errors import BadInput
from bincurve.formats import folder_state, manifest

BINCURVE = [sys.executable, "-m", "bincurve"]


def with_little_room(*arguments):
    """No file may grow past 2 kB, which fails a write as a full disk does."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = subprocess.run([*BINCURVE, *arguments], preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode in (1, 2)
    assert "error:" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("nth", [1, 2])
def test_generate_killed_at_each_rename(nth, generate, monkeypatch):
    path = generate(TOY)
    killer = f"""
import os, pathlib, bincurve
rename, calls = pathlib.Path.rename, []
def dying(self, target):
    calls.append(target)
    return os.kill(os.getpid(), 9) if len(calls) == {nth} else rename(self, target)
pathlib.Path.rename = dying
bincurve.Design("sect113r1").write({str(path)!r})"""
    assert subprocess.run([sys.executable, "-c", killer]).returncode == -signal.SIGKILL
    assert folder_state.inspect(path).is_untouched if nth == 1 else not path.exists()
    monkeypatch.setattr("bincurve.emit.write._SECONDS_TO_ABANDON", 0.1)
    Design(TOY, "hpecc").write(path)
    assert [p.name for p in path.parent.iterdir()] == [path.name]


@pytest.mark.parametrize("forces", [(False, False), (True, True), (False, True)], ids=str)
@pytest.mark.parametrize("names", [("one", "one"), ("one", "other")], ids=str)
def test_two_writes_at_once_leave_whole_folders(names, forces, tmp_path):
    contents = [folder.contents(specify([TOY], preset, {})) for preset in ("hpecc", "microcoded")]

    def write_often(name, files, force):
        for _ in range(40):
            write_folder(tmp_path / name, files, force=force)
            if names[0] != names[1]:
                assert folder_state.inspect(tmp_path / name).is_untouched

    # Rewriting only ever replaces an untouched folder, so one mixed result would stop the next run.
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write_often, names, contents, forces))
    assert {path.name for path in tmp_path.iterdir()} == set(names)
    assert all(folder_state.inspect(path).is_untouched for path in tmp_path.iterdir())


def test_a_write_that_is_taken_for_dead_fails_and_leaves_the_others_folder(tmp_path, monkeypatch):
    first, second = (folder.contents(specify([TOY], p, {})) for p in ("hpecc", "microcoded"))
    write_bytes = Path.write_bytes

    def overtaken(path, data):
        monkeypatch.setattr(Path, "write_bytes", write_bytes)
        write_folder(tmp_path / "core", second, force=False)
        write_bytes(path, data)

    monkeypatch.setattr("bincurve.emit.write._SECONDS_TO_ABANDON", 0)
    monkeypatch.setattr(Path, "write_bytes", overtaken)
    with pytest.raises(BadInput, match="cannot write"):
        write_folder(tmp_path / "core", first, force=False)
    assert folder_state.inspect(tmp_path / "core").is_untouched
    assert manifest.load(tmp_path / "core").preset == "microcoded"


def test_generate_on_a_full_disk(generate):
    path = generate(TOY)
    with_little_room("generate", "--curve", "K-163", "-o", path)
    assert folder_state.inspect(path).is_untouched
    assert manifest.load(path).m == TOY.m
    assert [p.name for p in path.parent.iterdir()] == [path.name]


def test_a_simulator_build_cut_short(generate, tmp_path, monkeypatch):
    monkeypatch.setenv("BINCURVE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("BINCURVE_SIMULATOR", "cxxrtl")
    command = ("mul", generate(TOY), "--scalar", "1")
    with_little_room(*command)
    with subprocess.Popen([*BINCURVE, *command]) as first:
        while not list(tmp_path.glob("cache/simulators/*/harness.cc")):
            assert first.poll() is None
            time.sleep(0.01)
        first.send_signal(signal.SIGKILL)
    assert cli_json(*command)["x"] == f"{TOY.gx:02x}"
    assert not list(tmp_path.glob("cache/*/*.work*"))


@pytest.mark.slow
def test_explore_on_a_full_disk(tmp_path):
    limits = ("--max-cycles", "130", "-o", tmp_path / "sweep")
    with_little_room("explore", "--curve", "sect113r1", "--target", "xc7", *limits)
    assert not (tmp_path / "sweep/plot.png").exists()


def test_waves_on_a_full_disk(generate):
    done = cli("mul", generate(TOY), "--scalar", "1", "--waves", "/dev/full", status=2)
    assert "No space left" in done.stderr


@pytest.mark.parametrize("moment", ["loading", "compiling"])
def test_ctrl_c_is_quiet_and_prompt(moment, generate, tmp_path, monkeypatch):
    monkeypatch.setenv("BINCURVE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("BINCURVE_SIMULATOR", "cxxrtl")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1" if moment == "loading" else "")
    command = [*BINCURVE, "mul", generate("sect113r1"), "--scalar", "1"]

    def as_from_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=as_from_a_terminal
    ) as run:
        if moment == "loading":
            next(line for line in run.stderr if "typer" in line)
        while moment == "compiling" and not list(tmp_path.glob("cache/simulators/*/harness.cc")):
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode in (130, -signal.SIGINT)
    assert not [path for path in tmp_path.glob("cache/simulators/*") if path.is_dir()]
