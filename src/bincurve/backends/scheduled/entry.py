"""The control table's programs."""

from dataclasses import dataclass

from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.procedure import NumberOp
from bincurve.machine.parts import Machine
from bincurve.machine.program import Program, Step


@dataclass(frozen=True)
class Entry:
    """One operation on one curve."""

    operation: Operation
    curve: int
    algorithm: Algorithm | NumberOp
    program: Program

    @property
    def walks_key(self) -> bool:
        """A bit in each round."""
        loop = self.algorithm.loop if isinstance(self.algorithm, Algorithm) else None
        return loop is not None and not loop.digits

    @property
    def constant_key(self) -> int | None:
        loop = self.algorithm.loop if isinstance(self.algorithm, Algorithm) else None
        return loop.constant_key if loop else None

    @property
    def key_offset(self) -> int:
        loop = self.algorithm.loop if isinstance(self.algorithm, Algorithm) else None
        return loop.key_offset if loop else 0


@dataclass(frozen=True)
class Plan:
    machine: Machine
    entries: tuple[Entry, ...]  # `multiply` on curve 0 is the first
    cleanup: tuple[Step, ...]  # follows every program, and a reset
    guarded: bool
    randomized: bool

    @property
    def curve_count(self) -> int:
        return 1 + max(entry.curve for entry in self.entries)

    @property
    def operations(self) -> list[Operation]:
        return list(dict.fromkeys(entry.operation for entry in self.entries))

    @property
    def algorithms(self) -> list[tuple[Entry, Algorithm]]:
        return [(e, e.algorithm) for e in self.entries if isinstance(e.algorithm, Algorithm)]

    @property
    def has_residue_unit(self) -> bool:
        return len(self.algorithms) < len(self.entries)

    def label(self, entry: Entry, section: str, index: int) -> str:
        """Of a step. Where there are several programs, they share their first."""
        if (section, index) == ("START", 0):
            return "START_0"
        words = [f"C{entry.curve}"] if self.curve_count > 1 else []
        if entry.operation != MULTIPLY:
            words.append(entry.operation.label)
        if entry.program.loop or entry.operation == MULTIPLY:
            words.append(section)
        return "_".join([*words, str(index)])

    def labelled_steps(self, entry: Entry) -> list[tuple[str, Step]]:
        program, loop = entry.program, "LADDER" if entry.walks_key else "ROUND"
        sections = {"START": program.prologue, loop: program.loop, "FINISH": program.epilogue}
        return [
            (self.label(entry, section, index), step)
            for section, steps in sections.items()
            for index, step in enumerate(steps)
        ]
