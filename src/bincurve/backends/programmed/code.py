"""Three-address code over whole operands, with one condition bit and one loop counter."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple


class Opcode(Enum):
    """A machine may have further ones, and need not have those that its `select` replaces."""

    MUL = "d = ab"
    SQUARE = "d = a^2"
    ADD = "d = a + b"
    SELECT = "d = a if the condition holds, and else b"
    CLEAR = "d = 0"
    HALVE = "d = a/2, as integers"
    PLUS = "d = a + b as integers if the condition holds, and else a"
    MINUS = "d = a - b, likewise"
    TEST = "sets the condition: from the last result, a bit of a slot, or the curve's kind"
    RAISE = "raises a status if the condition holds"
    HALT = "ends"
    JUMP = "jumps if the condition holds"
    GOTO = "jumps"
    LOOP = "unless the round is 0, counts it down and jumps"
    BEGIN = "sets the round to m - 1"
    NEXT = "counts the round down, within a loop"
    OFFSET = "d = a plus a constant, as integers, with all the bits that this takes"
    GATHER = "takes a bit of a, some places above the round's number, as the latest key bit"
    LATCH = "makes the latest key bits the comb's digit"
    LOOKUP = "d = a column of the table's point that the digit picks"
    CALL = "jumps to a routine, which calls no other"
    RETURN = "goes on after the last CALL"


class Probe(Enum):
    """What a TEST reads."""

    TRUE = 0
    ZERO = 1  # the last result
    ODD = 2
    BORROW = 3  # of the last result, if that came from MINUS
    BIT = 4  # of the slot a, at the round's number
    FLIP = 5  # that bit differs from the last one read
    VARIANT = 6  # the curve wants this variant of an operation
    STARTED = 7  # in some earlier round of this loop, the last bit that was read was one


class Question(NamedTuple):
    """The argument of a TEST."""

    probe: Probe
    holds: bool = True  # if not, the answer is negated
    also: bool = False  # it is ANDed with the condition so far
    variant: int = 0


class Column(NamedTuple):
    """The argument of a LOOKUP."""

    table: int  # which of the comb's
    name: str


@dataclass(frozen=True)
class Constant:
    """An operand that is known beforehand, on a machine that is built for one curve."""

    value: int
    name: str = field(default="", compare=False)


@dataclass(frozen=True)
class Temporary:
    """A slot that is still to be chosen."""

    index: int
    name: str = field(compare=False)


Place = int | Temporary | Constant


@dataclass(frozen=True)
class Instruction:
    opcode: Enum
    d: Place | None = None
    reads: tuple[Place, ...] = ()  # a and b
    # A Question, a status, a Column or a number. BEGIN may name its first round. SELECT, PLUS and
    # MINUS may name a Probe in place of the condition: TRUE, or the latest key BIT or its FLIP.
    argument: Hashable = None
    target: str = ""  # a label
    labels: tuple[str, ...] = ()
    comment: str = ""
    part: str = ""  # of its operation, for the datasheet


class Code:
    """Builds a list of instructions. Its labels begin with its name."""

    def __init__(self, name: str, scratch: int) -> None:
        """`scratch` takes the results that are only tested."""
        self.name, self.scratch, self.part = name, scratch, ""
        self.instructions: list[Instruction] = []
        self._labels: list[str] = [name]
        self._label_count = self._temporary_count = 0

    def emit(
        self,
        opcode: Enum,
        d: Place | None = None,
        *reads: Place,
        argument: Hashable = None,
        to: str = "",
        note: str = "",
    ) -> None:
        labels, self._labels = tuple(self._labels), []
        self.instructions.append(
            Instruction(opcode, d, reads, argument, to, labels, note, self.part)
        )

    def temporary(self, name: str) -> Temporary:
        self._temporary_count += 1
        return Temporary(self._temporary_count, name)

    def new_label(self, kind: str) -> str:
        self._label_count += 1
        return f"{self.name}, {kind} {self._label_count}"

    def place(self, label: str) -> None:
        self._labels.append(label)

    def copy(self, d: Place, a: Place, note: str = "") -> None:
        self.emit(Opcode.SELECT, d, a, a, note=note)

    def test(
        self, probe: Probe, *reads: Place, holds: bool = True, also: bool = False, variant: int = 0
    ) -> None:
        words = ["also" if also else "", "" if holds else "not", probe.name.lower()]
        question = Question(probe, holds, also, variant)
        self.emit(Opcode.TEST, None, *reads, argument=question, note=" ".join(filter(None, words)))

    def has_just_written(self, place: Place) -> bool:
        """If so, ZERO and ODD can test it without a copy."""
        return not self._labels and self.instructions[-1].d == place

    def raise_status(self, status: str) -> None:
        self.emit(Opcode.RAISE, argument=status, note=status)

    @contextmanager
    def m_rounds(self) -> Iterator[None]:
        self.emit(Opcode.BEGIN)
        self.place(label := self.new_label("loop"))
        yield
        self.emit(Opcode.LOOP, to=label)


def named(instructions: Sequence[Instruction], name: str) -> list[Instruction]:
    """Puts the name before the labels that these instructions place."""
    own = {label for each in instructions for label in each.labels}
    return [
        replace(
            each,
            labels=tuple(name + label for label in each.labels),
            target=name + each.target if each.target and each.target in own else each.target,
        )
        for each in instructions
    ]


def addresses(instructions: Sequence[Instruction]) -> dict[str, int]:
    return {label: address for address, each in enumerate(instructions) for label in each.labels}
