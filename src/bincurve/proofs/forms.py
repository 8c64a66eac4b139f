"""Runs gates on polynomials in the bits of two operands, a and b, in place of values.

A signal is a constant, plus terms a_i, plus terms b_j, plus terms a_i b_j. Each kind is a bit
set, so one XOR of integers adds all m^2 terms at once. A gate whose output has no such form gives
None, as does anything unknown; so a form that reaches an output holds for every operand.
"""

from collections.abc import Sequence
from functools import lru_cache

from bincurve.proofs.circuit import Circuit
from bincurve.proofs.gates import Gates

Form = tuple[int, int, int, int] | None

ZERO, ONE = (0, 0, 0, 0), (1, 0, 0, 0)


def _add(x: Form, y: Form) -> Form:
    if x is None or y is None:
        return None
    if x is ZERO or y is ZERO:
        return y if x is ZERO else x
    total = x[0] ^ y[0], x[1] ^ y[1], x[2] ^ y[2], x[3] ^ y[3]
    return ZERO if total == ZERO else ONE if total == ONE else total


@lru_cache(maxsize=64)
def _positions(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


class FormCircuit(Circuit[Form]):
    """Bit i m + j of a form's last part is the term a_i b_j."""

    zero, one, unknown = ZERO, ONE, None

    def __init__(self, netlist: Gates, m: int) -> None:
        super().__init__(netlist)
        self.m = m

    def _multiply(self, x: Form, y: Form) -> Form:
        if x is ZERO or y is ZERO:
            return ZERO
        if x is ONE or y is ONE:
            return y if x is ONE else x
        if x is None or y is None:
            return None
        if x[2]:
            x, y = y, x
        if x[2] or x[3] or y[1] or y[3]:
            return None
        outer = sum(y[2] << self.m * i for i in _positions(x[1]))
        return x[0] & y[0], x[1] * y[0], y[2] * x[0], outer

    def gate(self, kind: str, inputs: Sequence[Form]) -> Form:
        x, y = inputs[0], inputs[-1]
        match kind:
            case "XOR":
                return _add(x, y)
            case "AND":
                return self._multiply(x, y)
            case "MUX" if y is ZERO or y is ONE:
                return inputs[y is ONE]
            case "MUX":
                return _add(x, self._multiply(y, _add(x, inputs[1])))
            case "OR":
                return ONE if x is ONE or y is ONE else _add(_add(x, y), self._multiply(x, y))
            case "NOT":
                return _add(x, ONE)
            case "XNOR":
                return _add(_add(x, y), ONE)
        return x
