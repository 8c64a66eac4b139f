"""A PEM or DER file of keys, certificates and parameters, and which of them a user means."""

import base64
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bincurve.algebra.affine import Point
from bincurve.algebra.curve import Curve
from bincurve.errors import BadInput
from bincurve.formats import asn1, key_structures, text
from bincurve.formats.key_structures import ENCRYPTED, Item, Kind

MAX_BLOCKS = 32


def is_pem(content: str) -> bool:
    return "-----begin" in content.lower()


def is_binary(data: bytes) -> bool:
    """Whether it begins as DER or as a Java key store does."""
    starts = (bytes([asn1.SEQUENCE]), bytes([asn1.OID]), *key_structures.JAVA_STORE_MAGICS)
    return data.startswith(starts)


def _items(data: bytes) -> Iterator[Item]:
    content = text.decode(data)
    if not content.strip():
        raise BadInput("the file is empty")
    if not is_pem(content):
        yield from key_structures.read(data)
        return
    blocks = re.findall(
        r"-----BEGIN ([A-Z0-9 ]{1,40})-----((?:[^-]|-(?!-))*+)-----END", content, re.IGNORECASE
    )
    if len(blocks) < content.lower().count("-----begin"):
        raise BadInput("a PEM block is cut short: its END line is missing")
    if len(blocks) > MAX_BLOCKS:
        raise BadInput(f"it has more than the limit of {MAX_BLOCKS} PEM blocks")
    for label, body in blocks:
        if "proc-type:" in body.lower():
            yield Item(Kind.PRIVATE_KEY, ENCRYPTED)
            continue
        try:
            items = key_structures.read(base64.b64decode("".join(body.split()), validate=True))
        except ValueError as error:
            raise BadInput(f"the PEM block {label} is not valid base64") from error
        is_locked = "ENCRYPTED" in label.upper() and items[0].kind is not Kind.PRIVATE_KEY
        yield from [Item(Kind.PRIVATE_KEY, ENCRYPTED)] if is_locked else items


def _usable(items: Sequence[Item]) -> Sequence[Item]:
    for item in items:
        if item.refusal:
            raise BadInput(item.refusal)
    return items


class KeyFile:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        with self._naming_the_file():
            self._items = list(_items(data))
            if all(item.kind is Kind.OTHER for item in self._items):
                _usable(self._items)
        self._private = self._of_kind(Kind.PRIVATE_KEY)
        # Of a chain, the certificate that is meant is the one that issued no other.
        public = self._of_kind(Kind.PUBLIC_KEY)
        issuers = {item.issuer for item in public if item.issuer not in (None, item.subject)}
        self._public = [item for item in public if item.subject not in issuers]
        self._with_points = [*self._public, *(key for key in self._private if key.point)]

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            raise BadInput(f"{self.path}: {error}") from error

    def _of_kind(self, kind: Kind) -> list[Item]:
        return [item for item in self._items if item.kind is kind]

    def _curve_of(self, keys: Sequence[Item]) -> Curve | None:
        parameters = _usable(self._of_kind(Kind.PARAMETERS))
        curves = {item.curve for item in (*_usable(keys), *parameters)} - {None}
        if len(curves) > 1:
            raise BadInput("it holds more than one curve; give a file with one")
        return next(iter(curves), None)

    def _check_curve(self, keys: Sequence[Item], wanted: Curve) -> None:
        if (found := self._curve_of(keys)) not in (None, wanted):
            raise BadInput(f"it holds a {found} key, but this core was generated for {wanted}")

    def curve(self) -> Curve:
        with self._naming_the_file():
            readable = [item for item in (*self._private, *self._public) if not item.refusal]
            if found := self._curve_of(readable):
                return found
            _usable([*self._private, *self._public])
            raise BadInput("it names no curve")

    def scalar_curve(self) -> Curve | None:
        with self._naming_the_file():
            return self._curve_of(self._private)

    def point_curve(self) -> Curve | None:
        with self._naming_the_file():
            return self._curve_of(self._with_points or self._private)

    @property
    def holds_dstu_scalar(self) -> bool:
        return any(key.is_dstu for key in self._private)

    def scalar(self, curve: Curve) -> int:
        with self._naming_the_file():
            self._check_curve(self._private, curve)
            scalars = {key.scalar for key in self._private if key.scalar is not None}
            if not scalars:
                raise BadInput("it holds no private key")
            if len(scalars) > 1:
                raise BadInput("it holds more than one private key; give a file with one")
            return scalars.pop()

    def point(self, curve: Curve) -> Point:
        with self._naming_the_file():
            self._check_curve(self._with_points or self._private, curve)
            points = {key.point(curve._group) for key in self._with_points if key.point}
            if not points:
                raise BadInput("it holds no public key")
            if len(points) > 1:
                raise BadInput("it holds more than one public key; give a file with one")
            return points.pop()


def read(path: Path) -> KeyFile:
    return KeyFile(path, text.read_bytes(path))
