"""The half-trace of c, which is a root of z^2 + z = c if the trace of c is zero."""

from bincurve.algebra.chains import LinkCost, addition_chain
from bincurve.ir.graph import Op, Value


def half_trace(c: Value, cost: LinkCost | None) -> Value:
    """c + c^4 + c^16 + ..., to (m + 1) / 2 terms, for odd m.

    With h_k for the first k terms, h_(j+k) = h_j^(4^k) + h_k, so any addition chain serves.
    """
    terms, reached = {1: c}, 1
    with c.graph.routine("half-trace"):
        if c.graph.is_parametric:
            return c.graph.node(Op.HALF_TRACE, c).named("H")
        by_link = (lambda link: cost(2 * link)) if cost else (lambda link: link)
        for link in addition_chain((c.graph.field.m + 1) // 2, by_link):
            total = terms[reached].square(2 * link) + terms[link]
            reached += link
            terms[reached] = total.named(f"h{reached}")
    return terms[reached]
