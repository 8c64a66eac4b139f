"""What other back ends unroll for one m, or give to a unit: here they are loops of m rounds."""

from bincurve.algebra.chains import binary_chain
from bincurve.backends.memory import isa
from bincurve.backends.memory.code import Code
from bincurve.backends.memory.isa import ONE, QUOTIENT, N, Opcode, Slot, Temporary, Test


def chain_masks(m: int) -> tuple[int, int]:
    """The rounds of `invert` that multiply, and those of them that multiply by the operand."""
    products = increments = 1 << m - 1
    reached = 1
    for link in binary_chain(m - 1):
        reached += link
        products |= 1 << m - reached
        increments |= (link == 1) << m - reached
    return products, increments


def invert(code: Code, power: Slot, a: Slot, one: Slot) -> None:
    """By Itoh and Tsujii. Every round squares, and the curve's masks say which also multiply."""
    factor = Temporary("the power at the last product")
    code.copy(power, one)
    code.copy(factor, a)
    with code.m_rounds():
        code.emit(Opcode.SQUARE, power, power, power)
        code.test(Test.BIT, isa.CHAIN_PRODUCTS, holds=False)
        code.emit(Opcode.JUMP, to=(skip := code.new_label("skip")))
        code.test(Test.BIT, isa.CHAIN_INCREMENTS)
        code.emit(Opcode.SELECT, factor, a, factor)
        code.emit(Opcode.MUL, power, power, factor)
        code.copy(factor, power)
        code.place(skip)


def half_trace(code: Code, total: Slot, c: Slot) -> None:
    """By Horner's rule, with c added in every other round."""
    term = Temporary("c or 0")
    code.emit(Opcode.CLEAR, total)
    code.emit(Opcode.CLEAR, term)
    with code.m_rounds():
        code.emit(Opcode.ADD, term, term, c)
        code.emit(Opcode.SQUARE, total, total, total)
        code.emit(Opcode.ADD, total, total, term)


def _subtract_mod_n(code: Code, d: Slot, a: Slot, b: Slot) -> None:
    """If the condition holds."""
    code.emit(Opcode.MINUS, d, a, b)
    code.test(Test.BORROW)
    code.emit(Opcode.PLUS, d, d, N)


def _horner(code: Code, total: Slot, low_bits: Slot, k: Slot | None = None, x: Slot = 0) -> None:
    """total = (k x + low_bits) mod n, for x below n. Before each reduction it is below 2n."""

    def reduce() -> None:
        code.test(Test.TRUE)
        _subtract_mod_n(code, total, total, N)

    code.emit(Opcode.CLEAR, total)
    with code.m_rounds():
        code.test(Test.TRUE)
        code.emit(Opcode.PLUS, total, total, total)
        code.test(Test.BIT, low_bits)
        code.emit(Opcode.PLUS, total, total, ONE)
        reduce()
        if k is not None:
            code.test(Test.BIT, k)
            code.emit(Opcode.PLUS, total, total, x)
            reduce()


def multiply_and_add(code: Code, result: Slot, k: Slot, x: Slot, y: Slot) -> None:
    _horner(code, reduced := Temporary("x mod n"), x)
    _horner(code, result, y, k, reduced)


def divide(code: Code, v: Slot, k: Slot, x: Slot) -> None:
    """v = x / k mod n, by 2m steps of the binary GCD, in which a x = u k and b x = v k mod n."""
    a, b, u, new_a, new_u = map(Temporary, ("a", "b", "u", "the larger of a and b", "its u or v"))
    _horner(code, u, x)
    code.copy(a, k)
    code.copy(b, N)
    code.emit(Opcode.CLEAR, v)
    with code.m_rounds():
        for _ in range(2):
            # If a is odd and below b, the two change places.
            code.test_slot(Test.ODD, a)
            code.emit(Opcode.MINUS, QUOTIENT, a, b)
            code.test(Test.BORROW)
            for new, own, other in ((new_u, u, v), (new_a, a, b)):
                code.emit(Opcode.SELECT, new, other, own)
                code.emit(Opcode.SELECT, other, own, other)
            code.test_slot(Test.ODD, new_a)
            code.emit(Opcode.MINUS, a, new_a, b)
            _subtract_mod_n(code, u, new_u, v)
            code.test(Test.ODD)
            code.emit(Opcode.PLUS, u, u, N)
            code.emit(Opcode.HALVE, u, u, u)
            code.emit(Opcode.HALVE, a, a, a)
    code.emit(Opcode.ADD, QUOTIENT, b, ONE)
    code.test(Test.ZERO, holds=False)
    code.raise_status("invalid")
