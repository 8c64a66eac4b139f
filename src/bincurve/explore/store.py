"""A sweep's folder: what it is about, and one file for each result, written whole."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from bincurve.errors import BadInput
from bincurve.formats import text

FORMAT = 1

# What `write_whole` leaves if it is killed.
_PARTIAL = re.compile(r"\.(sweep\.json|results\.csv|plot\.png|[0-9a-f]{16}\.json)\.\d+")


def write_whole(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def _read(path: Path) -> Any:
    try:
        return text.parse_json(text.decode(text.read_bytes(path)))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


class Store:
    def __init__(self, path: Path, about: dict[str, Any]) -> None:
        self._results = path / "results"
        header, wanted = path / "sweep.json", {"format": FORMAT, **about}
        if header.exists():
            found = _read(header)
            if not isinstance(found, dict) or found.get("format") != FORMAT:
                raise BadInput(f"{header} has a format unknown here; a later bincurve may read it")
            if differing := [key for key in wanted if found.get(key) != wanted[key]]:
                raise BadInput(
                    f"{path} holds a sweep with another {differing[0]}; use a new folder"
                )
        elif path.exists() and any(not p.name.startswith(".") for p in path.iterdir()):
            raise BadInput(f"{path} holds files that are not a sweep; use a new folder")
        else:
            path.mkdir(parents=True, exist_ok=True)
            write_whole(header, json.dumps(wanted, indent=2).encode())
        self._results.mkdir(exist_ok=True)
        for partial in [*path.iterdir(), *self._results.iterdir()]:
            if _PARTIAL.fullmatch(partial.name) and time.time() - partial.stat().st_mtime > 60:
                partial.unlink(missing_ok=True)

    def _file(self, key: str) -> Path:
        return self._results / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"

    def get(self, key: str) -> dict[str, Any] | None:
        """None also for a result that is damaged, which is then measured again."""
        try:
            figures = json.loads(text.read_bytes(self._file(key)))["figures"]
            usable = figures["cycles"] > 0 and (figures["luts"] or figures["gate_equivalents"]) > 0
        except (BadInput, LookupError, TypeError, ValueError):
            return None
        return figures if usable else None

    def everything(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each design's key and figures, but for those that failed or are damaged."""
        for path in sorted(self._results.glob("*.json")):
            with suppress(BadInput, LookupError, TypeError, ValueError, AttributeError):
                key = json.loads(text.read_bytes(path))["design"]
                if (figures := self.get(key)) and isinstance(json.loads(key)[2], dict):
                    yield key, figures

    def put(self, key: str, figures: dict[str, Any]) -> None:
        write_whole(self._file(key), json.dumps({"design": key, "figures": figures}).encode())
