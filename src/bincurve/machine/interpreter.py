"""Executes a program on its machine, cycle for cycle, on expressions in place of numbers.

None stands for a value that the hardware leaves unknown. It spreads, so a result that depends on
a stale register or an idle unit comes out as None.
"""

from collections import Counter
from collections.abc import Mapping
from functools import reduce

from bincurve.ir.algorithm import COLUMNS, Algorithm, Table
from bincurve.ir.evaluate import Outcome
from bincurve.ir.graph import KEY_CONDITIONS
from bincurve.machine import parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import ACCEPT, ADVANCE, RELEASE, Plain, Program, Setting, Step, When
from bincurve.machine.symbols import Condition, Expression, Symbols

Word = Expression | None

_ZERO = Expression(0)


class ProgramError(AssertionError):
    """The generator made a wrong program. No input should cause this."""


def run(
    machine: Machine, program: Program, symbols: Symbols, algorithm: Algorithm
) -> Outcome[Word, Condition]:
    """Of the algorithm it takes only what the hardware is built from: the masks and the table."""
    state = _State(machine, symbols, algorithm, program.key_top)
    for step in program.in_time_order():
        state.begin(step)
        if RELEASE in step.settings:
            results = {port: state.read(node) for port, node in machine.outputs.items()}
            if machine.of_kind(parts.Checksum) and Counter(state.checksummed) != Counter(
                results.values()
            ):
                raise ProgramError("the program checksums something other than its results")
            return Outcome(results, {str(flag): value for flag, value in state.flags.items()})
        state.repeat(step)
    raise ProgramError("the program never releases a result")


class _TableState:
    def __init__(self, table: Table | None, symbols: Symbols) -> None:
        self._table, self._symbols = table, symbols
        self.settings: dict[tuple[str, int], int] = {}  # by node and cycle
        self._cells: dict[tuple[int, str], Expression] = {}
        self._ready = table.recoder.cycles if table else 0

    def write(self, port: parts.TableWrite, setting: int, value: Word, cycle: int) -> None:
        if value is None or not self._table or port.table != self._table.recoder.name:
            raise ProgramError(f"{port.name} stores what it should not")
        cell = (setting, port.column) if port.column else (setting // 4, COLUMNS[setting % 4])
        self._cells[cell], self._ready = value, max(self._ready, cycle)

    def word(self, name: str, cycle: int) -> Word:
        if (setting := self.settings.get((name, cycle - parts.TABLE_DELAY))) is None:
            return None
        digit, column = divmod(setting, 1 << parts.COLUMN_BITS)
        return self._lookup(name, digit, COLUMNS[column], cycle)

    def column(self, node: parts.Column, cycle: int) -> Word:
        (name,) = node.sources
        digit = sum(of == name and at < cycle - parts.TABLE_DELAY for of, at in self.settings)
        return self._lookup(name, digit, node.column, cycle)

    def _lookup(self, name: str, digit: int, column: str, cycle: int) -> Word:
        table = self._table
        if not table or name != table.recoder.name or cycle - parts.TABLE_DELAY < self._ready:
            return None
        return self._symbols.lookup(table, self._cells, digit, column)


class _State:
    def __init__(
        self, machine: Machine, symbols: Symbols, algorithm: Algorithm, key_top: int
    ) -> None:
        self.machine, self.symbols, self.parities = machine, symbols, algorithm.parities
        self.table = _TableState(algorithm.table, symbols)
        self.key_top = self.key_position = key_top
        self.cycle, self.accepted = 0, False
        self.clearing = [r.name for r in machine.of_kind(parts.Register) if r.idle == "clear"]
        self.registers: dict[str, Word] = dict.fromkeys(self.clearing, _ZERO)
        self.words: dict[Plain, Word] = {}
        self.flags: dict[Plain, Condition] = {}
        self.flags_for_control: dict[Plain, Condition] = {}
        # By multiplier and the cycle in which it arrives: the product, and its first operand.
        self.products: dict[tuple[str, int], tuple[Word, Word]] = {}
        self.first_operands: dict[str, Word] = {}
        self.checksummed: list[Word] = []
        self.settings: Mapping[str, Setting] = {}
        self.driven: dict[str, Word] = {}

    def begin(self, step: Step) -> None:
        self.driven, self.settings = {}, step.settings

    def repeat(self, step: Step) -> None:
        """Once a cycle changes nothing, nor do the next, until a product arrives."""
        end = self.cycle + step.repeat
        while self.cycle < end:
            before = self._snapshot() if end - self.cycle > 2 else None
            self.begin(step)
            self._clock()
            if before and before == self._snapshot():
                self.cycle = min([end, *(cycle for _, cycle in self.products)])

    def _snapshot(self) -> tuple[object, ...]:
        stores = (self.registers, self.words, self.flags, self.flags_for_control, self.products)
        progress = self.key_position, len(self.table.settings), len(self.checksummed)
        return *(dict(store) for store in stores), dict(self.first_operands), progress

    def _choose(self, condition: Condition, then: Word, otherwise: Word) -> Word:
        if condition is None or then is None or otherwise is None:
            return None
        return self.symbols.choose(condition, then, otherwise)

    def _condition(self, name: str) -> Condition:
        if name in KEY_CONDITIONS:
            return self.symbols.key(name, self.key_position, self.key_top)
        return self.flags_for_control.get(name)

    def read(self, name: str) -> Word:
        if name not in self.driven:
            node, setting = self.machine.nodes[name], self.settings.get(name)
            if isinstance(setting, When):
                arms = (self._evaluate(node, arm) for arm in (setting.then, setting.otherwise))
                self.driven[name] = self._choose(self._condition(setting.condition), *arms)
            else:
                self.driven[name] = self._evaluate(node, setting)
        return self.driven[name]

    def _evaluate(self, node: parts.Node, setting: Plain) -> Word:
        symbols = self.symbols
        match node:
            case parts.Input():
                return None if self.accepted else symbols.input(node.name)
            case parts.Constant():
                return symbols.constant(int(setting or node.number))
            case parts.Select() if setting is None:
                return _ZERO if node.gated else None
            case parts.Select():
                return self.read(str(setting))
            case parts.Register():
                return self.registers.get(node.name)
            case parts.ReadPort():
                return self.words.get(setting)
            case parts.PointTable():
                return self.table.word(node.name, self.cycle)
            case parts.Column():
                return self.table.column(node, self.cycle)
            case parts.Multiplier(unit=unit) if unit.latency:
                idle = _ZERO if unit.serial else None
                return self.products.get((node.name, self.cycle), (idle, None))[0]
        known = [value for value in map(self.read, node.sources) if value is not None]
        if len(known) < len(node.sources):
            return None
        match node:
            case parts.IfZero():
                return symbols.choose(symbols.all_zero(tuple(known[2:])), known[0], known[1])
            case parts.Power():
                return symbols.power(known[0], node.shift)
            case parts.Multiplier():
                return symbols.mul(*known)
        return reduce(symbols.add, known)

    def _loaded(self, register: parts.Register, setting: Setting) -> Word:
        if isinstance(setting, When):
            arms = (self._loaded(register, arm) for arm in (setting.then, setting.otherwise))
            return self._choose(self._condition(setting.condition), *arms)
        if setting is None and register.idle == "clear":
            return _ZERO
        keeps = setting in (None, parts.HOLD)
        return self.registers.get(register.name) if keeps else self.read(register.sources[0])

    def _tested(self, test: parts.Test, flag: str) -> Condition:
        (source,) = test.sources
        value = self.read(source)
        if isinstance(test, parts.ZeroTest) and test.of_operand:
            value = self.products.get((source, self.cycle), (None, None))[1]
        if value is None:
            return None
        if isinstance(test, parts.ParityTest):
            return self.symbols.has_even_parity(value, self.parities[flag].bits)
        return self.symbols.all_zero((value,))

    def _start_product(self, name: str, a: Word, b: Word, delay: int) -> None:
        product = None if a is None or b is None else self.symbols.mul(a, b)
        self.products[name, self.cycle + delay] = product, a

    def _clock(self) -> None:
        loads: dict[str, Word] = dict.fromkeys(self.clearing, _ZERO)
        writes: dict[Plain, Word] = {}
        flags: dict[Plain, Condition] = {}
        first_operands = {}
        for name, a in self.first_operands.items():
            started = self.machine.nodes[name]
            assert isinstance(started, parts.Multiplier)
            self._start_product(name, a, self.read(started.sources[1]), started.unit.latency - 1)
        for name, setting in self.settings.items():
            match self.machine.nodes.get(name) if setting is not None else None:
                case parts.Register() as register:
                    loads[name] = self._loaded(register, setting)
                case parts.WritePort(sources=(source,)) if not isinstance(setting, When):
                    writes[setting] = self.read(source)
                case parts.PointTable() if isinstance(setting, int):
                    self.table.settings[name, self.cycle] = setting
                case parts.TableWrite() as port if isinstance(setting, int):
                    self.table.write(port, setting, self.read(port.sources[0]), self.cycle)
                case parts.Checksum(sources=(source,)):
                    self.checksummed.append(self.read(source))
                case parts.Test() as test:
                    flags[str(setting)] = self._tested(test, str(setting))
                case parts.Multiplier(sources=(first, _), unit=unit) if unit.serial:
                    first_operands[name] = self.read(first)
                case parts.Multiplier(sources=(first, second), unit=unit) if unit.latency:
                    self._start_product(name, self.read(first), self.read(second), unit.latency)
        self.registers |= loads
        self.words |= writes
        self.flags_for_control, self.flags = self.flags, self.flags | flags
        self.first_operands = first_operands
        self.products = {key: value for key, value in self.products.items() if key[1] > self.cycle}
        self.accepted |= ACCEPT in self.settings
        if ADVANCE in self.settings:
            self.key_position -= 1
        self.cycle += 1
