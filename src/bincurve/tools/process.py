"""Starts every outside process."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from bincurve.errors import CheckFailed, OutOfTime, ToolMissing

Command = Sequence[str | Path]

DEFAULT_TIMEOUT = 3600.0
# A loop in the RTL's own procedural code, or in a driver, is beyond any limit on cycles.
LONGEST_SILENCE = 300.0

_running: set[subprocess.Popen[str]] = set()


class Deadline:
    """One time limit for several tools in a row."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())


def _stop(process: subprocess.Popen[str]) -> None:
    """Ends a tool and its children."""
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def stop_all() -> None:
    """Ends the tools that other threads are waiting for."""
    for process in list(_running):
        _stop(process)


def find(tool: str, how_to_install: str) -> str:
    path = shutil.which(tool)
    if path is None:
        raise ToolMissing(f"{tool} was not found; {how_to_install}")
    return str(Path(path).absolute())


@contextmanager
def _started(
    command: Command, cwd: Path | None, stdin: IO[str] | int
) -> Iterator[subprocess.Popen[str]]:
    """In a process group of its own, so that its children end with it."""
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            process_group=None if sys.platform == "win32" else 0,
        )
    except OSError as error:
        raise ToolMissing(f"cannot start {command[0]}: {error.strerror}") from error
    # Closing the input of a tool that has died fails, and its death has been reported already.
    with suppress(BrokenPipeError), process:
        _running.add(process)
        try:
            yield process
        finally:
            _stop(process)
            _running.discard(process)


def attempt(
    command: Command, what: str, cwd: Path | None = None, timeout: float = DEFAULT_TIMEOUT
) -> tuple[int, str]:
    """The exit status and the output. `what` names the work, for messages."""
    with _started(command, cwd, subprocess.DEVNULL) as process:
        try:
            output, _ = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired as error:
            raise OutOfTime(f"{what} was stopped at the time limit") from error
    return process.returncode, output


def run(
    command: Command, what: str, cwd: Path | None = None, timeout: float = DEFAULT_TIMEOUT
) -> str:
    status, output = attempt(command, what, cwd, timeout)
    if status != 0:
        raise CheckFailed(f"{what} failed:\n{gist(output) or f'exit status {status}'}")
    return output


def gist(output: str) -> str:
    lines = output.strip().splitlines()
    errors = [line for line in lines if re.search(r"\berror\b", line, re.IGNORECASE)]
    return "\n".join(line[:300] for line in errors[:8] or lines[-8:])


class Dialogue:
    """Lines to and from a running program. Its answers begin with `@`; the rest is chatter."""

    def __init__(self, process: subprocess.Popen[str], what: str) -> None:
        self._process, self._what = process, what
        self._chatter = ""
        self._silent_since: float | None = None
        self._stopped_for_silence = False

    def send(self, line: str) -> None:
        assert self._process.stdin
        # If the program has ended, the next answer says so, with its last words.
        with suppress(OSError):
            self._process.stdin.write(f"{line}\n")
            self._process.stdin.flush()

    def answer(self) -> str:
        assert self._process.stdout
        while True:
            self._silent_since = time.monotonic()
            line: str = self._process.stdout.readline()
            self._silent_since = None
            if line.startswith("@"):
                return line[1:].strip()
            if line.strip():
                self._chatter = (self._chatter + line)[-4000:]
            if not line and self._stopped_for_silence:
                raise OutOfTime(f"{self._what} hung, and was stopped")
            if not line:
                cause = gist(self._chatter) or f"exit status {self._process.wait()}"
                raise CheckFailed(f"{self._what} stopped early:\n{cause}")

    def ask(self, line: str) -> str:
        self.send(line)
        return self.answer()

    def _watch(self, finished: threading.Event) -> None:
        while not finished.wait(LONGEST_SILENCE / 10):
            since = self._silent_since
            if since is not None and time.monotonic() - since > LONGEST_SILENCE:
                self._stopped_for_silence = True
                _stop(self._process)


@contextmanager
def _watched(command: Command, what: str, stdin: IO[str] | int) -> Iterator[Dialogue]:
    finished = threading.Event()
    with _started(command, None, stdin) as process:
        talk = Dialogue(process, what)
        threading.Thread(target=talk._watch, args=(finished,), daemon=True).start()
        try:
            yield talk
        finally:
            finished.set()


@contextmanager
def dialogue(command: Command, what: str) -> Iterator[Dialogue]:
    with _watched(command, what, subprocess.PIPE) as talk:
        yield talk


@contextmanager
def fed(command: Command, what: str, lines: Iterable[str]) -> Iterator[Dialogue]:
    """For a program whose input is all known beforehand."""
    with tempfile.TemporaryFile("w+") as feed:
        feed.writelines(f"{line}\n" for line in lines)
        feed.seek(0)
        with _watched(command, what, feed) as talk:
            yield talk
