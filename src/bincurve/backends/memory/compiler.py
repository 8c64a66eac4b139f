"""Compiles an algorithm, whose curve is a parameter, for the word processor."""

from collections.abc import Iterable, Mapping
from itertools import chain

from bincurve.backends.memory import isa, mod_n, routines
from bincurve.backends.memory.code import Code
from bincurve.backends.memory.isa import ONE, QUOTIENT, R_SQUARED, Opcode, Slot, Temporary, Test
from bincurve.errors import Unschedulable, Unsupported
from bincurve.interface import registers as regmap
from bincurve.ir.algorithm import Algorithm, Loop, ResidueCall
from bincurve.ir.graph import KEY_BIT, KEY_CONDITIONS, KEY_FLIP, KEY_STARTED, Op, Value

INPUTS = {r.port[:-2]: isa.slot_of(r) for r in regmap.REGISTERS if r.is_window and r.access != "r"}


def compile_into(
    code: Code, algorithm: Algorithm | ResidueCall, *, checked: bool, masked: bool
) -> None:
    if isinstance(algorithm, Algorithm):
        _Compiler(code, algorithm).compile(checked)
        return
    code.part = "arithmetic mod n"
    mask = mod_n.draw_mask(code) if masked else None
    if algorithm.divides:
        mod_n.divide(code, isa.RESULTS["x"], isa.K, INPUTS["x"], mask)
    else:
        mod_n.multiply_and_add(code, isa.RESULTS["x"], isa.K, INPUTS["x"], INPUTS["y"], mask)


def _constant_slot(name: str) -> int:
    if name not in isa.CONSTANTS:
        raise Unsupported(f"the RAM has no slot for the constant {name}")
    return isa.CONSTANTS[name]


class _Compiler:
    """Each value is computed when it is first needed, which keeps few alive at once."""

    def __init__(self, code: Code, algorithm: Algorithm) -> None:
        self._code, self._algorithm = code, algorithm
        self._slots: dict[Value, Slot] = {}
        self._variables: dict[str, Temporary] = {}
        self._depths: dict[Value, int] = {}
        for value in sorted(chain(*algorithm.sections()), key=lambda value: value.index):
            self._depths[value] = 1 + max((self._depths[arg] for arg in value.args), default=0)
        self._in_loop = False
        self._condition = ""  # the one that the processor holds, if that is known

    def compile(self, checked: bool) -> None:
        code, algorithm = self._code, self._algorithm
        if algorithm.loop:
            self._loop(algorithm.loop)
        for status, cases in algorithm.status.items():
            for case in cases:
                self._compute_all(algorithm.flags[flag] for flag in case)
                code.part = "status"
                for index, (flag, is_set) in enumerate(case.items()):
                    self._test_flag(flag, holds=is_set, also=index > 0)
                code.raise_status(status)
        for port, value in algorithm.results.items():
            result, slot = isa.RESULTS[port], self._compute(value)
            code.part = "conversion"
            code.emit(Opcode.MUL, result, slot, ONE, note=f"the result's {port}")
            if checked:
                code.emit(Opcode.MUL, QUOTIENT, result, R_SQUARED, note="and back")
                code.emit(Opcode.ADD, QUOTIENT, QUOTIENT, slot)
                code.test(Test.ZERO, holds=False)
                code.raise_status("fault")

    def _loop(self, loop: Loop) -> None:
        code, (_, body, _) = self._code, self._algorithm.sections()
        for name, value in loop.initial.items():
            self._variables[name], first = Temporary(name), self._compute(value)
            code.copy(self._variables[name], first)
        invariants = [arg for value in body for arg in value.args if arg not in body]
        self._in_loop = True
        self._compute_all(invariants)
        carried = [value for value in body if value.op is Op.CARRIED]
        readers = [value for value in body if any(arg in carried for arg in value.args)]
        if set(readers) & set(loop.updates.values()):
            raise Unschedulable("a loop variable would be overwritten before its last use")
        updated: Mapping[Value, Slot] = {v: self._variables[n] for n, v in loop.updates.items()}
        with code.m_rounds():
            # The choices come first, since a flip of the key can be read only once in a round.
            self._condition = ""
            for value in sorted(readers, key=lambda value: value.label != KEY_FLIP):
                self._compute(value)
            for value in body:
                self._compute(value, updated.get(value))
        self._condition, self._in_loop = "", False
        self._forget([*invariants, *loop.initial.values()])

    def _compute_all(self, values: Iterable[Value]) -> None:
        for value in sorted(values, key=self._depths.__getitem__, reverse=True):
            self._compute(value)

    def _compute(self, value: Value, into: Slot | None = None) -> Slot:
        if value.op in (Op.CARRIED, Op.FINAL):
            return self._variables[value.label]
        if value.op is Op.PARAMETER:
            return _constant_slot(value.label)
        if value not in self._slots:
            self._compute_all(self._algorithm.needs(value))
            self._slots[value] = Temporary(str(value)[:60]) if into is None else into
            self._emit(value, self._slots[value], [self._compute(arg) for arg in value.args])
            self._forget(value.args)
        return self._slots[value]

    def _forget(self, values: Iterable[Value]) -> None:
        """What one instruction makes from the operands or the constants is not worth a slot."""
        for value in values:
            is_cheap = all(arg.op is Op.PARAMETER for arg in value.args)
            if is_cheap and not self._in_loop:
                self._slots.pop(value, None)

    def _emit(self, value: Value, d: Slot, args: list[Slot]) -> None:
        code = self._code
        one = self._compute(value.graph.one) if value.op is Op.INVERSE else 0
        code.part = value.routine or "conversion"
        match value.op:
            case Op.CONSTANT if value.number == 0:
                code.emit(Opcode.CLEAR, d)
            case Op.CONSTANT:
                code.emit(Opcode.MUL, d, ONE, R_SQUARED)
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
                routines.invert(code, d, args[0], one)
                self._forget([value.graph.one])
                self._condition = ""
            case Op.HALF_TRACE:
                routines.half_trace(code, d, args[0])
            case _:
                raise Unschedulable(f"the word processor has no instruction for {value}")

    def _input(self, value: Value, d: Slot) -> None:
        one = self._compute(value.graph.one) if value.label == "entropy" else None
        self._code.emit(Opcode.MUL, d, INPUTS[value.label], R_SQUARED)
        if one is not None:
            self._code.test(Test.ZERO)
            self._code.emit(Opcode.SELECT, d, one, d, note="never zero")
            self._condition = ""

    def _choose(self, condition: str) -> None:
        if condition == self._condition:
            return
        if condition == KEY_STARTED:
            self._code.test(Test.STARTED)
        elif condition in KEY_CONDITIONS:
            loop = self._algorithm.loop
            key = isa.N if loop and loop.constant_key is not None else isa.K
            # Outside a loop the round is 0, and the key reads as zero beyond it.
            is_flip = condition != KEY_BIT and self._in_loop
            self._code.test(Test.FLIP if is_flip else Test.BIT, key)
        else:
            self._test_flag(condition)
        self._condition = condition

    def _test_flag(self, flag: str, *, holds: bool = True, also: bool = False) -> None:
        tested = self._compute(self._algorithm.flags[flag])
        if mask := self._algorithm.parities.get(flag):
            # Any parity of an element is bit 0 of its product with some constant.
            self._code.emit(Opcode.MUL, QUOTIENT, tested, _constant_slot(mask.name), note=flag)
            self._code.test(Test.ODD, holds=not holds, also=also)
        else:
            self._code.emit(Opcode.SELECT, QUOTIENT, tested, tested, note=flag)
            self._code.test(Test.ZERO, holds=holds, also=also)
        self._condition = ""
        self._forget([self._algorithm.flags[flag]])
