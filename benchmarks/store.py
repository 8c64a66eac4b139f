"""The figures behind the pages, each with a digest of the RTL on which it was measured."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from benchmarks.jobs import Job
from bincurve.explore.store import write_whole
from bincurve.tools import cache

PATH = Path(__file__).with_name("figures.json")


@dataclass(frozen=True)
class Measurement:
    title: str
    core: Job
    take: Callable[[], dict[str, Any]]


def _load() -> dict[str, Any]:
    return json.loads(PATH.read_text())


def _save(title: str, record: dict[str, Any]) -> None:
    cache.root().mkdir(parents=True, exist_ok=True)
    with FileLock(cache.root() / "benchmarks.lock"):
        records = sorted((_load() | {title: record}).items())
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in records)
        write_whole(PATH, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def is_current(measurement: Measurement) -> bool:
    digest = _load().get(measurement.title, {}).get("rtl")
    return digest is not None and digest == measurement.core.digest()


def figures(measurement: Measurement) -> dict[str, Any] | None:
    return _load().get(measurement.title, {}).get("figures")


def refresh(measurement: Measurement) -> dict[str, Any]:
    """Measures, unless there are figures of today's RTL. An error does not count as one."""
    stored = figures(measurement)
    if stored and "error" not in stored and is_current(measurement):
        return stored
    taken = measurement.take()
    _save(measurement.title, {"rtl": measurement.core.digest(), "figures": taken})
    return taken
