"""The point above x (SEC 1, section 2.3.4): y = xz, where z^2 + z = x + a + b/x^2."""

from bincurve.algorithms.checks import curve_error, curve_error_by_b
from bincurve.algorithms.context import Context
from bincurve.algorithms.inversion import inverse
from bincurve.algorithms.traces import half_trace
from bincurve.errors import Unsupported
from bincurve.ir.algorithm import Algorithm, Cases, Mask
from bincurve.ir.graph import KEY_FLIP


def decompress(context: Context) -> Algorithm:
    group, field = context.domain.group, context.domain.field
    if field.m % 2 == 0:
        raise Unsupported(f"it takes a half-trace, which needs an odd m, not {field.m}")
    graph = context.new_graph()
    x = graph.input("x")
    a, root_b = graph.constant(group.a, "a"), graph.constant(field.sqrt(group.b), "sqrt_b")
    with graph.routine("decompression"):
        i = inverse(x, context.link_cost)
        c = ((root_b * i).square() + (x + a)).named("rhs")
        z = half_trace(c, context.link_cost)
        # The other root is z + 1, whose lowest bit differs, and which gives y + x.
        xz = (x * z).named("xz")
        even_y = graph.choose("z_even", xz, (xz + x).named("xz_plus_x")).named("y_even")
        chosen = (even_y + graph.choose(KEY_FLIP, x, graph.zero)).named("y_chosen")
        y = (chosen + graph.choose("x_zero", root_b, graph.zero)).named("y")
    flags = {"x_zero": x, "has_root": c, "z_even": z}
    parities = {
        "has_root": Mask("trace", field.trace_mask),
        "z_even": Mask("lowest bit", context.domain.lowest_bit),
    }
    status: dict[str, Cases] = {"invalid": ({"x_zero": False, "has_root": False},)}
    if context.check_result:
        with graph.routine("result check"):
            # Not by root_b again, or a fault in its word would pass. `tiny`'s words have parity.
            check = curve_error if context.parametric else curve_error_by_b
            flags["result_on_curve"] = check(x, y, group).named("result_error")
            # The wrong root is on the curve too, so the bit is read back from the result.
            asked_bit = graph.choose(KEY_FLIP, graph.one, graph.zero)
            flags["right_root"] = (y * i + asked_bit).named("z0")
            status["fault"] = ({"result_on_curve": False}, {"x_zero": False, "right_root": False})
            if root_b is graph.one:
                flags["y_is_one"] = (y.square() + y).named("yy_plus_y")
                status["fault"] += ({"x_zero": True, "y_is_one": False},)
        parities["right_root"] = parities["z_even"]
    return Algorithm(graph, {"x": x, "y": y}, flags, status, parities=parities)
