"""What a program may know of its core, and the two pseudo-instructions that depend on it."""

from collections.abc import Iterator
from dataclasses import dataclass

from bincurve.algebra.chains import binary_chain
from bincurve.algebra.curve import Curve
from bincurve.algebra.linear import reverse_bits
from bincurve.interface.isa import Opcode, encode

CONSTANTS = ("one", "a", "b", "sqrt_a", "sqrt_b", "root4_b", "gx", "gy")
SWITCHES = ("b_is_one", "check_result", "randomize")


@dataclass(frozen=True)
class Target:
    curve: Curve  # in a normal basis
    check_result: bool = False
    randomize: bool = False

    @property
    def b_is_one(self) -> bool:
        return self.curve.b == self.curve._group.field.one

    def constant(self, name: str) -> int:
        """As a register holds it."""
        curve, field = self.curve, self.curve._group.field
        roots = (field.sqrt(curve.a), field.sqrt(curve.b), field.frobenius(curve.b, -2))
        values = (field.one, curve.a, curve.b, *roots, curve.gx, curve.gy)
        return reverse_bits(values[CONSTANTS.index(name)], curve.m)


def load_constant(register: int, value: int, m: int) -> Iterator[int]:
    """m bits' worth of bytes push out whatever the register held."""
    if value == 0:
        yield encode(Opcode.XOR, register, register, register)
        return
    for byte in value.to_bytes((m + 7) // 8):
        yield encode(Opcode.LDB, register, byte)


def invert(result: int, source: int, scratch: int, m: int) -> Iterator[int]:
    """Itoh and Tsujii: with t_k = a^(2^k - 1), t_(j+k) = t_j^(2^k) t_k, and 1/a = t_(m-1)^2."""
    current = source
    for link in binary_chain(m - 1):
        yield encode(Opcode.ROTL, scratch, current)
        yield from [encode(Opcode.ROTL, scratch, scratch)] * (link - 1)
        yield encode(Opcode.MUL, result, scratch, source if link == 1 else current)
        current = result
    yield encode(Opcode.ROTL, result, result)
