"""Signs, verifies and agrees on keys, by running a folder's own C driver."""

import os
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from bincurve.algebra.affine import Point
from bincurve.algebra.curve import Curve
from bincurve.errors import BadInput, CheckFailed
from bincurve.formats import key_file, manifest, operands, sec1, signing_files
from bincurve.formats.key_file import KeyFile
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface.calls import Returned
from bincurve.interface.keys import MOST_LABEL_BYTES, Use
from bincurve.simulation import bus, driver, serial_line

_FilePath = str | os.PathLike[str]
PrivateKey = int | _FilePath | KeyFile
PublicKey = Point | _FilePath | KeyFile

_SLOT = 0
_HEDGES_NONCES_SINCE = 2  # a revision of the driver
_BAD_INPUTS = {
    Returned.INVALID_POINT: "the public key is not a point of the curve's subgroup",
    Returned.BAD_ARGUMENT: "the private key is not from 1 to n - 1, or the digest is empty",
    Returned.UNSUPPORTED: "this core or its curve cannot do that",
}


class Connection:
    """A private key is a `key`, which is a number or a file, or the `label` of one that the core
    derives. On a DSTU 4145 curve the scheme is that standard's, and on any other ECDSA."""

    def __init__(self, folder: Folder, on: CoreCurve, top: bus.Bus) -> None:
        self._folder, self._on, self._bus, self.curve = folder, on, top, on.curve
        self._is_dstu = signing_files.is_dstu(on.curve)
        self._scheme = "dstu" if self._is_dstu else "ecdsa"
        self._program = driver.compiled(folder)

    def public_key(self, key: PrivateKey | None = None, *, label: str | None = None) -> bytes:
        """As a PEM file."""
        own_call = "public_key_dstu" if self._is_dstu else "public_key"
        with self._driver() as running:
            point = self._with_key(running, key, label, own_call, "slot_public_key")
            if self._is_dstu:
                compressed = _checked(running, "dstu_compress", point)
                return signing_files.dstu_public_key(self.curve, compressed)
        return signing_files.public_key(self.curve, sec1.decode_point(point, self.curve._group))

    def sign(
        self, digest: bytes, key: PrivateKey | None = None, *, label: str | None = None
    ) -> bytes:
        """In DER."""
        call = f"{self._scheme}_sign"
        with self._driver() as running:
            signature = self._with_key(running, key, label, call, f"slot_{call}", digest)
            if self._is_dstu:
                return signing_files.octet_string(signature)
            return _checked(running, "ecdsa_to_der", signature)

    def check_signature(self, digest: bytes, signature: bytes, public: PublicKey) -> bool:
        point = self._point(public)
        with self._driver() as running:
            if self._is_dstu:
                halves = signing_files.dstu_signature_in(signature)
            else:
                returned, halves = running.call("ecdsa_from_der", signature)
                if returned != Returned.OK:
                    return False
            returned, _ = running.call(f"{self._scheme}_verify", point, digest, halves)
        if returned in (Returned.BAD_SIGNATURE, Returned.INVALID_POINT):
            return False
        _raise_unless_ok(returned)
        return True

    def agree(
        self,
        public: PublicKey,
        key: PrivateKey | None = None,
        *,
        label: str | None = None,
        cofactor: bool = False,
    ) -> bytes:
        """The x of dQ, as OpenSSL gives it; or with `cofactor`, of hdQ."""
        peer, curve = self._point(public), self.curve
        with self._driver() as running:
            if label is not None and not cofactor:
                # A slot always multiplies by h, so the peer's key is divided by h first.
                _checked(running, "validate_public_key", peer)
                inverse = pow(curve.h, -1, curve.n).to_bytes((curve.n.bit_length() + 7) // 8)
                peer = _checked(running, "multiply", inverse, peer)
            call = "ecdh_cofactor" if cofactor else "ecdh"
            return self._with_key(running, key, label, call, "slot_ecdh", peer)

    @contextmanager
    def _driver(self) -> Iterator[driver.Driver]:
        """Anew for each call, so that one which the line broke off leaves nothing half done."""
        with driver.running([self._program], self._bus) as running:
            running.entropy = secrets.token_bytes
            try:
                _raise_unless_ok(running.init(self._on))
                yield running
            except serial_line.LineError:
                # The core may still hold a key, which an abort wipes.
                with suppress(serial_line.LineError):
                    self._bus.reset()
                raise

    def _with_key(
        self,
        running: driver.Driver,
        key: PrivateKey | None,
        label: str | None,
        own_call: str,
        slot_call: str,
        *inputs: bytes,
    ) -> bytes:
        if key is not None and label is None:
            return _checked(running, own_call, self._scalar(key), *inputs)
        if key is not None or label is None:
            raise BadInput("give either a private key or a label")
        if not self._folder.interface.key_slots:
            raise BadInput("a label needs a core with key slots: generate with --set keys=1")
        # The uses go into the derivation, so they are the same for every call.
        uses = (Use.DSTU if self._is_dstu else Use.ECDSA) | Use.ECDH
        returned, _ = running.call("slot_derive", os.fsencode(label), number=_SLOT | uses << 8)
        if returned == Returned.BAD_ARGUMENT:
            raise BadInput(f"a label has at most {MOST_LABEL_BYTES} bytes")
        _raise_unless_ok(returned)
        output = _checked(running, slot_call, *inputs)
        _checked(running, "slot_erase")
        return output

    def _scalar(self, key: PrivateKey) -> bytes:
        d = key if isinstance(key, int) else _opened(key).scalar(self.curve)
        if not 0 < d < self.curve.n:
            raise BadInput("the private key is not from 1 to n - 1")
        return d.to_bytes((self.curve.n.bit_length() + 7) // 8)

    def _point(self, public: PublicKey) -> bytes:
        point = public if isinstance(public, tuple) else _opened(public).point(self.curve)
        return sec1.encode_point(operands.checked(self.curve, 0, point), self.curve.m)


def _opened(file: _FilePath | KeyFile) -> KeyFile:
    return file if isinstance(file, KeyFile) else key_file.read(Path(file))


def _raise_unless_ok(returned: int) -> None:
    code = Returned(returned)
    if code in _BAD_INPUTS:
        raise BadInput(_BAD_INPUTS[code])
    if code is not Returned.OK:
        raise CheckFailed(f"the driver gave {code.name}")


def _checked(running: driver.Driver, call: str, *inputs: bytes) -> bytes:
    returned, output = running.call(call, *inputs, number=_SLOT)
    _raise_unless_ok(returned)
    return output


@contextmanager
def connected(folder: Folder, on: CoreCurve, port: str | None) -> Iterator[Connection]:
    if not folder.bus:
        raise BadInput("this takes the driver for a bus: generate with --bus")
    if folder.driver_revision < _HEDGES_NONCES_SINCE:
        raise BadInput("this folder's driver is too old for that: generate it anew")
    with serial_line.on_board(folder, port) if port else bus.connected(folder) as top:
        yield Connection(folder, on, top)


def connect(
    path: _FilePath, port: str | None = None, *, curve: Curve | str | None = None
) -> AbstractContextManager[Connection]:
    """For `with`. It simulates the folder, or with a serial `port` talks to a board."""
    folder = manifest.load(Path(path))
    return connected(folder, folder.choose(curve), port)
