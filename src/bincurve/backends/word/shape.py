"""The sizes of a word processor, and of a curve on it."""

from dataclasses import dataclass

from bincurve.algebra.field import Field
from bincurve.algebra.polynomial import PolynomialField
from bincurve.backends.programmed.code import Instruction, Opcode
from bincurve.hdl.verilog import bits

BUS_SLOTS = 32  # those that a bus can reach
_FEWEST_SLOT_BITS = 64


def words_for(m: int, width: int) -> int:
    """Enough for the polynomial. With two, a quotient word is written before it is needed."""
    return max(2, m // width + 1)


@dataclass(frozen=True)
class Shape:
    width: int
    max_m: int
    slots: int

    @property
    def index_bits(self) -> int:
        return bits(max(words_for(self.max_m, self.width), _FEWEST_SLOT_BITS // self.width))

    @property
    def slot_words(self) -> int:
        return 1 << self.index_bits

    @property
    def slot_bits(self) -> int:
        """Of a slot's number."""
        return bits(self.slots)

    def field_widths(self, variants: int) -> tuple[int, ...]:
        """Of the engine's shape_i, from its lowest bits up."""
        index = self.index_bits
        return index + bits(self.width), index, index, index, 1, variants


@dataclass(frozen=True)
class Scan:
    """How the scanner steps through one field's words."""

    field: Field
    shape: Shape

    @property
    def words(self) -> int:
        return words_for(self.field.m, self.shape.width)

    @property
    def middle(self) -> range:
        """The polynomial's words, but for its first and last, that may not be zero."""
        assert isinstance(self.field, PolynomialField)
        used = {e // self.shape.width for e in self.field.exponents} - {0, self.words - 1}
        return range(min(used), max(used) + 1) if used else range(0)

    def shape_word(self, variants: int, variant_count: int) -> int:
        has_middle = 1 if self.middle else 0
        low, high = (self.middle[0], self.middle[-1]) if self.middle else (0, 0)
        fields = (self.field.m - 1, self.words - 1, low, high, has_middle, variants)
        widths = self.shape.field_widths(variant_count)
        packed = 0
        for value, width in reversed(list(zip(fields, widths, strict=True))):
            packed = packed << width | value
        return packed

    def cycles(self, instruction: Instruction, *, whole: bool) -> int:
        """With the two that fetch and decode it."""
        words = self.shape.slot_words if whole else self.words
        # The middle words in every column, the top word in half, and two steps for a quotient.
        reduction = 2 * words * len(self.middle) + words + 1 + 2 * words
        steps: dict[object, int] = {
            Opcode.MUL: words * words + 1 + reduction,
            Opcode.SQUARE: 2 * words + reduction,
            Opcode.CLEAR: words,
        }
        return 2 + steps.get(instruction.opcode, 1 if instruction.d is None else 2 * words)
