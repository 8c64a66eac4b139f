"""Arithmetic mod n, a bit in each of m rounds."""

from dataclasses import dataclass

from bincurve.backends.memory.code import Code
from bincurve.backends.memory.isa import (
    ENTROPY,
    ONE,
    QUOTIENT,
    R_SQUARED,
    N,
    Opcode,
    Slot,
    Temporary,
    Test,
)


@dataclass(frozen=True)
class Mask:
    """Sums start from a random number, so that no word of them shows an operand's leading bits."""

    start: Slot  # from 1 to n - 1
    end: Slot  # what m doublings make of it


def _subtract(code: Code, d: Slot, a: Slot, b: Slot) -> None:
    """d = a - b mod n, if the condition holds."""
    code.emit(Opcode.MINUS, d, a, b)
    code.test(Test.BORROW)
    code.emit(Opcode.PLUS, d, d, N)


def _reduce(code: Code, total: Slot) -> None:
    """For a total below 2n."""
    code.test(Test.TRUE)
    _subtract(code, total, total, N)


def _double(code: Code, total: Slot) -> None:
    code.test(Test.TRUE)
    code.emit(Opcode.PLUS, total, total, total)


def draw_mask(code: Code) -> Mask:
    """The entropy is halved until it is below n, since reducing it would walk over its bits."""
    start, end, half = map(Temporary, ("the mask", "the mask times 2^m", "half the mask"))
    code.emit(Opcode.MUL, start, ENTROPY, R_SQUARED)
    with code.m_rounds():
        code.emit(Opcode.HALVE, half, start, start)
        code.test(Test.TRUE)
        code.emit(Opcode.MINUS, QUOTIENT, start, N)
        code.test(Test.BORROW)
        code.emit(Opcode.SELECT, start, start, half)
    code.test(Test.ZERO)
    code.emit(Opcode.SELECT, start, ONE, start, note="never zero")
    code.copy(end, start)
    with code.m_rounds():
        _double(code, end)
        _reduce(code, end)
    return Mask(start, end)


def _horner(
    code: Code,
    total: Slot,
    mask: Mask | None,
    *,
    addend: Slot | None = None,
    factors: tuple[Slot, Slot] | None = None,
) -> None:
    """total = (k x + addend) mod n, for the factors k and x, of which x is below n."""
    if mask:
        code.copy(total, mask.start)
    else:
        code.emit(Opcode.CLEAR, total)
    with code.m_rounds():
        _double(code, total)
        if addend is not None:
            code.test(Test.BIT, addend)
            code.emit(Opcode.PLUS, total, total, ONE)
        _reduce(code, total)
        if factors:
            _add_if_bit(code, total, *factors, is_masked=mask is not None)
    if mask:
        code.test(Test.TRUE)
        _subtract(code, total, total, mask.end)


def _add_if_bit(code: Code, total: Slot, k: Slot, x: Slot, *, is_masked: bool) -> None:
    if not is_masked:
        code.test(Test.BIT, k)
        code.emit(Opcode.PLUS, total, total, x)
        _reduce(code, total)
        return
    # A sum's size would show whether x was added, so the choice is between two reduced numbers.
    with_x = Temporary("the total plus x")
    code.test(Test.TRUE)
    code.emit(Opcode.PLUS, with_x, total, x)
    _reduce(code, with_x)
    code.test(Test.BIT, k)
    code.emit(Opcode.SELECT, total, with_x, total)


def multiply_and_add(
    code: Code, result: Slot, k: Slot, x: Slot, y: Slot, mask: Mask | None
) -> None:
    reduced = Temporary("x mod n")
    _horner(code, reduced, mask, addend=x)
    _horner(code, result, mask, addend=y, factors=(k, reduced))


def divide(code: Code, v: Slot, k: Slot, x: Slot, mask: Mask | None) -> None:
    """v = x / k mod n, by 2m steps of the binary GCD, in which a x = u k and b x = v k mod n.

    Those steps show their operands, so with a mask both are first multiplied by it.
    """
    a, b, u, new_a, new_u = map(Temporary, ("a", "b", "u", "the larger of a and b", "its u or v"))
    if mask:
        _horner(code, u, mask, factors=(x, mask.start))
        _horner(code, a, mask, factors=(k, mask.start))
    else:
        _horner(code, u, mask, addend=x)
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
            _subtract(code, u, new_u, v)
            code.test(Test.ODD)
            code.emit(Opcode.PLUS, u, u, N)
            code.emit(Opcode.HALVE, u, u, u)
            code.emit(Opcode.HALVE, a, a, a)
    code.emit(Opcode.ADD, QUOTIENT, b, ONE)
    code.test(Test.ZERO, holds=False)
    code.raise_status("invalid")
