"""Lowers a kernel to three-address code."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from bincurve.backends.programmed import routines
from bincurve.backends.programmed.code import (
    Code,
    Column,
    Constant,
    Opcode,
    Place,
    Probe,
    Temporary,
)
from bincurve.backends.programmed.machine import InstructionMachine
from bincurve.errors import Unschedulable
from bincurve.ir.algorithm import Algorithm, Loop
from bincurve.ir.graph import KEY_BIT, KEY_CONDITIONS, KEY_FLIP, KEY_STARTED, Op, Value
from bincurve.ir.recoders import Comb


class KernelCode:
    """Each value is computed when it is first needed, which keeps few alive at once.

    Its arguments and results are plain elements; only in between are they in the working form.
    """

    def __init__(
        self,
        machine: InstructionMachine,
        code: Code,
        kernel: Algorithm,
        arguments: Mapping[str, Place],
    ) -> None:
        self._machine, self._code, self._algorithm = machine, code, kernel
        self._arguments, self._constant = arguments, machine.layout.constant
        self._slots: dict[Value, Place] = {}
        self._variables: dict[str, Temporary] = {}
        self._depths: dict[Value, int] = {}
        for value in sorted(chain(*kernel.sections()), key=lambda value: value.index):
            self._depths[value] = 1 + max((self._depths[arg] for arg in value.args), default=0)
        self._in_loop = False
        self._key = arguments.get("k")
        self._latched_table: int | None = None  # the one whose digit the processor holds
        self._condition = ""  # the one that the processor holds, if that is known

    def emit(self, results: Mapping[str, Place]) -> None:
        machine, code, algorithm = self._machine, self._code, self._algorithm
        if algorithm.loop:
            self._loop(algorithm.loop)
        for status, cases in algorithm.status.items():
            for case in cases:
                self._compute_all(algorithm.flags[flag] for flag in case)
                code.part = "status"
                for index, (flag, is_set) in enumerate(case.items()):
                    self._test_flag(flag, holds=is_set, also=index > 0)
                code.raise_status(status)
        for name, value in algorithm.results.items():
            computed = self._compute(value)
            code.part = "conversion"
            machine.from_working_form(code, results[name], computed, f"the result's {name}")
            if machine.check_result and machine.working_scale:
                self._check_conversion(results[name], computed)

    def _check_conversion(self, result: Place, computed: Place) -> None:
        """The fault check `conversion`: the kernel's own tests came before this last step."""
        code = self._code
        self._machine.to_working_form(code, code.scratch, result, "and back")
        code.emit(Opcode.ADD, code.scratch, code.scratch, computed)
        code.test(Probe.ZERO, holds=False)
        code.raise_status("fault")
        self._condition = ""

    def _loop(self, loop: Loop) -> None:
        code, (_, body, _) = self._code, self._algorithm.sections()
        for name, value in loop.initial.items():
            self._variables[name], first = code.temporary(name), self._compute(value)
            code.copy(self._variables[name], first)
        invariants = [arg for value in body for arg in value.args if arg not in body]
        self._in_loop = True
        self._compute_all(invariants)
        if loop.constant_key is not None:
            self._key = self._constant("n")
        if loop.key_offset:
            self._key = code.temporary("k + the offset")
            self._add_offset(self._key, loop)
        if self._machine.rounds_in_a_pass == 1:
            self._rounds_in_place(loop, body)
        else:
            self._rounds_in_pairs(loop, body)
        self._condition, self._in_loop = "", False
        self._forget([*invariants, *loop.initial.values()])

    def _add_offset(self, d: Place, loop: Loop) -> None:
        """The leading one is not walked. If the rest has m bits, an ordinary sum gives it."""
        code, k, m = self._code, self._arguments["k"], self._algorithm.graph.field.m
        if loop.rounds > m:
            code.emit(Opcode.OFFSET, d, k, argument=loop.key_offset)
        else:
            code.test(Probe.TRUE)
            code.emit(Opcode.PLUS, d, k, Constant(loop.key_offset % (1 << m), "the offset"))
            self._condition = ""

    def _rounds_in_place(self, loop: Loop, body: Sequence[Value]) -> None:
        carried = [value for value in body if value.op is Op.CARRIED]
        readers = [value for value in body if any(arg in carried for arg in value.args)]
        if set(readers) & set(loop.updates.values()):
            raise Unschedulable("a loop variable would be overwritten before its last use")
        updated: Mapping[Value, Place] = {v: self._variables[n] for n, v in loop.updates.items()}
        with self._code.m_rounds():
            # The choices come first, since a flip of the key can be read only once in a round.
            self._condition = ""
            for value in sorted(readers, key=lambda value: value.label != KEY_FLIP):
                self._compute(value)
            for value in body:
                self._compute(value, updated.get(value))

    def _rounds_in_pairs(self, loop: Loop, body: Sequence[Value]) -> None:
        code = self._code

        def one_round() -> None:
            self._condition, self._latched_table = "", None
            # A point of the table is read only where it is used, while its digit is at hand.
            for value in (value for value in body if value.op is not Op.ROUND_LOOKUP):
                self._compute(value)
            for name, value in loop.updates.items():
                code.copy(self._variables[name], self._compute(value))
            for value in body:
                self._slots.pop(value, None)

        code.emit(Opcode.BEGIN, argument=loop.rounds - 1)
        # A ladder's first round from constants stands before the loop, where they can be folded.
        starts_from_constants = not loop.digits and any(
            v.is_constant for v in loop.initial.values()
        )
        for _ in range(loop.rounds % 2 or (2 if starts_from_constants else 0)):
            one_round()
            code.emit(Opcode.NEXT)
        code.place(label := code.new_label("loop"))
        one_round()
        code.emit(Opcode.NEXT)
        one_round()
        code.emit(Opcode.LOOP, to=label)

    def _compute_all(self, values: Iterable[Value]) -> None:
        for value in sorted(values, key=self._depths.__getitem__, reverse=True):
            self._compute(value)

    def _compute(self, value: Value, into: Place | None = None) -> Place:
        if value.op in (Op.CARRIED, Op.FINAL):
            return self._variables[value.label]
        if value.op is Op.PARAMETER:
            return self._constant(value.label)
        if value.is_constant and self._machine.domain:
            return Constant(value.number, value.name)
        if value not in self._slots:
            self._compute_all(self._algorithm.needs(value))
            self._slots[value] = self._code.temporary(str(value)[:60]) if into is None else into
            self._emit(value, self._slots[value], [self._compute(arg) for arg in value.args])
            self._forget(value.args)
        return self._slots[value]

    def _forget(self, values: Iterable[Value]) -> None:
        """What one instruction makes from the operands or the constants is not worth a slot."""
        for value in values:
            is_cheap = all(arg.op is Op.PARAMETER for arg in value.args)
            if is_cheap and not self._in_loop and not self._machine.domain:
                self._slots.pop(value, None)

    def _emit(self, value: Value, d: Place, args: list[Place]) -> None:
        code = self._code
        one = self._compute(value.graph.one) if value.op is Op.INVERSE else 0
        code.part = value.routine or "conversion"
        match value.op:
            case Op.CONSTANT if value.number == 0:
                code.emit(Opcode.CLEAR, d)
            case Op.CONSTANT:
                self._machine.to_working_form(code, d, self._constant("one"))
            case Op.INPUT:
                self._input(value, d)
            case Op.ADD:
                code.emit(Opcode.ADD, d, args[0], args[1])
            case Op.MUL:
                code.emit(Opcode.MUL, d, args[0], args[1])
            case Op.POWER:
                for source in (args[0], *[d] * (value.number - 1)):
                    code.emit(Opcode.SQUARE, d, source, source)
            case Op.CHOICE:
                self._choose(value.label)
                code.emit(Opcode.SELECT, d, args[0], args[1])
            case Op.INVERSE:
                routines.invert(code, self._machine.layout, d, args[0], one)
                self._forget([value.graph.one])
                self._condition = ""
            case Op.HALF_TRACE:
                routines.half_trace(code, d, args[0])
            case Op.ROUND_LOOKUP:
                self._latch_digit(value.number)
                code.emit(Opcode.LOOKUP, d, argument=Column(value.number, value.label))
            case _:
                raise Unschedulable(f"there is no instruction for {value}")

    def _latch_digit(self, table: int) -> None:
        """The round is the comb's column. The top tooth is gathered first."""
        if table == self._latched_table:
            return
        comb = self._algorithm.table and self._algorithm.table.recoder
        assert isinstance(comb, Comb) and self._key is not None
        for tooth in reversed(range(comb.teeth)):
            above = (table * comb.teeth + tooth) * comb.columns
            self._code.emit(Opcode.GATHER, None, self._key, argument=above)
        self._code.emit(Opcode.LATCH, argument=comb.teeth)
        self._latched_table = table

    def _input(self, value: Value, d: Place) -> None:
        if value.label != "entropy":
            self._machine.to_working_form(self._code, d, self._arguments[value.label])
            return
        entropy = self._machine.layout.inputs["entropy_i"]
        if self._machine.entropy_is_never_zero:
            self._machine.to_working_form(self._code, d, entropy)
            return
        one = self._compute(value.graph.one)
        self._machine.to_working_form(self._code, d, entropy)
        self._code.test(Probe.ZERO)
        self._code.emit(Opcode.SELECT, d, one, d, note="never zero")
        self._condition = ""

    def _choose(self, condition: str) -> None:
        if condition == self._condition:
            return
        if condition == KEY_STARTED:
            self._code.test(Probe.STARTED)
        elif condition in KEY_CONDITIONS:
            assert self._key is not None
            # Outside a loop the round is 0, and the key reads as zero beyond it.
            is_flip = condition != KEY_BIT and self._in_loop
            self._code.test(Probe.FLIP if is_flip else Probe.BIT, self._key)
        else:
            self._test_flag(condition)
        self._condition = condition

    def _test_flag(self, flag: str, *, holds: bool = True, also: bool = False) -> None:
        tested = self._compute(self._algorithm.flags[flag])
        if mask := self._algorithm.parities.get(flag):
            # Any parity of an element is bit 0 of its product with some constant.
            self._code.emit(
                Opcode.MUL, self._code.scratch, tested, self._constant(mask.name), note=flag
            )
            self._code.test(Probe.ODD, holds=not holds, also=also)
        else:
            self._code.copy(self._code.scratch, tested, note=flag)
            self._code.test(Probe.ZERO, holds=holds, also=also)
        self._condition = ""
        self._forget([self._algorithm.flags[flag]])
