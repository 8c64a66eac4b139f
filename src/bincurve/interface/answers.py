"""What each operation must answer, by affine arithmetic, and the requests that try it hardest."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import NamedTuple

from bincurve.algebra.affine import Point
from bincurve.algebra.domain import Domain
from bincurve.interface.ports import INFINITY, INVALID, OK


class Operands(NamedTuple):
    k: int = 0
    point: Point = (0, 0)
    point2: Point = (0, 0)

    def by_port(self) -> dict[str, int]:
        (x, y), (x2, y2) = self.point, self.point2
        return {"k_i": self.k, "x_i": x, "y_i": y, "x2_i": x2, "y2_i": y2}


class Answer(NamedTuple):
    status: str
    point: Point | None = None


Cases = Iterator[tuple[str, Operands]]  # the first has the status OK, on any curve in real use


def _point_or_infinity(point: Point | None) -> Answer:
    return Answer(OK, point) if point else Answer(INFINITY)


def off_curve(domain: Domain) -> Point:
    """Of the three values for y, at most two belong to G's x."""
    x, y = domain.base
    return next(point for bit in (1, 2) if (point := (x, y ^ bit)) not in domain.group)


def x_with_no_point(domain: Domain) -> int | None:
    return next((x for x in range(1, 1 << domain.m) if domain.group.lift(x) is None), None)


def _special_points(domain: Domain) -> Iterator[tuple[str, Point]]:
    for order, point in domain.group.small_order_points().items():
        yield f"of order {order}", point
        if shifted := domain.group.add(domain.base, point):
            yield f"G plus a point of order {order}", shifted


def multiply(domain: Domain, given: Operands) -> Answer:
    if given.point not in domain.group:
        return Answer(INVALID)
    return _point_or_infinity(domain.group.multiply(given.k, given.point))


def multiply_cases(domain: Domain, random: Random) -> Cases:
    group, base, n, m = domain.group, domain.base, domain.n, domain.m
    ones = (1 << m) - 1
    yield "a full-width scalar", Operands(random.getrandbits(m) | 1 << m - 1, base)
    yield "P off the curve", Operands(1, off_curve(domain))
    scalars = {"0": 0, "n - 1": n - 1, "n": n, "1": 1, "2": 2, "3": 3, "n + 1": n + 1}
    scalars |= {"n + 2": n + 2, "2n + 1": 2 * n + 1, "2n + 4": 2 * n + 4, "2^(m-1)": 1 << m - 1}
    scalars |= {"2^m - 1": ones, "a value with leading zeros": random.getrandbits(m // 2)}
    yield from ((f"k = {name}", Operands(k, base)) for name, k in scalars.items() if k <= ones)
    for order, point in group.small_order_points().items():
        for k in (*range(1, order + 2), random.getrandbits(m)):
            yield f"P of order {order}, k = {k:#x}", Operands(k, point)
    if outside := group.add(base, group.small_order_points()[2]):
        for k in (k for k in (n - 1, n, 2 * n - 1, 2 * n) if k <= ones):
            yield f"P outside the subgroup, k = {k:#x}", Operands(k, outside)
    yield "all zeros", Operands(0, (0, 0))
    yield "all ones", Operands(ones, (ones, ones))
    yield "a valid request after an invalid one", Operands(random.getrandbits(m), base)


def multiply_x(domain: Domain, given: Operands) -> Answer:
    """y is ignored, and given as zero."""
    point = domain.group.lift(given.point[0])
    status, product = multiply(domain, Operands(given.k, point)) if point else Answer(INVALID)
    return Answer(status, product and (product[0], 0))


def multiply_x_cases(domain: Domain, random: Random) -> Cases:
    first, _, *others = multiply_cases(domain, random)
    yield first
    if (on_twist := x_with_no_point(domain)) is not None:
        yield from ((f"x on the twist, k = {k}", Operands(k, (on_twist, 0))) for k in (1, 0))
    yield from others


def base(domain: Domain, given: Operands) -> Answer:
    return multiply(domain, Operands(given.k, domain.base))


def base_cases(domain: Domain, random: Random) -> Cases:
    cases = multiply_cases(domain, random)
    return ((title, Operands(given.k)) for title, given in cases if given.point == domain.base)


def add(domain: Domain, given: Operands) -> Answer:
    if given.point not in domain.group or given.point2 not in domain.group:
        return Answer(INVALID)
    return _point_or_infinity(domain.group.add(given.point, given.point2))


def add_cases(domain: Domain, random: Random) -> Cases:
    base, other, off = domain.base, domain.group.random_point(random), off_curve(domain)
    yield "two points", Operands(0, base, other)
    yield "P off the curve", Operands(0, off, base)
    yield "P2 off the curve", Operands(0, base, off)
    for name, (x, y) in (("G", base), *_special_points(domain)):
        yield f"equal points, {name}", Operands(0, (x, y), (x, y))
        yield f"opposite points, {name}", Operands(0, (x, y), (x, x ^ y))
        yield f"P is {name}", Operands(0, (x, y), base)
        yield f"P2 is {name}", Operands(0, other, (x, y))
    yield "equal points off the curve", Operands(0, off, off)


def decompress(domain: Domain, given: Operands) -> Answer:
    point = domain.group.lift(given.point[0], given.k & 1, domain.lowest_bit)
    return Answer(OK, point) if point else Answer(INVALID)


def decompress_cases(domain: Domain, random: Random) -> Cases:
    xs = {"of G": domain.base[0], "with no point": x_with_no_point(domain)}
    xs |= {f"of a point {name}": x for name, (x, _) in _special_points(domain)}
    for name, x in (xs | {"all ones": (1 << domain.m) - 1}).items():
        for bit in (0, 1) if x is not None else ():
            k = random.getrandbits(domain.m) & ~1 | bit
            yield f"x {name}, bit {bit}", Operands(k, (x or 0, 0))


def validate(domain: Domain, given: Operands) -> Answer:
    group, point = domain.group, given.point
    is_valid = point in group and group.multiply(domain.n, point) is None
    return Answer(OK, point) if is_valid else Answer(INVALID)


def validate_cases(domain: Domain, random: Random) -> Cases:
    group = domain.group
    yield "G", Operands(0, domain.base)
    yield "P off the curve", Operands(0, off_curve(domain))
    yield from ((f"P is {name}", Operands(0, point)) for name, point in _special_points(domain))
    for factor in sorted({2, domain.h // 2, domain.h} - {0}):
        if point := group.multiply(factor, group.random_point(random)):
            yield f"{factor} times a random point", Operands(0, point)


def scalar_mac(domain: Domain, given: Operands) -> Answer:
    x, y = given.point
    return Answer(OK, ((given.k * x + y) % domain.n, 0))


def scalar_divide(domain: Domain, given: Operands) -> Answer:
    if given.k % domain.n == 0:
        return Answer(INVALID)
    return Answer(OK, (given.point[0] * pow(given.k, -1, domain.n) % domain.n, 0))


def scalar_cases(domain: Domain, random: Random) -> Cases:
    n, m = domain.n, domain.m
    ones = (1 << m) - 1
    usual = next(k for _ in count() if (k := random.getrandbits(m)) % n)
    yield "random integers", Operands(usual, (random.getrandbits(m), random.getrandbits(m)))
    edges = {"0": 0, "n": n, "1": 1, "n - 1": n - 1, "2^m - 1": ones, "2^(m-1)": 1 << m - 1}
    for name, value in (edges | {"the last multiple of n": ones - ones % n}).items():
        yield f"k = {name}", Operands(value, (usual, n - 1))
        yield f"x = {name}", Operands(usual, (value, 0))
        yield f"all {name}", Operands(value, (value, value))
    yield "a sum of exactly n", Operands(1, (1, n - 1))
