"""What every representation of GF(2^m) offers. Elements are m-bit integers, and + is XOR."""

from abc import ABC, abstractmethod
from functools import cached_property

MIN_DEGREE = 4
MAX_DEGREE = 1024


def prime_factors(number: int) -> list[int]:
    """The distinct primes that divide a small number."""
    factors = []
    candidate = 2
    while candidate * candidate <= number:
        if number % candidate == 0:
            factors.append(candidate)
            while number % candidate == 0:
                number //= candidate
        candidate += 1
    return [*factors, number] if number > 1 else factors


class Field(ABC):
    m: int
    one: int

    @abstractmethod
    def mul(self, a: int, b: int) -> int: ...

    @abstractmethod
    def square(self, a: int) -> int: ...

    @abstractmethod
    def inverse(self, a: int) -> int: ...

    def __contains__(self, value: int) -> bool:
        return 0 <= value < 1 << self.m

    def frobenius(self, a: int, times: int) -> int:
        """a^(2^times); a negative count takes square roots."""
        for _ in range(times % self.m):
            a = self.square(a)
        return a

    def sqrt(self, a: int) -> int:
        return self.frobenius(a, -1)

    def trace(self, a: int) -> int:
        total = 0
        for _ in range(self.m):
            total ^= a
            a = self.square(a)
        return int(total != 0)

    def basis_traces(self) -> list[int]:
        return [self.trace(1 << bit) for bit in range(self.m)]

    @cached_property
    def trace_mask(self) -> int:
        """The trace is linear: it is the parity of these bits."""
        return sum(trace << bit for bit, trace in enumerate(self.basis_traces()))

    def solve_quadratic(self, c: int) -> int | None:
        """A root of z^2 + z = c, for odd or even m (IEEE 1363, A.4.7)."""
        if self.trace(c):
            return None
        z, w = 0, c
        for _ in range(self.m - 1):
            w = self.square(w)
            z = self.square(z) ^ self.mul(w, self.element_of_trace_one)
            w ^= c
        return z

    @cached_property
    def element_of_trace_one(self) -> int:
        if self.m % 2:
            return self.one
        return next(1 << i for i in reversed(range(self.m)) if self.trace(1 << i))
