"""What the verifying operations must answer, and the signatures that try them hardest.

The digest's number is in k, the public key in the first point, and r and s in the second.
"""

from collections.abc import Callable
from random import Random

from bincurve.algebra.affine import Point
from bincurve.algebra.domain import Domain
from bincurve.algebra.protocols import Protocols
from bincurve.interface import answers
from bincurve.interface.answers import Answer, Cases, Operands
from bincurve.interface.ports import BAD_SIGNATURE, INVALID, OK


def _verdict(
    domain: Domain, given: Operands, verifies: Callable[[Point, int, Point], bool]
) -> Answer:
    if answers.validate(domain, given).status != OK:
        return Answer(INVALID)
    is_good = verifies(given.point, given.k, given.point2)
    return Answer(OK, (0, 0)) if is_good else Answer(BAD_SIGNATURE)


def ecdsa_verify(domain: Domain, given: Operands) -> Answer:
    return _verdict(domain, given, Protocols(domain).ecdsa_verifies)


def dstu_verify(domain: Domain, given: Operands) -> Answer:
    return _verdict(domain, given, Protocols(domain).dstu_verifies)


def _cases(
    domain: Domain, random: Random, forge: Callable[[int, int, int], tuple[int, Point]]
) -> Cases:
    """`forge` gives a digest and a signature for which jG + kQ, with this x, is to be computed."""
    group, n = domain.group, domain.n
    d, j = (random.randrange(1, n) for _ in range(2))
    k = random.randrange(1, 1 << n.bit_length() - 1)  # DSTU 4145's r is no longer than this
    key = Protocols(domain).times_base(d)

    def with_scalars(of_base: int, of_key: int) -> Operands:
        total = group.multiply((of_base + of_key * d) % n, domain.base)
        digest, signature = forge(of_base % n, of_key, total[0] if total else 1)
        return Operands(digest, key, signature)

    good = with_scalars(j, k)
    r, s = good.point2
    yield "a good signature", good
    yield "another digest", good._replace(k=good.k ^ 1)
    yield "a key off the curve", good._replace(point=answers.off_curve(domain))
    if outside := group.add(key, group.small_order_points()[2]):
        yield "a key outside the subgroup", good._replace(point=outside)
    out_of_range = {"r = 0": (0, s), "s = 0": (r, 0), "r + n": (r + n, s), "s + n": (r, s + n)}
    for name, signature in out_of_range.items():
        if max(signature) >> domain.m == 0:
            yield name, good._replace(point2=signature)
    yield "a sum of equal points", with_scalars(k * d, k)
    yield "a sum of opposite points", with_scalars(-k * d, k)
    yield "no multiple of G", with_scalars(0, k)
    yield "-G", with_scalars(n - 1, k)


def ecdsa_cases(domain: Domain, random: Random) -> Cases:
    def forge(of_base: int, of_key: int, x: int) -> tuple[int, Point]:
        s = x * pow(of_key, -1, domain.n) % domain.n
        return of_base * s % domain.n, (x % domain.n, s)

    return _cases(domain, random, forge)


def dstu_cases(domain: Domain, random: Random) -> Cases:
    def forge(of_base: int, of_key: int, x: int) -> tuple[int, Point]:
        return domain.field.mul(of_key, domain.field.inverse(x)), (of_key, of_base)

    return _cases(domain, random, forge)
