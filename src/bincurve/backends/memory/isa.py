"""The word processor's instructions and slots. The modules in rtl/word hold the same numbers."""

from dataclasses import dataclass
from enum import IntEnum

from bincurve.interface import registers as regmap


class Opcode(IntEnum):
    MUL = 0
    SQUARE = 1
    ADD = 2
    SELECT = 3
    CLEAR = 4
    HALVE = 5
    PLUS = 6
    MINUS = 7
    TEST = 8
    RAISE = 9
    SIZE = 10
    HALT = 11
    JUMP = 12
    GOTO = 13
    LOOP = 14
    BEGIN = 15

    @property
    def writes(self) -> bool:
        return self < Opcode.TEST


MEANINGS = {
    Opcode.MUL: "d = ab/R, where R is x to the number of bits in an element's words",
    Opcode.SQUARE: "d = a^2/R",
    Opcode.ADD: "d = a + b",
    Opcode.SELECT: "d = a if the condition holds, and else b",
    Opcode.CLEAR: "d = 0",
    Opcode.HALVE: "d = a/2, as integers",
    Opcode.PLUS: "d = a + b as integers if the condition holds, and else a",
    Opcode.MINUS: "d = a - b, likewise",
    Opcode.TEST: "sets the condition: from the last result, a bit of a slot, or the curve's kind",
    Opcode.RAISE: "raises a status if the condition holds",
    Opcode.SIZE: "makes instructions cover whole slots, or only the curve's words",
    Opcode.HALT: "ends",
    Opcode.JUMP: "jumps if the condition holds",
    Opcode.GOTO: "jumps",
    Opcode.LOOP: "unless the round is 0, counts it down and jumps",
    Opcode.BEGIN: "sets the round to m - 1",
}
INTEGER_OPCODES = (Opcode.HALVE, Opcode.PLUS, Opcode.MINUS)


class Test(IntEnum):
    """What a TEST reads. With NEGATED and ALSO, it fills the field d."""

    TRUE = 0
    ZERO = 1  # the last result
    ODD = 2
    BORROW = 3  # of the last result, if that came from MINUS
    BIT = 4  # of the slot a, at the round's number
    FLIP = 5  # that bit differs from the last one read
    VARIANT = 6  # the curve wants the variant b of an operation
    STARTED = 7  # in some earlier round of this loop, the last bit that was read was one


NEGATED, ALSO = 8, 16
RAISED = {"infinity": 1, "fault": 2, "invalid": 4}  # in the field d of RAISE

# The slot of a bus window is its place in the register map.
BUS_SLOTS = 32


def slot_of(register: regmap.Register) -> int:
    return register.offset // (4 * regmap.WINDOW_WORDS)


K, ENTROPY = slot_of(regmap.K), slot_of(regmap.ENTROPY)
RESULTS = {"x": slot_of(regmap.RESULT_X), "y": slot_of(regmap.RESULT_Y)}
QUOTIENT = 0  # also takes results that are only tested

# Released drivers write these, so none may move. The window after them holds the curve's shape.
CONSTANTS = {
    name: slot_of(regmap.CONSTANTS) + index
    for index, name in enumerate(
        (
            *("f", "inverse of f", "one", "R^2", "chain products", "chain increments"),
            *("c", "sqrt_a", "trace", "lowest bit", "n"),
        )
    )
}
F, INVERSE_OF_F, ONE, R_SQUARED, CHAIN_PRODUCTS, CHAIN_INCREMENTS, *_, N = CONSTANTS.values()


@dataclass(eq=False, frozen=True)
class Temporary:
    """A slot that is still to be chosen."""

    name: str


Slot = int | Temporary


@dataclass(frozen=True)
class Instruction:
    opcode: Opcode
    d: Slot = 0
    a: Slot = 0
    b: Slot = 0
    target: str = ""  # a label
    labels: tuple[str, ...] = ()
    comment: str = ""
    part: str = ""  # of its operation, for the datasheet
