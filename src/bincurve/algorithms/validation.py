"""Whether a point is in the subgroup of G.

A point of the curve is twice another just when Tr(x) = Tr(a) (Knudsen, "Elliptic Scalar
Multiplication Using Point Halving"). So traces decide for the cofactors 2 and 4; others take nP.
"""

from math import gcd

from bincurve.algorithms import ladder
from bincurve.algorithms.checks import curve_error
from bincurve.algorithms.context import Context
from bincurve.algorithms.traces import half_trace
from bincurve.errors import Unsupported
from bincurve.ir.algorithm import Algorithm, Cases, Mask
from bincurve.ir.graph import Value


def validate(context: Context) -> Algorithm:
    domain = context.domain
    if domain.h in (1, 2) or (domain.h == 4 and domain.m % 2 == 1):
        return _by_traces(context)
    if gcd(domain.n, domain.h, (1 << domain.m) - 1) > 1:
        raise Unsupported("n and h share a factor, so nP may be infinity outside the subgroup")
    return _by_ladder(context)


def _by_traces(context: Context) -> Algorithm:
    domain, group = context.domain, context.domain.group
    graph = context.new_graph()
    x, y = graph.input("x"), graph.input("y")
    with graph.routine("point check"):
        flags = {"on_curve": curve_error(x, y, group).named("curve_error")}
    traced: dict[str, Value] = {}  # values whose trace must be zero
    # One corrupted word must not let a point pass, so each trace is also taken of a second value,
    # which shares no constant with the first.
    again: dict[str, Value] = {}
    same: dict[str, Value] = {}  # values that must be zero
    with graph.routine("subgroup test"):
        a = graph.constant(group.a, "a")
        x_plus_a = (x + a).named("x_plus_a")
        if domain.h > 1:
            traced["halves"] = x_plus_a
            again["halves_again"] = x.square().named("xx")
        if domain.h == 4:
            root = half_trace(x_plus_a, context.link_cost)
            # The square of the x of a half of P.
            half = traced["halves_twice"] = (x * root + y).named("half_x_squared")
            root_a = graph.constant(domain.field.sqrt(group.a), "sqrt_a")
            other = x * ((root + root_a).square() + x) + y
            again["halves_twice_again"] = other.named("half_x_squared_again")
            same["root_is_right"] = (half + other).named("root_error")
    status: dict[str, Cases] = {"invalid": tuple({flag: False} for flag in (*flags, *traced))}
    if context.check_result:
        # Where Tr(a) is 1 the cofactor is 2, and the one flag, "Tr(x^2) is 0", must be false.
        # Otherwise every flag must be true.
        when_faulty = domain.field.trace(group.a) == 1
        status["fault"] = tuple({flag: when_faulty} for flag in (*again, *same))
        flags, traced = flags | same, traced | again
    parities = dict.fromkeys(traced, Mask("trace", domain.field.trace_mask))
    return Algorithm(graph, {"x": x, "y": y}, flags | traced, status, parities=parities)


def _by_ladder(context: Context) -> Algorithm:
    graph = context.new_graph()
    x, y = graph.input("x"), graph.input("y")
    loop = ladder.rounds(context, x, graph.one, constant_key=context.domain.n)
    product, following = ladder.ends(context, graph)
    with graph.routine("point check"):
        on_curve = curve_error(x, y, context.domain.group).named("curve_error")
    flags = {"on_curve": on_curve, "z1_zero": product.z}
    status: dict[str, Cases] = {"invalid": ({"on_curve": False}, {"z1_zero": False})}
    if context.check_result:
        with graph.routine("result check"):
            flags |= {"z2_zero": following.z, "next_is_p": following.x + x * following.z}
        status["fault"] = ({"z2_zero": True}, {"next_is_p": False})
    return Algorithm(graph, {"x": x, "y": y}, flags, status, loop)
