"""Files and numbers as people save and type them."""

import json
import logging
import re
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from bincurve.errors import BadInput, excerpt

MEBIBYTE = 1 << 20
MAX_HEX_DIGITS = 4096

# The decoder logs a warning for an empty file, which each reader has words of its own for.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def is_file(text: str) -> bool:
    """Whether an argument names something to read; a pipe counts."""
    try:
        return Path(text).exists() and not Path(text).is_dir()
    except (OSError, ValueError):
        return False


def read_bytes(path: Path, limit: int = MEBIBYTE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit // MEBIBYTE} MiB")
    return data


def decode(data: bytes) -> str:
    """Text with plain newlines, by its BOM or else in the first of these encodings that fits."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
    return re.sub(r"\r+\n?", "\n", text or "")


def parse_json(text: str) -> Any:
    """JSON with its keys in lower case."""

    def lower_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key.strip().lower() in table:
                raise BadInput(f"the key {excerpt(key)} is given twice")
            table[key.strip().lower()] = value
        return table

    try:
        return json.loads(text, object_pairs_hook=lower_keys)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"not valid JSON: {error}") from error


def hex_digits(text: str) -> str | None:
    """The digits of hex with or without 0x, spaces and colons; None if it is not hex."""
    digits = re.sub(r"[\s:]", "", text).lower().removeprefix("0x")
    return digits if re.fullmatch("[0-9a-f]+", digits) else None


def parse_hex(text: str, what: str) -> int:
    """A mistyped key is still a secret, so no error repeats the text."""
    digits = hex_digits(text)
    if digits is None:
        raise BadInput(f"{what} is not a hex number")
    if len(digits) > MAX_HEX_DIGITS:
        raise BadInput(f"{what} has more than {MAX_HEX_DIGITS} hex digits")
    return int(digits, 16)


def octet_hex(value: int, m: int) -> str:
    """A field element at SEC 1's fixed length, so that leading zeros stay."""
    return value.to_bytes((m + 7) // 8).hex()
