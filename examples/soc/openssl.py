"""Keys and signatures from the openssl command."""

import re
import subprocess
import sys
from pathlib import Path

from asn1crypto import core

import bincurve
from bincurve.formats import sec1
from examples.soc.system import run

_BINARY_FIELD, _EC_PUBLIC_KEY = "1.2.840.10045.1.2", "1.2.840.10045.2.1"


def _sequence(*items: core.Asn1Value | bytes) -> bytes:
    contents = b"".join(item if isinstance(item, bytes) else item.dump() for item in items)
    return core.Sequence(contents=contents).dump()


def explicit_parameters(curve: bincurve.Curve) -> bytes:
    """X9.62's DER, by which OpenSSL can use a curve that it has no name for."""
    size, (m, *middle, _) = (curve.m + 7) // 8, curve.poly
    exponents = [core.Integer(exponent) for exponent in reversed(middle)]
    if len(exponents) == 1:
        basis = [core.ObjectIdentifier(f"{_BINARY_FIELD}.3.2"), *exponents]
    else:
        basis = [core.ObjectIdentifier(f"{_BINARY_FIELD}.3.3"), _sequence(*exponents)]
    return _sequence(
        core.Integer(1),
        _sequence(core.ObjectIdentifier(_BINARY_FIELD), _sequence(core.Integer(m), *basis)),
        _sequence(*(core.OctetString(number.to_bytes(size)) for number in (curve.a, curve.b))),
        core.OctetString(sec1.encode_point(curve._base_point, m)),
        core.Integer(curve.n),
        core.Integer(curve.h),
    )


def public_key_info(curve: bincurve.Curve, point: bytes) -> bytes:
    """As DER, whether or not the point is valid."""
    algorithm = _sequence(core.ObjectIdentifier(_EC_PUBLIC_KEY), explicit_parameters(curve))
    return _sequence(algorithm, core.OctetBitString(point))


def is_verified(public_key: Path, digest: bytes, der: bytes) -> bool:
    signature = public_key.with_suffix(".sig")
    signature.write_bytes(der)
    command = [
        "openssl",
        "pkeyutl",
        "-verify",
        "-pubin",
        "-inkey",
        public_key,
        "-sigfile",
        signature,
    ]
    return subprocess.run(command, input=digest, capture_output=True).returncode == 0


class Key:
    """A fresh one, on a curve that OpenSSL knows by name or on any other."""

    def __init__(self, path: Path, curve: str | bincurve.Curve) -> None:
        self.path, self.public_path = path, path.with_suffix(".pub")
        generate = ("openssl", "ecparam", "-genkey", "-noout", "-out", path)
        if isinstance(curve, str):
            run(*generate, "-name", curve)
        else:
            parameters = path.with_suffix(".parameters")
            parameters.write_bytes(explicit_parameters(curve))
            run(*generate, "-inform", "DER", "-in", parameters)
        run("openssl", "pkey", "-in", path, "-pubout", "-out", self.public_path)

    def _part(self, part: str, *options: str) -> bytes:
        text = run("openssl", "ec", "-in", self.path, *options, "-text", "-noout").decode()
        (digits,) = re.findall(rf"{part}:\n((?: +.*\n)+)", text)
        return bytes.fromhex(digits.replace(":", ""))

    def private(self) -> bytes:
        """As wide as a coordinate."""
        size = len(self.public()) // 2
        return int.from_bytes(self._part("priv")).to_bytes(size)

    def public(self, form: str = "uncompressed") -> bytes:
        return self._part("pub", "-conv_form", form)

    def agree(self, peer: "Key") -> bytes:
        keys = ("-inkey", self.path, "-peerkey", peer.public_path)
        return run("openssl", "pkeyutl", "-derive", *keys)

    def sign(self, digest: bytes) -> bytes:
        return run("openssl", "pkeyutl", "-sign", "-inkey", self.path, given=digest)

    def verify(self, digest: bytes, der: bytes) -> None:
        """Ends the program if the signature is bad."""
        if not is_verified(self.public_path, digest, der):
            sys.exit("error: OpenSSL refuses the signature")
