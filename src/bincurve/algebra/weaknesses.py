"""The known ways in which a curve falls short of the security that its size suggests."""

from collections.abc import Iterator

from bincurve.algebra.curve import Curve
from bincurve.algebra.domain import Domain
from bincurve.algebra.orders import is_prime

_STRONG_ORDER_BITS = 224  # the least for 112-bit security, by NIST SP 800-57
_LEAST_EMBEDDING_DEGREE = 100  # as SEC 1 demands

_REFUSED = "The driver refuses every protocol on this curve."


def weaknesses(curve: Curve) -> Iterator[str]:
    """A sentence or two for each."""
    n, n_bits = curve.n, curve.n.bit_length()
    if not is_prime(curve.m):
        yield f"m = {curve.m} is composite, which may open the curve to Weil descent."
    if n_bits < _STRONG_ORDER_BITS:
        yield (
            f"The group is small: m = {curve.m} and a {n_bits}-bit n give at most "
            f"{n_bits // 2} bits of security, where 112 is the usual minimum."
        )
    if not is_prime(n):
        yield f"n is not prime, so a key is only as safe as n's largest prime factor. {_REFUSED}"
    elif not Domain.of(curve).suits_protocols:
        yield f"n is 2 or divides h, so no test can tell a key from another point. {_REFUSED}"
    degrees = range(1, _LEAST_EMBEDDING_DEGREE)
    if degree := next((each for each in degrees if pow(2, curve.m * each, n) == 1), None):
        yield f"The embedding degree is only {degree}, which opens the curve to the MOV attack."
