"""GF(2^m) in a Gaussian normal basis, in the bit order of FIPS 186-4.

The most significant bit is the coefficient of beta, so squaring rotates right and 1 is all ones.
"""

from functools import cached_property
from itertools import count

from bincurve.algebra.field import MAX_DEGREE, MIN_DEGREE, Field, prime_factors
from bincurve.algebra.linear import LinearMap, reverse_bits, rotate_left
from bincurve.algebra.polynomial import PolynomialField
from bincurve.errors import BadInput

MAX_TYPE = 128


def _cosets(m: int, gnb_type: int) -> dict[int, int] | None:
    """For each unit 2^i u modulo p, with u of order dividing the type, its i; None if no basis."""
    p = gnb_type * m + 1
    if prime_factors(p) != [p]:
        return None
    subgroup = [u for u in range(1, p) if pow(u, gnb_type, p) == 1]
    cosets = {pow(2, i, p) * u % p: i for i in range(m) for u in subgroup}
    return cosets if len(cosets) == p - 1 else None


def lowest_type(m: int) -> int:
    if m % 8 == 0:
        raise BadInput(f"GF(2^{m}) has no Gaussian normal basis, because 8 divides {m}")
    return next(gnb_type for gnb_type in count(1) if _cosets(m, gnb_type))


class NormalField(Field):
    def __init__(self, m: int, gnb_type: int) -> None:
        self.m, self.gnb_type = m, gnb_type
        self.one = (1 << m) - 1

    @classmethod
    def checked(cls, m: int, gnb_type: int) -> "NormalField":
        if not MIN_DEGREE <= m <= MAX_DEGREE:
            raise BadInput(f"m must be from {MIN_DEGREE} to {MAX_DEGREE}")
        if not 1 <= gnb_type <= MAX_TYPE or not _cosets(m, gnb_type):
            raise BadInput(
                f"gnb_type gives no Gaussian normal basis of GF(2^{m}); "
                f"the lowest type that does is {lowest_type(m)}"
            )
        return cls(m, gnb_type)

    @classmethod
    def as_in_standards(cls, m: int) -> "NormalField":
        """The basis that X9.62 and DSTU 4145 mean where a file names no type."""
        if not MIN_DEGREE <= m <= MAX_DEGREE:
            raise BadInput(f"m must be from {MIN_DEGREE} to {MAX_DEGREE}")
        return cls(m, 2 if _cosets(m, 2) else lowest_type(m))

    def __str__(self) -> str:
        return f"the Gaussian normal basis of type {self.gnb_type}"

    @cached_property
    def times_beta(self) -> list[int]:
        """beta * beta^(2^j) for each j. Here alone, bit i is the coefficient of beta^(2^i)."""
        cosets = _cosets(self.m, self.gnb_type)
        assert cosets
        products = [0] * self.m
        for unit, j in cosets.items():
            if unit + 1 in cosets:
                products[j] ^= 1 << cosets[unit + 1]
            elif self.gnb_type % 2:
                products[j] ^= self.one
        return products

    @cached_property
    def _as_powers_of_beta(self) -> tuple[PolynomialField, LinearMap, LinearMap]:
        """The same field as polynomials in beta, and the maps there and back."""
        times_beta = LinearMap(self.times_beta)
        powers = [self.one]
        for _ in range(self.m):
            powers.append(times_beta(powers[-1]))
        *basis, highest = (reverse_bits(power, self.m) for power in powers)
        back = LinearMap(basis)
        there = back.inverse()
        modulus = 1 << self.m | there(highest)
        return PolynomialField([e for e in range(self.m, -1, -1) if modulus >> e & 1]), there, back

    @property
    def minimal_polynomial(self) -> int:
        return self._as_powers_of_beta[0].modulus

    def mul(self, a: int, b: int) -> int:
        shadow, there, back = self._as_powers_of_beta
        return back(shadow.mul(there(a), there(b)))

    def square(self, a: int) -> int:
        return rotate_left(a, -1, self.m)

    def inverse(self, a: int) -> int:
        shadow, there, back = self._as_powers_of_beta
        return back(shadow.inverse(there(a)))
