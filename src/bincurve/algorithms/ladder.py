"""The Montgomery ladder of Lopez and Dahab, complete for every scalar and point.

It starts from (infinity, P) and runs all m rounds, so leading zeros need no case of their own.
The state is the point last doubled and the last sum. Addition is symmetric, so nothing is
swapped: only the doubling picks its input, by whether the key bit flipped.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bincurve.algebra.chains import LinkCost
from bincurve.algorithms.checks import curve_error
from bincurve.algorithms.context import Context
from bincurve.algorithms.inversion import inverse
from bincurve.errors import Unsupported
from bincurve.ir.algorithm import Algorithm, Cases, Loop
from bincurve.ir.graph import KEY_BIT, KEY_FLIP, KEY_STARTED, Graph, Op, Value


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


def double(p: XZ, c: Value, *, one_addend: bool, suffix: str = "d'") -> XZ:
    """c is the fourth root of b."""
    z = (p.x * p.z).square().named("Z" + suffix)
    if one_addend and c is p.x.graph.one:
        x = (p.z.square() + p.x.square()).square()
    else:
        x = (c * p.z + p.x).square(2)
    return XZ(x.named("X" + suffix), z)


def either(first: XZ, second: XZ, suffix: str) -> XZ:
    """The second point if the key bit flipped."""
    choose = first.x.graph.choose
    return XZ(
        choose(KEY_FLIP, second.x, first.x).named("X" + suffix),
        choose(KEY_FLIP, second.z, first.z).named("Z" + suffix),
    )


def swapped(first: XZ, second: XZ) -> tuple[XZ, XZ]:
    """If the key bit flipped."""
    return either(first, second, "1"), either(second, first, "2")


def recovery_terms(p: XZ, q: XZ, x: Value, y: Value) -> tuple[Value, Value, Value]:
    """e, eN and D, for which P is (x + e/D, y + eN/D^2) if Q = P + (x, y) and both are finite."""
    u = (x * p.z + p.x).named("u")
    w = (x * q.z).named("w")
    uv = (u * (q.x + w).named("v")).named("uv")
    zz = (p.z * q.z).named("ZZ")
    d = (w * p.z).named("D")
    e = (u * w).named("e")
    en = (e * ((x.square() + y) * zz + uv).named("N")).named("eN")
    return e, en, d


def recover(p: XZ, q: XZ, x: Value, y: Value, cost: LinkCost | None) -> tuple[Value, Value]:
    """Affine P from P, Q = P + (x, y) and (x, y). One inversion, which must map 0 to 0."""
    graph = x.graph
    e, en, d = recovery_terms(p, q, x, y)
    i = inverse(d, cost)
    # If Q is infinity then P = -(x, y), and i is zero.
    base_y = (y + graph.choose("z2_zero", x, graph.zero)).named("y0")
    return (e * i + x).named("xk"), (en * i.square() + base_y).named("yk")


def result_checks(
    p: XZ, q: XZ, x: Value, xk: Value, result_error: Value, c: Value
) -> tuple[dict[str, Value], Cases]:
    """Flags, and their settings that mean a fault.

    Being on the curve is not enough: a zeroed inversion gives the input point, so xk must also
    match the ladder's. If kP is infinity, then (k + 1)P must be the input point. If kP has the
    input's own x, its y depends only on whether (k + 1)P is infinity, so a finite one must be 2P.
    """
    # The x of 2P is (x + c)^4 / x^2.
    not_twice_p = x.square() * q.x + (x + c).square(2) * q.z
    flags = {
        "next_is_p": q.x + x * q.z,
        "same_x_as_p": x * p.z + p.x,
        "next_is_2p": not_twice_p.named("next_error"),
        "x_matches": (xk * p.z + p.x).named("x_error"),
        "result_on_curve": result_error.named("result_error"),
    }
    return flags, (
        {"z1_zero": False, "x_matches": False},
        {"z1_zero": False, "result_on_curve": False},
        {"z1_zero": True, "next_is_p": False},
        {"z1_zero": True, "z2_zero": True},
        {"same_x_as_p": True, "z2_zero": False, "next_is_2p": False},
    )


def fourth_root_of_b(graph: Graph, context: Context) -> Value:
    return graph.constant(graph.field.frobenius(context.domain.group.b, -2), "c")


def _square_root(value: Value) -> Value:
    """Of a constant, or of what was made by squaring."""
    graph = value.graph
    if value.is_constant:
        return graph.constant(graph.field.sqrt(value.number))
    assert value.op is Op.POWER
    return value.args[0].square(value.number - 1)


def _variables(context: Context, doubled: XZ, added: XZ) -> dict[str, Value]:
    if context.carries_roots:
        doubled, added = (XZ(point.x, _square_root(point.z)) for point in (doubled, added))
    return {"Xd": doubled.x, "Zd": doubled.z, "Xa": added.x, "Za": added.z}


def _points(context: Context, variable: Callable[[str], Value]) -> tuple[XZ, XZ]:
    """The point last doubled and the last sum, from the loop's variables."""
    doubled, added = (XZ(variable("X" + n), variable("Z" + n)) for n in "da")
    if context.carries_roots:
        return XZ(doubled.x, doubled.z.square()), XZ(added.x, added.z.square())
    return doubled, added


def rounds(context: Context, x: Value, scale: Value, constant_key: int | None = None) -> Loop:
    """`scale` multiplies the projective coordinates at the start."""
    graph, one_addend = x.graph, context.one_addend
    root = fourth_root_of_b(graph, context)
    with graph.routine("ladder"):
        doubled, added = _points(context, graph.carried)
        if context.swaps_points:
            doubled, added = swapped(doubled, added)
        new_sum = differential_add(doubled, added, x, one_addend=one_addend)
        to_double = doubled if context.swaps_points else either(doubled, added, "")
        new_double = double(to_double, root, one_addend=one_addend)
    return Loop(
        graph.field.m,
        initial=_variables(context, XZ(scale, graph.zero), XZ(x * scale, scale)),
        updates=_variables(context, new_double, new_sum),
        constant_key=constant_key,
    )


def _rounds_with_offset(context: Context, x: Value, scale: Value) -> Loop:
    """Adds a multiple of the number of points to k, which gives every k a leading one at bit m + 1.

    In the subgroup a multiple of n will do, and the one is at bit m. The rounds start after that
    bit, from P and 2P.
    """
    graph, domain = x.graph, context.domain
    loop = rounds(context, x, scale)
    if context.is_in_subgroup:
        period, leading_bit = domain.n, domain.m
    else:
        period, leading_bit = domain.point_count, domain.m + 1
    offset = -(-(1 << leading_bit) // period) * period  # the first multiple with that bit
    if context.is_in_subgroup and offset + domain.n > 2 << leading_bit:
        raise Unsupported("n is too large beside the field for a scalar's length to be hidden")
    p = XZ((x * scale).named("Xp"), scale)
    with graph.routine("first doubling"):
        root = fourth_root_of_b(graph, context)
        twice_p = double(p, root, one_addend=context.one_addend, suffix="2p")
    initial = _variables(context, p, twice_p)
    return replace(loop, initial=initial, key_offset=offset, rounds=leading_bit)


def _rounds_with_decoy(context: Context, x: Value, scale: Value) -> Loop:
    """For a machine with no adder. Up to the leading one, a decoy point stands in for infinity.

    The sum must stay P meanwhile, so it is given the next Z by a mere squaring. The leading one
    then doubles P, which drops the decoy.
    """
    graph = x.graph
    with graph.routine("ladder"):
        doubled, added = _points(context, graph.carried)
        if context.swaps_points:
            doubled, added = swapped(doubled, added)
            # Up to the leading one, a flip is a bit that is set.
            # Without this squaring, P's next X would equal the doubling's XZ just at that one.
            to_double, z_of_p = doubled, graph.choose(KEY_BIT, doubled.z, added.z).square()
        else:
            to_double, z_of_p = either(doubled, added, ""), added.z
        new_double = double(to_double, fourth_root_of_b(graph, context), one_addend=False)
        left, right = (doubled.x * added.z).named("A"), (added.x * doubled.z).named("B")
        z = graph.choose(KEY_STARTED, left + right, z_of_p).named("S").square().named("Za'")
        x_of_p = (x * z).named("Xp")
        x_of_sum = x_of_p + (left * right).named("AB")
        new_sum = XZ(graph.choose(KEY_STARTED, x_of_sum, x_of_p).named("Xa'"), z)
    p = XZ(x * scale, scale)
    # Where the points swap, a coordinate that equals another, or its square, would meet it in a
    # register for some keys only.
    decoy = XZ(p.z.square(3), p.x.square(3)) if context.swaps_points else XZ(p.z, p.x)
    initial, updates = _variables(context, decoy, p), _variables(context, new_double, new_sum)
    return Loop(graph.field.m, initial, updates)


def _uses_decoy(context: Context) -> bool:
    return context.randomize and (context.parametric or context.has_no_adder)


def _masked_rounds(context: Context, x: Value) -> Loop:
    """Rounds from random coordinates, in which no value is zero for some keys and not for others.

    Over leading zeros one point would be infinity, whose Z is zero however it is scaled.
    """
    without_infinity = _rounds_with_decoy if _uses_decoy(context) else _rounds_with_offset
    scale = x.graph.input("entropy").square(1 if context.carries_roots else 0)
    return replace(without_infinity(context, x, scale), hides_key=True)


def _without_decoy(point: XZ) -> XZ:
    """For k = 0 it is still there, and must become infinity."""
    graph = point.x.graph
    return XZ(point.x, graph.choose(KEY_STARTED, point.z, graph.zero).named("Zk"))


def ends(context: Context, graph: Graph, *, has_decoy: bool = False) -> tuple[XZ, XZ]:
    """kP and (k + 1)P, after the rounds."""
    doubled, added = _points(context, graph.final)
    if has_decoy and context.swaps_points:
        p, q = swapped(doubled, added)
        return _without_decoy(p), q
    return swapped(_without_decoy(doubled) if has_decoy else doubled, added)


def walk(context: Context, x: Value) -> tuple[Loop, XZ, XZ]:
    """The rounds for the point with this x, and kP and (k + 1)P after them."""
    graph = x.graph
    loop = _masked_rounds(context, x) if context.randomize else rounds(context, x, graph.one)
    with graph.routine("y recovery"):
        return loop, *ends(context, graph, has_decoy=_uses_decoy(context))


def ladder(context: Context) -> Algorithm:
    group = context.domain.group
    graph = context.new_graph()
    x, y = graph.input("x"), graph.input("y")
    loop, p, q = walk(context, x)
    with graph.routine("y recovery"):
        xk, yk = recover(p, q, x, y, context.link_cost)
    c = fourth_root_of_b(graph, context)
    root = c if context.one_addend else None
    with graph.routine("point check"):
        on_curve = curve_error(x, y, group, root).named("curve_error")
    flags = {"z1_zero": p.z, "z2_zero": q.z, "on_curve": on_curve}
    status: dict[str, Cases] = {"invalid": ({"on_curve": False},), "infinity": ({"z1_zero": True},)}
    if context.check_result:
        with graph.routine("result check"):
            result_error = curve_error(xk, yk, group, root)
            checks, status["fault"] = result_checks(p, q, x, xk, result_error, c)
        flags |= checks
    return Algorithm(graph, {"x": xk, "y": yk}, flags, status, loop)
