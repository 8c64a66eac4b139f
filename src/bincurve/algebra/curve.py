"""A binary curve with its base point."""

import dataclasses
from collections.abc import Sequence
from math import isqrt

from bincurve.algebra import orders
from bincurve.algebra.affine import Group, Point
from bincurve.algebra.field import Field
from bincurve.algebra.normal import NormalField
from bincurve.algebra.polynomial import PolynomialField
from bincurve.errors import BadInput, excerpt

MAX_NAME_LENGTH = 100

# The catalogue's parameters. The tests check them, which spares each run up to a second.
KNOWN_GOOD: set[tuple[object, ...]] = set()


@dataclasses.dataclass(frozen=True, kw_only=True)
class Curve:
    """y^2 + xy = x^3 + ax^2 + b, with the base point (gx, gy) of order n and the cofactor h.

    The field is given by `poly`, its polynomial's exponents, or by `m` and `gnb_type`, for a
    Gaussian normal basis. The parameters are checked on entry.
    Curves with the same parameters are equal, whatever their names.
    """

    poly: Sequence[int] | None = None
    gnb_type: int | None = None
    m: int = 0
    a: int
    b: int
    gx: int
    gy: int
    n: int
    h: int
    name: str = dataclasses.field(default="custom", compare=False)
    aliases: Sequence[str] = dataclasses.field(default=(), compare=False)
    oid: str | None = dataclasses.field(default=None, compare=False)

    # Set for the curve of a generated folder, which must open even if its n or h is wrong.
    _is_generated: bool = dataclasses.field(default=False, compare=False, repr=False)
    _group: Group = dataclasses.field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        self._check_types()
        shape = (self.m, self.gnb_type) if self.poly is None else tuple(self.poly)
        known = (shape, self.a, self.b, self.gx, self.gy, self.n, self.h) in KNOWN_GOOD
        field: Field
        if self.poly is None:
            field = NormalField.checked(self.m, self.gnb_type or 0)
        else:
            field = PolynomialField(self.poly) if known else PolynomialField.checked(self.poly)
            object.__setattr__(self, "poly", field.exponents)
        if self.m not in (0, field.m):
            raise BadInput(f"m is {excerpt(self.m)}, but the field has degree {field.m}")
        object.__setattr__(self, "m", field.m)
        object.__setattr__(self, "aliases", tuple(self.aliases))
        object.__setattr__(self, "_group", Group(field, self.a, self.b))
        if not known:
            self._check_group()

    @property
    def _base_point(self) -> Point:
        return self.gx, self.gy

    def __str__(self) -> str:
        return f"{self.name} ({self.aliases[0]})" if self.aliases else self.name

    def _check_types(self) -> None:
        if (self.poly is None) == (self.gnb_type is None):
            raise BadInput("a curve's field is given by either poly or gnb_type")
        listed = isinstance(self.poly, list | tuple) and all(type(e) is int for e in self.poly)
        if self.gnb_type is None and not listed:
            raise BadInput("poly must list the field polynomial's exponents, like [233, 74, 0]")
        of_field = ("m", "gnb_type") if self.poly is None else ("m",)
        for key in ("a", "b", "gx", "gy", "n", "h", *of_field):
            if type(getattr(self, key)) is not int:
                raise BadInput(f"{key} must be an integer")
        if not isinstance(self.aliases, list | tuple):
            raise BadInput("aliases must be a list of names")
        for name in (self.name, *self.aliases, *([] if self.oid is None else [self.oid])):
            if not (isinstance(name, str) and 0 < len(name) <= MAX_NAME_LENGTH):
                raise BadInput(
                    f"a curve's name, alias or OID must be text of 1 to {MAX_NAME_LENGTH} "
                    f"characters, not {excerpt(name)}"
                )

    def _check_group(self) -> None:
        for key in ("a", "b", "gx", "gy"):
            if getattr(self, key) not in self._group.field:
                raise BadInput(f"{key} does not fit the field's {self.m} bits")
        if self.b == 0:
            raise BadInput("b is zero, which makes the curve singular")
        if self._base_point not in self._group:
            raise BadInput("the base point G is not on the curve")
        middle, radius = (1 << self.m) + 1, isqrt(4 << self.m)
        if not 1 < self.n <= middle + radius:
            raise BadInput(f"n cannot be the order of a point over a field of {self.m} bits")
        if self._group.multiply(self.n, self._base_point) is not None:
            raise BadInput("n is not the order of the base point: nG is not the point at infinity")
        if abs(self.n * self.h - middle) > radius:
            raise BadInput("the cofactor h is wrong: h times n is outside the Hasse interval")
        if not self._is_generated:
            self._check_orders(interval_width=2 * radius)

    def _check_orders(self, interval_width: int) -> None:
        if factor := orders.needless_factor(self._group, self._base_point, self.n):
            raise BadInput(
                f"n is not the order of the base point: (n/{factor})G is infinity already"
            )
        # A prime this large has only one multiple in Hasse's interval, so h is right.
        if self.n > interval_width and orders.is_prime(self.n):
            return
        if not orders.has_point_count(self._group, self.n * self.h):
            raise BadInput("the cofactor h is wrong: the curve does not have h times n points")
