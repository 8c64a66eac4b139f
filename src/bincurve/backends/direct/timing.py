"""List scheduling for the direct datapath: when each value appears. Binding comes after.

Linear logic is built as needed and chains within a cycle. The multipliers are shared, and so,
outside the loop, is one unit that raises to the powers 2^s.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from bincurve.backends.direct.digits import Digits
from bincurve.backends.scheduled.leaks import is_chosen
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.graph import Op, Value, ancestry
from bincurve.machine.parts import TABLE_DELAY, MultiplierUnit
from bincurve.machine.powers import passes
from bincurve.machine.program import FIRST_KEY_CYCLE, FLAG_TO_CONTROL, FLAG_TO_STATUS

# Straight-line code must not set the clock: it chains no more linear steps than a round does.
LONGEST_CHAIN = 2
# Nor does it gain from more multipliers than this, and each that it uses needs multiplexers.
STRAIGHT_LINE_MULTIPLIERS = 3


@dataclass(frozen=True)
class Resources:
    unit: MultiplierUnit
    multipliers: int
    shifts: tuple[int, ...]  # of the power unit; 1 is among them
    power_feeds_multiplier: bool  # within one cycle
    # A round starts with the products of the key's choice, one after the other. That lets one
    # multiplier take those, and no product that has a candidate in it.
    chosen_products_first: bool = False


@dataclass(frozen=True)
class Task:
    """One use of hardware."""

    value: Value
    op: Op
    args: tuple[Value, ...]
    cycle: int  # in which it reads its arguments
    shift: int = 0
    shared: bool = False  # a power that goes through the power unit


class Timing:
    """One timeline: the prologue, any round from `start` to `end`, then the epilogue."""

    def __init__(self, algorithm: Algorithm, resources: Resources) -> None:
        self.algorithm, self.resources = algorithm, resources
        self.latency = resources.unit.latency
        self.tasks: list[Task] = []
        self.born: dict[Value, int] = {}
        self.chain: Counter[Value] = Counter()  # linear steps behind each value, in its cycle
        self._late: set[Value] = set()  # too late in its cycle to feed a multiplier
        self._products: Counter[int] = Counter()
        self._powers: set[int] = set()
        self._assigned = 0  # when the loop's variables last took new values
        self._inverting: set[Value] = set()  # the values that are raised to long powers

        # The checks must read these from their registers, and no sooner than the checksum does.
        results = algorithm.results.values() if algorithm.is_checked else ()
        self.checksummed = {value for value in results if value.op is not Op.INPUT}

        before, body, after = algorithm.sections()
        self._straight(before, 0)
        self.cell_writes = self._write_cells()
        self.start = max(FIRST_KEY_CYCLE, 1 + max(self.born.values(), default=0))
        if algorithm.table:
            ready = max([algorithm.table.recoder.cycles, *self.cell_writes.values()])
            self.start = max(self.start, ready + TABLE_DELAY)
        self._round(body)
        self.end = self._assigned = self._settled(algorithm.updates.values())
        self.digits = Digits(self.start, self.end)
        self.digits.place_round(self._first_uses(Op.ROUND_LOOKUP))
        if self.parks_multipliers:
            # So that the key's last choice reaches no multiplier that still holds a candidate.
            self._products[self.end] = resources.multipliers
        self._straight(after, self.end)
        self.digits.place_after(self._first_uses(Op.LOOKUP))
        self.release = max(
            self.end,
            *(self.checksum_cycle(value) for value in algorithm.results.values()),
            *(self.born[value] + FLAG_TO_STATUS for value in algorithm.flags.values()),
        )

    @property
    def parks_multipliers(self) -> bool:
        """Whether an idle one gets zeros. Left alone, it would take the loop's variables."""
        return self.algorithm.hides_key and self.latency > 0 and not self.resources.unit.serial

    @property
    def registers_operands(self) -> bool:
        return self.latency > 1

    def checksum_cycle(self, value: Value) -> int:
        """A result enters the checksum a cycle after it is computed. Others need not wait."""
        born = self.born.get(value, 0)
        return born + 1 if value in self.checksummed else born

    def reads(self, task: Task) -> list[tuple[Value, int]]:
        """Each argument, and its cycle. A serial multiplier takes its second a cycle late."""
        if task.op is Op.MUL and self.resources.unit.serial:
            return [(task.args[0], task.cycle), (task.args[1], task.cycle + 1)]
        return [(arg, task.cycle) for arg in task.args]

    def after_loop(self, lookup: Value) -> int:
        """How many digits lie between the rounds' and this one."""
        loop = self.algorithm.loop
        assert loop
        return lookup.number - loop.rounds * loop.digits

    def in_round(self, cycle: int) -> bool:
        return self.start <= cycle < self.end

    def _write_cells(self) -> dict[tuple[int, str], int]:
        """The cycle of each; a column takes one in a cycle."""
        cells = self.algorithm.table.cells if self.algorithm.table else {}
        cycles: dict[tuple[int, str], int] = {}
        for cell, value in sorted(
            cells.items(), key=lambda item: (item[1].is_constant, item[1].index)
        ):
            taken = {cycle for (_, column), cycle in cycles.items() if column == cell[1]}
            cycles[cell] = next(t for t in count(self.born.get(value, 0)) if t not in taken)
        return cycles

    def _first_uses(self, lookup: Op) -> list[int]:
        """Of each digit that lookups of this kind read, in order."""
        first: dict[int, int] = {}
        for task in self.tasks:
            for word in (arg for arg in task.args if arg.op is lookup):
                first[word.number] = min(task.cycle, first.get(word.number, task.cycle))
        return [first[digit] for digit in sorted(first)]

    def _settled(self, values: Iterable[Value]) -> int:
        """The first cycle in which the loop's variables can drive these values."""
        by_value = {task.value: task for task in self.tasks}

        def needs_no_control(value: Value, cycle: int) -> bool:
            task = by_value.get(value)
            if task is None or self.born[value] < cycle:
                return True
            if task.op is Op.MUL:
                return self.latency > 0
            return task.op is not Op.CHOICE and all(needs_no_control(a, cycle) for a in task.args)

        def settled(value: Value) -> int:
            cycle = self.born.get(value, 0)
            return max(self._assigned + 1, cycle if needs_no_control(value, cycle) else cycle + 1)

        return max(map(settled, values), default=self._assigned)

    def _assign(self, value: Value) -> None:
        awaited = value.args[1:]
        companion = next((v for v in self.born if v.op is value.op and v.args[1:] == awaited), None)
        if not companion:
            self._assigned = self._settled(awaited)
        self.born[value] = self.born[companion] if companion else self._assigned
        self.chain[value] = self._chain_of_variable

    @property
    def _chain_of_variable(self) -> int:
        """A variable may drive a sum of products that have only just arrived."""
        return 1 if self.latency > 0 else 0

    def _round(self, body: list[Value]) -> None:
        products = sum(value.op is Op.MUL for value in body)
        in_one_cycle = self.latency == 0 and products <= self.resources.multipliers
        self._late.clear()
        self._assigned = self.start
        order = self._by_urgency(body, {value: value.args for value in body})
        leading = []
        if self.resources.chosen_products_first:
            leading = [v for v in order if v.op is Op.MUL and any(map(is_chosen, v.args))]
            needed = ancestry(leading, lambda value: value.args)
            order.sort(key=lambda value: value not in needed)
        for value in order:
            if value.op in (Op.CARRIED, Op.ROUND_LOOKUP):
                self.born[value] = self.start
            elif value.op is Op.ASSIGNED:
                self._assign(value)
            elif value.op is Op.MUL:
                at_once = 1 if value in leading else self.resources.multipliers
                self._multiply(value, self.start, at_once)
            else:
                cycle = max(self.start, *(self.born.get(arg, 0) for arg in value.args))
                self._add(Task(value, value.op, value.args, cycle, value.number))
            if in_one_cycle:
                self._late.clear()

    def _straight(self, values: list[Value], floor: int) -> None:
        needs = self._split_powers(values)
        self._inverting = {v.args[0] for v in values if v.op is Op.POWER and v.number > 1}
        for value in self._by_urgency(list(needs), needs):
            if value.op is Op.INPUT:
                self.born[value] = floor
            elif value.op is Op.FINAL:
                self.born[value], self.chain[value] = floor, self._chain_of_variable
            elif value.op is Op.ASSIGNED:
                self._assign(value)
            elif value.op is Op.LOOKUP:
                self.born[value] = self.digits.soonest(self.after_loop(value))
            elif value.op is Op.MUL:
                self._multiply(value, floor)
            elif value.op is Op.POWER:
                self._power(value, needs[value][0], floor)
            elif not value.is_constant:
                if value.label in self.algorithm.flags:
                    known = self.born[self.algorithm.flags[value.label]] + FLAG_TO_CONTROL
                    cycle = self._ready(value.args, max(floor, known))
                else:
                    cycle = self._ready(value.args, floor)
                self._add(Task(value, value.op, value.args, cycle))

    def _split_powers(self, values: list[Value]) -> dict[Value, tuple[Value, ...]]:
        """What each value needs, with each power cut into passes of the power unit."""
        needs: dict[Value, tuple[Value, ...]] = {}
        for value in values:
            if value.op is not Op.POWER:
                needs[value] = self.algorithm.needs(value)
            elif value not in needs:
                base = value.args[0]
                done = max(s for s in range(value.number) if s == 0 or base.square(s) in needs)
                for shift in passes(value.number - done, self.resources.shifts):
                    needs[base.square(done + shift)] = (base.square(done),)
                    done += shift
        return needs

    def _by_urgency(
        self, values: list[Value], needs: dict[Value, tuple[Value, ...]]
    ) -> list[Value]:
        height = dict.fromkeys(values, 0)
        for value in reversed(values):
            height[value] += 100 if value.op in (Op.MUL, Op.POWER) else 1
            for need in needs[value]:
                if need in height:
                    height[need] = max(height[need], height[value])
        return sorted(values, key=lambda value: -height[value])

    def _fresh(self, args: tuple[Value, ...], cycle: int) -> list[Value]:
        return [arg for arg in args if self.born.get(arg) == cycle]

    def _ready(self, args: tuple[Value, ...], floor: int) -> int:
        cycle = max(floor, *map(self.checksum_cycle, args))
        too_long = any(self.chain[arg] >= LONGEST_CHAIN for arg in self._fresh(args, cycle))
        return cycle + 1 if too_long else cycle

    def _multiply(self, value: Value, floor: int, most: int = STRAIGHT_LINE_MULTIPLIERS) -> None:
        args = value.args
        most = min(most, self.resources.multipliers)
        ready = max(
            floor, *(self.born[a] + 1 if a in self._late else self.checksum_cycle(a) for a in args)
        )
        busy = range(self.resources.unit.interval)
        cycle = next(t for t in count(ready) if all(self._products[t + i] < most for i in busy))
        self._products.update(cycle + i for i in busy)
        self.tasks.append(Task(value, Op.MUL, args, cycle))
        self.born[value] = cycle + self.latency
        if self.latency == 0:
            self._late.add(value)

    def _power(self, value: Value, lesser: Value, floor: int) -> None:
        shift = value.number - (0 if lesser is value.args[0] else lesser.number)
        ready = self._ready((lesser,), floor)
        cycle = next(t for t in count(ready) if t not in self._powers)
        # A lone squaring is cheaper in logic of its own than in the unit's multiplexer.
        # So is a short power, where the unit would cost it a cycle.
        lone = floor == 0 or value.args[0] not in self._inverting
        waits = self.latency > 0 and not self.resources.power_feeds_multiplier
        if lone or (waits and value.number <= 2):
            self._add(Task(value, Op.POWER, (lesser,), ready, shift))
            return
        self._powers.add(cycle)
        self._add(Task(value, Op.POWER, (lesser,), cycle, shift, shared=True))
        self.chain[value] = LONGEST_CHAIN
        if not self.resources.power_feeds_multiplier:
            self._late.add(value)

    def _add(self, task: Task) -> None:
        fresh = self._fresh(task.args, task.cycle)
        self.tasks.append(task)
        self.born[task.value] = task.cycle
        self.chain[task.value] = 1 + max((self.chain[arg] for arg in fresh), default=0)
        if self._late.intersection(fresh):
            self._late.add(task.value)
