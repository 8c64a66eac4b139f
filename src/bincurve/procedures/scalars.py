"""The operations that are one step of arithmetic mod n."""

from bincurve.errors import Unsupported
from bincurve.procedures.builder import Builder, Number


def multiply_add(core: Builder, k: Number, x: Number, y: Number) -> tuple[Number]:
    if core.context.domain.n >> core.context.domain.m:
        raise Unsupported("n is wider than the ports")
    return (core.publish(k * x + y),)


def divide(core: Builder, k: Number, x: Number) -> tuple[Number]:
    quotient, has_no_inverse = core.divide(x, k)
    core.fail_if(core.publish(has_no_inverse), "invalid")
    return (core.publish(quotient),)
