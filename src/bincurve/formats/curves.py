"""Finds the curve that a user means: a name, an OID, or a JSON or OpenSSL file."""

import difflib
import os
import re
from pathlib import Path
from typing import Any

from bincurve.algebra import catalogue
from bincurve.algebra.curve import Curve
from bincurve.errors import BadInput, excerpt
from bincurve.formats import key_file, text, x962

MAX_PER_CORE = 8
MAX_LOADABLE = 64  # in the folder of a core that takes its curve at run time


def curve(name: str | os.PathLike[str]) -> Curve:
    """A built-in curve by name or OID, or the curve in a JSON or OpenSSL parameter file."""
    if not isinstance(name, str | os.PathLike):
        raise BadInput(f"a curve is given by a name or a path, not by {excerpt(name)}")
    if isinstance(name, str) and (built_in := catalogue.find(name)):
        return built_in
    spelled = os.fspath(name)
    if text.is_file(spelled):
        return _read(Path(spelled))
    x962.refuse_prime_curve(spelled)
    known = {catalogue.squeeze(n): n for row in catalogue.rows() for n in catalogue.names(row)}
    close = difflib.get_close_matches(catalogue.squeeze(spelled)[:40], known, n=1, cutoff=0.7)
    hint = f"did you mean {known[close[0]]}? " if close else ""
    raise BadInput(
        f"{excerpt(spelled, 200)} is neither a built-in curve nor a file; "
        f"{hint}`bincurve curves` lists them"
    )


def _read(path: Path) -> Curve:
    data = text.read_bytes(path)
    content = text.decode(data).strip()
    is_pem = key_file.is_pem(content) and not content.startswith(("{", "["))
    if is_pem or key_file.is_binary(data):
        return key_file.KeyFile(path, data).curve()
    try:
        if not content:
            raise BadInput("the file is empty")
        if not ("{" in content or content.startswith("[") or path.suffix.lower() == ".json"):
            raise BadInput("it is neither JSON, nor PEM, nor DER")
        return from_row(text.parse_json(content))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


def from_row(row: Any, *, is_generated: bool = False) -> Curve:
    """The curve in a JSON row, as in the catalogue and in manifests.

    If a core `is_generated` for it already, n and h are taken as they stand.
    """
    if isinstance(row, list) and len(row) == 1:
        row = row[0]
    if not isinstance(row, dict):
        raise BadInput("expected one JSON object that describes one curve")
    if "p" in row and "poly" not in row:
        raise BadInput(f"it holds a prime curve; {x962.ONLY_BINARY}")
    field_key = "poly" if row.get("gnb_type") is None else "m"
    if missing := [key for key in (field_key, *catalogue.NUMBERS) if row.get(key) is None]:
        raise BadInput(f"the curve lacks {', '.join(missing)}")
    parameters: dict[str, Any] = {key: _number(key, row[key]) for key in catalogue.NUMBERS}
    for key in ("poly", "gnb_type", "m", "name", "aliases", "oid"):
        value = row.get(key)
        if key in ("gnb_type", "m") and isinstance(value, str) and re.fullmatch(r"\d{1,9}", value):
            value = int(value)
        if value not in (None, ""):
            parameters[key] = value
    catalogue.rows()  # so that a built-in curve is known, and not checked again
    found = Curve(**parameters, _is_generated=is_generated)
    return found if row.get("name") else catalogue.recognise(found)


def _number(key: str, value: Any) -> int:
    # A bare number is taken only where hex and decimal agree.
    if type(value) is int and 0 <= value <= 9:
        return value
    if not isinstance(value, str):
        raise BadInput(f'{key} must be hex in quotes, like "1f", not {excerpt(value)}')
    return text.parse_hex(value, key)
