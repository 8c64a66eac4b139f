"""kP on a Koblitz curve, where tau, which squares every coordinate, takes the place of doubling.

With mu = 2a - 1 and phi = mu tau, phi^2 = phi - 2 and phi^m = mu on all points, also outside the
subgroup. The table holds the eight sums of +-P, +-phi P, +-phi^2 P and phi^3 P, each built from
V = 1 - phi, which is a doubling without its squarings. V(P), plus N where that is needed, has odd
order, so the rounds never meet the law's exception. The last addition puts back what that left out:
bit 0 of k, and the part of order 2 or 4.
"""

from collections.abc import Sequence
from dataclasses import replace

from bincurve.algorithms.checks import residue
from bincurve.algorithms.context import Context
from bincurve.algorithms.digit_loop import picked, run_rounds
from bincurve.algorithms.unified import XZST, Addend, Law, from_xzs
from bincurve.errors import Unsupported
from bincurve.ir.algorithm import Algorithm, Mask, Table
from bincurve.ir.graph import Value
from bincurve.ir.recoders import TauAdic

Signed = tuple[XZST, bool]  # a point, and whether its negative is meant


def _either(flag: str, then: XZST, otherwise: XZST) -> XZST:
    graph = then.x.graph

    def choose(a: Value, b: Value) -> Value:
        # A datapath can mask a word when a flag is clear, but need not hold a zero to choose.
        if a is graph.zero and b is not a:
            return graph.choose(flag, b, a) + b
        return a if a is b else graph.choose(flag, a, b)

    return XZST(*map(choose, then, otherwise))


def _zero_only_for_zeros(p: XZST) -> Value:
    """X^2 + XZ + Z^2 has no other root, as m is odd."""
    return (p.x + p.z).square() + p.t


def _entries(law: Law, p: XZST, mu: int) -> list[Signed]:
    first = law.before_squaring(p).named("v")
    if mu < 0:
        first = _either("even_trace", first, law.plus_n(first))
    v: dict[int, Signed] = {1: (first, mu < 0)}
    for power in range(2, 6):
        point, negated = v[power - 1]
        v[power] = law.before_squaring(point).named(f"v{power}"), negated != (mu < 0)

    def minus(signed: Signed) -> Signed:
        return signed[0], not signed[1]

    def plus_tau_squared(left: Signed, right: Signed) -> Signed:
        addend = law.addend(left[0])
        total = law.add(right[0].frobenius(2), addend if left[1] == right[1] else -addend)
        return total, right[1]

    return [
        v[3],
        minus(plus_tau_squared(v[1], v[2])),
        plus_tau_squared(v[1], minus(v[2])),
        minus(v[5]),
        v[1],
        v[2],
        minus(v[4]),
        plus_tau_squared(v[2], minus(v[1])),
    ]


def _remainders(law: Law, p: XZST, mu: int) -> list[XZST]:
    """What the last addition adds, by the lowest bits of k."""
    points = [law.infinity, p]
    if mu < 0:
        points += [_either("even_trace", point, law.plus_n(point)) for point in points]
    return points


def _safe_sum(law: Law, p: XZST, q: Addend) -> tuple[XZST, Value]:
    """In the exception p = q + N, so the sum is 2q + N. It also gives that flag's value."""
    usual = law.add(p, q)
    norm = _zero_only_for_zeros(usual).named("sum_norm")
    other = law.plus_n(law.double(XZST(q.x, q.z, q.s, q.t)))
    x, z, s, _ = _either("exception", other, usual)
    return from_xzs(x, z, s), norm


def tau_adic(context: Context) -> Algorithm:
    group, field = context.domain.group, context.domain.field
    if group.b != field.one or group.a not in (0, field.one) or field.m % 2 == 0:
        raise Unsupported("method=tau needs a Koblitz curve: b = 1, a = 0 or 1, and an odd m")
    graph, mu = context.new_graph(), 1 if group.a else -1
    law = Law(graph, context)
    x, y = graph.input("x"), graph.input("y")
    with graph.routine("point check"):
        flags = {"on_curve": residue(x, y, group).named("residue")}
    with graph.routine("table"):
        p = law.from_affine(x, y).named("p")
        entries = _entries(law, p, mu)
        points = [*(point for point, _ in entries), *_remainders(law, p, mu)]
    negated = sum(is_negated << index for index, (_, is_negated) in enumerate(entries))
    recoder = TauAdic(field.m, mu, context.recoder_steps, negated)
    cells = {
        (n, column): v for n, point in enumerate(points) for column, v in point._asdict().items()
    }

    def four_signs(r: XZST, addends: Sequence[Addend]) -> XZST:
        with graph.routine("additions"):
            raised = r.frobenius(4)
            return law.add(raised if context.unrolls else from_xzs(*raised[:3]), addends[0])

    start = law.scaled(law.infinity, graph.input("entropy")) if context.randomize else law.infinity
    r, loop = run_rounds(context, start, recoder.count - 1, 1, four_signs, affine=False)
    with graph.routine("last addition"):
        total, flags["exception"] = _safe_sum(
            law, r, picked(graph, recoder.count - 1, affine=False)
        )
    results, result_flags, status = law.finish(total)
    status["invalid"] = ({"on_curve": False},)
    if context.check_result:
        # Zeros would stay zeros to the end, and then pass for the exception.
        with graph.routine("result check"):
            flags["r_is_zeros"] = _zero_only_for_zeros(r).named("r_norm")
        status["fault"] += ({"r_is_zeros": True},)
    algorithm = Algorithm(graph, results, flags | result_flags, status, loop)
    if mu < 0:
        parities = {"even_trace": Mask("trace", field.trace_mask)}
        algorithm = replace(
            algorithm, flags={"even_trace": x, **algorithm.flags}, parities=parities
        )
    return replace(algorithm, table=Table(recoder, cells=cells))
