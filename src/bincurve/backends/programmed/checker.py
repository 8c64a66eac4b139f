"""Runs a finished program on symbols, and holds it to its procedure.

That shows, for every input, that its results and statuses are the procedure's, and that no input
changes its path. Kernels are evaluated from their graphs, which shares nothing with their lowering.
A step mod n has no graph: it stands for its own code, before slots, calls and the machine's own
instructions came in. The values of a loaded curve's constants and of the comb's
table are not seen, nor is the RTL.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bincurve.algebra.domain import Domain
from bincurve.backends.programmed.code import (
    Code,
    Column,
    Constant,
    Instruction,
    Opcode,
    Place,
    Probe,
    Question,
    addresses,
)
from bincurve.backends.programmed.compiler import emit_in_line
from bincurve.backends.programmed.machine import InstructionMachine
from bincurve.backends.programmed.routines import chain_masks
from bincurve.backends.programmed.symbols import (
    ALWAYS,
    ONE,
    ZERO,
    Condition,
    ProgramSymbols,
    all_of,
)
from bincurve.ir.evaluate_procedure import evaluate_procedure
from bincurve.ir.procedure import Call, Procedure
from bincurve.machine.interpreter import ProgramError
from bincurve.machine.symbols import Expression


class _Word(NamedTuple):
    """What a slot holds: the value times R^scale."""

    value: Expression
    scale: int = 0


class Checker(ProgramSymbols):
    """For one curve."""

    def __init__(self, machine: InstructionMachine, domain: Domain) -> None:
        layout, scale = machine.layout, machine.working_scale
        known = {name: c.value for name, c in layout.constants.items() if isinstance(c, Constant)}
        super().__init__(domain.field, known, entropy_is_never_zero=machine.entropy_is_never_zero)
        self.machine, self.domain = machine, domain
        products, increments = chain_masks(domain.m)
        special = {
            "c": _Word(self.named("c"), scale),
            "sqrt_a": _Word(self.named("sqrt_a"), scale),
            "R^2": _Word(ONE, 2),
            "chain products": _Word(Expression(products)),
            "chain increments": _Word(Expression(increments)),
            "trace": _Word(self.parity_factor(domain.field.trace_mask)),
            "lowest bit": _Word(self.parity_factor(domain.lowest_bit)),
        }
        self._ports = {port: self.atom("input", port) for port in layout.inputs}
        self._constants: dict[Place, _Word] = {
            slot: special.get(name, _Word(self.named(name)))
            for name, slot in layout.constants.items()
            if name not in known
        }
        self._at_start = self._constants | {
            layout.inputs[p]: _Word(v) for p, v in self._ports.items()
        }

    def cycles(self, program: Sequence[Instruction], start: int) -> Counter[str]:
        """By part, for code that belongs to no procedure."""
        return _Run(self, program, start, self._at_start).cycles

    def check(
        self, program: Sequence[Instruction], start: int, procedure: Procedure, variants: int = 0
    ) -> Counter[str]:
        """Returns the cycles by part. `variants` has a bit set for each that the curve wants."""
        run = _Run(self, program, start, self._at_start, variants)
        wanted = evaluate_procedure(procedure, self, self._ports)
        for name, slot in self.machine.layout.results.items():
            if run.slots.get(slot, _Word(ZERO)) != _Word(wanted.outputs.get(name, ZERO)):
                raise ProgramError(f"the program does not compute its procedure's {name}")
        statuses = {(status, all_of(conditions)) for status, conditions in wanted.failures}
        if wrong := sorted(status for status, when in statuses ^ run.raised if when is not None):
            raise ProgramError(f"the program does not raise `{wrong[0]}` as its procedure does")
        if not self._constants.items() <= run.slots.items():
            raise ProgramError("the program overwrites a constant")
        return run.cycles

    def number_step(self, call: Call, inputs: Mapping[str, Expression]) -> dict[str, Expression]:
        code = Code("", self.machine.layout.scratch)
        arguments, results = (
            {name: code.temporary(name) for name in n} for n in (inputs, call.results)
        )
        emit_in_line(self.machine, code, call, arguments, results)
        code.emit(Opcode.HALT)
        slots = self._at_start | {arguments[name]: _Word(value) for name, value in inputs.items()}
        run = _Run(self, code.instructions, 0, slots, is_timed=False)
        return {name: run.slots[place].value for name, place in results.items()}


class _Run:
    """From an address to the next HALT."""

    def __init__(
        self,
        symbols: Checker,
        program: Sequence[Instruction],
        address: int,
        slots: Mapping[Place, _Word],
        variants: int = 0,
        *,
        is_timed: bool = True,
    ) -> None:
        self._symbols, self._variants, self.slots = symbols, variants, dict(slots)
        self.raised: set[tuple[str, Condition]] = set()
        self.cycles: Counter[str] = Counter()
        self._condition: Condition = ALWAYS
        self._borrow: Condition = None
        self._last_bit: Condition = None
        self._started: Condition = None
        self._gathered: list[Condition] = [None, None]  # the key bits, the latest last
        self._digit: list[Condition] = []
        self._result, self._round, return_address = _Word(ZERO), 0, None
        machine, labels = symbols.machine, addresses(program)
        clock = machine.clock(symbols.domain)
        while True:
            each, address = program[address], address + 1
            if is_timed:
                self.cycles[each.part] += clock(each)
            if each.opcode is Opcode.HALT:
                return
            if each.opcode is Opcode.CALL:
                address, return_address = labels[each.target], address
            elif each.opcode is Opcode.RETURN and return_address is not None:
                address = return_address
            elif each.target:
                address = labels[each.target] if self._jumps(each) else address
            else:
                for step in machine.meaning(each):
                    self._execute(step)

    def _jumps(self, instruction: Instruction) -> bool:
        if instruction.opcode is Opcode.LOOP:
            self._started = self._symbols.combined("or", self._started, self._last_bit)
            repeats, self._round = self._round > 0, max(0, self._round - 1)
            return repeats
        if instruction.opcode is Opcode.JUMP and self._condition:
            raise ProgramError(f"the jump to `{instruction.target}` depends on an operand")
        return instruction.opcode is Opcode.GOTO or self._condition is not None

    def _execute(self, each: Instruction) -> None:
        operands = list(map(self._read, each.reads))
        if each.d is not None:
            self.slots[each.d] = self._result = self._compute(each, operands)
        elif isinstance(question := each.argument, Question):
            answer = (self._probe(question, operands), question.holds)
            self._condition = all_of(
                [answer, (self._condition, True)] if question.also else [answer]
            )
        elif each.opcode is Opcode.RAISE:
            self.raised.add((str(each.argument), self._condition))
        elif each.opcode is Opcode.BEGIN:
            first = each.argument
            self._round = first if isinstance(first, int) else self._symbols.domain.m - 1
            self._last_bit, self._started, self._gathered = None, None, [None, None]
        elif each.opcode is Opcode.NEXT:
            self._round = max(0, self._round - 1)
        elif each.opcode is Opcode.GATHER and isinstance(above := each.argument, int):
            self._gathered.append(self._symbols.bit(self._bits(operands[0]), self._round + above))
        elif each.opcode is Opcode.LATCH and isinstance(teeth := each.argument, int):
            self._digit = self._gathered[::-1][:teeth]
        else:
            raise ProgramError(f"{each.opcode.name} has no meaning here")

    def _read(self, place: Place) -> _Word:
        if isinstance(place, Constant):
            return _Word(Expression(place.value))
        if place not in self.slots:
            raise ProgramError(f"slot {place} is read before it is written")
        return self.slots[place]

    def _condition_of(self, instruction: Instruction) -> Condition:
        match instruction.argument:
            case Probe.TRUE:
                return ALWAYS
            case Probe.BIT:
                return self._gathered[-1]
            case Probe.FLIP:
                return self._symbols.combined("xor", self._gathered[-1], self._gathered[-2])
        return self._condition

    def _integer_step(self, each: Instruction, a: Expression, b: Expression) -> Expression:
        symbols = self._symbols
        if each.opcode is Opcode.HALVE:
            return symbols.atom(each.opcode, a)
        term = symbols.choose(self._condition_of(each), b, ZERO)
        if term == ZERO:
            self._borrow = None
            return a
        self._borrow = symbols.fact("borrow", each.opcode, a, term)
        return symbols.atom(each.opcode, a, term)

    def _compute(self, each: Instruction, operands: Sequence[_Word]) -> _Word:
        symbols = self._symbols
        if each.opcode is Opcode.CLEAR:
            return _Word(ZERO)
        if isinstance(column := each.argument, Column):
            return _Word(symbols.table_column(self._digit, *column))
        if each.opcode is Opcode.OFFSET:
            return _Word(symbols.with_offset(operands[0].value, each.argument))
        a, b = operands
        if each.opcode in (Opcode.MUL, Opcode.SQUARE):
            product = symbols.mul(a.value, b.value)
            scale = a.scale + b.scale - symbols.machine.working_scale
            return _Word(product, 0 if product == ZERO else scale)
        if each.opcode not in (Opcode.ADD, Opcode.SELECT):
            return _Word(self._integer_step(each, self._bits(a), self._bits(b)))
        # Zero is the same at every scale. Words of two other scales only have bits in common.
        scales = {word.scale for word in operands if word.value != ZERO} or {0}
        if len(scales) == 1:
            first, second, scale = a.value, b.value, scales.pop()
        else:
            first, second, scale = self._bits(a), self._bits(b), 0
        if each.opcode is Opcode.ADD:
            return _Word(symbols.add(first, second), scale)
        return _Word(symbols.choose(self._condition_of(each), first, second), scale)

    def _bits(self, word: _Word) -> Expression:
        is_plain = word.scale == 0 or word.value == ZERO
        return word.value if is_plain else self._symbols.atom("scaled", word)

    def _probe(self, question: Question, operands: Sequence[_Word]) -> Condition:
        symbols = self._symbols
        match question.probe:
            case Probe.ZERO:
                return symbols.all_zero((self._result.value,))
            case Probe.ODD:
                return symbols.bit(self._bits(self._result), 0)
            case Probe.BORROW:
                return self._borrow
            case Probe.BIT | Probe.FLIP:
                before, bit = self._last_bit, symbols.bit(self._bits(operands[0]), self._round)
                self._last_bit = bit
                return bit if question.probe is Probe.BIT else symbols.combined("xor", bit, before)
            case Probe.STARTED:
                return self._started
            case Probe.VARIANT:
                return ALWAYS if self._variants >> question.variant & 1 else None
        return ALWAYS
