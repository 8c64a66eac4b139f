"""The whole program: each job's checked and assembled code, and then its answer and its wipe."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bincurve.algebra.domain import Domain
from bincurve.backends.barrel import isa
from bincurve.backends.barrel.assembler import FIRST_RESULT_ROW, Assembler
from bincurve.backends.barrel.constants import ConstantRows
from bincurve.backends.barrel.machine import BarrelMachine
from bincurve.backends.barrel.second_run import run_twice
from bincurve.backends.barrel.words import INDEX_BITS, Word
from bincurve.backends.programmed.checker import Checker
from bincurve.backends.programmed.code import Instruction, Opcode, Place
from bincurve.backends.programmed.compiler import Compiler
from bincurve.interface.operations import Operation
from bincurve.interface.packets import LAYOUTS, engine_ports, words_in
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.procedure import Procedure

WIPE = "wipe"
_REFUSE = "after a reset, a fault or a refused packet"


@dataclass(frozen=True)
class Job:
    operation: Operation
    entry: int
    key_offset: int  # that the receiver adds to its first operand
    turns: Counter[str]  # by part, without those in which it waits


class Program:
    def __init__(
        self,
        machine: BarrelMachine,
        domain: Domain,
        procedures: Mapping[Operation, Procedure],
        *,
        wipe: bool,
    ) -> None:
        self.machine, self.m, self.word_count = machine, domain.m, words_in(domain.m)
        kernels = [call.callee for procedure in procedures.values() for call in procedure.calls]
        tables = [each.table for each in kernels if isinstance(each, Algorithm) and each.table]
        assert all(table.rows == tables[0].rows for table in tables)
        self.constants = ConstantRows(tables[0] if tables else None)

        checker, bodies, offsets = Checker(machine, domain), {}, {}
        for operation, _, code in Compiler(machine, list(procedures.items())).variants:
            checker.check(code, 0, procedures[operation])
            bodies[operation] = self._assembled(
                operation, run_twice(code) if operation.is_on_a_key else code
            )
            offsets[operation] = [each.argument for each in code if each.opcode is Opcode.OFFSET]

        inbox_rows = {each: self._inbox_rows(each, body) for each, body in bodies.items()}
        every_word = [word for body in bodies.values() for word in body]
        self.inbox_rows = max(map(len, inbox_rows.values()))
        self.words = _ending(_REFUSE, 0, *self._written(every_word), range(self.inbox_rows))
        self.wipe_turns = len(self.words)
        self.jobs: list[Job] = []
        for operation, body in bodies.items():
            left = _clear_on_the_way(body, inbox_rows[operation]) if wipe else []
            written = self._written(body) if wipe else ([], [])
            body += _ending(
                f"{operation.name}, answer", len(LAYOUTS[operation].results), *written, left
            )
            (offset,) = offsets[operation] or [0]
            assert isinstance(offset, int)
            self.jobs.append(Job(operation, len(self.words), offset, _turns(body)))
            self.words += body
        addresses = {label: at for at, word in enumerate(self.words) for label in word.labels}
        for word in (word for word in self.words if word.target):
            word.immediate = addresses[word.target]

    def _assembled(self, operation: Operation, code: Sequence[Instruction]) -> list[Word]:
        in_inbox = [*(isa.INPUTS[port] for port in engine_ports(operation)), isa.COMPUTED_KEY]
        first_rows: dict[Place | None, int] = {
            place: self.word_count * index for index, place in enumerate(in_inbox)
        }
        for index, place in enumerate(isa.RESULTS.values()):
            first_rows[place] = FIRST_RESULT_ROW + self.word_count * index
        checked = self.machine.check_result
        return Assembler(first_rows, self.m, self.constants.row_of, check_result=checked).assemble(
            code
        )

    def _inbox_rows(self, operation: Operation, body: Sequence[Word]) -> range:
        has_computed_key = any(word.to_inbox for word in body)
        numbers = len(engine_ports(operation)) + (1 if has_computed_key else 0)
        return range(numbers * self.word_count)

    def _written(self, words: Sequence[Word]) -> tuple[list[int], list[int]]:
        """The registers, and the rows of the outbox."""
        registers = sorted({word.d_register for word in words if word.writes})
        return registers, sorted({word.immediate >> INDEX_BITS for word in words if word.to_outbox})


def _clear_inbox(word: Word, row: int) -> None:
    word.to_inbox, word.immediate = 1, row << INDEX_BITS
    word.notes += (f"inbox[{row}] = 0",)


def _clear_on_the_way(body: Sequence[Word], rows: range) -> Sequence[int]:
    """Words that do not use the inbox clear it for free. Returns the rows that are left."""
    first = 1 + max(at for at, word in enumerate(body) if word.gathers or word.loops)
    last_loads = {word.immediate >> INDEX_BITS: at for at, word in enumerate(body) if word.loads}
    left = list(rows)
    for at, word in enumerate(body[first:], first):
        row = next((row for row in left if last_loads.get(row, 0) < at), None)
        if row is not None and not word.needs_immediate:
            _clear_inbox(word, row)
            left.remove(row)
    return left


def _ending(
    label: str,
    results: int,
    registers: Sequence[int],
    outbox_rows: Collection[int],
    inbox_rows: Collection[int],
) -> list[Word]:
    """Sends the answer, clears all these, and halts. A word that waits jumps to itself."""
    send = Word(sends=1, results=results, target=label, labels=(label,), notes=("send",))
    halt = Word(halts=1, target=f"{label}, idle", labels=(f"{label}, idle",), notes=("halt",))
    rows = sorted({*outbox_rows, *inbox_rows})
    between = [Word() for _ in range(max(len(rows), len(registers) - 1))]
    for word, row in zip(between, rows, strict=False):
        if row in inbox_rows:
            _clear_inbox(word, row)
        if row in outbox_rows:
            word.to_outbox, word.immediate = 1, row << INDEX_BITS
            word.notes += (f"outbox[{row}] = 0",)
    words = [send, *between, halt]
    for word, register in zip(words, registers, strict=False):
        word.writes, word.d_register = 1, register
        word.notes += (f"r{register} = 0",)
    for word in words:
        word.part = WIPE
    return words


def _turns(words: Sequence[Word]) -> Counter[str]:
    addresses = {label: at for at, word in enumerate(words) for label in word.labels}
    turns: Counter[str] = Counter()
    address = rounds_left = 0
    while address < len(words):
        word, address = words[address], address + 1
        turns[word.part] += 1
        if word.loops and rounds_left:
            address = addresses[word.target]
        if word.begins:
            rounds_left = word.immediate
        elif word.steps:
            rounds_left = max(0, rounds_left - 1)
    return turns
