"""Fits an algorithm to a register-file machine, and assembles the program.

All of it is laid on one timeline. A loop has two rounds there: the first belongs to the prologue;
the second, with the first one's tail in it, is the one that repeats.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import count

from bincurve.backends.register_file import straight
from bincurve.backends.register_file.allocate import Lifetime, allocate
from bincurve.backends.register_file.leaks import Progress, claims_show_key
from bincurve.backends.register_file.loop import LoopSearch, Round, words_read
from bincurve.backends.register_file.plan import StoragePlan
from bincurve.backends.register_file.router import Claim, Router
from bincurve.errors import Unschedulable
from bincurve.ir.algorithm import COLUMNS, Algorithm
from bincurve.ir.graph import KEY_CONDITIONS, Op, Value, ancestry
from bincurve.machine import parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import (
    ACCEPT,
    ADVANCE,
    FIRST_KEY_CYCLE,
    LAST_INPUT_CYCLE,
    RELEASE,
    Program,
    Step,
    When,
    fold,
)
from bincurve.machine.timeline import Timeline

_PERIODS_TO_TRY = 16


def schedule(algorithm: Algorithm, machines: Sequence[Machine]) -> tuple[int, Program]:
    """The program for the first machine that reaches the shortest round, and that one's index."""
    if algorithm.loop is None:
        plan = StoragePlan(algorithm, machines[0])
        try:
            return 0, StraightLayout(plan, in_order=False).program()
        except Unschedulable:
            return 0, StraightLayout(plan, in_order=True).program()
    plans = [StoragePlan(algorithm, machine) for machine in machines]
    searches = [LoopSearch(plan) for plan in plans]
    shortest = min(search.shortest_period for search in searches)
    periods = range(shortest, shortest + _PERIODS_TO_TRY)
    problem = Unschedulable(f"no ladder round fits in {periods[-1]} cycles")
    for period in periods:
        for index, search in enumerate(searches):
            if period < search.shortest_period or not (found := search.find(period)):
                continue
            for in_order in (False, True):
                try:
                    return index, LoopLayout(search, found, in_order).program()
                except Unschedulable as error:
                    problem = error
    raise problem


class _Layout(ABC):
    """The claims that place every value, and the program that they amount to."""

    def __init__(self, plan: StoragePlan) -> None:
        self.plan = plan
        self.router = Router(
            plan.machine,
            plan.stored,
            table=plan.table,
            last_input_cycle=LAST_INPUT_CYCLE - plan.machine.dispatch_cycles,
        )
        self.read_ports = {port.name for port in plan.machine.of_kind(parts.ReadPort)}
        self.word_of: dict[Value, Value] = {}  # the loop variable whose word a value shares
        self.end = 0

    def _roots(self, goals: Sequence[Value]) -> list[Value]:
        plan = self.plan
        cone = ancestry(goals, plan.reads)
        return plan.in_order([v for v in cone if v in plan.stored and v.op is not Op.FINAL])

    def _input_roots(self) -> list[Value]:
        return self._roots([value for value in self.plan.stored if value.op is Op.INPUT])

    def _finish(self, placed: Sequence[Value], in_order: bool) -> None:
        """Places all else that the results and the flags need."""
        plan, algorithm = self.plan, self.plan.algorithm
        needed = self._roots([*algorithm.results.values(), *algorithm.flags.values()])
        rest = [root for root in needed if root not in placed]
        # The recoder hides a table's time. Built as written, it keeps far fewer values alive.
        cells = set(plan.cells.values())
        after_table = max((n + 1 for n, root in enumerate(rest) if root in cells), default=0)
        table, others = rest[:after_table], rest[after_table:]
        order = table + (others if in_order else straight.by_urgency(plan, others))
        straight.place_all(plan, self.router, order, in_order=in_order)
        self.end = straight.release(plan, self.router)

    def _words_read(self, claim: Claim) -> tuple[Value, ...]:
        return words_read(claim, self.plan.stored) if claim.node in self.read_ports else ()

    def _spans(self, word: Value, first: int, last: int) -> list[Lifetime]:
        return [(first, last)]

    def _lifetimes(self) -> dict[Value, list[Lifetime]]:
        writes: dict[Value, list[int]] = defaultdict(list)
        reads: dict[Value, list[int]] = defaultdict(list)
        for claim in self.router.claims.values():
            if claim.node == self.router.write_port.name and claim.value:
                writes[self.word_of.get(claim.value, claim.value)].append(claim.cycle)
            for word in self._words_read(claim):
                reads[self.word_of.get(word, word)].append(claim.cycle)
        return {word: self._spans(word, min(writes[word]), max(reads[word])) for word in reads}

    def _timeline(self) -> Timeline:
        lifetimes = self._lifetimes()
        follows = {v: self.plan.parts_of(v)[0] for v in lifetimes if v.op is Op.POWER}
        address = allocate(lifetimes, follows, hides_key=self.plan.algorithm.hides_key)
        if (needed := max(address.values()) + 1) > self.plan.machine.words:
            raise Unschedulable(
                f"the register file has {self.plan.machine.words} words, but {needed} are needed"
            )
        address |= {value: address[word] for value, word in self.word_of.items()}
        timeline = Timeline()
        for claim in self.router.claims.values():
            self._enter(timeline, claim, address)
        # A serial machine has steps that only read, which would otherwise pass for waits.
        for claim in self.router.claims.values() if self.plan.unit.serial else ():
            if self._words_read(claim) and not timeline.has_note(claim.cycle):
                timeline.note(claim.cycle, f"read {claim.value}")
        for (entry, column), root in self.plan.cells.items():
            (port,) = self.plan.machine.of_kind(parts.TableWrite)
            cycle = self.router.written[root]
            if self.plan.table and self.plan.table.write_delay:
                timeline.set(cycle, port.sources[0])
                cycle += self.plan.table.write_delay
            timeline.set(cycle, port.name, 4 * entry + COLUMNS.index(column), f"to entry {entry}")
        ports = {node.name for node in self.plan.machine.of_kind(parts.Input)}
        taken = (claim.cycle for claim in self.router.claims.values() if claim.node in ports)
        timeline.set(max(taken, default=0), ACCEPT)
        timeline.set(self.end, RELEASE)
        return timeline

    def _folded(self, steps: Sequence[Step]) -> tuple[Step, ...]:
        machine, reads = self.plan.machine, self.read_ports
        passive = reads | {select.name for select in machine.of_kind(parts.Select)}
        fetching = {r.name for r in machine.of_kind(parts.Register) if r.sources[0] in reads}
        return fold(steps, passive, fetching)

    @abstractmethod
    def program(self) -> Program: ...

    def _enter(self, timeline: Timeline, claim: Claim, address: dict[Value, int]) -> None:
        value, cycle = claim.value, claim.cycle - claim.lead
        if value is None:
            return
        if claim.node in (self.router.write_port.name, self.router.multiplier.name):
            timeline.work_for(cycle, value)
        match self.plan.machine.nodes[claim.node]:
            case parts.ReadPort() if value in address:
                timeline.set(cycle, claim.node, address[value])
            case parts.ReadPort():
                timeline.set(cycle, claim.node, When(value.label, *map(address.get, value.args)))
            case parts.WritePort() if value in address:
                timeline.set(cycle, claim.node, address[value], f"r{address[value]} = {value}")
            case parts.WritePort():
                timeline.note(cycle, f"form {value}")
            case parts.Multiplier() if claim.setting:
                what = value.expression() if value.op is Op.MUL else f"{value}"
                timeline.set(cycle, claim.node, 1, f"issue {what}")
            case parts.Checksum():
                timeline.set(cycle, claim.node, 1, f"checksum {value}")
            case parts.Test():
                timeline.set(cycle, claim.node, claim.setting, f"test {value}")
            case _ if claim.setting is not None:
                timeline.set(cycle, claim.node, claim.setting)


class StraightLayout(_Layout):
    def __init__(self, plan: StoragePlan, *, in_order: bool) -> None:
        super().__init__(plan)
        inputs = self._input_roots()
        straight.place_all(plan, self.router, inputs, in_order=False)
        self.router.floor = 1
        self.router.known_from = dict.fromkeys(KEY_CONDITIONS, FIRST_KEY_CYCLE)
        self._finish(inputs, in_order)

    def program(self) -> Program:
        return Program(self._folded(self._timeline().steps(0)))


class LoopLayout(_Layout):
    def __init__(self, search: LoopSearch, round_: Round, in_order: bool) -> None:
        super().__init__(search.plan)
        plan, graph = search.plan, search.plan.algorithm.graph
        self.search, self.round = search, round_
        self.word_of = search.variables | {
            value: graph.carried(name)
            for name, initial in plan.initials.items()
            for value in (initial, graph.final(name))
        }
        inputs = self._input_roots()
        early = self._roots([*inputs, *search.invariants, *plan.initials.values()])
        before = inputs + [root for root in early if root not in inputs]
        straight.place_all(plan, self.router, before, in_order=False)
        self.start = next(start for start in count(FIRST_KEY_CYCLE) if self._lay_rounds(start))
        self.loop_start = self.start + round_.period
        self.router.floor = self.loop_start + round_.period
        self.router.known_from = dict.fromkeys(KEY_CONDITIONS, self.loop_start + round_.advance + 1)
        for name, update in plan.algorithm.updates.items():
            self.router.written[graph.final(name)] = self.loop_start + round_.written[update]
        if plan.algorithm.hides_key:
            finals = {update: graph.final(name) for name, update in plan.algorithm.updates.items()}
            self.router.objects = partial(
                claims_show_key, variables=finals, progress=Progress.COMPLETE
            )
        self._finish(before, in_order)

    def _lay_rounds(self, start: int) -> bool:
        """Claims both rounds from this cycle on, unless the prologue is in the way."""
        router, period = self.router, self.round.period
        if max(claim.cycle for claim in router.claims.values()) >= start + period:
            return False
        if not all(router.multiplier_is_free(start + driven) for driven in self.round.products):
            return False
        ready = {self.word_of.get(value, value): cycle for value, cycle in router.written.items()}
        mark = router.mark()
        for offset in (start, start + period):
            for claim in self.round.claims:
                moved = claim._replace(cycle=claim.cycle + offset)
                held = router.claims.setdefault((claim.node, moved.cycle), moved)
                shared = claim.value and claim.value.is_constant and held.value is claim.value
                if (held is not moved and not shared) or any(
                    ready.get(word, -1) >= moved.cycle for word in self._words_read(claim)
                ):
                    router.undo(mark)
                    return False
            router.products |= {(offset, driven): offset + driven for driven in self.round.products}
        if self._feed_first_round(start):
            return True
        router.undo(mark)
        return False

    def _feed_first_round(self, start: int) -> bool:
        """The first round has no round before it to fill its bypasses, so this fills them."""
        router, bus = self.router, self.router.bus
        tapping = {node.name for node in self.plan.machine.of_kind(parts.Select) if node.taps}
        taps = {bus.name, *bus.sources} if isinstance(bus, parts.Select) else set()
        tapped = [
            claim for claim in self.round.claims if claim.node in tapping and claim.setting in taps
        ]
        for name, initial in self.plan.initials.items():
            carried = self.plan.algorithm.graph.carried(name)
            for claim in (claim for claim in tapped if claim.value is carried):
                cycle = start + claim.cycle
                just_written = router.written[initial] == cycle
                if not (just_written or router.drive([(initial, bus.name, cycle)])):
                    return False
                if claim.setting != bus.name and not router.bus_passes_straight(cycle):
                    return False
        return True

    def _spans(self, word: Value, first: int, last: int) -> list[Lifetime]:
        if word in self.round.written:
            return [(first, last - self.round.period), (first + self.round.period, last)]
        if word.op is Op.CARRIED or word in self.search.invariants:
            return [(first, max(last, self.router.floor))] * 2
        return [(first, last)]

    def program(self) -> Program:
        timeline, loop = self._timeline(), self.plan.algorithm.loop
        assert loop
        for offset in (self.start, self.loop_start):
            timeline.set(offset + self.round.advance, ADVANCE)
        start, end = self.loop_start, self.router.floor
        sections = timeline.steps(0, start), timeline.steps(start, end), timeline.steps(end)
        prologue, body, epilogue = map(self._folded, sections)
        return Program(prologue, body, epilogue, loop.rounds)
