"""NIST CAVP files: KeyPair, PKV, the ECC CDH primitive, SigGen and SigVer."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from bincurve.algebra.affine import Point
from bincurve.errors import BadInput, excerpt
from bincurve.formats import text

MAX_BYTES = 16 * text.MEBIBYTE


@dataclass(frozen=True)
class Vector:
    curve_name: str
    place: str


@dataclass(frozen=True)
class KeyPair(Vector):
    private: int
    public: Point


@dataclass(frozen=True)
class Validation(Vector):
    public: Point
    valid: bool


@dataclass(frozen=True)
class Agreement(Vector):
    """Cofactor Diffie-Hellman: secret = x(h * private * peer)."""

    private: int
    public: Point
    peer: Point
    secret: int


@dataclass(frozen=True)
class Signed(Vector):
    """By ECDSA."""

    public: Point
    digest: bytes
    signature: tuple[int, int]
    valid: bool


@dataclass(frozen=True)
class Signing(Signed):
    private: int
    nonce: int


_NAMES = "KeyPair, PKV, ECC CDH, SigGen or SigVer"
_HASHES = {f"sha{bits}" for bits in (1, 224, 256, 384, 512)}
_SIGNED = frozenset({"msg", "qx", "qy", "r", "s"})
_KEY_PAIR = frozenset({"d", "qx", "qy"})
_VALIDATION = frozenset({"qx", "qy", "result"})
_AGREEMENT = frozenset({"qcavsx", "qcavsy", "diut", "qiutx", "qiuty", "ziut"})
_KINDS = (_KEY_PAIR, _VALIDATION, _AGREEMENT, _SIGNED | {"d", "k"}, _SIGNED | {"result"})
_COUNTERS = ("n", "count")


def read(path: Path) -> list[Vector]:
    vectors = []
    curve_name = hash_name = place = ""
    fields: dict[str, str] = {}

    def end_record() -> None:
        if fields:
            # Under a heading with a hash, d, Qx and Qy are only the beginning of a vector.
            wider = [kind for kind in _KINDS if fields.keys() < kind]
            lacking = min((kind - fields.keys() for kind in wider), key=len, default={"msg"})
            raise BadInput(f"{place}: this vector lacks {', '.join(sorted(lacking))}")

    for number, raw in enumerate(text.decode(text.read_bytes(path, MAX_BYTES)).split("\n"), 1):
        line = raw.partition("#")[0].strip()
        key, equals, value = (part.strip() for part in line.lower().partition("="))
        if not line:
            continue
        if line.startswith("[") and line.endswith("]"):
            end_record()
            # Headings that cite a section of the standard stand inside a curve's part.
            if not re.match(r"\[\s*[A-Za-z]\.\d", line):
                curve_name, _, hash_name = (part.strip() for part in line[1:-1].partition(","))
        elif key in _COUNTERS and equals:
            end_record()
        elif not equals or not any(key in kind for kind in _KINDS):
            raise BadInput(f"{path}:{number}: {excerpt(line)} is no line of a {_NAMES} file")
        elif not curve_name:
            raise BadInput(f"{path}:{number}: a vector comes before any heading like [B-163]")
        else:
            if key in fields or not any({key, *fields} <= kind for kind in _KINDS):
                end_record()
            if not fields:
                place = f"{path}:{number}"
            fields[key] = value
            if frozenset(fields) in _KINDS and ("msg" in fields or not hash_name):
                vectors.append(_vector(curve_name, hash_name, place, fields))
                fields = {}
    end_record()
    if not vectors:
        raise BadInput(f"{path} holds no {_NAMES} vectors")
    return vectors


def _digest(hash_name: str, message: str, place: str) -> bytes:
    name = hash_name.lower().replace("-", "")
    if name not in _HASHES:
        raise BadInput(
            f"{place}: the heading must name SHA-1 or a SHA-2 hash, as in [K-163,SHA-256], "
            f"but has {excerpt(hash_name)}"
        )
    try:
        return hashlib.new(name, bytes.fromhex(message)).digest()
    except ValueError as error:
        raise BadInput(f"{place}: Msg is not whole bytes in hex") from error


def _vector(curve_name: str, hash_name: str, place: str, fields: dict[str, str]) -> Vector:
    def number(key: str) -> int:
        return text.parse_hex(fields[key], f"{place}: {key}")

    def point(prefix: str) -> Point:
        return number(prefix + "x"), number(prefix + "y")

    if not re.match(r"[pf]\b", result := fields.get("result", "p")):
        raise BadInput(f"{place}: Result must be P or F, not {excerpt(result)}")
    valid = result.startswith("p")
    if "msg" in fields:
        signed = (point("q"), _digest(hash_name, fields["msg"], place), (number("r"), number("s")))
        if "d" in fields:
            return Signing(curve_name, place, *signed, valid, number("d"), number("k"))
        return Signed(curve_name, place, *signed, valid)
    if "d" in fields:
        return KeyPair(curve_name, place, number("d"), point("q"))
    if "result" in fields:
        return Validation(curve_name, place, point("q"), valid)
    return Agreement(
        curve_name, place, number("diut"), point("qiut"), point("qcavs"), number("ziut")
    )
