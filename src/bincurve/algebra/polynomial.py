"""GF(2^m) in a polynomial basis: bit i is the coefficient of x^i."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from bincurve.algebra.field import MAX_DEGREE, MIN_DEGREE, Field, prime_factors
from bincurve.errors import BadInput, excerpt


def carryless_product(a: int, b: int) -> int:
    multiples = [0, a]
    for digit in range(1, 8):
        even = multiples[digit] << 1
        multiples += (even, even ^ a)
    product = 0
    for byte in b.to_bytes((b.bit_length() + 7) // 8):
        product = product << 8 ^ multiples[byte >> 4] << 4 ^ multiples[byte & 15]
    return product


def _gcd(a: int, b: int) -> int:
    while b:
        while a.bit_length() >= b.bit_length():
            a ^= b << a.bit_length() - b.bit_length()
        a, b = b, a
    return a


class PolynomialField(Field):
    """Polynomials modulo the one with these exponents, highest first."""

    one = 1

    def __init__(self, exponents: Sequence[int]) -> None:
        self.exponents = tuple(exponents)
        self.m = self.exponents[0]
        self.modulus = sum(1 << exponent for exponent in self.exponents)

    @classmethod
    def checked(cls, exponents: Sequence[int]) -> "PolynomialField":
        terms = sorted(exponents, reverse=True)
        subject = f"the field polynomial {excerpt(','.join(map(str, exponents)))}"
        if len(set(terms)) != len(terms):
            raise BadInput(f"{subject} repeats an exponent")
        if terms and terms[-1] != 0:
            raise BadInput(f"{subject} must end with the constant term, exponent 0")
        if len(terms) % 2 == 0 or len(terms) == 1:
            raise BadInput(
                f"{subject} has {len(terms)} terms, so it is reducible; "
                "the usual choice is a trinomial or a pentanomial"
            )
        if not MIN_DEGREE <= terms[0] <= MAX_DEGREE:
            raise BadInput(f"{subject} must have a degree from {MIN_DEGREE} to {MAX_DEGREE}")
        field = cls(terms)
        if not field.is_irreducible():
            raise BadInput(f"{subject} is reducible, so it defines no field")
        return field

    def __str__(self) -> str:
        return " + ".join({0: "1", 1: "x"}.get(e, f"x^{e}") for e in self.exponents)

    def is_irreducible(self) -> bool:
        """Rabin's test."""
        subfield_degrees = {self.m // prime for prime in prime_factors(self.m)}
        power = x = 2
        for degree in range(1, self.m + 1):
            power = self.square(power)
            if degree in subfield_degrees and _gcd(self.modulus, power ^ x) != 1:
                return False
        return power == x

    @cached_property
    def _multiples(self) -> dict[int, int]:
        """The modulus's multiples, by their byte above x^m."""
        multiples = (carryless_product(self.modulus, factor) for factor in range(256))
        return {multiple >> self.m: multiple for multiple in multiples}

    def reduce(self, value: int) -> int:
        # Folding is slow if the modulus is dense, or if each fold clears only a few bits.
        if len(self.exponents) > 5 or self.m - self.exponents[1] < 32 < self.m // 2:
            for shift in range((value.bit_length() - self.m) // 8 * 8, -1, -8):
                value ^= self._multiples[value >> self.m + shift] << shift
        while high := value >> self.m:
            for exponent in self.exponents:
                value ^= high << exponent
        return value

    def basis_traces(self) -> list[int]:
        """By Newton's identities, since Tr(x^i) is the sum of the i-th powers of the roots."""
        distances = [self.m - exponent for exponent in self.exponents[1:]]
        traces = [self.m % 2]
        for i in range(1, self.m):
            own = i if i in distances else 0
            traces.append((own + sum(traces[i - d] for d in distances if d < i)) % 2)
        return traces

    def mul(self, a: int, b: int) -> int:
        return self.reduce(carryless_product(a, b))

    def square(self, a: int) -> int:
        # Reading the binary digits in base 4 puts a zero between each pair.
        return self.reduce(int(f"{a:b}", 4))

    def inverse(self, a: int) -> int:
        """By the extended Euclidean algorithm, which no core uses."""
        if a == 0:
            raise ZeroDivisionError("0 has no inverse")
        other, factor, other_factor = self.modulus, 1, 0
        while a != 1:
            shift = a.bit_length() - other.bit_length()
            if shift < 0:
                a, other, factor, other_factor, shift = other, a, other_factor, factor, -shift
            a ^= other << shift
            factor ^= other_factor << shift
        return factor


def lowest_polynomial(m: int) -> tuple[int, ...]:
    """The irreducible trinomial with the lowest middle term, or else such a pentanomial."""

    def candidates() -> Iterator[tuple[int, ...]]:
        yield from ((m, k, 0) for k in range(1, m // 2 + 1))
        for high in range(3, m):
            yield from ((m, high, mid, low, 0) for mid in range(2, high) for low in range(1, mid))

    return next(poly for poly in candidates() if PolynomialField(poly).is_irreducible())
