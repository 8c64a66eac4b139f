"""What the circuit must deliver, and the ways in which it does so at present."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from bincurve.backends.direct.circuit import Part
from bincurve.backends.direct.router import LiveRange, Router, Way
from bincurve.backends.direct.timing import Task
from bincurve.ir.graph import Value
from bincurve.machine import parts

_SHARE_OF_OTHER_ORDERS = 0.25


class Need(ABC):
    def __init__(self, router: Router, cycle: int, *values: Value) -> None:
        self.router, self.cycle, self.values = router, cycle, values
        self.ways: list[Way] = []
        self.parts: list[Part] = []

    @abstractmethod
    def route(self) -> None:
        """Takes the cheapest ways that are free."""

    def take(self, way: Way) -> None:
        used = [step.part for step in way.walk()]
        self.router.circuit.use(used)
        self.router.take(way.holds)
        self.ways.append(way)
        self.parts += used

    def rip_up(self) -> list[Way]:
        ways = self.ways
        self.router.circuit.release(self.parts)
        for way in ways:
            self.router.give_back(way.holds)
        self.ways, self.parts = [], []
        return ways


class Feed(Need):
    """A value at a multiplexer."""

    def __init__(self, router: Router, multiplexer: Part, value: Value, cycle: int) -> None:
        super().__init__(router, cycle, value)
        self._multiplexer = multiplexer

    def route(self) -> None:
        self.take(self.router.into(self._multiplexer, self.values[0], self.cycle))


class Flag(Need):
    """A value at a test."""

    def __init__(self, router: Router, name: str) -> None:
        algorithm = router.timing.algorithm
        value = algorithm.flags[name]
        super().__init__(router, router.timing.born[value], value)
        self.name = name
        self._kind = parts.ParityTest if name in algorithm.parities else parts.ZeroTest

    def route(self) -> None:
        self.take(self.router.test(self._kind, self.name, self.values[0], self.cycle))


class Product(Need):
    """Two values at a multiplier, which may be any of its `choices`."""

    def __init__(self, router: Router, task: Task, choices: Sequence[Part]) -> None:
        super().__init__(router, task.cycle, *task.args)
        self.task, self.choices = task, choices
        born = router.timing.born[task.value]
        router.live_ranges[task.value].insert(0, LiveRange(choices[0], born, born))

    @property
    def multiplier(self) -> Part:
        return self.router.live_ranges[self.task.value][0].part

    @multiplier.setter
    def multiplier(self, part: Part) -> None:
        live_ranges = self.router.live_ranges[self.task.value]
        live_ranges[0] = live_ranges[0]._replace(part=part)

    def overlaps(self, other: "Product") -> bool:
        interval = self.router.timing.resources.unit.interval
        return other.router is self.router and abs(other.cycle - self.cycle) < interval

    @property
    def factors(self) -> list[Value]:
        """As they are routed, in the order of the multiplier's operands."""
        by_side = {way.part.sources[0]: way.value for way in self.ways}
        return [by_side[side] for side in self.multiplier.sources]

    def route(self) -> None:
        router, timing, sides = self.router, self.router.timing, self.multiplier.sources
        reads = timing.reads(self.task)
        orders = [sides] if timing.resources.unit.serial else [sides, sides[::-1]]
        # The cheapest order may show the key, so now and then the search gets the other.
        order_matters = timing.algorithm.hides_key and timing.registers_operands
        if order_matters and router.random.random() < _SHARE_OF_OTHER_ORDERS:
            reads = timing.reads(replace(self.task, args=self.task.args[::-1]))
            orders = [sides]
        tried = [
            ([router.into(side, *read) for side, read in zip(order, reads, strict=True)], order)
            for order in orders
        ]
        (first, second), order = min(tried, key=lambda each: sum(way.cost for way in each[0]))
        self.take(first)
        # The first may have brought parts that the second can share, or taken its register.
        if second.cost or first.clashes(second):
            second = router.into(order[1], *reads[1])
        self.take(second)
