"""Keys and signatures from the openssl command."""

import re
from pathlib import Path

from examples.soc.system import run


class Key:
    """A fresh one."""

    def __init__(self, path: Path, curve: str) -> None:
        self.path, self.public_path = path, path.with_suffix(".pub")
        run("openssl", "ecparam", "-name", curve, "-genkey", "-noout", "-out", path)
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
        signature = self.path.with_suffix(".sig")
        signature.write_bytes(der)
        key = ("-pubin", "-inkey", self.public_path)
        run("openssl", "pkeyutl", "-verify", *key, "-sigfile", signature, given=digest)
