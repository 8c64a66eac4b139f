"""The figures behind the pages, each with its commit and a digest of its circuit."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from benchmarks.jobs import Job
from bincurve.explore.store import write_whole
from bincurve.tools import cache

PATH = Path(__file__).with_name("figures.json")


def title(job: Job, experiment: str = "") -> str:
    return f"{experiment} {job}".strip()


@dataclass(frozen=True)
class Measurement:
    core: Job
    take: Callable[[], dict[str, Any]]
    experiment: str = ""  # none for the figures of `report`
    is_timed: bool = False

    @property
    def title(self) -> str:
        return title(self.core, self.experiment)


def checked_out_commit() -> str:
    """It ends the program if the generator has changes that no commit has."""

    def git(*arguments: str) -> str:
        command = ["git", *arguments]
        return subprocess.check_output(command, cwd=Path(__file__).parent.parent, text=True).strip()

    if git("status", "--porcelain", "src"):
        sys.exit("error: a figure names its commit, so commit your changes to src first")
    return git("rev-parse", "--short=7", "HEAD")


def load() -> dict[str, Any]:
    """Each title's record: its `commit`, its `circuit` and its `figures`."""
    return json.loads(PATH.read_text())


def save(title: str, record: dict[str, Any]) -> None:
    cache.root().mkdir(parents=True, exist_ok=True)
    with FileLock(cache.root() / "benchmarks.lock"):
        records = sorted((load() | {title: record}).items())
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in records)
        write_whole(PATH, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def is_current(record: dict[str, Any], job: Job) -> bool:
    return record["circuit"] is not None and record["circuit"] == job.circuit()


def refresh(measurement: Measurement, commit: str, *, again: bool = False) -> dict[str, Any]:
    """Measures, unless there are figures of today's circuit. An error does not count as one."""
    record, job = load().get(measurement.title), measurement.core
    if record and not again and "error" not in record["figures"] and is_current(record, job):
        return record["figures"]
    taken = measurement.take()
    save(measurement.title, {"commit": commit, "circuit": job.circuit(), "figures": taken})
    return taken
