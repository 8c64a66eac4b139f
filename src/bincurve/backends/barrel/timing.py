"""The cycles that a job takes, from its turns and from the steps of the modules around them."""

from dataclasses import dataclass
from math import ceil

from bincurve.backends.barrel.program import WIPE, Program
from bincurve.backends.barrel.slots import GATE_PLACES
from bincurve.backends.vault import timing as vault_timing
from bincurve.backends.vault.vault import Vault
from bincurve.interface.operations import Operation
from bincurve.interface.packets import LAYOUTS, THREADS, engine_ports

_ALARM_CYCLES = 64
_CYCLES_A_WORD_IN, _CYCLES_A_WORD_OUT = 2, 5


def _whole_turns(cycles: int) -> int:
    return ceil(cycles / THREADS)


@dataclass(frozen=True)
class Timing:
    program: Program
    engines: int
    vault: Vault | None

    @property
    def wipe_cycles(self) -> int:
        """From a reset until every thread is free."""
        of_threads = _ALARM_CYCLES + THREADS * (self.program.wipe_turns + 2)
        if not self.vault:
            return of_threads
        return max(of_threads, self._wiping_the_gate, vault_timing.cleaning_cycles(self.vault))

    def latency(self, operation: Operation) -> int:
        """Of a lone job that is sent with no gap: from its first word's offer to its answer's."""
        turns = _whole_turns(self._receiving(operation)) + self._turns(operation)[0] + 1
        arbiters = 2 if self.engines > 1 else 0
        return self._in_the_gate(operation) + THREADS * turns + 1 + self._scanning + arbiters

    def interval(self, operation: Operation) -> int:
        """From one answer to the next, on average, while every thread has such a job."""
        receiving, sending = self._receiving(operation), self._sending(operation)
        answering = self._scanning + sending
        turns = sum(self._turns(operation)) + _whole_turns(receiving) + _whole_turns(answering + 3)
        # With short jobs or many engines, the limit is a port, or a sender or a receiver.
        of_one_engine = max(turns, answering + THREADS // 2, receiving + THREADS // 2)
        at_the_port = self._in_the_gate(operation) + receiving
        if operation.is_on_a_key:
            at_the_port += self._wiping_the_gate
        return max(ceil(of_one_engine / self.engines), at_the_port, sending)

    def _turns(self, operation: Operation) -> tuple[int, int]:
        """Until the answer is offered, and after that."""
        for job in self.program.jobs:
            if job.operation == operation:
                return job.turns.total() - job.turns[WIPE], job.turns[WIPE]
        return 0, self.program.wipe_turns

    def _in_the_gate(self, operation: Operation) -> int:
        """Until an engine sees the header."""
        if not self.vault:
            return 0
        if not operation.is_on_a_key:
            return 1
        words = len(LAYOUTS[operation].ports) * self.program.word_count
        return words + 4 + vault_timing.job_cycles(self.vault, self.vault.curves[0], operation)

    @property
    def _wiping_the_gate(self) -> int:
        assert self.vault
        return GATE_PLACES << self.vault.index_bits

    def _receiving(self, operation: Operation) -> int:
        """The cycles from the choice of a thread until it can start. The header is read twice."""
        numbers = len(engine_ports(operation)) if operation.inputs else 0
        return _CYCLES_A_WORD_IN * (2 + numbers * self.program.word_count) + 3

    @property
    def _scanning(self) -> int:
        """From the thread's offer until the header is offered."""
        return 2 * self.program.word_count + 12

    def _sending(self, operation: Operation) -> int:
        """From then until the thread can go on. A last step follows the results."""
        words = len(LAYOUTS[operation].results) * self.program.word_count
        return _CYCLES_A_WORD_OUT * (words + 1) + 1
