"""A program store. It is a `case`, since some synthesis tools ignore an `initial` block."""

from collections.abc import Sequence
from typing import NamedTuple

from bincurve.hdl.module import Arm, Case, Declaration, Module, Set, vector

_IN_BLOCK_RAM = 'rom_style = "block"'


class RomWord(NamedTuple):
    value: int
    note: str
    labels: Sequence[str] = ()


def store(
    summary: str, words: Sequence[RomWord], filler: int, *, sizes: tuple[int, int], for_fpga: bool
) -> Module:
    """`sizes` are the widths of an address and of a word. `filler` is at every other address."""
    address_bits, word_bits = sizes
    attribute = _IN_BLOCK_RAM if for_fpga else ""

    def reading(value: int) -> list[Set]:
        return [Set("instruction_q", f"{word_bits}'h{value:0{(word_bits + 3) // 4}x}")]

    arms = [
        Arm(f"{address_bits}'d{address}", reading(value), note, [f"{label}:" for label in labels])
        for address, (value, note, labels) in enumerate(words)
    ]
    module = Module("store", summary)
    module.inputs("clk_i", address_i=address_bits)
    # Vivado looks for the attribute on the register, and Yosys on the `case`.
    module.signals.append(Declaration(vector(word_bits), "instruction_q", attribute=attribute))
    module.output("instruction_o", word_bits, "instruction_q")
    module.clocked(Case("address_i", [*arms, Arm("default", reading(filler))], attribute))
    return module
