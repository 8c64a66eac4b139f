"""A curve as the mathematics sees it: a group, and a subgroup in it."""

from dataclasses import dataclass
from math import isqrt

from bincurve.algebra.affine import Group, Point
from bincurve.algebra.basis import Conversion
from bincurve.algebra.curve import Curve
from bincurve.algebra.field import Field


@dataclass(frozen=True)
class Domain:
    group: Group
    base: Point
    n: int
    h: int
    # The bits of an element whose parity is its lowest bit in the basis of the curve's definition.
    lowest_bit: int = 1

    @classmethod
    def of(cls, curve: Curve, conversion: Conversion | None = None) -> "Domain":
        """With a `conversion`, the curve is one that it has moved to the ports' basis."""
        columns = conversion.from_ports.columns if conversion else (1,)
        lowest_bit = sum((column & 1) << bit for bit, column in enumerate(columns))
        return cls(curve._group, curve._base_point, curve.n, curve.h, lowest_bit)

    @property
    def field(self) -> Field:
        return self.group.field

    @property
    def m(self) -> int:
        return self.group.field.m

    @property
    def suits_protocols(self) -> bool:
        return 2 < self.n < 1 << self.m and self.n_is_prime

    @property
    def point_count(self) -> int | None:
        """Of the whole curve, if n shows it: it is then n's only multiple in Hasse's interval."""
        q = 1 << self.m
        reach = isqrt(4 * q)
        if self.n <= 2 * reach or not self.n_is_prime:
            return None
        return (q + 1 + reach) // self.n * self.n

    @property
    def n_is_prime(self) -> bool:
        """By Miller and Rabin's test, with fixed bases."""
        n, twos = self.n, ((self.n - 1) & (1 - self.n)).bit_length() - 1
        for base in (b for b in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37) if b < n):
            powers = [pow(base, n - 1 >> halvings, n) for halvings in range(twos + 1)]
            if powers[0] != 1 or (powers[-1] != 1 and n - 1 not in powers):
                return False
        return True
