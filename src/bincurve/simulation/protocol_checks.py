"""What `verify` asks of the driver's protocol calls, with answers from the reference."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bincurve.algebra import derivation
from bincurve.algebra.affine import Point
from bincurve.algebra.derivation import Purpose
from bincurve.algebra.protocols import Protocols, Signature
from bincurve.interface import answers
from bincurve.interface.calls import Output, Returned
from bincurve.simulation.driver_checks import Check, DriverChecks, Expected

_MOST_TRIES = 64  # for a nonce that gives a signature; on a tiny curve there may be none
_SAMPLE_BYTES = 32  # that the driver asks of its source, twice, for a new key


@dataclass(frozen=True)
class _Scheme:
    name: str
    order: Literal["big", "little"]
    negates_key: bool
    nonces: Purpose
    number_of: Callable[[Protocols, bytes], int]  # the digest, as the scheme cuts it
    sign: Callable[[Protocols, int, bytes, int], Signature | None]
    verifies: Callable[[Protocols, Point, int, Signature], bool]


_ECDSA = _Scheme(
    name="ecdsa",
    order="big",
    negates_key=False,
    nonces=Purpose.ECDSA,
    number_of=Protocols.ecdsa_number,
    sign=Protocols.ecdsa_sign,
    verifies=Protocols.ecdsa_verifies,
)
_DSTU = _Scheme(
    name="dstu",
    order="little",
    negates_key=True,
    nonces=Purpose.DSTU,
    number_of=Protocols.dstu_number,
    sign=Protocols.dstu_sign,
    verifies=Protocols.dstu_verifies,
)


class ProtocolChecks:
    def __init__(self, checks: DriverChecks) -> None:
        self._checks, self._expect = checks, checks.expect
        self._domain = checks.on.domain
        self._reference = Protocols(self._domain)
        self._scalar_bytes = Output.SCALAR.size(checks.curve)

    def all(self) -> Iterator[Check]:
        yield Check("addition", self.addition, since=1)
        yield Check("DSTU 4145's compression", self.compression, since=1)
        if not self._domain.suits_protocols:
            yield Check("no protocol on an unsound curve", self.unsupported, since=2)
            return
        yield Check("key generation", self.key_generation, since=2)
        for title, scheme in (("ECDSA", _ECDSA), ("DSTU 4145", _DSTU)):
            yield Check(title, partial(self.signatures, scheme), since=1)
            yield Check(f"{title}'s nonces", partial(self.nonces, scheme), since=2)
        yield Check("ECMQV", self.mqv, since=1)
        yield Check("ECQV's public key", self.ecqv_public_key, since=1)
        yield Check("ECQV's private key", self.ecqv_private_key, since=2)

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
        self._expect("generate_key", gives=Returned.UNSUPPORTED)
        self._expect("validate_public_key", base, gives=Returned.UNSUPPORTED)
        for call in ("ecdh", "ecdh_cofactor"):
            self._expect(call, b"\1", base, gives=Returned.UNSUPPORTED)

    def key_generation(self) -> None:
        checks = self._checks
        first, second = (checks.random.randbytes(_SAMPLE_BYTES) for _ in range(2))
        with checks.driver.drawing([first, second]):
            d = derivation.new_key(checks.curve, first + second)
            self._expect("generate_key", gives=d.to_bytes(self._scalar_bytes))
        with checks.driver.drawing([first, first]):
            self._expect("generate_key", gives=Returned.NO_ENTROPY)

    def nonces(self, scheme: _Scheme) -> None:
        checks, reference = self._checks, self._reference
        d, digest = checks.private_key(), self._digest()
        entropy = checks.random.getrandbits(self._domain.m)
        number = scheme.number_of(reference, digest)
        nonce = derivation.nonce(checks.curve, scheme.nonces, d, number, entropy)
        sign, inputs = f"{scheme.name}_sign", (checks.scalar(d), digest)
        if made := scheme.sign(reference, d, digest, nonce):
            with checks.driver.drawing([checks.scalar(entropy)]):
                self._expect(sign, *inputs, gives=self.signature(made, scheme.order))
        with checks.driver.drawing([None]):
            self._expect(sign, *inputs, gives=Returned.NO_ENTROPY)
        checks.driver.control("set_random", 0)
        self._expect(sign, *inputs, gives=Returned.NO_ENTROPY)

    def signatures(self, scheme: _Scheme) -> None:
        checks, reference = self._checks, self._reference
        for _ in range(_MOST_TRIES):
            d, nonce, digest = checks.private_key(), checks.private_key(), self._digest()
            if made := scheme.sign(reference, d, digest, nonce):
                break
        else:
            return
        sign, inputs = f"{scheme.name}_sign_with_nonce", (checks.scalar(d), digest)
        self._expect(sign, *inputs, checks.scalar(nonce), gives=self.signature(made, scheme.order))
        self._expect(sign, *inputs, checks.scalar(self._domain.n), gives=Returned.BAD_ARGUMENT)

        x, y = reference.times_base(d)
        key, (r, s) = (x, x ^ y if scheme.negates_key else y), made
        for pair in (made, (r, s ^ 1), (r, s + self._domain.n)):
            is_good = scheme.verifies(reference, key, scheme.number_of(reference, digest), pair)
            gives = b"" if is_good else Returned.BAD_SIGNATURE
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

    def ecqv_public_key(self) -> None:
        checks, reference, digest = self._checks, self._reference, self._digest()
        points = [reference.times_base(checks.private_key()) for _ in range(2)]
        gives = self._point_or_infinity(reference.ecqv_public_key(digest, *points))
        self._expect("ecqv_public_key", digest, *map(checks.point, points), gives=gives)

    def ecqv_private_key(self) -> None:
        """With P = kG, the issuer's r is its own private key."""
        checks, reference, digest = self._checks, self._reference, self._digest()
        k, r = checks.private_key(), checks.private_key()
        points = [checks.point(reference.times_base(each)) for each in (k, r)]
        d = reference.ecqv_private_key(digest, k, r)
        right = d.to_bytes(self._scalar_bytes) if d else Returned.BAD_ARGUMENT
        for given, gives in ((r, right), (r - 1, Returned.BAD_ARGUMENT)):
            numbers = checks.scalar(k), checks.scalar(given)
            self._expect("ecqv_private_key", digest, *numbers, *points, gives=gives)

    def _digest(self) -> bytes:
        """Shorter than n, or longer."""
        random = self._checks.random
        return random.randbytes(random.randint(1, 2 * self._scalar_bytes))
