"""The digests in a manifest, and what they say has become of a folder since it was generated."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bincurve.errors import BadInput
from bincurve.formats import text

FILE_NAME = "manifest.json"
MAX_FILE_BYTES = 64 * text.MEBIBYTE
WORK_PREFIX = ".bincurve-"  # of the folder in which a new folder is put together


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _seal(entries: Mapping[str, Any]) -> str:
    return _digest(json.dumps({k: v for k, v in entries.items() if k != "seal"}).encode())


def sealed(entries: Mapping[str, Any], files: Mapping[str, bytes]) -> bytes:
    """A manifest with the digests by which the folder is known again."""
    whole = {**entries, "files": [[path, _digest(data)] for path, data in files.items()]}
    return (json.dumps(whole | {"seal": _seal(whole)}, indent=2) + "\n").encode()


def read_manifest(path: Path) -> dict[str, Any]:
    if not text.is_file(str(path / FILE_NAME)) or not (path / FILE_NAME).is_file():
        raise BadInput(f"{path} is not a generated folder: it has no {FILE_NAME}")
    content = text.decode(text.read_bytes(path / FILE_NAME))
    try:
        entries = text.parse_json(content)
    except BadInput as error:
        raise BadInput(f"{path / FILE_NAME}: {error}") from error
    if not isinstance(entries, dict):
        raise BadInput(f"{path / FILE_NAME} is not a JSON object")
    return entries


def digests(entries: Mapping[str, Any]) -> dict[str, str]:
    try:
        return {str(name): str(digest) for name, digest in entries["files"]}
    except (LookupError, TypeError, ValueError):
        return {}


def is_as_generated(path: Path, digest: str) -> bool:
    """Git may have changed its line ends."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        return False
    data = text.read_bytes(path, MAX_FILE_BYTES)
    return digest in (_digest(data), _digest(data.replace(b"\r\n", b"\n")))


@dataclass(frozen=True)
class State:
    unchanged: list[str]
    changed: list[str]  # or missing
    added: list[str]  # a folder that was added stands for all that is in it

    @property
    def is_untouched(self) -> bool:
        return not self.changed and not self.added


def inspect(path: Path) -> State:
    try:
        entries = read_manifest(path)
    except BadInput:
        entries = {}
    listed = digests(entries)
    folders = {parent.as_posix() for name in listed for parent in Path(name).parents}
    present, pending = [], [path]
    while pending:
        for entry in sorted(pending.pop().iterdir()):
            name = entry.relative_to(path).as_posix()
            if name in folders and entry.is_dir() and not entry.is_symlink():
                pending.append(entry)
            elif not name.startswith(WORK_PREFIX):
                present.append(name)
    unchanged = [n for n in present if n in listed and is_as_generated(path / n, listed[n])]
    if listed and entries.get("seal") == _seal(entries):
        unchanged.append(FILE_NAME)
    generated = [*listed, FILE_NAME] if listed else []
    changed = [name for name in generated if name not in unchanged]
    return State(unchanged, changed, [name for name in present if name not in generated])
