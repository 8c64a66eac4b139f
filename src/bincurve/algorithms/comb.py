"""kG by a signed comb, with no reduction of k.

Read each of L key bits as the sign 2 k_i - 1, and let F be half of G. Then kG is the sum of the
signs times 2^i F, plus (2^L - 1) F. That offset is the point from which the rounds start.
"""

from collections.abc import Iterator, Sequence

from bincurve.algebra.affine import Point
from bincurve.algebra.domain import Domain
from bincurve.algorithms.context import Context
from bincurve.algorithms.digit_loop import assigned, picked, run_rounds
from bincurve.algorithms.unified import XZST, Addend, Law
from bincurve.errors import Unsupported
from bincurve.ir.algorithm import Algorithm, Loop, Table
from bincurve.ir.recoders import Comb

MOST_TABLES = 8
_ADDITION, _DOUBLING = 7, 5  # products


def _shapes(m: int, points: int, most_tables: int) -> list[Comb]:
    """Those within so many points, the quickest first."""
    shapes = [
        Comb(m, tables, teeth)
        for tables in range(1, most_tables + 1)
        for teeth in range(2, (points // tables).bit_length() + 1)
        if teeth * tables < m  # a loop has at least two rounds
    ]

    def cost(comb: Comb) -> tuple[int, int]:
        return _ADDITION * comb.count + _DOUBLING * comb.columns, comb.entries

    return sorted(shapes, key=cost)


def _points(comb: Comb, domain: Domain) -> Iterator[Point | None]:
    group, spacing = domain.group, 1 << comb.columns
    half_base = group.multiply((domain.n + 1) // 2, domain.base)
    teeth = [half_base]
    for _ in range(comb.tables * comb.teeth - 1):
        teeth.append(teeth[-1] and group.multiply(spacing, teeth[-1]))
    for first in range(0, len(teeth), comb.teeth):
        *lower, top = teeth[first : first + comb.teeth]
        sums = [top]
        for tooth in lower:
            negated = tooth and (tooth[0], tooth[0] ^ tooth[1])
            sums = [group.add(each, term) for term in (negated, tooth) for each in sums]
        yield from sums


def _table(context: Context, law: Law) -> tuple[Comb, Table]:
    """On a very small curve an entry may be infinity, which has no x; then the next shape."""
    domain = context.domain
    most_tables = MOST_TABLES if context.unrolls else context.most_tables
    for comb in _shapes(domain.m, context.table_points, most_tables):
        if context.most_key_bits and comb.count * comb.teeth > context.most_key_bits:
            continue
        points = list(_points(comb, domain))
        if None not in points:
            rows = tuple((point[0], law.s_of(point)) for point in points if point)
            return comb, Table(comb, rows=rows)
    raise Unsupported("G has so small an order that every table would hold infinity")


def _columns(context: Context, law: Law, comb: Comb, start: XZST) -> tuple[XZST, Loop | None]:
    def column(p: XZST, addends: Sequence[Addend]) -> XZST:
        with law.graph.routine("doublings"):
            p = law.double(p)
        with law.graph.routine("additions"):
            for addend in addends:
                p = law.add(p, addend)
        return p

    return run_rounds(context, start, comb.columns, comb.tables, column, affine=True)


def _columns_in_place(
    context: Context, law: Law, comb: Comb, start: XZST
) -> tuple[XZST, Loop | None]:
    """Each round doubles last, and the last column, which needs no doubling, follows the loop."""
    graph = law.graph

    def additions(p: XZST, addends: Sequence[Addend]) -> XZST:
        with graph.routine("additions"):
            for addend in addends:
                p = assigned(law.add(p, addend))
        return p

    def column(p: XZST, addends: Sequence[Addend]) -> XZST:
        with graph.routine("doublings"):
            return law.double(additions(p, addends))

    p, loop = run_rounds(context, start, comb.columns - 1, comb.tables, column, affine=True)
    last_digits = range(comb.count - comb.tables, comb.count)
    return additions(p, [picked(graph, digit, affine=True) for digit in last_digits]), loop


def multiple_of_base(context: Context) -> tuple[Law, XZST, Loop | None, Table]:
    """kG in the law's coordinates, with the loop and the table that lead to it."""
    domain, graph = context.domain, context.new_graph()
    if context.parametric:
        raise Unsupported("its table is built for one curve")
    if domain.n % 2 == 0:
        raise Unsupported("the comb halves G, so n must be odd")
    law = Law(graph, context)
    comb, table = _table(context, law)

    # The offset is halved once for each doubling, and once more for F.
    in_place = context.in_place and comb.columns > 2
    doublings = comb.columns - 1 if in_place else comb.columns
    offset = (1 << comb.count * comb.teeth) - 1
    first = domain.group.multiply(offset * pow(2, -doublings - 1, domain.n) % domain.n, domain.base)
    start = law.from_affine(*map(graph.constant, first)) if first else law.infinity
    if context.randomize:
        start = law.scaled(start, graph.input("entropy"))

    end, loop = (_columns_in_place if in_place else _columns)(context, law, comb, start)
    return law, end, loop, table


def fixed_base(context: Context) -> Algorithm:
    law, end, loop, table = multiple_of_base(context)
    return Algorithm(law.graph, *law.finish(end), loop, table=table)
