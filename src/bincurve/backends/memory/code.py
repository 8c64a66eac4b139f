"""Builds a list of instructions, and gives its temporaries slots."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from bincurve.backends.memory.isa import (
    ALSO,
    NEGATED,
    QUOTIENT,
    RAISED,
    Instruction,
    Opcode,
    Slot,
    Temporary,
    Test,
)
from bincurve.errors import Unschedulable


class Code:
    """Its labels begin with its name."""

    def __init__(self, name: str) -> None:
        self.name, self.part = name, ""
        self.instructions: list[Instruction] = []
        self._labels: list[str] = [name]
        self._label_count = 0

    def emit(
        self, opcode: Opcode, d: Slot = 0, a: Slot = 0, b: Slot = 0, to: str = "", note: str = ""
    ) -> None:
        labels, self._labels = tuple(self._labels), []
        self.instructions.append(Instruction(opcode, d, a, b, to, labels, note, self.part))

    def new_label(self, kind: str) -> str:
        self._label_count += 1
        return f"{self.name}, {kind} {self._label_count}"

    def place(self, label: str) -> None:
        self._labels.append(label)

    def copy(self, d: Slot, a: Slot) -> None:
        self.emit(Opcode.SELECT, d, a, a)

    def test(
        self, test: Test, a: Slot = 0, b: int = 0, *, holds: bool = True, also: bool = False
    ) -> None:
        mode = test | (0 if holds else NEGATED) | (ALSO if also else 0)
        words = ["also" if also else "", "" if holds else "not", test.name.lower()]
        self.emit(Opcode.TEST, mode, a, b, note=" ".join(filter(None, words)))

    def test_slot(self, test: Test, a: Slot, *, holds: bool = True, also: bool = False) -> None:
        """For ZERO and ODD, which see only the last result."""
        self.copy(QUOTIENT, a)
        self.test(test, holds=holds, also=also)

    def raise_status(self, status: str) -> None:
        self.emit(Opcode.RAISE, RAISED[status], note=status)

    def size(self, *, whole: bool) -> None:
        self.emit(Opcode.SIZE, int(whole), note="whole slots" if whole else "the curve's words")

    @contextmanager
    def m_rounds(self) -> Iterator[None]:
        self.emit(Opcode.BEGIN)
        self.place(label := self.new_label("loop"))
        yield
        self.emit(Opcode.LOOP, to=label)


def allocated(instructions: Sequence[Instruction], free: Sequence[int]) -> list[Instruction]:
    """By linear scan. A result may take the slot of an operand that dies with it."""
    first: dict[Temporary, int] = {}
    last: dict[Temporary, int] = {}
    places = {label: at for at, each in enumerate(instructions) for label in each.labels}
    for at, each in enumerate(instructions):
        for slot in (each.a, each.b, each.d):
            if isinstance(slot, Temporary):
                first.setdefault(slot, at)
                last[slot] = at
        if each.opcode is Opcode.LOOP:
            # What a loop takes in, it needs again in the next round.
            top = places[each.target]
            last |= {slot: at for slot in first if first[slot] < top <= last[slot]}

    chosen: dict[Slot, int] = {}
    for temporary, born in first.items():
        taken = {chosen[other] for other in first if other in chosen and last[other] > born}
        if not (left := [slot for slot in free if slot not in taken]):
            raise Unschedulable(f"it needs more than {len(free)} slots for temporaries")
        chosen[temporary] = left[0]

    def with_slots(each: Instruction) -> Instruction:
        d, a, b = (chosen.get(slot, slot) for slot in (each.d, each.a, each.b))
        name = each.d.name if isinstance(each.d, Temporary) else ""
        return replace(each, d=d, a=a, b=b, comment=each.comment or name)

    return list(map(with_slots, instructions))
