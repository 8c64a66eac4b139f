"""An instruction-level model of the processor, exact to the cycle.

A register may hold None, for a value that depends on the request. A jump on such a value falls
through and is noted: run that way, a program shows its latency for no request in particular.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from bincurve.algebra.field import Field
from bincurve.algebra.linear import reverse_bits, rotate_left
from bincurve.errors import CheckFailed
from bincurve.interface import isa
from bincurve.interface.isa import Opcode


@dataclass(frozen=True)
class Hardware:
    field: Field
    ways: int
    store: int  # words, a power of two
    randomize: bool

    @property
    def load_cycles(self) -> int:
        """The edge that sees the request, and a cycle for each operand."""
        return 4 + self.randomize

    @property
    def mul_cycles(self) -> int:
        return ceil(self.field.m / self.ways) + 1


class Model:
    def __init__(
        self,
        hardware: Hardware,
        words: Sequence[int],
        k: int | None = None,
        point: tuple[int, int] | None = None,
        entropy: int | None = None,
    ) -> None:
        self.hardware, self.m = hardware, hardware.field.m
        padded = [*words, *[isa.TRAP] * (hardware.store - len(words))]
        self._decoded = [isa.decode(word) for word in padded]
        self.registers: list[int | None] = [0] * isa.REGISTERS
        if hardware.randomize:
            self.registers[isa.ENTROPY] = None if entropy is None else entropy | 1
        self.registers[isa.K] = k
        for register, value in zip((isa.X, isa.Y), point or (None, None), strict=True):
            self.registers[register] = self._reversed(value)
        self.c = self.registers[isa.Y]  # the last value written
        self.address, self.cycles = 0, hardware.load_cycles
        self.profile: Counter[str] = Counter()  # cycles by instruction
        self.raised: set[int] = set()
        self.result: tuple[int | None, int | None] = (None, None)
        self.time_depends_on_request = False

    @property
    def status(self) -> int:
        return next((code for code in (2, 3, 1) if code in self.raised), 0)

    def run(self, max_cycles: int) -> Iterator[int]:
        """Yields each instruction's address just before it runs."""
        while True:
            yield self.address
            running = self._step()
            if self.cycles > max_cycles:
                raise CheckFailed(
                    f"the program did not end within {max_cycles} cycles, and was stopped at "
                    f"address {self.address:#05x}; --max-cycles raises the limit"
                )
            if not running:
                return

    def _reversed(self, value: int | None) -> int | None:
        return None if value is None else reverse_bits(value, self.m)

    def _is_zero(self, opcode: Opcode) -> bool | None:
        k = self.registers[isa.K]
        if opcode in (Opcode.JKZ, Opcode.SELK):
            return None if k is None else k & 1 == 0
        return None if self.c is None else self.c == 0

    def _step(self) -> bool:
        decoded = self._decoded[self.address]
        self.address = (self.address + 1) % self.hardware.store
        if decoded is None:
            self.cycles += 1
            self.raised.add(isa.STATUS_CODES["fault"])
            return False
        opcode, operands = decoded
        cycles = self.hardware.mul_cycles if opcode is Opcode.MUL else 1
        self.cycles += cycles
        self.profile[opcode.name] += cycles
        match opcode:
            case Opcode.NOP:
                pass
            case Opcode.OUT:
                x, y = (self._reversed(self.registers[register]) for register in operands)
                self.result = x, y
                return False
            case Opcode.STAT:
                if self._is_zero(opcode) == (not operands[1]):
                    self.raised.add(operands[0])
            case Opcode.JMP | Opcode.JKZ | Opcode.JCZ:
                taken = opcode is Opcode.JMP or self._is_zero(opcode)
                self.time_depends_on_request |= taken is None
                if taken:
                    self.address = operands[0] % self.hardware.store
            case _:
                self.c = self.registers[operands[0]] = self._compute(opcode, operands)
        return True

    def _compute(self, opcode: Opcode, operands: list[int]) -> int | None:
        mask = (1 << self.m) - 1
        if opcode is Opcode.LDB:
            return ((self.registers[operands[0]] or 0) << 8 | operands[1]) & mask
        a, b = self.registers[operands[1]], self.registers[operands[-1]]
        if opcode in (Opcode.SELK, Opcode.SELC):
            zero = self._is_zero(opcode)
            return None if zero is None else a if zero else b
        if opcode is Opcode.XOR and operands[1] == operands[2]:
            return 0
        if a is None or b is None:
            return None
        match opcode:
            case Opcode.XOR:
                return a ^ b
            case Opcode.ROTL:
                return rotate_left(a, 1, self.m)
            case Opcode.SHFR:
                return a >> 1
            case Opcode.MUL:
                factors = (reverse_bits(factor, self.m) for factor in (a, b))
                return self._reversed(self.hardware.field.mul(*factors))
        return a
