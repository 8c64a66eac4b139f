"""The reference for the driver's protocols, on the affine arithmetic and Python's integers."""

from dataclasses import dataclass

from bincurve.algebra.affine import Point
from bincurve.algebra.domain import Domain

Signature = tuple[int, int]  # r and s


def leftmost_bits(digest: bytes, bits: int) -> int:
    return int.from_bytes(digest) >> max(0, 8 * len(digest) - bits)


@dataclass(frozen=True)
class Protocols:
    """Keys and nonces are taken to be valid. None means that the inputs give no result."""

    domain: Domain

    @property
    def _n_bits(self) -> int:
        return self.domain.n.bit_length()

    def times_base(self, k: int) -> Point:
        point = self.domain.group.multiply(k, self.domain.base)
        assert point
        return point

    def ecdsa_number(self, digest: bytes) -> int:
        return leftmost_bits(digest, self._n_bits)

    def dstu_number(self, digest: bytes) -> int:
        return int.from_bytes(digest, "little") % (1 << self.domain.m)

    def ecdsa_sign(self, d: int, digest: bytes, nonce: int) -> Signature | None:
        return self.ecdsa_signature(d, self.ecdsa_number(digest), nonce)

    def ecdsa_signature(self, d: int, e: int, nonce: int) -> Signature | None:
        n = self.domain.n
        r = self.times_base(nonce)[0] % n
        s = (e + r * d) * pow(nonce, -1, n) % n
        return (r, s) if r and s else None

    def ecdsa_verifies(self, key: Point, e: int, signature: Signature) -> bool:
        n, (r, s) = self.domain.n, signature
        if not (0 < r < n and 0 < s < n):
            return False
        w = pow(s, -1, n)
        point = self._sum_of_multiples(e * w % n, r * w % n, key)
        return point is not None and point[0] % n == r

    def dstu_sign(self, d: int, digest: bytes, nonce: int) -> Signature | None:
        return self.dstu_signature(d, self.dstu_number(digest), nonce)

    def dstu_signature(self, d: int, t: int, nonce: int) -> Signature | None:
        r = self._dstu_r(t, self.times_base(nonce))
        s = (nonce + d * r) % self.domain.n
        return (r, s) if r and s else None

    def dstu_verifies(self, key: Point, t: int, signature: Signature) -> bool:
        n, (r, s) = self.domain.n, signature
        point = self._sum_of_multiples(s, r, key) if 0 < r < n and 0 < s < n else None
        return point is not None and self._dstu_r(t, point) == r

    def dstu_compress(self, point: Point) -> int:
        field, (x, y) = self.domain.field, point
        return x and x & ~1 | field.trace(field.mul(y, field.inverse(x)))

    def mqv(self, d: int, ephemeral_d: int, peer: Point, peer_ephemeral: Point) -> int | None:
        group, half = self.domain.group, 1 << (self._n_bits + 1) // 2
        s = ephemeral_d + (self.times_base(ephemeral_d)[0] % half + half) * d
        theirs = group.add(peer_ephemeral, group.multiply(peer_ephemeral[0] % half + half, peer))
        shared = theirs and group.multiply(self.domain.h * s, theirs)
        return shared[0] if shared else None

    def ecqv_public_key(self, digest: bytes, point: Point, issuer: Point) -> Point | None:
        group = self.domain.group
        return group.add(group.multiply(leftmost_bits(digest, self._n_bits - 1), point), issuer)

    def ecqv_private_key(self, digest: bytes, k: int, r: int) -> int | None:
        return (leftmost_bits(digest, self._n_bits - 1) * k + r) % self.domain.n or None

    def _sum_of_multiples(self, of_base: int, of_key: int, key: Point) -> Point | None:
        group = self.domain.group
        return group.add(group.multiply(of_base, self.domain.base), group.multiply(of_key, key))

    def _dstu_r(self, t: int, point: Point) -> int:
        field = self.domain.field
        return field.mul(t or field.one, point[0]) % (1 << self._n_bits - 1)
