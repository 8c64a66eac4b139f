"""Pornin's addition law ("Efficient and Complete Formulas for Binary Curves"), rescaled.

A point is (X, Z, S, T) with T = XZ, and (rX, rZ, r^2 S, r^2 T) is the same point. With beta and c
for the square and the fourth root of b, and s = y + x^2 + kappa x, the affine point is
(x/c, c, s, x), and infinity is (1, 0, beta, 0). Equal points, opposite points and infinity need no
case of their own. The one exception is a difference of N, the point of order 2, which gives zeros;
it cannot arise among points of odd order.
"""

from typing import NamedTuple

from bincurve.algebra.affine import Point
from bincurve.algorithms.checks import curve_error
from bincurve.algorithms.context import Context
from bincurve.algorithms.inversion import inverse
from bincurve.ir.algorithm import Cases
from bincurve.ir.graph import Graph, Value


class XZST(NamedTuple):
    x: Value
    z: Value
    s: Value
    t: Value

    def frobenius(self, times: int) -> "XZST":
        return XZST(*(value.square(times) for value in self))

    def named(self, suffix: str) -> "XZST":
        return XZST(*(value.named(n + suffix) for n, value in zip("XZST", self, strict=True)))


def either(flag: str, then: XZST, otherwise: XZST) -> XZST:
    graph = then.x.graph

    def choose(a: Value, b: Value) -> Value:
        # A datapath can mask a word when a flag is clear, but need not hold a zero to choose.
        if a is graph.zero and b is not a:
            return graph.choose(flag, b, a) + b
        return a if a is b else graph.choose(flag, a, b)

    return XZST(*map(choose, then, otherwise))


class Addend(NamedTuple):
    """A second operand. x is cX and z is Z/c, so that for an affine point they are x and 1."""

    x: Value
    z: Value
    s: Value
    t: Value
    opposite_s: Value  # S + T, which is the S of its negative

    def __neg__(self) -> "Addend":
        return self._replace(s=self.opposite_s, opposite_s=self.s)


def from_xzs(x: Value, z: Value, s: Value) -> XZST:
    return XZST(x, z, s, x * z)


class Law:
    def __init__(self, graph: Graph, context: Context) -> None:
        self.graph, self._context = graph, context
        group, field = context.domain.group, context.domain.field
        # y + shift x moves the curve to one whose a is 0, or else the simplest of trace 1.
        a = field.element_of_trace_one if field.trace(group.a) else 0
        shift = 0 if a == group.a else field.solve_quadratic(group.a ^ a)
        assert shift is not None
        self._kappa, self._c = shift ^ a, field.frobenius(group.b, -2)
        self.a, self.kappa = graph.constant(a, "a"), graph.constant(self._kappa, "kappa")
        self.c = graph.constant(self._c, "c")
        self.over_c = graph.constant(field.inverse(self._c), "over_c")
        self.beta = graph.constant(field.sqrt(group.b), "sqrt_b")
        self.infinity = XZST(graph.one, graph.zero, self.beta, graph.zero)

    def s_of(self, point: Point) -> int:
        (x, y), field = point, self.graph.field
        return y ^ field.mul(x, x ^ self._kappa)

    def from_affine(self, x: Value, y: Value) -> XZST:
        return XZST(self.over_c * x, self.c, x.square() + (self.kappa * x + y), x)

    def scaled(self, p: XZST, r: Value) -> XZST:
        return from_xzs(r * p.x, r * p.z, r.square() * p.s)

    def addend(self, p: XZST) -> Addend:
        return Addend(self.c * p.x, self.over_c * p.z, p.s, p.t, p.s + p.t)

    def plus_n(self, p: XZST) -> XZST:
        return XZST(self.over_c * p.z, self.c * p.x, p.s + p.t, p.t)

    def add(self, p: XZST, q: Addend) -> XZST:
        a, b = (p.x * q.x).named("A"), (p.z * q.z).named("B")
        both = (p.s * q.s).named("SS")
        u = (self.a.square() * (p.t * q.t) + both).named("U")
        if self._context.sums_cost_a_product:
            z = p.t * q.opposite_s + (p.s * q.t).named("ST")
        else:
            z = (p.s + p.t) * q.opposite_s + both
        x = (a + b).square()
        return from_xzs(x, z, b.square() * z + (x * u).named("XU")).named("a")

    def before_squaring(self, p: XZST) -> XZST:
        """2P is this, with every coordinate squared."""
        a, b = self.c * p.x.square(), self.over_c * p.z.square()
        x = (a + b).named("V")
        return from_xzs(x, p.t, x * (self.a * p.t + p.s) + b * p.t)

    def double(self, p: XZST) -> XZST:
        x, z, s, t = self.before_squaring(p).frobenius(1)
        # Where T stays in a register, one write forms its product and squares it.
        return (XZST(x, z, s, t) if self._context.unrolls else from_xzs(x, z, s)).named("d")

    def finish(self, p: XZST) -> tuple[dict[str, Value], dict[str, Value], dict[str, Cases]]:
        """The affine results, and their flags and statuses."""
        graph, context = self.graph, self._context
        with graph.routine("conversion to affine"):
            i = inverse(p.z, context.link_cost)
            x = ((self.beta * p.x) * i).named("xk")
            y = ((self.beta * p.s) * i.square() + (x.square() + self.kappa * x)).named("yk")
        flags = {"z_zero": p.z}
        status: dict[str, Cases] = {"infinity": ({"z_zero": True},)}
        if context.check_result:
            with graph.routine("result check"):
                flags |= {
                    "result_on_curve": curve_error(x, y, context.domain.group).named(
                        "result_error"
                    ),
                    "x_zero": p.x,
                    "s_of_infinity": (self.beta * p.x.square() + p.s).named("s_error"),
                }
            status["fault"] = (
                {"z_zero": False, "result_on_curve": False},
                {"z_zero": True, "x_zero": True},
                {"z_zero": True, "s_of_infinity": False},
            )
        return {"x": x, "y": y}, flags, status
