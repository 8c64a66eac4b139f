"""The barrel processor, as the shared compiler sees it."""

from collections.abc import Callable, Sequence

from bincurve.algebra.domain import Domain
from bincurve.backends.barrel import isa
from bincurve.backends.barrel.selection import Selector
from bincurve.backends.programmed.code import Instruction
from bincurve.backends.programmed.machine import InstructionMachine, Layout, constants_of


class BarrelMachine(InstructionMachine):
    has_calls = False  # a call would cost turns, and the store has room
    rounds_in_a_pass = 2

    def __init__(self, domain: Domain, *, check_result: bool, randomize: bool) -> None:
        registers = range(isa.MOST_REGISTERS)
        layout = Layout(isa.INPUTS, isa.RESULTS, constants_of(domain), isa.SCRATCH, registers)
        super().__init__(layout, check_result=check_result, randomize=randomize)
        self.domain = domain

    def clock(self, domain: Domain) -> Callable[[Instruction], int]:
        """Several instructions may share a turn, so the assembled words are counted instead."""
        return lambda instruction: 0

    def select(self, instructions: Sequence[Instruction]) -> Sequence[Instruction]:
        return Selector(instructions, self.layout).select()

    def meaning(self, instruction: Instruction) -> Sequence[Instruction]:
        return list(isa.meaning(instruction))


def link_turns(link: int) -> int:
    """For x^(2^link) y. The product squares once, and each turn before it three times."""
    return 1 + -(-(link - 1) // (1 + isa.MOST_SQUARINGS))
