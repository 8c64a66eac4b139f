"""Fits a formula to a register-file machine, and assembles the program.

All of it is laid on one timeline with two rounds. The first belongs to the prologue; the second,
with the first one's tail in it, is the loop that repeats.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from bincurve.program import machine as parts
from bincurve.program.graph import KEY_CONDITIONS, Formula, Op, Value, ancestry
from bincurve.program.machine import Machine
from bincurve.program.program import ACCEPT, ADVANCE, FIRST_KEY_CYCLE, RELEASE, Program, When
from bincurve.schedule import straight
from bincurve.schedule.allocate import Lifetime, allocate
from bincurve.schedule.loop import LoopSearch, Round, words_read
from bincurve.schedule.plan import Plan, Unschedulable
from bincurve.schedule.router import Claim, Router
from bincurve.schedule.timeline import Timeline

_PERIODS_TO_TRY = 16


def schedule(formula: Formula, machines: Sequence[Machine]) -> tuple[int, Program]:
    """The program for the first machine that reaches the shortest round, and that one's index."""
    searches = [LoopSearch(Plan(formula, machine)) for machine in machines]
    shortest = min(search.shortest_period for search in searches)
    problem = Unschedulable(f"no ladder round fits in {shortest + _PERIODS_TO_TRY - 1} cycles")
    for period in range(shortest, shortest + _PERIODS_TO_TRY):
        for index, search in enumerate(searches):
            if period < search.shortest_period or not (found := search.find(period)):
                continue
            for in_order in (False, True):
                try:
                    program = Layout(search, found, in_order).program()
                except Unschedulable as error:
                    problem = error
                else:
                    return index, program
    raise problem


class Layout:
    def __init__(self, search: LoopSearch, round_: Round, in_order: bool) -> None:
        self.plan = plan = search.plan
        self.search, self.round = search, round_
        self.router = Router(plan.machine, plan.stored)
        self.word_of = search.variables | {
            value: plan.formula.graph.carried(name)
            for name, initial in plan.initials.items()
            for value in (initial, plan.formula.graph.final(name))
        }
        before, after = self._straight_roots()
        straight.place_all(plan, self.router, before, in_order=False)
        self.start = next(start for start in count(FIRST_KEY_CYCLE) if self._lay_rounds(start))
        self.loop_start = self.start + round_.period
        self.router.floor = self.loop_start + round_.period
        self.router.known_from = dict.fromkeys(KEY_CONDITIONS, self.loop_start + round_.advance + 1)
        for name, update in plan.formula.updates.items():
            final = plan.formula.graph.final(name)
            self.router.written[final] = self.loop_start + round_.written[update]
        order = after if in_order else straight.by_urgency(plan, after)
        straight.place_all(plan, self.router, order, in_order=in_order)
        self.end = straight.release(plan, self.router)

    def _straight_roots(self) -> tuple[list[Value], list[Value]]:
        plan = self.plan

        def roots(goals: Sequence[Value]) -> list[Value]:
            cone = ancestry(goals, plan.reads)
            return plan.in_order([v for v in cone if v in plan.stored and v.op is not Op.FINAL])

        inputs = roots([value for value in plan.stored if value.op is Op.INPUT])
        early = roots([*inputs, *self.search.invariants, *plan.initials.values()])
        late = roots([*plan.formula.results.values(), *plan.formula.flags.values()])
        return inputs + [v for v in early if v not in inputs], [v for v in late if v not in early]

    def _lay_rounds(self, start: int) -> bool:
        """Claims both rounds from this cycle on, unless the prologue is in the way."""
        router, period = self.router, self.round.period
        if max(claim.cycle for claim in router.claims.values()) >= start + period:
            return False
        if not all(router.multiplier_is_free(start + shown) for shown in self.round.products):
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
            router.products |= {(offset, shown): offset + shown for shown in self.round.products}
        if self._feed_first_round(start):
            return True
        router.undo(mark)
        return False

    def _feed_first_round(self, start: int) -> bool:
        """The first round has no round before it to fill its bypasses, so this fills them."""
        (bus,) = self.router.write_port.sources
        tapped = {(c.value, c.cycle) for c in self.round.claims if c.setting == bus}
        for name, initial in self.plan.initials.items():
            carried = self.plan.formula.graph.carried(name)
            for cycle in sorted(start + t for value, t in tapped if value is carried):
                just_written = self.router.written[initial] == cycle
                if not (just_written or self.router.show([(initial, bus, cycle)])):
                    return False
        return True

    def _words_read(self, claim: Claim) -> tuple[Value, ...]:
        if claim.node not in self.search.read_ports:
            return ()
        return words_read(claim, self.plan.stored)

    def _lifetimes(self) -> dict[Value, list[Lifetime]]:
        writes: dict[Value, list[int]] = defaultdict(list)
        reads: dict[Value, list[int]] = defaultdict(list)
        for claim in self.router.claims.values():
            if claim.node == self.router.write_port.name and claim.value:
                writes[self.word_of.get(claim.value, claim.value)].append(claim.cycle)
            for word in self._words_read(claim):
                reads[self.word_of.get(word, word)].append(claim.cycle)
        lifetimes = {}
        for word, cycles in reads.items():
            first, last = min(writes[word]), max(cycles)
            if word in self.round.written:
                period = self.round.period
                lifetimes[word] = [(first, last - period), (first + period, last)]
            elif word.op is Op.CARRIED or word in self.search.invariants:
                lifetimes[word] = [(first, max(last, self.router.floor))] * 2
            else:
                lifetimes[word] = [(first, last)]
        return lifetimes

    def program(self) -> Program:
        lifetimes = self._lifetimes()
        follows = {v: self.plan.parts_of(v)[0] for v in lifetimes if v.op is Op.POWER}
        address = allocate(lifetimes, follows)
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
        ports = {node.name for node in self.plan.machine.of_kind(parts.Input)}
        timeline.set(max(c.cycle for c in self.router.claims.values() if c.node in ports), ACCEPT)
        for offset in (self.start, self.loop_start):
            timeline.set(offset + self.round.advance, ADVANCE)
        timeline.set(self.end, RELEASE)
        machine, key_bits = self.plan.machine, self.plan.formula.graph.field.m
        reads = self.search.read_ports
        passive = reads | {select.name for select in machine.of_kind(parts.Select)}
        fetching = {r.name for r in machine.of_kind(parts.Register) if r.sources[0] in reads}
        return timeline.program(self.loop_start, self.router.floor, key_bits, passive, fetching)

    def _enter(self, timeline: Timeline, claim: Claim, address: dict[Value, int]) -> None:
        value, cycle = claim.value, claim.cycle - claim.lead
        if value is None:
            return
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
            case parts.ZeroTest():
                timeline.set(cycle, claim.node, claim.setting, f"test {value}")
            case _ if claim.setting is not None:
                timeline.set(cycle, claim.node, claim.setting)
