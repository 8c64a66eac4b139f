"""The reference: textbook chord-and-tangent arithmetic. It shares no formula with the cores."""

from dataclasses import dataclass
from random import Random

from bincurve.algebra.field import Field

Point = tuple[int, int]


@dataclass(frozen=True)
class Group:
    """The points of y^2 + xy = x^3 + ax^2 + b. None is the point at infinity."""

    field: Field
    a: int
    b: int

    def __contains__(self, point: Point) -> bool:
        x, y = point
        if x not in self.field or y not in self.field:
            return False
        return self.field.mul(y, y ^ x) == self._right_side(x)

    def _right_side(self, x: int) -> int:
        return self.field.mul(self.field.square(x), x ^ self.a) ^ self.b

    def add(self, p: Point | None, q: Point | None) -> Point | None:
        if p is None or q is None:
            return p or q
        field = self.field
        (px, py), (qx, qy) = p, q
        if px != qx:
            slope = field.mul(py ^ qy, field.inverse(px ^ qx))
        elif qy == px ^ py:
            return None
        else:
            slope = px ^ field.mul(py, field.inverse(px))
        x = field.square(slope) ^ slope ^ px ^ qx ^ self.a
        return x, field.mul(slope, px ^ x) ^ x ^ py

    def multiply(self, k: int, point: Point) -> Point | None:
        total = None
        for digit in f"{k:b}":
            total = self.add(total, total)
            if digit == "1":
                total = self.add(total, point)
        return total

    def from_jacobian(self, x: int, y: int, z: int) -> Point:
        field = self.field
        scale = field.inverse(z)
        return field.mul(x, field.square(scale)), field.mul(
            field.mul(y, scale), field.square(scale)
        )

    def lift(self, x: int, y_bit: int = 0, lowest_bit: int = 1) -> Point | None:
        """The point with this x whose y/x ends in y_bit, as SEC 1 compresses it, if any.

        After a change of basis, that bit is the parity of the bits under the mask `lowest_bit`.
        """
        field = self.field
        if x == 0:
            return 0, field.sqrt(self.b)
        z = field.solve_quadratic(field.mul(self._right_side(x), field.inverse(field.square(x))))
        if z is None:
            return None
        ends_in = (z & lowest_bit).bit_count() % 2
        return x, field.mul(x, z if ends_in == y_bit else z ^ field.one)

    def random_point(self, random: Random) -> Point:
        while (point := self.lift(random.getrandbits(self.field.m), random.getrandbits(1))) is None:
            pass
        return point

    def small_order_points(self) -> dict[int, Point]:
        """A point of order 2 and, where the curve has one, a point of order 4."""
        found = {2: self.lift(0), 4: self.lift(self.field.frobenius(self.b, -2))}
        return {order: point for order, point in found.items() if point}
