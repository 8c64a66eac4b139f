"""Results of slow work, kept by the content that went into them."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from bincurve.errors import BadInput

Files = Mapping[str, bytes]

_WORK_NAME = re.compile(r"[0-9a-f]{32}\.work\d+")


def root() -> Path:
    return Path(os.environ.get("BINCURVE_CACHE") or platformdirs.user_cache_dir("bincurve"))


def entry(kind: str, tools: str, inputs: Files, make: Callable[[Path, Path], None]) -> Path:
    """The folder that `make(work, result)` fills from the inputs, which it finds in `work`.

    `tools` names the versions and flags in use. An entry appears by one rename, so it is whole.
    """
    digest = hashlib.sha256(tools.encode())
    for name, data in inputs.items():
        digest.update(f"\0{name}\0{len(data)}\0".encode() + data)
    final = root().absolute() / kind / digest.hexdigest()[:32]
    if final.is_dir():
        return final
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(final.with_suffix(".lock")):
            if not final.is_dir():
                _make(final, inputs, make)
    except OSError as error:
        raise BadInput(
            f"cannot use the cache in {root()}: {error.strerror}; BINCURVE_CACHE can move it"
        ) from error
    return final


def figures(
    kind: str, tools: str, inputs: Files, measure: Callable[[Path], dict[str, Any]]
) -> dict[str, Any]:
    """An entry that is only a table of figures."""

    def make(work: Path, result: Path) -> None:
        (result / "figures.json").write_text(json.dumps(measure(work)))

    table: dict[str, Any] = json.loads(
        (entry(kind, tools, inputs, make) / "figures.json").read_text()
    )
    return table


def _clear_abandoned_work(final: Path) -> None:
    """Of runs that were killed. A run that is alive holds its entry's lock, as this one does."""
    for work in root().absolute().glob("*/*.work*"):
        if not _WORK_NAME.fullmatch(work.name):
            continue
        is_own = work.with_suffix("") == final
        lock = nullcontext() if is_own else FileLock(work.with_suffix(".lock"), blocking=False)
        with suppress(OSError), lock:
            shutil.rmtree(work)


def _make(final: Path, inputs: Files, make: Callable[[Path, Path], None]) -> None:
    _clear_abandoned_work(final)
    # Named by process: the tools of a run that was killed may still be writing to theirs.
    work = final.with_suffix(f".work{os.getpid()}")
    try:
        (work / "result").mkdir(parents=True)
        for name, data in inputs.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_bytes(data)
        make(work, work / "result")
        (work / "result").rename(final)
    finally:
        shutil.rmtree(work, ignore_errors=True)
