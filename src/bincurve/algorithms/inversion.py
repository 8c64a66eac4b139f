"""Inversion by Itoh and Tsujii: 1/a = (a^2)^(2^(m-1) - 1), which also maps 0 to 0.

With t_k = (a^2)^(2^k - 1), t_(j+k) = t_j^(2^k) * t_k, so any addition chain for m - 1 serves.
"""

from bincurve.algebra.chains import LinkCost, addition_chain, binary_chain
from bincurve.ir.graph import Op, Value


def inverse(a: Value, cost: LinkCost | None) -> Value:
    last = a.graph.field.m - 1
    with a.graph.routine("inversion"):
        if a.graph.is_parametric:
            return a.graph.node(Op.INVERSE, a).named("I")
        terms, reached = {1: a.square().named("t1")}, 1
        for link in addition_chain(last, cost) if cost else binary_chain(last):
            product = terms[reached].square(link) * terms[link]
            reached += link
            terms[reached] = product.named("I" if reached == last else f"t{reached}")
    return terms[reached]
