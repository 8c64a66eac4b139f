"""Finds how a machine can drive a value at a node in a given cycle.

The search runs backwards through the netlist and claims each (node, cycle) that it passes. Fused
operations and bypasses need no rules of their own: they are the paths that the netlist has.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from bincurve.ir.algorithm import COLUMNS
from bincurve.ir.graph import KEY_CONDITIONS, Op, Value
from bincurve.machine import parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import LAST_INPUT_CYCLE, Setting, When

_LONGEST_HOLD = 3
# A claim on this says that a bypass takes the written value from the node ahead of the write bus.
BYPASS = "bypass"


class Claim(NamedTuple):
    node: str
    cycle: int
    value: Value | None  # None if nothing else may share the slot
    setting: Setting = None  # a register-file port's address comes later, from `value`
    lead: int = 0  # the setting applies this many cycles before `cycle`


class TableUse(NamedTuple):
    name: str
    ready: int  # the cycle from which its digits can be read
    cells: Sequence[Value]
    write_delay: int  # 1 if a cell passes a register on its way in


Demand = tuple[Value, str, int]
Way = tuple[Setting, int, Sequence[Demand]]  # a setting, its lead, and what it needs
Mark = tuple[int, int]


@dataclass
class Router:
    machine: Machine
    stored: set[Value]  # read back from the register file, never computed twice
    period: int | None = None  # in a loop, cycles this far apart share the hardware
    floor: int = 0  # no setting before this cycle
    slack: int | None = None  # multiplier cycles that a loop may leave idle
    table: TableUse | None = None
    last_input_cycle: int = LAST_INPUT_CYCLE
    written: dict[Value, int] = field(default_factory=dict)
    overwritten: dict[Value, int] = field(default_factory=dict)
    checksummed: dict[Value, int] = field(
        default_factory=dict
    )  # no read is earlier, or by a bypass
    known_from: dict[str, int] = field(default_factory=dict)  # by condition
    claims: dict[tuple[str, int], Claim] = field(default_factory=dict)
    products: dict[object, int] = field(default_factory=dict)  # the cycle in which each arrives
    objects: Callable[["Router"], bool] | None = None  # to the claims of a way, which is then left

    def __post_init__(self) -> None:
        (self.multiplier,) = self.machine.of_kind(parts.Multiplier)
        (self.write_port,) = self.machine.of_kind(parts.WritePort)
        # A number with a node of its own costs logic nowhere else.
        self._fixed_constants = {c.number for c in self.machine.of_kind(parts.Constant)} - {0}
        operands = [self.machine.nodes[name] for name in self.multiplier.sources]
        self._operand_ports = {name for node in operands for name in (node.name, *node.sources)}
        self.bus = self.machine.nodes[self.write_port.sources[0]]
        self._root: Value | None = None
        self._may_copy = False

    def mark(self) -> Mark:
        return len(self.claims), len(self.products)

    def undo(self, mark: Mark) -> None:
        while len(self.claims) > mark[0]:
            self.claims.popitem()
        while len(self.products) > mark[1]:
            self.products.popitem()

    def slot(self, node: str, cycle: int) -> tuple[str, int]:
        return node, cycle % self.period if self.period else cycle

    def store(self, root: Value, cycle: int, *, may_copy: bool) -> Iterator[None]:
        """Yields once for each way to compute the root and write it, with that way claimed.

        With `may_copy`, a value may pass through the multiplier, times one.
        """
        ports = [name for name in (self.write_port.name, self.write_port.shares_address) if name]
        if cycle < self.floor or any(self.slot(port, cycle) in self.claims for port in ports):
            return
        mark = self.mark()
        for port in ports:
            owner = root if port == self.write_port.name else None
            self.claims[self.slot(port, cycle)] = Claim(port, cycle, owner)
        value = root.args[0] if root.op is Op.INITIAL else root
        self._root, self._may_copy = root, may_copy
        for _ in self._deliver(value, self.write_port.sources[0], cycle):
            if self._is_acceptable():
                yield
            self._root, self._may_copy = root, may_copy
        self.undo(mark)

    def drive(self, requests: Sequence[Demand]) -> bool:
        """Claims the first way to bring stored values to nodes; False if there is none."""
        self._root, self._may_copy = None, False
        return any(self._is_acceptable() for _ in self._deliver_all(requests))

    def _is_acceptable(self) -> bool:
        return not (self.objects and self.objects(self))

    def multiplier_is_free(self, cycle: int) -> bool:
        """Whether one more product may arrive in this cycle."""
        interval = self.multiplier.unit.interval
        for other in self.products.values():
            gap = abs(cycle - other)
            if self.period:
                gap = (cycle - other) % self.period
                if self.slack is not None and gap % interval > self.slack:
                    return False
                gap = min(gap, self.period - gap)
            if gap < interval:
                return False
        return True

    def _deliver_all(self, requests: Sequence[Demand]) -> Iterator[None]:
        if not requests:
            yield
            return
        for _ in self._deliver(*requests[0]):
            yield from self._deliver_all(requests[1:])

    def _deliver(self, value: Value, name: str, cycle: int) -> Iterator[None]:
        slot = self.slot(name, cycle)
        if held := self.claims.get(slot):
            if held.value is value and (held.cycle == cycle or value.is_constant):
                yield
            return
        mark = self.mark()
        for setting, lead, requests in self._ways(value, self.machine.nodes[name], cycle):
            if setting is None or cycle - lead >= self.floor:
                self.claims[slot] = Claim(name, cycle, value, setting, lead)
                yield from self._deliver_all(requests)
            self.undo(mark)

    def _ways(self, value: Value, node: parts.Node, cycle: int) -> Iterator[Way]:
        is_zero = value is value.graph.zero
        match node:
            case parts.Input():
                if value.op is Op.INPUT and value.label == node.name:
                    in_time = 0 <= cycle <= self.last_input_cycle and self.floor == 0
                    if in_time and not self.period:
                        yield None, 0, ()
            case parts.Constant(number=fixed) if fixed:
                if value.is_constant and value.number == fixed:
                    yield None, 0, ()
            case parts.Constant():
                if value.is_constant and value.number not in self._fixed_constants:
                    yield value.number or None, 0, ()
            case parts.ReadPort():
                if cycle >= self.floor and self._is_readable(value, cycle):
                    yield None, 0, ()
            case parts.PointTable():
                if self._can_look_up(value, node.name, cycle - parts.TABLE_DELAY):
                    setting = value.number << parts.COLUMN_BITS | COLUMNS.index(value.label)
                    yield setting, parts.TABLE_DELAY, ()
            case parts.Select(gated=True) | parts.Register(idle="clear") if is_zero:
                yield None, 0, ()
            case parts.Select():
                yield from self._select(value, node, cycle)
            case parts.Register():
                yield from self._register(value, node, cycle)
            case parts.Sum():
                yield from self._sum(value, node, cycle)
            case parts.Power() if is_zero:
                yield None, 0, [(value, node.sources[0], cycle)]
            case parts.Power():
                if value.op is Op.POWER and value.number >= node.shift and self._is_open(value):
                    lesser = value.args[0].square(value.number - node.shift)
                    yield None, 0, [(lesser, node.sources[0], cycle)]
            case parts.Multiplier(unit=unit) if is_zero:
                if unit.serial:
                    yield None, 0, ()
            case parts.Multiplier():
                yield from self._product(value, node, cycle)

    def _is_open(self, value: Value) -> bool:
        return value is self._root or value not in self.stored

    def _can_look_up(self, value: Value, name: str, cycle: int) -> bool:
        table = self.table
        if not (table and table.name == name and value.op is Op.LOOKUP and self._is_open(value)):
            return False
        stored = (self.written[cell] + table.write_delay for cell in table.cells)
        return cycle >= max([table.ready, *stored])

    def _is_known(self, condition: str, cycle: int) -> bool:
        if self.period and condition in KEY_CONDITIONS:
            return True
        return cycle >= self.known_from.get(condition, cycle + 1)

    def _is_readable(self, value: Value, cycle: int) -> bool:
        if value.op is Op.CHOICE and value not in self.stored:
            arms_ready = all(self._is_readable(arm, cycle) for arm in value.args)
            return arms_ready and self._is_known(value.label, cycle)
        if value not in self.written:
            # The loop search checks these reads once it has placed the variable's update.
            return value.op is Op.CARRIED
        first = self.checksummed.get(value, self.written[value] + 1)
        return first <= cycle <= self.overwritten.get(value, cycle)

    def _masked(self, value: Value, setting: int | str, cycle: int) -> tuple[Setting, Value]:
        """For a node that can drive zero: its setting, and what it needs from its source."""
        is_mask = value.op is Op.CHOICE and value.args[1] is value.graph.zero
        if is_mask and self._is_open(value) and self._is_known(value.label, cycle):
            return When(value.label, setting, None), value.args[0]
        return setting, value

    def _select(self, value: Value, node: parts.Select, cycle: int) -> Iterator[Way]:
        is_bypassed = node is self.bus and self.slot(BYPASS, cycle) in self.claims
        for source in node.sources[:1] if is_bypassed else node.sources:
            if source not in node.taps:
                setting, wanted = (
                    self._masked(value, source, cycle) if node.gated else (source, value)
                )
                yield setting, 0, [(wanted, source, cycle)]
            elif value in self.checksummed:
                continue
            elif source == self.bus.name and self.written.get(value) == cycle:
                yield source, 0, ()
            elif source in self.bus.sources and self.written.get(value) == cycle:
                if self.bus_passes_straight(cycle):
                    self.claims.setdefault(self.slot(BYPASS, cycle), Claim(BYPASS, cycle, None))
                    yield source, 0, ()
            elif self.slot(source, cycle) in self.claims:
                yield source, 0, [(value, source, cycle)]

    def bus_passes_straight(self, cycle: int) -> bool:
        """Whether the write bus drives its first source, or may yet be set to."""
        held = self.claims.get(self.slot(self.bus.name, cycle))
        return held is None or held.setting == self.bus.sources[0]

    def _register(self, value: Value, node: parts.Register, cycle: int) -> Iterator[Way]:
        clears = node.idle == "clear"
        setting, wanted = self._masked(value, 1, cycle - 1) if clears else (1, value)
        if not self._is_operand_slot(node.sources[0], cycle - 1):
            yield setting, 1, [(wanted, node.sources[0], cycle - 1)]
        later = self.claims.get(self.slot(node.name, cycle + _LONGEST_HOLD))
        if cycle > self.floor and not (later and later.value is value):
            yield parts.HOLD if clears else None, 1, [(value, node.name, cycle - 1)]

    def _is_operand_slot(self, port: str, cycle: int) -> bool:
        """A serial multiplier that is never idle needs its port at fixed times, placed or not."""
        unit = self.multiplier.unit
        if not (unit.serial and self.slack == 0 and port in self._operand_ports):
            return False
        if not self.products or self.slot(port, cycle) in self.claims:
            return False
        return (cycle + unit.latency - next(iter(self.products.values()))) % unit.interval < 2

    def _sum(self, value: Value, node: parts.Sum, cycle: int) -> Iterator[Way]:
        splits: list[tuple[Value, ...]] = [(value,)]
        if value.op is Op.ADD and self._is_open(value):
            splits.insert(0, value.args)
        for terms in splits:
            for chosen in permutations(node.sources, len(terms)):
                idle = [(value.graph.zero, s, cycle) for s in node.sources if s not in chosen]
                yield None, 0, [(t, s, cycle) for t, s in zip(terms, chosen, strict=True)] + idle

    def _product(self, value: Value, node: parts.Multiplier, cycle: int) -> Iterator[Way]:
        key: object = value
        if value.op is Op.MUL and self._is_open(value):
            factors = value.args
        elif not self._may_copy:
            return
        elif value.op is Op.POWER and value.number == 1 and self._is_open(value):
            factors = value.args * 2
        else:
            key, factors = (value, cycle), (value, value.graph.one)
        if key in self.products or not self.multiplier_is_free(cycle):
            return
        start = cycle - node.unit.latency
        for a, b in dict.fromkeys([factors, factors[::-1]]):
            self.products[key] = cycle
            second = start + 1 if node.unit.serial else start
            yield 1, node.unit.latency, [(a, node.sources[0], start), (b, node.sources[1], second)]
