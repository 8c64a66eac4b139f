"""The file that keeps a board's secret_i: 64 hex digits."""

import os
import secrets
from pathlib import Path

from bincurve.errors import BadInput
from bincurve.formats import text
from bincurve.interface.keys import SECRET_PORT

_DIGITS = SECRET_PORT.width // 4


def read(path: Path) -> int:
    digits = text.hex_digits(text.decode(text.read_bytes(path)).strip())
    if digits is None or len(digits) != _DIGITS:
        raise BadInput(f"{path} must hold a secret of {_DIGITS} hex digits, and nothing else")
    return int(digits, 16)


def create(path: Path) -> int:
    """A fresh secret, which only its owner may read. It fails if there is a file of that name."""
    secret = secrets.randbits(SECRET_PORT.width)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(f"{secret:0{_DIGITS}x}\n")
        file.flush()
        os.fsync(file.fileno())
    return secret
