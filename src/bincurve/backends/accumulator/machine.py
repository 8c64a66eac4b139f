"""The accumulator machine, as the shared compiler sees it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from bincurve.algebra.domain import Domain
from bincurve.backends.accumulator import isa, self_checks
from bincurve.backends.accumulator.isa import Flag, Step
from bincurve.backends.accumulator.search import Search
from bincurve.backends.accumulator.tasks import Section, Sections
from bincurve.backends.programmed.code import Instruction, Opcode, Probe
from bincurve.backends.programmed.dataflow import Dataflow
from bincurve.backends.programmed.machine import InstructionMachine, Layout, constants_of
from bincurve.errors import Unschedulable

_LADDER_REGISTERS = 2 * len(isa.SWAPPED_PAIRS)
_ROUND = "a round"


class AccumulatorMachine(InstructionMachine):
    has_calls = False
    entropy_is_never_zero = True  # the bus sets its lowest bit

    def __init__(
        self, domain: Domain, results: str, *, check_result: bool, randomize: bool
    ) -> None:
        """`results` is "xy" or "x"."""
        outputs = {name: isa.RESULTS[name] for name in results}
        # `select` gives every value its register, so none of the free slots is ever used.
        layout = Layout(isa.INPUTS, outputs, constants_of(domain), isa.SCRATCH, range(64, 128))
        super().__init__(layout, check_result=check_result, randomize=randomize)
        self.domain = domain
        self._trace_is_one_bit = domain.field.trace_mask.bit_count() == 1
        self.key_register: int | None = None  # that holds a copy of k during the rounds

    def clock(self, domain: Domain) -> Callable[[Instruction], int]:
        """Several instructions may share a cycle, so the assembled words are counted instead."""
        return lambda instruction: 0

    def meaning(self, instruction: Instruction) -> Sequence[Instruction]:
        return list(isa.meaning(instruction))

    def select(self, instructions: Sequence[Instruction]) -> Sequence[Instruction]:
        """With the fewest registers that the search can do with."""
        sections = Sections(Dataflow(instructions, self.layout))
        if self.check_result:
            self_checks.add_sum_of_results(sections.after, sections.results)
        fewest = _LADDER_REGISTERS + (1 if self.check_result else 0)
        for registers, reads_t in product(range(fewest, isa.MOST_REGISTERS + 1), (False, True)):
            if code := self._scheduled(sections, registers, reads_t=reads_t):
                return code
        raise Unschedulable(f"it needs more than {isa.MOST_REGISTERS} registers")

    def _scheduled(
        self, sections: Sections, registers: int, *, reads_t: bool
    ) -> list[Instruction] | None:
        def best(section: Section, count: int) -> Sequence[Instruction] | None:
            return Search(
                section,
                count,
                reads_t=reads_t,
                hides_key=self.randomize,
                trace_is_one_bit=self._trace_is_one_bit,
            ).best()

        key = self.key_register = registers - 1 if self.check_result else None
        beside_key = registers if key is None else key
        if not (rounds := best(sections.rounds, beside_key)):
            return None
        if not (after := best(sections.after, registers)):
            return None
        if not (before := best(sections.before, beside_key)):
            return None

        scrub = self._scrub(beside_key)
        first_check, last_check = [], []
        if key is not None:
            flags = (Flag(len(sections.flags) + n, Probe.ZERO) for n in range(2))
            before = [*self_checks.copy_key(key, is_masked=self.randomize), *before]
            first_check = self_checks.compare_key(key, next(flags), is_masked=self.randomize)
            last_check = self_checks.compare_results(len(sections.results), next(flags))
        return [
            *before,
            Instruction(Opcode.BEGIN),
            Instruction(Step.SWAP, argument=Probe.FLIP, labels=(_ROUND,)),
            *(replace(each, part="ladder") for each in (*scrub, *rounds)),
            Instruction(Opcode.LOOP, target=_ROUND),
            Instruction(Step.SWAP, argument=Probe.BIT),
            *scrub,
            *first_check,
            *after,
            *last_check,
            *(Instruction(Step.STATUS, argument=status) for status in sections.statuses),
            Instruction(Opcode.HALT),
        ]

    def _scrub(self, registers: int) -> list[Instruction]:
        """After a swap, a copy of a coordinate would show by its toggles whether that was moved.

        So would its square, which in some fields has the same lowest bit. A Z is added to that.
        """
        if not self.randomize:
            return []
        others = (*range(_LADDER_REGISTERS, registers), isa.T)
        stores = (Instruction(Step.STORE, register) for register in others)
        z = isa.SWAPPED_PAIRS[1][0]
        mixing = (Instruction(Step.SQUARE), Instruction(Step.ADD, None, (z,)))
        return [replace(each, part="ladder") for each in (*mixing, *stores)]
