"""Signatures for the gateway. Outside code makes each of them, and says whether it is good."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from asn1crypto import algos

import bincurve
from bincurve.formats import sec1
from examples.dstu.bouncy_castle import bouncy_castle, oid_of
from examples.soc.openssl import Key, is_verified, public_key_info

ECDSA_SHARE, SPOILED_SHARE = 0.25, 0.3
SIGNERS = 8


@dataclass(frozen=True)
class Check:
    call: str
    key: bytes
    digest: bytes
    signature: bytes
    judge: str
    is_good: bool


@dataclass(frozen=True)
class Signed:
    key: tuple[int, int]
    digest: bytes
    r: int
    s: int


def spoiled(signed: Signed, n: int, random: Random) -> Signed:
    key, digest, r, s = signed.key, signed.digest, signed.r, signed.s
    x, y = key
    return random.choice(
        [
            Signed(key, random.randbytes(len(digest)), r, s),
            Signed(key, digest, r ^ 1 << random.randrange(n.bit_length() - 1), s),
            Signed(key, digest, r, s ^ 1 << random.randrange(n.bit_length() - 1)),
            Signed(key, digest, 0, s),
            Signed(key, digest, r, n),
            Signed(key, digest, r, n - s),  # ECDSA takes this one too
            Signed((x, x ^ y), digest, r, s),
            Signed((x, y ^ 1), digest, r, s),
        ]
    )


class Dstu:
    def __init__(self, ask: Callable[..., str], curve: bincurve.Curve) -> None:
        self._ask, self._curve, self._oid = ask, curve, oid_of(curve)
        self._keys, random = [], Random(2)
        for _ in range(SIGNERS):
            d = random.randrange(1, curve.n)
            x, y = curve._group.multiply(d, curve._base_point)
            self._keys.append((d, (x, x ^ y)))

    def sign(self, signer: int, digest: bytes) -> Signed:
        d, key = self._keys[signer]
        halves = self._ask("dstu_sign", self._oid, f"{d:x}", digest).split()
        return Signed(key, digest, *(int(half, 16) for half in halves))

    def check(self, signed: Signed) -> Check:
        key, size = sec1.encode_point(signed.key, self._curve.m), (self._curve.m + 7) // 8
        verdict = self._ask(
            "dstu_verify", self._oid, key, signed.digest, f"{signed.r:x}", f"{signed.s:x}"
        )
        signature = signed.r.to_bytes(size, "little") + signed.s.to_bytes(size, "little")
        return Check(
            "dstu_verify", key, signed.digest, signature, "Bouncy Castle", verdict == "true"
        )


class Ecdsa:
    def __init__(self, path: Path, curve: bincurve.Curve) -> None:
        self._curve = curve
        self._keys = [Key(path / f"signer{index}.pem", curve) for index in range(SIGNERS)]
        self._points = [sec1.decode_point(key.public(), curve._group) for key in self._keys]
        self._claimed = path / "claimed.der"

    def sign(self, signer: int, digest: bytes) -> Signed:
        halves = algos.DSASignature.load(self._keys[signer].sign(digest)).native
        return Signed(self._points[signer], digest, halves["r"], halves["s"])

    def check(self, signed: Signed) -> Check:
        key, size = (
            sec1.encode_point(signed.key, self._curve.m),
            (self._curve.n.bit_length() + 7) // 8,
        )
        self._claimed.write_bytes(public_key_info(self._curve, key))
        der = algos.DSASignature({"r": signed.r, "s": signed.s}).dump()
        is_good = is_verified(self._claimed, signed.digest, der)
        signature = signed.r.to_bytes(size) + signed.s.to_bytes(size)
        return Check("ecdsa_verify", key, signed.digest, signature, "OpenSSL", is_good)


def mixed(path: Path, curve: bincurve.Curve, count: int) -> list[Check]:
    random, checks = Random(1), []
    with bouncy_castle() as ask:
        dstu, ecdsa = Dstu(ask, curve), Ecdsa(path, curve)
        for _ in range(count):
            scheme = ecdsa if random.random() < ECDSA_SHARE else dstu
            signed = scheme.sign(random.randrange(SIGNERS), random.randbytes(32))
            if random.random() < SPOILED_SHARE:
                signed = spoiled(signed, curve.n, random)
            checks.append(scheme.check(signed))
    return checks
