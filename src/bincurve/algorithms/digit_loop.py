"""Rounds that take digits of the scalar, and add the points that those pick from a table."""

from collections.abc import Callable, Sequence

from bincurve.algorithms.context import Context
from bincurve.algorithms.unified import XZST, Addend, from_xzs
from bincurve.ir.algorithm import Loop
from bincurve.ir.graph import Graph, Op, Value

Round = Callable[[XZST, Sequence[Addend]], XZST]


def picked(graph: Graph, digit: int, *, affine: bool, op: Op = Op.LOOKUP) -> Addend:
    x, z, s, t, opposite_s = (
        graph.node(op, number=digit, label=column).named(f"{column}[{digit}]")
        for column in Addend._fields
    )
    return Addend(t, graph.one, s, t, opposite_s) if affine else Addend(x, z, s, t, opposite_s)


def _by_variable(point: XZST) -> dict[str, Value]:
    # T is not carried: its product fills a multiplier that a step's first cycle leaves idle.
    return {"Xr": point.x, "Zr": point.z, "Sr": point.s}


def assigned(point: XZST, name: str = "r", after: Sequence[Value] = ()) -> XZST:
    """The same point, in the variables of the loop."""
    return from_xzs(*point.x.graph.assign(_by_variable(point), after)).named(name)


def run_rounds(
    context: Context, start: XZST, rounds: int, digits_each: int, step: Round, *, affine: bool
) -> tuple[XZST, Loop | None]:
    """The point after the last round; and the loop, unless the back end wants them written out."""
    graph = start.x.graph
    if context.unrolls:
        for first in range(0, rounds * digits_each, digits_each):
            digits = range(first, first + digits_each)
            start = step(start, [picked(graph, digit, affine=affine) for digit in digits])
        return start, None
    addends = [picked(graph, n, affine=affine, op=Op.ROUND_LOOKUP) for n in range(digits_each)]
    initial = _by_variable(start)
    updates = _by_variable(step(from_xzs(*map(graph.carried, initial)).named("r"), addends))
    end = from_xzs(*map(graph.final, initial)).named("r")
    return end, Loop(rounds, initial, updates, digits=digits_each)
