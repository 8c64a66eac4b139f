"""kP on a Koblitz curve, where tau, which squares every coordinate, takes the place of doubling.

With mu = 2a - 1 and phi = mu tau, phi^2 = phi - 2 and phi^m = mu on all points, also outside the
subgroup. The rounds add points of odd order. The last addition adds a remainder, and so it alone
can meet the law's exception.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bincurve.algorithms import tau_table
from bincurve.algorithms.checks import curve_error
from bincurve.algorithms.context import Context
from bincurve.algorithms.digit_loop import assigned, picked, run_rounds
from bincurve.algorithms.tau_table import EVEN_TRACE, Points
from bincurve.algorithms.unified import XZST, Addend, Law, either, from_xzs
from bincurve.errors import Unsupported
from bincurve.ir.algorithm import Algorithm, Loop, Mask, Table
from bincurve.ir.graph import Value
from bincurve.ir.recoders import TauAdic

_EXCEPTION = "exception"  # a flag


class _Sum(NamedTuple):
    table: Table
    loop: Loop | None
    before_remainder: XZST
    total: XZST
    exception: Value  # the value behind that flag


def _zero_only_for_zeros(p: XZST) -> Value:
    """X^2 + XZ + Z^2 has no other root, as m is odd."""
    return (p.x + p.z).square() + p.t


def _table(context: Context, points: Points, mu: int) -> Table:
    negated = sum(1 << index for index, (_, is_negated) in enumerate(points.entries) if is_negated)
    rows = [*(point for point, _ in points.entries), *points.remainders]
    cells = {(n, column): v for n, row in enumerate(rows) for column, v in row._asdict().items()}
    return Table(TauAdic(context.domain.m, mu, context.recoder_steps, negated), cells=cells)


def _start(context: Context, law: Law) -> XZST:
    if context.randomize:
        return law.scaled(law.infinity, law.graph.input("entropy"))
    return law.infinity


def _sum(context: Context, law: Law, p: XZST, mu: int) -> _Sum:
    graph = law.graph
    with graph.routine("table"):
        table = _table(context, tau_table.with_fewest_products(law, p, mu), mu)
    last = table.recoder.count - 1

    def four_signs(r: XZST, addends: Sequence[Addend]) -> XZST:
        with graph.routine("additions"):
            raised = r.frobenius(4)
            return law.add(raised if context.unrolls else from_xzs(*raised[:3]), addends[0])

    r, loop = run_rounds(context, _start(context, law), last, 1, four_signs, affine=False)
    with graph.routine("last addition"):
        q = picked(graph, last, affine=False)
        usual = law.add(r, q)
        norm = _zero_only_for_zeros(usual).named("sum_norm")
        # In the exception r = q + N, so the sum is 2q + N.
        other = law.plus_n(law.double(XZST(q.x, q.z, q.s, q.t)))
        total = from_xzs(*either(_EXCEPTION, other, usual)[:3])
    return _Sum(table, loop, r, total, norm)


def _sum_in_place(context: Context, law: Law, p: XZST, mu: int) -> _Sum:
    """Each round squares last, so that all additions are alike. The last two follow the loop."""
    graph = law.graph
    with graph.routine("table"):
        points, doubled = tau_table.in_place(law, p, mu)
        table = _table(context, points, mu)
    last = table.recoder.count - 1

    def four_signs(r: XZST, addends: Sequence[Addend]) -> XZST:
        with graph.routine("additions"):
            return law.add(r, addends[0]).frobenius(4)

    r, loop = run_rounds(context, _start(context, law), last - 1, 1, four_signs, affine=False)
    with graph.routine("additions"):
        r = assigned(law.add(r, picked(graph, last - 1, affine=False)))
    with graph.routine("last addition"):
        usual = assigned(law.add(r, picked(graph, last, affine=False)))
        norm = _zero_only_for_zeros(usual).named("sum_norm")
        # In the exception the sum is 2q + N, where the remainder q is P, or N for an odd trace.
        twice = either(EVEN_TRACE, doubled, law.infinity) if mu < 0 else doubled
        other = law.plus_n(twice).named("e")
        total = assigned(either(_EXCEPTION, other, usual).named("k"))
    return _Sum(table, loop, r, total, norm)


def tau_adic(context: Context) -> Algorithm:
    group, field = context.domain.group, context.domain.field
    if group.b != field.one or group.a not in (0, field.one) or field.m % 2 == 0:
        raise Unsupported("method=tau needs a Koblitz curve: b = 1, a = 0 or 1, and an odd m")
    graph, mu = context.new_graph(), 1 if group.a else -1
    law = Law(graph, context)
    x, y = graph.input("x"), graph.input("y")
    with graph.routine("point check"):
        flags = {"on_curve": curve_error(x, y, group).named("curve_error")}
    with graph.routine("table"):
        p = law.from_affine(x, y)
        if context.randomize:
            # So that no word of the table can be worked out from P.
            p = law.scaled(p, graph.input("entropy"))
        p = p.named("p")
    found = (_sum_in_place if context.in_place else _sum)(context, law, p, mu)
    flags[_EXCEPTION] = found.exception
    results, result_flags, status = law.finish(found.total)
    status["invalid"] = ({"on_curve": False},)
    if context.check_result:
        # Zeros would stay zeros to the end, and then pass for the exception.
        with graph.routine("result check"):
            flags["r_is_zeros"] = _zero_only_for_zeros(found.before_remainder).named("r_norm")
        status["fault"] += ({"r_is_zeros": True},)
    algorithm = Algorithm(graph, results, flags | result_flags, status, found.loop)
    if mu < 0:
        parities = {EVEN_TRACE: Mask("trace", field.trace_mask)}
        algorithm = replace(algorithm, flags={EVEN_TRACE: x, **algorithm.flags}, parities=parities)
    return replace(algorithm, table=found.table)
