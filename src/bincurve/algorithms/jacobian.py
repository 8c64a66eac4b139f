"""Double-and-add in Jacobian coordinates, (x, y) = (X/Z^2, Y/Z^3), after Hossain, Saeedi and Kong.

Every round doubles and adds, and the key bit picks one. The adder is wrong for infinity and for
equal points, so it is overridden there: by P, and by a 2P computed beforehand.
"""

from typing import NamedTuple

from bincurve.algorithms.checks import curve_error
from bincurve.algorithms.context import Context
from bincurve.algorithms.inversion import inverse
from bincurve.ir.algorithm import Algorithm, Cases, Loop
from bincurve.ir.graph import KEY_BIT, Value


class XYZ(NamedTuple):
    x: Value
    y: Value
    z: Value

    def named(self, suffix: str) -> "XYZ":
        return XYZ(*(value.named(axis + suffix) for value, axis in zip(self, "XYZ", strict=True)))


class Addition(NamedTuple):
    """The sum, unless w and r are both zero, which means that the points are equal."""

    point: XYZ
    w: Value
    r: Value


def double(p: XYZ, fourth_root_of_b: Value) -> XYZ:
    z = p.x * p.z.square()
    x = (p.x + fourth_root_of_b * p.z.square()).square(2)
    return XYZ(x, p.x.square(2) * z + (p.x.square() + p.y * p.z + z) * x, z)


def add(p: XYZ, q: XYZ, a: Value) -> Addition:
    """With q.z = 1 this folds to the mixed addition."""
    w = (p.x * q.z.square() + q.x * p.z.square()).named("W")
    r = ((p.y * q.z) * q.z.square() + (q.y * p.z) * p.z.square()).named("R")
    span = p.z * w
    z = span * q.z
    x = a * z.square() + r * (r + z) + w * w.square()
    return Addition(XYZ(x, (r + z) * x + span.square() * (r * q.x + q.y * span), z), w, r)


def complete_add(p: XYZ, q: XYZ, twice_q: XYZ, a: Value) -> XYZ:
    if_zero = a.graph.if_zero
    total, w, r = add(p, q, a)
    return XYZ(
        *(
            if_zero((p.z,), only_q, if_zero((w, r), doubled, summed))
            for only_q, doubled, summed in zip(q, twice_q, total, strict=True)
        )
    )


def _rounds(context: Context, x: Value, y: Value) -> Loop:
    graph, group, mixed = x.graph, context.domain.group, context.mixed_addition
    a = graph.constant(group.a, "a")
    root = graph.constant(group.field.frobenius(group.b, -2), "c")
    twice_p = double(XYZ(x, y, graph.one), root).named("2p")

    # The general adder cannot know that P is affine, so its Z is a variable.
    p = XYZ(x, y, graph.one if mixed else graph.carried("Zp"))
    with graph.block("" if mixed else "doubling"):
        doubled = double(XYZ(*map(graph.carried, ("Xq", "Yq", "Zq"))), root).named("d")
    with graph.block("" if mixed else "addition"):
        added = complete_add(doubled, p, twice_p, a).named("a")
    chosen = XYZ(*(graph.choose(KEY_BIT, *arms) for arms in zip(added, doubled, strict=True)))
    initial = {"Xq": graph.one, "Yq": graph.one, "Zq": graph.zero}
    updates = dict(zip(initial, chosen.named("q'"), strict=True))
    if not mixed:
        initial["Zp"], updates["Zp"] = graph.one, p.z
    return Loop(graph.field.m, initial, updates)


def double_and_add(context: Context) -> Algorithm:
    group = context.domain.group
    graph = context.new_graph()
    x, y = graph.input("x"), graph.input("y")
    with graph.routine("double-and-add"):
        loop = _rounds(context, x, y)
    q = XYZ(*map(graph.final, ("Xq", "Yq", "Zq")))
    with graph.routine("point check"):
        flags = {"z_zero": q.z, "on_curve": curve_error(x, y, group).named("curve_error")}
    status: dict[str, Cases] = {"invalid": ({"on_curve": False},), "infinity": ({"z_zero": True},)}
    if not context.affine_result:
        return Algorithm(graph, q._asdict(), flags, status, loop)
    with graph.routine("conversion to affine"):
        i = inverse(q.z, context.link_cost)
        xk, yk = (q.x * i.square()).named("xk"), ((q.y * i) * i.square()).named("yk")
    if context.check_result:
        with graph.routine("result check"):
            checks = {
                "x_matches": xk * q.z.square() + q.x,
                "result_on_curve": curve_error(xk, yk, group),
            }
        flags |= checks
        status["fault"] = tuple({"z_zero": False, check: False} for check in checks)
    return Algorithm(graph, {"x": xk, "y": yk}, flags, status, loop)
