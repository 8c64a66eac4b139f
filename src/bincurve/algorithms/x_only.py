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

    It has one if it is zero, or if Tr(x + a + b/x^2) is. A square has the trace of its root, and
    c^2 is the root of b. One inversion gives both 1/x and 1/Z.
    """
    domain, graph = context.domain, context.new_graph()
    x, c = graph.input("x"), ladder.fourth_root_of_b(graph, context)
    loop, p, q = ladder.walk(context, x)
    with graph.routine("conversion"):
        z = graph.choose("z1_zero", graph.one, p.z).named("Z")
        both = inverse(x * z, context.link_cost)
        over_z = x * both if context.check_result else None
        xk = (p.x * over_z if over_z else x * (p.x * both)).named("xk")
    with graph.routine("point check"):
        over_x = z * both
        # The input may change in mid-run. With the checks, one held x is both tested and checked.
        held_x = x * (z * over_z) if over_z else x
        traces = {"even_trace": (held_x + c * (c * over_x)).named("x + sqrt(b)/x")}

    flags = {"z1_zero": p.z, "x_zero": held_x}
    status: dict[str, Cases] = {"infinity": ({"z1_zero": True},)}
    if context.check_result:
        with graph.routine("result check"):
            # A fault turns a trace into either bit, so a second one is formed in another way.
            traces["even_again"] = x + (c * (c * z)) * both
            result = ladder.XZ(
                graph.choose("z1_zero", graph.one, xk),
                graph.choose("z1_zero", graph.zero, graph.one),
            )
            flags |= {"x2_zero": q.x, "z2_zero": q.z, "same_x": held_x + x}
            flags["coherent"] = _differences_error(result, q, held_x, c)
            flags["inverted"] = held_x * over_x + graph.one
        status["fault"] = (
            {"coherent": False},
            {"same_x": False},
            {"x_zero": False, "inverted": False},
            {"z2_zero": True, "x2_zero": True},
        )
    is_even_on_twist = domain.field.trace(domain.group.a) == 1
    status["invalid"] = tuple({"x_zero": False, name: is_even_on_twist} for name in traces)
    parities = dict.fromkeys(traces, Mask("trace", domain.field.trace_mask))
    return Algorithm(graph, {"x": xk}, flags | traces, status, loop, parities)
