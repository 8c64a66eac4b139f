"""The Montgomery ladder of Lopez and Dahab, complete for every scalar and point.

It starts from (infinity, P) and runs all m rounds, so leading zeros need no case of their own.
The state is the point last doubled and the last sum. Addition is symmetric, so nothing is
swapped: only the doubling picks its input, by whether the key bit flipped.
"""

from dataclasses import replace
from typing import NamedTuple

from bincurve.algebra.chains import LinkCost
from bincurve.algorithms.checks import residue
from bincurve.algorithms.context import Context
from bincurve.algorithms.inversion import inverse
from bincurve.ir.algorithm import Algorithm, Cases, Loop
from bincurve.ir.graph import KEY_FLIP, Graph, Value


class XZ(NamedTuple):
    x: Value
    z: Value


def differential_add(p: XZ, q: XZ, x: Value, *, one_addend: bool) -> XZ:
    """P + Q, where x is the affine x of P - Q."""
    left, right = (p.x * q.z).named("A"), (q.x * p.z).named("B")
    both = (left + right).named("S")
    z = both.square().named("Za'")
    cross = (left * both + left.square() if one_addend else left * right).named("AB")
    return XZ((x * z + cross).named("Xa'"), z)


def double(p: XZ, fourth_root_of_b: Value, *, one_addend: bool) -> XZ:
    z = (p.x * p.z).square().named("Zd'")
    if one_addend and fourth_root_of_b is p.x.graph.one:
        x = (p.z.square() + p.x.square()).square()
    else:
        x = (fourth_root_of_b * p.z + p.x).square(2)
    return XZ(x.named("Xd'"), z)


def either(first: XZ, second: XZ, suffix: str) -> XZ:
    """The second point if the key bit flipped."""
    choose = first.x.graph.choose
    return XZ(
        choose(KEY_FLIP, second.x, first.x).named("X" + suffix),
        choose(KEY_FLIP, second.z, first.z).named("Z" + suffix),
    )


def recover(p: XZ, q: XZ, x: Value, y: Value, cost: LinkCost) -> tuple[Value, Value]:
    """Affine P from P, Q = P + (x, y) and (x, y). One inversion, which must map 0 to 0."""
    graph = x.graph
    u = (x * p.z + p.x).named("u")
    w = (x * q.z).named("w")
    uv = (u * (q.x + w).named("v")).named("uv")
    zz = (p.z * q.z).named("ZZ")
    d = (w * p.z).named("D")
    e = (u * w).named("e")
    en = (e * ((x.square() + y) * zz + uv).named("N")).named("eN")
    i = inverse(d, cost)
    # If Q is infinity then P = -(x, y), and i is zero.
    base_y = (y + graph.choose("z2_zero", x, graph.zero)).named("y0")
    return (e * i + x).named("xk"), (en * i.square() + base_y).named("yk")


def result_checks(
    p: XZ, q: XZ, x: Value, xk: Value, result_residue: Value
) -> tuple[dict[str, Value], Cases]:
    """Flags, and their settings that mean a fault.

    Being on the curve is not enough: a zeroed inversion gives the input point, so xk must also
    match the ladder's. And if kP is infinity, then (k + 1)P must be the input point.
    """
    flags = {
        "next_is_p": q.x + x * q.z,
        "x_matches": (xk * p.z + p.x).named("x_error"),
        "result_on_curve": result_residue.named("result_residue"),
    }
    return flags, (
        {"z1_zero": False, "x_matches": False},
        {"z1_zero": False, "result_on_curve": False},
        {"z1_zero": True, "next_is_p": False},
        {"z1_zero": True, "z2_zero": True},
    )


def _fourth_root_of_b(graph: Graph, context: Context) -> Value:
    return graph.constant(graph.field.frobenius(context.domain.group.b, -2), "c")


def rounds(context: Context, x: Value, scale: Value, constant_key: int | None = None) -> Loop:
    """`scale` multiplies the projective coordinates at the start."""
    graph, one_addend = x.graph, context.one_addend
    root = _fourth_root_of_b(graph, context)
    with graph.routine("ladder"):
        doubled, added = (XZ(graph.carried("X" + n), graph.carried("Z" + n)) for n in "da")
        new_sum = differential_add(doubled, added, x, one_addend=one_addend)
        new_double = double(either(doubled, added, ""), root, one_addend=one_addend)
    return Loop(
        graph.field.m,
        initial={"Xd": scale, "Zd": graph.zero, "Xa": x * scale, "Za": scale},
        updates={"Xd": new_double.x, "Zd": new_double.z, "Xa": new_sum.x, "Za": new_sum.z},
        constant_key=constant_key,
    )


def _hiding_the_key(loop: Loop, context: Context) -> Loop:
    """Over leading zeros one point is infinity, whose Z is zero however it is scaled. So this adds
    to k a multiple of the number of points, which gives every k the same length, m + 2 bits."""
    m = context.domain.m
    count = None if context.parametric else context.domain.point_count
    lowest, highest = 2 << m, 3 << m
    offsets = [c * count for c in (2, 3) if count and lowest <= c * count <= highest]
    if not offsets:
        return replace(loop, hides_key=True)
    return replace(loop, hides_key=True, key_offset=offsets[0], rounds=m + 2)


def ends(graph: Graph) -> tuple[XZ, XZ]:
    """kP and (k + 1)P, after the rounds."""
    doubled, added = (XZ(graph.final("X" + n), graph.final("Z" + n)) for n in "da")
    return either(doubled, added, "1"), either(added, doubled, "2")


def ladder(context: Context) -> Algorithm:
    group = context.domain.group
    graph = context.new_graph()
    x, y = graph.input("x"), graph.input("y")
    loop = rounds(context, x, graph.input("entropy") if context.randomize else graph.one)
    if context.randomize:
        loop = _hiding_the_key(loop, context)
    with graph.routine("y recovery"):
        p, q = ends(graph)
        xk, yk = recover(p, q, x, y, context.link_cost)
    root = _fourth_root_of_b(graph, context) if context.one_addend else None
    with graph.routine("point check"):
        on_curve = residue(x, y, group, root).named("residue")
    flags = {"z1_zero": p.z, "z2_zero": q.z, "on_curve": on_curve}
    status: dict[str, Cases] = {"invalid": ({"on_curve": False},), "infinity": ({"z1_zero": True},)}
    if context.check_result:
        with graph.routine("result check"):
            checks, status["fault"] = result_checks(p, q, x, xk, residue(xk, yk, group, root))
        flags |= checks
    return Algorithm(graph, {"x": xk, "y": yk}, flags, status, loop)
