"""The barrel processor's instructions, and what each means in three-address code."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from bincurve.backends.programmed.code import (
    Column,
    Constant,
    Instruction,
    Opcode,
    Place,
    Probe,
    Temporary,
)
from bincurve.backends.programmed.dataflow import Label
from bincurve.interface.keys import VAULT_PORTS

MOST_REGISTERS = 64  # of a thread
MOST_SQUARINGS = 2  # of a result

# The places that are no register follow those that are.
SCRATCH = MOST_REGISTERS  # a result that is only tested is written nowhere
COMPUTED_KEY = SCRATCH + 1  # rows of the inbox, for a scalar that the job computes itself
RESULTS = {"x": SCRATCH + 2, "y": SCRATCH + 3}
_PORTS = ("k_i", "x_i", "y_i", "x2_i", "y2_i", "entropy_i", *VAULT_PORTS)
INPUTS = {port: place for place, port in enumerate(_PORTS, SCRATCH + 4)}

ZERO, ONE = Constant(0, "0"), Constant(1, "1")


class BarrelOpcode(Enum):
    COMPUTE = "d = (ab + c)^e, or as integers c + a, c - a or c / 2"
    LOAD = "d = an operand in the inbox; a turn for each word"
    STORE = "puts a register into the inbox or the outbox; a turn for each word"


class Formula(NamedTuple):
    """The argument of a COMPUTE. It reads a, b and c, and then what each is unless a bit is set.

    a may be any constant; b and c may be 0 or 1.
    """

    combination: Opcode = Opcode.MUL  # or PLUS, MINUS or HALVE
    squares_b: bool = False
    squares_c: bool = False
    squarings: int = 0
    chosen_by: Probe | None = None  # the key's BIT or FLIP; or else the condition
    column: Column | None = None  # in place of a


def meaning(instruction: Instruction) -> Iterator[Instruction]:
    formula, d = instruction.argument, instruction.d
    if instruction.opcode is Label.LABEL:
        return
    if instruction.opcode in (BarrelOpcode.LOAD, BarrelOpcode.STORE):
        yield Instruction(Opcode.SELECT, d, instruction.reads * 2)
        return
    if not isinstance(formula, Formula):
        yield instruction
        return
    a, b, c = operands = [Temporary(-number, name) for number, name in enumerate("abc", 1)]
    for index, operand in enumerate(operands):
        yield Instruction(Opcode.SELECT, operand, instruction.reads[index::3], formula.chosen_by)
    if formula.column:
        yield Instruction(Opcode.LOOKUP, a, (), formula.column)
    if formula.combination is not Opcode.MUL:
        yield Instruction(formula.combination, d, (c, a), Probe.TRUE)
        return
    if formula.squares_b:
        yield _square(b)
    if formula.squares_c:
        yield _square(c)
    yield Instruction(Opcode.MUL, a, (a, b))
    yield Instruction(Opcode.ADD, d, (a, c))
    assert d is not None
    yield from [_square(d)] * formula.squarings


def _square(place: Place) -> Instruction:
    return Instruction(Opcode.SQUARE, place, (place, place))
