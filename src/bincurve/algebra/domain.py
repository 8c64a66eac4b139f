"""A curve as the mathematics sees it: a group, and a subgroup in it."""

from dataclasses import dataclass

from bincurve.algebra.affine import Group, Point
from bincurve.algebra.basis import Conversion
from bincurve.algebra.curve import Curve
from bincurve.algebra.field import Field
from bincurve.algebra.orders import is_prime


@dataclass(frozen=True)
class Domain:
    group: Group
    base: Point
    n: int
    h: int
    # The bits of an element whose parity is its lowest bit in the basis of the curve's definition.
    lowest_bit: int = 1
    is_in_another_basis: bool = False  # than that of the definition

    @classmethod
    def of(cls, curve: Curve, conversion: Conversion | None = None) -> "Domain":
        """With a `conversion`, the curve is one that it has moved to the ports' basis."""
        columns = conversion.from_ports.columns if conversion else (1,)
        lowest_bit = sum((column & 1) << bit for bit, column in enumerate(columns))
        return cls(curve._group, curve._base_point, curve.n, curve.h, lowest_bit, bool(conversion))

    @property
    def field(self) -> Field:
        return self.group.field

    @property
    def m(self) -> int:
        return self.group.field.m

    @property
    def suits_protocols(self) -> bool:
        """Whether G generates the only subgroup of an odd prime order n, which fits the ports.

        Only then does nQ = infinity show that Q is a key, with no part of small order.
        """
        return 2 < self.n < 1 << self.m and self.n_is_prime and self.h % self.n != 0

    @property
    def point_count(self) -> int:
        """Of the whole curve."""
        return self.n * self.h

    @property
    def n_is_prime(self) -> bool:
        return is_prime(self.n)
