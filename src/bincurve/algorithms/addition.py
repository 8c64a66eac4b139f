"""P + P2 for any two affine points, with one inversion.

The sum's x is Lopez and Dahab's (Lemma 1 of "Fast Multiplication on Elliptic Curves over GF(2^m)
without Precomputation"), and the line through the points is written without its slope:

    x1 != x2    D = x1 + x2    u = y1 + y2      v = x1 y2 + x2 y1    N = v + x1 x2 D
    x1 == x2    D = x1         u = x1^2 + y1    v = x1^3             N = x1^4 + b

    x3 = N / D^2    y3 = (u x3 + v) / D + x3
"""

from bincurve.algorithms.checks import curve_error
from bincurve.algorithms.context import Context
from bincurve.algorithms.inversion import inverse
from bincurve.ir.algorithm import Algorithm, Cases
from bincurve.ir.graph import Value


def add(context: Context) -> Algorithm:
    group = context.domain.group
    graph = context.new_graph()
    x1, y1, x2, y2 = map(graph.input, ("x", "y", "x2", "y2"))
    with graph.routine("point check"):
        flags = {
            "on_curve": curve_error(x1, y1, group).named("curve_error"),
            "on_curve2": curve_error(x2, y2, group).named("curve_error2"),
        }

    def tangent_or_chord(name: str, tangent: Value, chord: Value) -> Value:
        return graph.choose("same_x", tangent, chord).named(name)

    with graph.routine("addition"):
        dx, dy = (x1 + x2).named("dx"), (y1 + y2).named("dy")
        d = tangent_or_chord("D", x1, dx)
        i = inverse(d, context.link_cost)
        cross = (x1 * y2 + x2 * y1).named("cross")
        doubled = (x1 + graph.constant(group.field.frobenius(group.b, -2), "c")).square(2)
        n = tangent_or_chord("N", doubled, (x1 * x2) * dx + cross)
        u = tangent_or_chord("u", x1.square() + y1, dy)
        v = tangent_or_chord("v", x1.square() * x1, cross)
        x3 = (n * i.square()).named("x3")
        y3 = ((u * x3 + v) * i + x3).named("y3")
    flags |= {"same_x": dx, "same_y": dy, "x_zero": x1}

    # The points are opposite, or both are the point of order 2.
    infinity: Cases = ({"same_x": True, "same_y": False}, {"same_x": True, "x_zero": True})
    status = {"invalid": ({"on_curve": False}, {"on_curve2": False}), "infinity": infinity}
    if context.check_result:
        with graph.routine("result check"):
            flags["result_on_curve"] = curve_error(x3, y3, group).named("result_error")
            flags["opposite"] = (dy + x1).named("dy_plus_x")
        finite: Cases = ({"same_x": False}, {"same_y": True, "x_zero": False})
        status["fault"] = (
            *({**case, "result_on_curve": False} for case in finite),
            {"same_x": True, "same_y": False, "opposite": False},
        )
    return Algorithm(graph, {"x": x3, "y": y3}, flags, status)
