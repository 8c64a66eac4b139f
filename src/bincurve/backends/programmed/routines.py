"""What other back ends unroll for one m: here they are loops of m rounds."""

from bincurve.algebra.chains import binary_chain
from bincurve.backends.programmed.code import Code, Opcode, Place, Probe
from bincurve.backends.programmed.machine import Layout


def chain_masks(m: int) -> tuple[int, int]:
    """The rounds of `invert` that multiply, and those of them that multiply by the operand."""
    products = increments = 1 << m - 1
    reached = 1
    for link in binary_chain(m - 1):
        reached += link
        products |= 1 << m - reached
        if link == 1:
            increments |= 1 << m - reached
    return products, increments


def invert(code: Code, layout: Layout, power: Place, a: Place, one: Place) -> None:
    """By Itoh and Tsujii. Every round squares, and the curve's masks say which also multiply."""
    factor = code.temporary("the power at the last product")
    code.copy(power, one)
    code.copy(factor, a)
    with code.m_rounds():
        code.emit(Opcode.SQUARE, power, power, power)
        code.test(Probe.BIT, layout.constant("chain products"), holds=False)
        code.emit(Opcode.JUMP, to=(skip := code.new_label("skip")))
        code.test(Probe.BIT, layout.constant("chain increments"))
        code.emit(Opcode.SELECT, factor, a, factor)
        code.emit(Opcode.MUL, power, power, factor)
        code.copy(factor, power)
        code.place(skip)


def half_trace(code: Code, total: Place, c: Place) -> None:
    """By Horner's rule, with c added in every other round."""
    term = code.temporary("c or 0")
    code.emit(Opcode.CLEAR, total)
    code.emit(Opcode.CLEAR, term)
    with code.m_rounds():
        code.emit(Opcode.ADD, term, term, c)
        code.emit(Opcode.SQUARE, total, total, total)
        code.emit(Opcode.ADD, total, total, term)
