"""What `verify` asks of the driver's protocol calls, with answers from the reference."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bincurve.algebra.affine import Point
from bincurve.algebra.protocols import Protocols, Signature
from bincurve.interface import answers
from bincurve.interface.calls import Output, Returned
from bincurve.simulation.driver import declared_calls
from bincurve.simulation.driver_checks import DriverChecks, Expected

_MOST_TRIES = 64  # for a nonce that gives a signature; on a tiny curve there may be none


@dataclass(frozen=True)
class _Scheme:
    name: str
    order: Literal["big", "little"]
    negates_key: bool
    sign: Callable[[Protocols, int, bytes, int], Signature | None]
    verifies: Callable[[Protocols, Point, bytes, Signature], bool]


_ECDSA = _Scheme("ecdsa", "big", False, Protocols.ecdsa_sign, Protocols.ecdsa_verifies)
_DSTU = _Scheme("dstu", "little", True, Protocols.dstu_sign, Protocols.dstu_verifies)


class ProtocolChecks:
    def __init__(self, checks: DriverChecks) -> None:
        self._checks, self._expect = checks, checks.expect
        self._domain = checks.on.domain
        self._reference = Protocols(self._domain)
        self._scalar_bytes = Output.SCALAR.size(checks.curve)

    def all(self) -> Iterator[tuple[str, Callable[[], None]]]:
        if "ecdsa_sign" not in declared_calls(self._checks.folder):
            return
        yield "addition", self.addition
        yield "DSTU 4145's compression", self.compression
        if not self._domain.suits_protocols:
            yield "no protocol without a prime n", self.unsupported
            return
        yield "ECDSA", partial(self.signatures, _ECDSA)
        yield "DSTU 4145", partial(self.signatures, _DSTU)
        yield "ECMQV", self.mqv
        yield "ECQV", self.ecqv

    def signature(self, pair: Signature, order: Literal["big", "little"] = "big") -> bytes:
        size = max(self._scalar_bytes, (max(pair).bit_length() + 7) // 8)
        return b"".join(half.to_bytes(size, order) for half in pair)

    def _point_or_infinity(self, point: Point | None) -> Expected:
        return self._checks.point(point) if point else Returned.INFINITY

    def addition(self) -> None:
        group, encoded = self._domain.group, self._checks.point
        p, q = (group.random_point(self._checks.random) for _ in range(2))
        for other in (q, p, (p[0], p[0] ^ p[1])):
            gives = self._point_or_infinity(group.add(p, other))
            self._expect("add", encoded(p), encoded(other), gives=gives)
        off_curve = encoded(answers.off_curve(self._domain))
        self._expect("add", encoded(p), off_curve, gives=Returned.INVALID_POINT)

    def compression(self) -> None:
        checks, group = self._checks, self._domain.group
        if self._domain.m % 2 == 0:
            base = checks.point(self._domain.base)
            self._expect("dstu_compress", base, gives=Returned.UNSUPPORTED)
            return
        # Only a point that is twice another can be compressed so.
        half = group.random_point(checks.random)
        if point := group.add(half, half):
            packed = checks.scalar(self._reference.dstu_compress(point))[::-1]
            self._expect("dstu_compress", checks.point(point), gives=packed)
            self._expect("dstu_decompress", packed, gives=checks.point(point))

    def unsupported(self) -> None:
        base = self._checks.point(self._domain.base)
        for scheme in (_ECDSA, _DSTU):
            self._expect(f"{scheme.name}_sign", b"\1", b"\1", gives=Returned.UNSUPPORTED)
            self._expect(f"{scheme.name}_verify", base, b"\1", b"\1\1", gives=Returned.UNSUPPORTED)
        self._expect("mqv", b"\1", b"\1", base, base, base, gives=Returned.UNSUPPORTED)
        self._expect("ecqv_public_key", b"\1", base, base, gives=Returned.UNSUPPORTED)

    def signatures(self, scheme: _Scheme) -> None:
        checks, reference = self._checks, self._reference
        for _ in range(_MOST_TRIES):
            d, nonce, digest = checks.private_key(), checks.private_key(), self._digest()
            if made := scheme.sign(reference, d, digest, nonce):
                break
        else:
            return
        sign, inputs = f"{scheme.name}_sign", (checks.scalar(d), digest)
        # The first candidate for the nonce is out of range, and must be drawn again.
        with checks.driver.drawing([bytes(self._scalar_bytes), nonce.to_bytes(self._scalar_bytes)]):
            self._expect(sign, *inputs, gives=self.signature(made, scheme.order))
        with checks.driver.drawing([None]):
            self._expect(sign, *inputs, gives=Returned.NO_ENTROPY)
        too_large = checks.scalar(self._domain.n)
        self._expect(f"{sign}_with_nonce", *inputs, too_large, gives=Returned.BAD_ARGUMENT)

        x, y = reference.times_base(d)
        key, (r, s) = (x, x ^ y if scheme.negates_key else y), made
        for pair in (made, (r, s ^ 1), (r, s + self._domain.n)):
            gives = b"" if scheme.verifies(reference, key, digest, pair) else Returned.BAD_SIGNATURE
            octets = self.signature(pair, scheme.order)
            self._expect(f"{scheme.name}_verify", checks.point(key), digest, octets, gives=gives)

    def mqv(self) -> None:
        checks = self._checks
        d, k, peer_d, peer_k = (checks.private_key() for _ in range(4))
        points = [self._reference.times_base(each) for each in (k, peer_d, peer_k)]
        secret = self._reference.mqv(d, k, *points[1:])
        gives = Returned.INFINITY if secret is None else checks.scalar(secret)
        inputs = (checks.scalar(d), checks.scalar(k), *map(checks.point, points))
        self._expect("mqv", *inputs, gives=gives)

    def ecqv(self) -> None:
        checks, reference, digest = self._checks, self._reference, self._digest()
        k, r = checks.private_key(), checks.private_key()
        points = reference.times_base(k), reference.times_base(r)
        gives = self._point_or_infinity(reference.ecqv_public_key(digest, *points))
        self._expect("ecqv_public_key", digest, *map(checks.point, points), gives=gives)
        d = reference.ecqv_private_key(digest, k, r)
        gives = d.to_bytes(self._scalar_bytes) if d else Returned.BAD_ARGUMENT
        self._expect("ecqv_private_key", digest, checks.scalar(k), checks.scalar(r), gives=gives)

    def _digest(self) -> bytes:
        """Shorter than n, or longer."""
        random = self._checks.random
        return random.randbytes(random.randint(1, 2 * self._scalar_bytes))
