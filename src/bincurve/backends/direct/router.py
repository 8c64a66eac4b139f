"""Finds the ways in which a value can be driven in a cycle, and what each would add to the circuit.

A sum or a square can be formed as soon as its arguments are known and then be held, or be formed
where it is needed from arguments that were held. Either way the parts may exist already.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, count, product
from random import Random
from typing import NamedTuple

from bincurve.backends.direct.circuit import Circuit, Part, Wire
from bincurve.backends.direct.timing import LONGEST_CHAIN, Task, Timing
from bincurve.ir.graph import Op, Value
from bincurve.machine import parts

_CHOICES = (Op.CHOICE, Op.IF_ZERO)


class LiveRange(NamedTuple):
    """The cycles in which a fixed part drives a value."""

    part: Part
    first: int
    last: int


class Hold(NamedTuple):
    """A part is taken from after the cycle `load`, up to the cycle `last`.

    Several ways may share it if they load the same content in the same cycle.
    """

    part: Part
    content: object
    load: int
    last: int

    def clashes(self, other: "Hold") -> bool:
        overlaps = self.load < other.last and other.load < self.last
        is_shared = self.content == other.content and self.load == other.load
        return self.part is other.part and overlaps and not is_shared


class Way(NamedTuple):
    part: Part
    value: Value
    cycle: int  # in which the part reads its sources, if this way has any
    sources: tuple["Way", ...] = ()
    holds: tuple[Hold, ...] = ()  # all, with those of its sources
    cost: float = 0  # of the parts that are not yet in use
    chain: int = 0  # linear steps since a register or a product

    def clashes(self, other: "Way") -> bool:
        return any(mine.clashes(theirs) for mine in self.holds for theirs in other.holds)

    def walk(self) -> Iterator["Way"]:
        """Its sources first."""
        for source in self.sources:
            yield from source.walk()
        yield self


class Router:
    """For one algorithm. Others share the circuit, but never run at the same time."""

    def __init__(self, timing: Timing, circuit: Circuit, random: Random) -> None:
        self.timing, self.circuit, self.random = timing, circuit, random
        self.live_ranges: dict[Value, list[LiveRange]] = defaultdict(list)
        self.checksummed: dict[
            Value, LiveRange
        ] = {}  # once there, a result is read from nowhere else
        self.spare: list[Part] = []  # fixed registers, which may hold other values while idle
        self._tasks = {t.value: t for t in timing.tasks if t.op is not Op.MUL and not t.shared}
        self._holds: dict[Part, Counter[Hold]] = defaultdict(Counter)
        self._soonest: dict[Value, int] = {}
        self._known: dict[tuple[Value, int], list[Way]] = {}  # until the circuit changes
        self._only_new_registers = False

    def take(self, holds: tuple[Hold, ...]) -> None:
        self._known.clear()
        for hold in holds:
            self._holds[hold.part][hold] += 1

    def give_back(self, holds: tuple[Hold, ...]) -> None:
        self._known.clear()
        for hold in holds:
            taken = self._holds[hold.part]
            taken[hold] -= 1
            if not taken[hold]:
                taken.pop(hold)

    def into(self, multiplexer: Part, value: Value, cycle: int) -> Way:
        ways = self._some_ways(value, cycle)
        return min((self._wired(multiplexer, way, cycle) for way in ways), key=_cost)

    def test(self, kind: type[parts.Test], flag: str, value: Value, cycle: int) -> Way:
        def tested(way: Way) -> Way:
            # Zero tests are all alike, but each mask is another test.
            labels = count() if kind is parts.ZeroTest else [flag]
            tests = (self.circuit.part(kind, (way.part,), label) for label in labels)
            hold = next(filter(self._is_free, (Hold(t, flag, cycle - 1, cycle) for t in tests)))
            cost = way.cost + self._price(hold.part)
            return Way(hold.part, value, cycle, (way,), (*way.holds, hold), cost)

        return min(map(tested, self._some_ways(value, cycle)), key=_cost)

    def _price(self, part: Part) -> float:
        """Blurred, so that ways of about the same price all get their turn."""
        return 0 if part.uses else part.price * (0.6 + 0.8 * self.random.random())

    def _is_free(self, hold: Hold) -> bool:
        return not any(map(hold.clashes, self._holds[hold.part]))

    def _wired(self, multiplexer: Part, way: Way, cycle: int) -> Way:
        wire = self.circuit.part(Wire, (multiplexer, way.part))
        return Way(wire, way.value, cycle, (way,), way.holds, way.cost + self._price(wire))

    def _some_ways(self, value: Value, cycle: int) -> list[Way]:
        """The cheap ways to two arguments may all want the same register. New ones never clash."""
        if ways := self._ways(value, cycle):
            return ways
        self._known, self._only_new_registers = {}, True
        ways = self._ways(value, cycle)
        self._known, self._only_new_registers = {}, False
        return ways

    def _ways(self, value: Value, cycle: int) -> list[Way]:
        if (value, cycle) not in self._known:
            if value.is_constant:
                found = [Way(self.circuit.constant(value.number), value, cycle)]
            elif value in self.checksummed and cycle >= self.checksummed[value].first:
                found = [Way(self.checksummed[value].part, value, cycle)]
            else:
                found = self._from_live_ranges(value, cycle) + self._from_logic(value, cycle)
            self._known[value, cycle] = _worth_keeping(found)
        return self._known[value, cycle]

    def _from_live_ranges(self, value: Value, cycle: int) -> list[Way]:
        found = []
        for part, first, last in self.live_ranges[value]:
            if first <= cycle <= last:
                is_new = cycle == self.timing.born.get(value)
                found.append(
                    Way(part, value, cycle, chain=self.timing.chain[value] if is_new else 0)
                )
            if first < cycle:
                load = min(last, cycle - 1)
                found += self._held([Way(part, value, load)], load, cycle)
        return found

    def _from_logic(self, value: Value, cycle: int) -> list[Way]:
        if not (task := self._tasks.get(value)):
            return []
        found = self._logic(task, cycle)
        for load in dict.fromkeys((self._first_cycle(value), task.cycle)):
            if load < cycle:
                found += self._held(self._logic(task, load), load, cycle)
        return found

    def _first_cycle(self, value: Value) -> int:
        """In which it could be formed, which may be before the schedule needs it."""
        if value not in self._soonest:
            task = self._tasks.get(value)
            if value in self.checksummed:
                cycle = self.checksummed[value].first
            elif task:
                cycle = (
                    task.cycle if task.op in _CHOICES else max(map(self._first_cycle, task.args))
                )
            else:
                cycle = min((live_range.first for live_range in self.live_ranges[value]), default=0)
            self._soonest[value] = cycle
        return self._soonest[value]

    def _logic(self, task: Task, cycle: int) -> list[Way]:
        # A condition holds only in its own cycle.
        if cycle != task.cycle and task.op in _CHOICES:
            return []
        longest = max(LONGEST_CHAIN, self.timing.chain[task.value])
        found = []
        for args in product(*(self._ways(arg, cycle) for arg in task.args)):
            chain = 1 + max(arg.chain for arg in args)
            if chain <= longest and not any(a.clashes(b) for a, b in combinations(args, 2)):
                found.append(self._operation(task, cycle, args, chain))
        return _worth_keeping(found)

    def _operation(self, task: Task, cycle: int, args: tuple[Way, ...], chain: int) -> Way:
        circuit, value = self.circuit, task.value
        holds = tuple(hold for arg in args for hold in arg.holds)
        if task.op is Op.POWER:
            (way,) = args
            for _ in range(task.shift):
                part = circuit.part(parts.Power, (way.part,))
                way = Way(part, value, cycle, (way,), holds, way.cost + self._price(part), chain)
            return way
        if task.op is Op.ADD:
            args = args if args[0].part.number < args[1].part.number else args[::-1]
            part = circuit.part(parts.Sum, (args[0].part, args[1].part))
        else:
            kind = parts.Select if task.op is Op.CHOICE else parts.IfZero
            part = circuit.part(kind, tuple(arg.part for arg in args), value.label)
        cost = sum(arg.cost for arg in args) + self._price(part)
        return Way(part, value, cycle, args, holds, cost, chain)

    def _held(self, ways: list[Way], load: int, cycle: int) -> list[Way]:
        """Through each register that is free for so long, and through a new one."""
        timing, found = self.timing, []
        # What the round reads from before the loop must last through every round.
        last = max(cycle, timing.end) if load < timing.start <= cycle else cycle
        for way in ways:
            value, source = way.value, way.part
            labels = ((value, load, n) for n in count())
            own = (self.circuit.part(parts.Register, (source,), label) for label in labels)
            others = () if self._only_new_registers else (*source.registers, *self.spare)
            for register in (*others, next(each for each in own if not each.uses)):
                hold = Hold(register, value, load, last)
                if self._is_free(hold) and not any(map(hold.clashes, way.holds)):
                    is_spare = register in self.spare  # and so has a multiplexer
                    fed = self._wired(register.sources[0], way, load) if is_spare else way
                    cost = fed.cost + self._price(register)
                    found.append(Way(register, value, load, (fed,), (*way.holds, hold), cost))
        return found


def _cost(way: Way) -> float:
    return way.cost


def _worth_keeping(ways: list[Way]) -> list[Way]:
    """The cheapest to each part in use, since more may hang on it; and to a new part."""
    if len(ways) < 2:
        return ways
    best: dict[object, Way] = {}
    for way in ways:
        key = (way.part if way.part.uses else type(way.part.node), way.chain)
        if key not in best or way.cost < best[key].cost:
            best[key] = way
    return list(best.values())
