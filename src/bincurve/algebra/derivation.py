"""How nonces and keys are derived. docs/protocols.md and docs/keys.md say the same in words."""

import hashlib
from enum import IntEnum
from math import ceil

from bincurve.algebra.ascon import Xof
from bincurve.algebra.curve import Curve

_FINGERPRINT_BYTES = 7  # with the purpose, one block of Ascon
_NEGLIGIBLE_BITS = 48


class Purpose(IntEnum):
    ECDSA = 1
    DSTU = 2
    MASKS = 3
    KEY = 4
    SLOT_KEY = 5
    LABEL = 6


def fingerprint(curve: Curve) -> bytes:
    """It keeps one key's nonces on two curves apart."""
    field = curve.poly or (curve.m, curve.gnb_type or 0)
    numbers = (*field, curve.a, curve.b, curve.gx, curve.gy, curve.n, curve.h)
    text = ",".join(f"{number:x}" for number in numbers)
    return hashlib.sha256(text.encode()).digest()[:_FINGERPRINT_BYTES]


def candidate_bits(n: int) -> int:
    """How many bits are drawn for a number below n.

    On many curves n is just above a power of two, so half of all candidates of its length would be
    refused. If the numbers from that power up to n are fewer than one in 2^48, they are left out.
    """
    return (n - (n >> _NEGLIGIBLE_BITS)).bit_length()


def nonce(curve: Curve, scheme: Purpose, d: int, digest: int, entropy: int) -> int:
    """`digest` is the number that the scheme signs, and `entropy` has m bits."""
    numbers = (number.to_bytes(_number_bytes(curve), "little") for number in (d, digest, entropy))
    return _first_in_range(curve, scheme, b"".join(numbers))


def new_key(curve: Curve, samples: bytes) -> int:
    return _first_in_range(curve, Purpose.KEY, samples)


def label_digest(curve: Curve, label: bytes) -> int:
    """What a core gets in a label's place."""
    return _first_bits(curve, Purpose.LABEL, label, curve.m)


def derived_bits(n: int) -> int:
    """A derived key is shorter than n, and so in range with no test, which would need its value."""
    return n.bit_length() - 1


def slot_key(curve: Curve, secret: int, uses: int, digest: int) -> int:
    """This is a stored format: devices have keys that exist nowhere else."""
    sizes = ((secret, 32), (uses, 8), (digest, _number_bytes(curve)))
    material = b"".join(number.to_bytes(size, "little") for number, size in sizes)
    return _first_bits(curve, Purpose.SLOT_KEY, material, derived_bits(curve.n)) | 1


def _first_bits(curve: Curve, purpose: Purpose, material: bytes, bits: int) -> int:
    drawn = Xof(bytes([purpose]) + fingerprint(curve) + material).read(_number_bytes(curve))
    return int.from_bytes(drawn, "little") % (1 << bits)


def _number_bytes(curve: Curve) -> int:
    return 4 * ceil(curve.m / 32)


def _first_in_range(curve: Curve, purpose: Purpose, material: bytes) -> int:
    draws = Xof(bytes([purpose]) + fingerprint(curve) + material)
    while True:
        drawn = int.from_bytes(draws.read(_number_bytes(curve)), "little")
        candidate = drawn % (1 << candidate_bits(curve.n))
        if 0 < candidate < curve.n:
            return candidate
