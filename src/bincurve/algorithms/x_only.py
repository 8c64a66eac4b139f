"""The x of kP from the x of P alone, as challenge and response needs it."""

from bincurve.algorithms import ladder
from bincurve.algorithms.context import Context
from bincurve.algorithms.inversion import inverse
from bincurve.ir.algorithm import Algorithm, Cases, Mask
from bincurve.ir.graph import Value


def _differences_error(p: ladder.XZ, q: ladder.XZ, x: Value, c: Value) -> Value:
    """Zero if x belongs to the sum or the difference of P and Q (Semaev's third polynomial)."""
    xx, zz = p.x * q.x, p.z * q.z
    crossed = p.x * q.z + q.x * p.z
    return ((x * crossed + xx + c * (c * zz)).square() + x * (xx * zz)).named("ladder_error")


def multiply_x(context: Context) -> Algorithm:
    """On the curve's twist the ladder may give k away, so x must have a point.

    It has one if it is zero, or if Tr(x + a + b/x^2) is. One inversion gives both 1/x and 1/Z.
    """
    domain, graph = context.domain, context.new_graph()
    x, c = graph.input("x"), ladder.fourth_root_of_b(graph, context)
    loop, p, q = ladder.walk(context, x)
    with graph.routine("conversion"):
        z = graph.choose("z1_zero", graph.one, p.z).named("Z")
        both = inverse(x * z, context.link_cost)
        xk = (x * (p.x * both)).named("xk")
    with graph.routine("point check"):
        # A square has the trace of its root, and c^2 is the root of b.
        traced = (x + c * (c * (z * both))).named("x + sqrt(b)/x")

    flags = {"z1_zero": p.z, "x_zero": x, "even_trace": traced}
    on_twist = {"x_zero": False, "even_trace": domain.field.trace(domain.group.a) == 1}
    status: dict[str, Cases] = {"invalid": (on_twist,), "infinity": ({"z1_zero": True},)}
    if context.check_result:
        with graph.routine("result check"):
            flags |= {"x1_zero": p.x, "x2_zero": q.x, "z2_zero": q.z}
            flags["coherent"] = _differences_error(p, q, x, c)
            flags["x_matches"] = (xk * z + p.x).named("x_error")
        status["fault"] = (
            {"coherent": False},
            {"z1_zero": False, "x_matches": False},
            {"z1_zero": True, "x1_zero": True},
            {"z2_zero": True, "x2_zero": True},
        )
    parities = {"even_trace": Mask("trace", domain.field.trace_mask)}
    return Algorithm(graph, {"x": xk}, flags, status, loop, parities)
