"""Starts every outside process."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from bincurve.errors import CheckFailed, OutOfTime, ToolMissing

Command = Sequence[str | Path]

DEFAULT_TIMEOUT = 3600.0

_running: set[subprocess.Popen[str]] = set()


class Deadline:
    """One time limit for several tools in a row."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())


def _stop(process: subprocess.Popen[str]) -> None:
    if process.poll() is None:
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
    command: Command, cwd: Path | None, stdin: IO[str] | int, stdout: IO[str] | int
) -> Iterator[subprocess.Popen[str]]:
    """In a process group of its own, so that its children end with it."""
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            process_group=0,
        )
    except OSError as error:
        raise ToolMissing(f"cannot start {command[0]}: {error.strerror}") from error
    with process:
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
    with _started(command, cwd, subprocess.DEVNULL, subprocess.PIPE) as process:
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


def stream(command: Command, lines: Sequence[str], what: str | None = None) -> Iterator[str]:
    """Feeds the lines to a program, and yields its own. Given `what`, a failure is an error."""
    with tempfile.TemporaryFile("w+") as feed:
        feed.writelines(f"{line}\n" for line in lines)
        feed.seek(0)
        with _started(command, None, feed, subprocess.PIPE) as process:
            assert process.stdout
            yield from (line.rstrip("\n") for line in process.stdout)
            if what and process.wait() != 0:
                raise CheckFailed(f"{what} failed, with exit status {process.returncode}")
