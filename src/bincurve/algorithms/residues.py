"""Arithmetic mod n. Each back end has a unit of its own for it."""

from bincurve.algorithms.context import Context
from bincurve.errors import Unsupported
from bincurve.ir.algorithm import ResidueCall


def multiply_and_add(context: Context) -> ResidueCall:
    if context.domain.n >> context.domain.m:
        raise Unsupported("n is wider than the ports")
    return ResidueCall(divides=False)


def divide(context: Context) -> ResidueCall:
    if context.domain.n == 2 or not context.domain.n_is_prime:
        raise Unsupported("n is not an odd prime, so not every residue has an inverse")
    return ResidueCall(divides=True)
