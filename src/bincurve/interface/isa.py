"""The instruction set and its encoding, which is a stored format: it only ever grows."""

from enum import IntEnum
from typing import NamedTuple

ENCODING = 1
REGISTERS = 16
MAX_WORDS = 4096

X, Y, ENTROPY, K = 0, 1, 2, 15  # the registers that hold the request
STATUS_CODES = {"infinity": 1, "invalid": 2, "fault": 3}
TESTS = {"zero": 0, "nonzero": 1}


class Opcode(IntEnum):
    NOP = 0
    XOR = 1
    ROTL = 2
    SHFR = 3
    MUL = 4
    TFR = 5
    JKZ = 6
    JCZ = 7
    JMP = 8
    LDB = 9
    SELK = 10
    SELC = 11
    STAT = 12
    OUT = 13


class Operand(NamedTuple):
    kind: str
    shift: int
    width: int


_D, _A, _B = (Operand("register", shift, 4) for shift in (8, 4, 0))
_TARGET = Operand("label", 0, 12)

OPERANDS: dict[Opcode, tuple[Operand, ...]] = {
    Opcode.NOP: (),
    **dict.fromkeys((Opcode.XOR, Opcode.MUL, Opcode.SELK, Opcode.SELC), (_D, _A, _B)),
    **dict.fromkeys((Opcode.ROTL, Opcode.SHFR, Opcode.TFR), (_D, _A)),
    **dict.fromkeys((Opcode.JKZ, Opcode.JCZ, Opcode.JMP), (_TARGET,)),
    Opcode.LDB: (_D, Operand("byte", 0, 8)),
    Opcode.STAT: (Operand("status", 0, 2), Operand("test", 2, 1)),
    Opcode.OUT: (_A, _B),
}

# No instruction: it ends the request with a fault, and fills the store past the program.
TRAP = 0xFFFF


def encode(opcode: Opcode, *values: int) -> int:
    fields = zip(OPERANDS[opcode], values, strict=True)
    return opcode << 12 | sum(value << operand.shift for operand, value in fields)


def decode(word: int) -> tuple[Opcode, list[int]] | None:
    if word >> 12 > max(Opcode):
        return None
    opcode = Opcode(word >> 12)
    return opcode, [word >> o.shift & (1 << o.width) - 1 for o in OPERANDS[opcode]]
