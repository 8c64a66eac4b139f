"""Keys and signatures from the openssl command."""

import re
import subprocess
import sys
from pathlib import Path

from asn1crypto import keys

import bincurve
from bincurve.formats import sec1
from examples.soc.system import run


def explicit_parameters(curve: bincurve.Curve) -> bytes:
    """As DER, by which OpenSSL can use a curve that it has no name for."""
    size, (m, *middle, _) = (curve.m + 7) // 8, curve.poly
    if len(middle) == 1:
        basis = {"basis": "tp_basis", "parameters": middle[0]}
    else:
        basis = {
            "basis": "pp_basis",
            "parameters": dict(zip(("k3", "k2", "k1"), middle, strict=True)),
        }
    return keys.SpecifiedECDomain(
        {
            "version": "ecdpVer1",
            "field_id": {"field_type": "characteristic_two_field", "parameters": {"m": m, **basis}},
            "curve": {"a": curve.a.to_bytes(size), "b": curve.b.to_bytes(size)},
            "base": sec1.encode_point(curve._base_point, m),
            "order": curve.n,
            "cofactor": curve.h,
        }
    ).dump()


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
            run(*generate, "-inform", "DER", given=explicit_parameters(curve))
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
