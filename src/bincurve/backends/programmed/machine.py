"""What the compiler needs to know of a machine. The defaults are those of the plainest one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bincurve.algebra.domain import Domain
from bincurve.algebra.field import Field
from bincurve.algebra.linear import LinearMap
from bincurve.algebra.polynomial import PolynomialField
from bincurve.backends.programmed.code import Code, Constant, Instruction, Opcode, Place
from bincurve.errors import Unsupported


@dataclass(frozen=True)
class Layout:
    """The slots that have a fixed use, and those that are left.

    Code may read these constants: "one", "n", "h", "gx" and "gy"; "c" and "sqrt_a", the roots of b
    and a in the working form; "chain products" and "chain increments", of routines.chain_masks; and
    "trace" and "lowest bit", whose product with an element has that parity of it as its bit 0.
    """

    inputs: Mapping[str, int]  # by port
    results: Mapping[str, int]  # "x" and "y"
    constants: Mapping[str, Place]
    scratch: int
    free: Sequence[int]

    def constant(self, name: str) -> Place:
        if name not in self.constants:
            raise Unsupported(f"the machine has no slot for the constant {name}")
        return self.constants[name]


def parity_factor(field: Field, mask: int) -> int:
    """The element whose product with any other has, as its bit 0, the parity of that one's mask."""
    assert isinstance(field, PolynomialField)
    # Bit i of the image of g is bit 0 of g x^i.
    lowest_bits = sum((field.reduce(1 << n) & 1) << n for n in range(2 * field.m - 1))
    return LinearMap([(lowest_bits >> j) % (1 << field.m) for j in range(field.m)]).inverse()(mask)


def constants_of(domain: Domain) -> dict[str, Constant]:
    """For the layout of a machine that is built for this curve."""
    (gx, gy), field = domain.base, domain.field
    values = {"one": 1, "n": domain.n, "h": domain.h, "gx": gx, "gy": gy}
    values["trace"] = parity_factor(field, field.trace_mask)
    return {name: Constant(value, name) for name, value in values.items()}


class InstructionMachine(ABC):
    # In place of v it works on v R^working_scale, for a constant R. A product divides by as much.
    working_scale = 0
    # The one curve that it is built for, whose constants are then operands. None if it loads one.
    domain: Domain | None = None
    entropy_is_never_zero = False  # if it is, the code need not see to that
    has_calls = True  # if not, every kernel stands in line
    # With two, a loop's variables alternate between two sets of slots, and are never copied.
    rounds_in_a_pass = 1

    def __init__(self, layout: Layout, *, check_result: bool, randomize: bool) -> None:
        self.layout, self.check_result, self.randomize = layout, check_result, randomize

    @abstractmethod
    def clock(self, domain: Domain) -> Callable[[Instruction], int]:
        """A function that gives the cycles of each instruction of one run, in their order."""

    def to_working_form(self, code: Code, d: Place, a: Place, note: str = "") -> None:
        code.copy(d, a, note)

    def from_working_form(self, code: Code, d: Place, a: Place, note: str = "") -> None:
        code.copy(d, a, note)

    def end_operation(self, code: Code) -> None:
        code.emit(Opcode.HALT)

    def select(self, instructions: Sequence[Instruction]) -> Sequence[Instruction]:
        """Its own instructions for this three-address code, before slots are chosen."""
        return instructions

    def meaning(self, instruction: Instruction) -> Sequence[Instruction]:
        """What one of its own instructions does, as three-address code with no jump."""
        return [instruction]
