"""What the compiler needs to know of a machine. The defaults are those of the plainest one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bincurve.algebra.domain import Domain
from bincurve.backends.programmed.code import Code, Instruction, Opcode, Place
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
    constants: Mapping[str, int]
    scratch: int
    free: Sequence[int]

    def constant(self, name: str) -> int:
        if name not in self.constants:
            raise Unsupported(f"the machine has no slot for the constant {name}")
        return self.constants[name]


class InstructionMachine(ABC):
    # In place of v it works on v R^working_scale, for a constant R. A product divides by as much.
    working_scale = 0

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
