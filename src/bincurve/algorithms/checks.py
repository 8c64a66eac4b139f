"""The test that a point is on the curve. On a result, it is the fault check `result-algebra`."""

from bincurve.algebra.affine import Group
from bincurve.ir.graph import Op, Value


def curve_error(x: Value, y: Value, group: Group, fourth_root_of_b: Value | None = None) -> Value:
    """Zero just when (x, y) is on the curve y^2 + xy = x^3 + ax^2 + b.

    Written as x(x^2 + y) + (sqrt(a) x + y + sqrt(b))^2, each term is one fused operation.
    Given the fourth root of b, it squares that at run time, which saves wiring a constant.
    """
    root_a = x.graph.constant(group.field.sqrt(group.a), "sqrt_a")
    root_b = x.graph.constant(group.field.sqrt(group.b), "sqrt_b")
    if fourth_root_of_b and fourth_root_of_b is not x.graph.one:
        root_b = x.graph.node(Op.POWER, fourth_root_of_b, number=1)
    return x * (x.square() + y) + (root_a * x + y + root_b).square()


def curve_error_by_b(x: Value, y: Value, group: Group) -> Value:
    """The same value, from b and not its root."""
    root_a = x.graph.constant(group.field.sqrt(group.a), "sqrt_a")
    return x * (x.square() + y) + (root_a * x + y).square() + x.graph.constant(group.b, "b")
