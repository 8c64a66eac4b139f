"""The word processor's instructions and slots. The modules in rtl/word hold the same numbers."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum

from bincurve.algebra.domain import Domain
from bincurve.backends.programmed.code import Code, Instruction, Opcode, Place, Question
from bincurve.backends.programmed.machine import InstructionMachine, Layout
from bincurve.backends.word.shape import BUS_SLOTS, Scan, Shape
from bincurve.interface import registers as regmap
from bincurve.interface.keys import VAULT_PORTS


class WordOpcode(Enum):
    SIZE = "makes instructions cover whole slots, or only the curve's words"


_BY_NUMBER = (
    *(Opcode.MUL, Opcode.SQUARE, Opcode.ADD, Opcode.SELECT),
    *(Opcode.CLEAR, Opcode.HALVE, Opcode.PLUS, Opcode.MINUS),
    *(Opcode.TEST, Opcode.RAISE, WordOpcode.SIZE, Opcode.HALT),
    *(Opcode.JUMP, Opcode.GOTO, Opcode.LOOP, Opcode.BEGIN),
)
OPCODE_BITS = 4
INTEGER_OPCODES = (Opcode.HALVE, Opcode.PLUS, Opcode.MINUS)

# An instruction that writes no slot has a mode in the field d.
_NEGATED, _ALSO = 8, 16
_RAISED = {"infinity": 1, "fault": 2, "invalid": 4, "bad-signature": 8}
_GOTO_MODES: Mapping[Enum, int] = {Opcode.CALL: 1, Opcode.RETURN: 2}


def slot_of(offset: int) -> int:
    """The slot of a bus window is its place in the register map."""
    return offset // (4 * regmap.WINDOW_WORDS)


INPUTS = {r.port: slot_of(r.offset) for r in regmap.REGISTERS if r.is_window and r.access != "r"}
# The vault fills these. They lie above the slots that a bus can reach.
INPUTS |= {port: slot for slot, port in enumerate(VAULT_PORTS, BUS_SLOTS)}
RESULTS = {"x": slot_of(regmap.RESULT_X.offset), "y": slot_of(regmap.RESULT_Y.offset)}
QUOTIENT = 0  # also takes results that are only tested

# Released drivers write these, so none may move. The window after them holds the curve's shape.
_IN_CONSTANTS = (
    *("f", "inverse of f", "one", "R^2", "chain products", "chain increments"),
    *("c", "sqrt_a", "trace", "lowest bit", "n"),
)
CONSTANTS = {
    name: slot for slot, name in enumerate(_IN_CONSTANTS, slot_of(regmap.CONSTANTS.offset))
}
GROUP_CONSTANTS = {
    n: slot_of(r.offset) for n, r in zip(("gx", "gy", "h"), regmap.GROUP, strict=True)
}

CLEANUP = "clean up"  # the label at which every operation ends


class WordMachine(InstructionMachine):
    """Its products are Montgomery's: R is x to the number of bits in an element's words."""

    working_scale = 1

    def __init__(
        self, layout: Layout, shape: Shape, *, check_result: bool, randomize: bool
    ) -> None:
        super().__init__(layout, check_result=check_result, randomize=randomize)
        self.shape = shape

    def clock(self, domain: Domain) -> Callable[[Instruction], int]:
        scan, whole = Scan(domain.field, self.shape), True

        def cycles(instruction: Instruction) -> int:
            nonlocal whole
            if instruction.opcode is WordOpcode.SIZE:
                whole = bool(instruction.argument)
            return scan.cycles(instruction, whole=whole)

        return cycles

    def to_working_form(self, code: Code, d: Place, a: Place, note: str = "") -> None:
        code.emit(Opcode.MUL, d, a, CONSTANTS["R^2"], note=note)

    def from_working_form(self, code: Code, d: Place, a: Place, note: str = "") -> None:
        code.emit(Opcode.MUL, d, a, CONSTANTS["one"], note=note)

    def end_operation(self, code: Code) -> None:
        code.part = "wipe"
        set_size(code, whole=True)
        code.emit(Opcode.GOTO, to=CLEANUP)

    def meaning(self, instruction: Instruction) -> Sequence[Instruction]:
        return [] if instruction.opcode is WordOpcode.SIZE else [instruction]

    def encode(self, each: Instruction, addresses: Mapping[str, int]) -> int:
        """The opcode, and then the fields d, a and b. A target fills the last two."""
        d, (a, b, *_) = each.d, (*each.reads, 0, 0)
        if isinstance(question := each.argument, Question):
            d = (
                question.probe.value
                | (0 if question.holds else _NEGATED)
                | (_ALSO if question.also else 0)
            )
            b = question.variant
        elif each.opcode is Opcode.RAISE:
            d = _RAISED[str(each.argument)]
        elif d is None:
            d = 1 if each.argument else _GOTO_MODES.get(each.opcode, 0)
        assert isinstance(d, int) and isinstance(a, int) and isinstance(b, int)
        number = _BY_NUMBER.index(Opcode.GOTO if each.opcode in _GOTO_MODES else each.opcode)
        size = self.shape.slots
        return (number * size + d) * size**2 + (
            addresses[each.target] if each.target else a * size + b
        )


def set_size(code: Code, *, whole: bool) -> None:
    code.emit(WordOpcode.SIZE, argument=whole, note="whole slots" if whole else "the curve's words")
