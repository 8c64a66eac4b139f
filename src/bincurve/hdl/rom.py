"""A program store, or a table. It is a `case`, since some tools ignore an `initial` block."""

from collections.abc import Sequence
from typing import NamedTuple

from bincurve.hdl.module import Arm, Case, Declaration, Module, Set, vector
from bincurve.hdl.verilog import literal

_WIDEST_ON_A_LINE = 256
_IN_BLOCK_RAM = 'rom_style = "block"'


class RomWord(NamedTuple):
    value: int
    note: str
    labels: Sequence[str] = ()


def store(
    summary: str,
    words: Sequence[RomWord],
    filler: int,
    *,
    sizes: tuple[int, int],
    for_fpga: bool,
    name: str = "store",
    holds: str = "instruction",
) -> Module:
    """`sizes` are the widths of an address and of a word. `filler` is at every other address."""
    address_bits, word_bits = sizes
    attribute = _IN_BLOCK_RAM if for_fpga else ""

    def written(value: int) -> str:
        if word_bits > _WIDEST_ON_A_LINE:
            return literal(value, word_bits)
        return f"{word_bits}'h{value:0{(word_bits + 3) // 4}x}"

    def reading(value: int) -> list[Set]:
        return [Set(f"{holds}_q", written(value))]

    arms = [
        Arm(f"{address_bits}'d{address}", reading(value), note, [f"{label}:" for label in labels])
        for address, (value, note, labels) in enumerate(words)
    ]
    module = Module(name, summary)
    module.inputs("clk_i", address_i=address_bits)
    # Vivado looks for the attribute on the register, and Yosys on the `case`.
    module.signals.append(Declaration(vector(word_bits), f"{holds}_q", attribute=attribute))
    module.output(f"{holds}_o", word_bits, f"{holds}_q")
    module.clocked(Case("address_i", [*arms, Arm("default", reading(filler))], attribute))
    return module
