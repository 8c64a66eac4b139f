"""The kernels of jP + kQ: two multiples that invert nothing, and one join that inverts once.

Between them a point is (X : Y : Z) with x = X/Z and y = Y/Z^2 (Lopez and Dahab), and Z = 0 for
infinity. P and Q must be in the subgroup of G, so that no x is zero.
"""

from bincurve.algorithms import comb, ladder
from bincurve.algorithms.context import Context
from bincurve.algorithms.inversion import inverse
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.graph import Value


def projective_multiple(context: Context) -> Algorithm:
    """kP, for a public k."""
    graph = context.new_graph()
    x, y = graph.input("x"), graph.input("y")
    loop = ladder.rounds(context, x, graph.one)
    with graph.routine("y recovery"):
        multiple, following = ladder.ends(context, graph)
        x_term, y_term, divisor = ladder.recovery_terms(multiple, following, x, y)
        # If (k + 1)P is infinity then kP = -P, and all three terms are zero.
        z = graph.choose("z2_zero", graph.one, divisor).named("Z")
        base_y = y + graph.choose("z2_zero", x, graph.zero)
        results = {"x": x_term + x * z, "y": y_term + base_y * z.square(), "z": z}
    return Algorithm(graph, results, {"z2_zero": following.z}, {}, loop)


def projective_multiple_of_base(context: Context) -> Algorithm:
    """kG, from the comb's table."""
    law, point, loop, table = comb.multiple_of_base(context)
    with law.graph.routine("conversion"):
        x = (law.beta * point.x).named("X")
        y = law.beta * point.s + x * (law.kappa * point.z + x)
    return Algorithm(law.graph, {"x": x, "y": y, "z": point.z}, {}, {}, loop, table=table)


def x_of_sum(context: Context) -> Algorithm:
    """The affine x of the sum of any two such points; and a Z, which is zero if that is infinity.

    It is the x of addition.py, with both points brought to the denominator Z1 Z2.
    """
    graph = context.new_graph()
    x1, y1, z1, x2, y2, z2 = map(graph.input, ("x", "y", "z", "x2", "y2", "z2"))
    c = ladder.fourth_root_of_b(graph, context)
    with graph.routine("addition"):
        z = (z1 * z2).named("Z")
        u1, u2 = (x1 * z2).named("U1"), (x2 * z1).named("U2")
        v1, v2 = (y1 * z2.square()).named("V1"), (y2 * z1.square()).named("V2")
        du, dv = (u1 + u2).named("dU"), (v1 + v2).named("dV")
        # For opposite points its Z is zero, as it should be.
        chord = ladder.XZ(u1 * v2 + u2 * v1 + u1 * u2 * du, z * du.square())
        tangent = ladder.double(ladder.XZ(x1, z1), c, one_addend=False)

        def by_case(of_chord: Value, of_tangent: Value, of_first: Value, of_second: Value) -> Value:
            if_same_x = graph.choose("same_y", of_tangent, of_chord)
            both_finite = graph.choose("same_x", if_same_x, of_chord)
            return graph.choose(
                "z1_zero", of_second, graph.choose("z2_zero", of_first, both_finite)
            )

        x3, z3 = map(by_case, chord, tangent, (x1, z1), (x2, z2))
        affine_x = x3 * inverse(z3, context.link_cost)
    flags = {"z1_zero": z1, "z2_zero": z2, "same_x": du, "same_y": dv}
    return Algorithm(graph, {"x": affine_x, "z": z3}, flags, {})
