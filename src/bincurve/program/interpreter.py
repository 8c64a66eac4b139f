"""Executes a program on its machine, cycle for cycle, before any RTL exists.

None stands for a value that the hardware leaves unknown. It spreads, so a result that depends on
a stale register or an idle unit comes out as None.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import xor

from bincurve.algebra.field import Field
from bincurve.program import machine as parts
from bincurve.program.graph import KEY_BIT, KEY_FLIP
from bincurve.program.machine import Machine
from bincurve.program.program import ACCEPT, ADVANCE, RELEASE, Plain, Program, Step, When


class ProgramError(AssertionError):
    """The generator made a wrong program. No input should cause this."""


@dataclass(frozen=True)
class Outcome:
    status: str  # "ok", or a key of the machine's status table
    results: Mapping[str, int | None]
    cycles: int


def run(
    machine: Machine, program: Program, field: Field, k: int, inputs: Mapping[str, int]
) -> Outcome:
    state = _State(machine, field, k, program.key_bits, inputs)
    for step in program.unrolled():
        state.begin(step)
        if RELEASE in step.settings:
            results = {port: state.read(node) for port, node in machine.outputs.items()}
            return Outcome(state.status(), results, state.cycle + 2)
        state.clock()
    raise ProgramError("the program never releases a result")


class _State:
    def __init__(
        self, machine: Machine, field: Field, k: int, key_bits: int, inputs: Mapping[str, int]
    ) -> None:
        self.machine, self.field, self.inputs = machine, field, dict(inputs)
        self.key, self.position = k << 1, key_bits
        self.cycle = 0
        self.clearing = [r.name for r in machine.of_kind(parts.Register) if r.idle == "clear"]
        self.registers: dict[str, int | None] = dict.fromkeys(self.clearing, 0)
        self.words: dict[Plain, int | None] = {}
        self.flags: dict[Plain, bool | None] = {}
        self.flags_for_control: dict[Plain, bool | None] = {}
        self.products: dict[tuple[str, int], int | None] = {}
        self.multiplied: dict[tuple[str, int], int | None] = {}  # each product's first operand
        self.first_operands: dict[str, int | None] = {}
        self.settings: dict[str, Plain] = {}
        self.shown: dict[str, int | None] = {}

    def begin(self, step: Step) -> None:
        self.shown = {}
        self.settings = {
            name: self._resolve(setting) if isinstance(setting, When) else setting
            for name, setting in step.settings.items()
        }

    def _resolve(self, setting: When) -> Plain:
        window = self.key >> self.position & 3
        key = {KEY_BIT: window in (1, 3), KEY_FLIP: window in (1, 2)}
        holds = key.get(setting.condition, self.flags_for_control.get(setting.condition))
        if holds is None:
            raise ProgramError(f"cycle {self.cycle} reads the unknown flag {setting.condition}")
        return setting.then if holds else setting.otherwise

    def status(self) -> str:
        for name in ("invalid", "fault", "infinity"):
            for case in self.machine.status.get(name, ()):
                if any(self.flags.get(flag) is None for flag in case):
                    raise ProgramError(f"the status {name} rests on an unknown flag")
                if all(self.flags[flag] == wanted for flag, wanted in case.items()):
                    return name
        return "ok"

    def read(self, name: str) -> int | None:
        if name not in self.shown:
            self.shown[name] = self._evaluate(self.machine.nodes[name], self.settings.get(name))
        return self.shown[name]

    def _evaluate(self, node: parts.Node, setting: Plain) -> int | None:
        match node:
            case parts.Input():
                return self.inputs.get(node.name)
            case parts.Constant():
                return int(setting or node.number)
            case parts.Select() if setting is None:
                return 0 if node.gated else None
            case parts.Select():
                return self.read(str(setting))
            case parts.Register():
                return self.registers.get(node.name)
            case parts.ReadPort():
                return self.words.get(setting)
            case parts.Multiplier(unit=unit) if unit.latency:
                return self.products.get((node.name, self.cycle), 0 if unit.serial else None)
        known = [value for value in map(self.read, node.sources) if value is not None]
        if len(known) < len(node.sources):
            return None
        match node:
            case parts.IfZero():
                return known[1] if any(known[2:]) else known[0]
            case parts.Power():
                return self.field.frobenius(known[0], node.shift)
            case parts.Multiplier():
                return self.field.mul(*known)
        return reduce(xor, known)

    def _finish_product(self, name: str, a: int | None, b: int | None, delay: int) -> None:
        product = None if a is None or b is None else self.field.mul(a, b)
        self.products[name, self.cycle + delay] = product
        self.multiplied[name, self.cycle + delay] = a

    def clock(self) -> None:
        loads: dict[str, int | None] = dict.fromkeys(self.clearing, 0)
        writes, flags, first_operands = {}, {}, {}
        for name, a in self.first_operands.items():
            started = self.machine.nodes[name]
            assert isinstance(started, parts.Multiplier)
            self._finish_product(name, a, self.read(started.sources[1]), started.unit.latency - 1)
        for name, setting in self.settings.items():
            match self.machine.nodes.get(name) if setting is not None else None:
                case parts.Register(sources=(source,)):
                    loads[name] = self.read(name if setting == parts.HOLD else source)
                case parts.WritePort(sources=(source,)):
                    writes[setting] = self.read(source)
                case parts.ZeroTest(sources=(source,), of_operand=of_operand):
                    operand = self.multiplied.get((source, self.cycle))
                    tested = operand if of_operand else self.read(source)
                    flags[setting] = None if tested is None else tested == 0
                case parts.Multiplier(sources=(first, _), unit=unit) if unit.serial:
                    first_operands[name] = self.read(first)
                case parts.Multiplier(sources=(first, second), unit=unit) if unit.latency:
                    self._finish_product(name, self.read(first), self.read(second), unit.latency)
        self.registers |= loads
        self.words |= writes
        self.flags_for_control, self.flags = self.flags, self.flags | flags
        self.first_operands = first_operands
        if ACCEPT in self.settings:
            self.inputs = {}
        if ADVANCE in self.settings:
            self.position -= 1
        self.cycle += 1
