"""kP, by the method that the preset asks for."""

from bincurve.algorithms.context import Context, Method
from bincurve.algorithms.jacobian import double_and_add
from bincurve.algorithms.ladder import ladder
from bincurve.algorithms.tau import tau_adic
from bincurve.ir.algorithm import Algorithm

_METHODS = {Method.LADDER: ladder, Method.DOUBLE_AND_ADD: double_and_add, Method.TAU: tau_adic}


def multiply(context: Context) -> Algorithm:
    return _METHODS[context.method](context)
