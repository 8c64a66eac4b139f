"""Runs the program on numbers, an instruction at a time, to count its cycles and to check it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bincurve.backends.memory import isa
from bincurve.backends.memory.isa import Instruction, Opcode, Slot, Test
from bincurve.backends.memory.program import Program
from bincurve.backends.memory.shape import Scan


class Run:
    """From an address to the next HALT. A slot that is read before it is written is an error."""

    def __init__(
        self,
        program: Program,
        scan: Scan,
        constants: Sequence[int],
        variants: int,
        address: int,
        operands: Mapping[int, int],
    ) -> None:
        self._scan, self._variants = scan, variants
        self._over_r = scan.field.inverse(scan.field.reduce(1 << scan.words * scan.shape.width))
        self.slots: dict[Slot, int] = dict(zip(isa.CONSTANTS.values(), constants, strict=False))
        self.slots.update(operands.items())
        self.raised = 0
        self.cycles: Counter[str] = Counter()  # by part
        self._whole, self._condition, self._started = True, True, False
        self._round = self._last_bit = self._result = 0
        while True:
            each = program.instructions[address]
            self.cycles[each.part] += scan.cycles(each.opcode, whole=self._whole)
            if each.opcode is Opcode.HALT:
                return
            address = program.addresses[each.target] if self._step(each) else address + 1

    def _step(self, each: Instruction) -> bool:
        """Whether it jumps."""
        if each.opcode.writes:
            self._result = 0 if each.opcode is Opcode.CLEAR else self._compute(each)
            words = self._scan.shape.slot_words if self._whole else self._scan.words
            self.slots[each.d] = self._result % (1 << words * self._scan.shape.width)
            return False
        assert isinstance(each.d, int)
        match each.opcode:
            case Opcode.TEST:
                holds = self._test(Test(each.d % isa.NEGATED), each) != bool(each.d & isa.NEGATED)
                self._condition = holds and (self._condition or not each.d & isa.ALSO)
            case Opcode.RAISE if self._condition:
                self.raised |= each.d
            case Opcode.SIZE:
                self._whole = bool(each.d)
            case Opcode.BEGIN:
                self._round, self._last_bit, self._started = self._scan.field.m - 1, 0, False
            case Opcode.LOOP:
                self._started |= self._last_bit == 1
                if self._round:
                    self._round -= 1
                    return True
        return each.opcode is Opcode.GOTO or (each.opcode is Opcode.JUMP and self._condition)

    def _compute(self, each: Instruction) -> int:
        field, a, b = self._scan.field, self.slots[each.a], self.slots[each.b]
        match each.opcode:
            case Opcode.MUL | Opcode.SQUARE:
                return field.mul(field.mul(a, b), self._over_r)
            case Opcode.ADD:
                return a ^ b
            case Opcode.SELECT:
                return a if self._condition else b
            case Opcode.HALVE:
                return a >> 1
        if not self._condition:
            return a
        return a + b if each.opcode is Opcode.PLUS else a - b

    def _test(self, test: Test, each: Instruction) -> bool:
        if test in (Test.BIT, Test.FLIP):
            last, self._last_bit = self._last_bit, self.slots[each.a] >> self._round & 1
            return self._last_bit != (last if test is Test.FLIP else 0)
        assert isinstance(each.b, int)
        return {
            Test.TRUE: True,
            Test.ZERO: self._result == 0,
            Test.ODD: self._result % 2 == 1,
            Test.BORROW: self._result < 0,
            Test.STARTED: self._started,
            Test.VARIANT: self._variants >> each.b & 1 == 1,
        }[test]
