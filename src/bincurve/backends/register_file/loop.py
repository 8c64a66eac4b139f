"""Modulo scheduling of one round, by a search that is bounded in steps.

A round may finish during the next one. Each loop variable keeps one register, so its update must
come after the round's last read of it and in time for the next round's first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

from bincurve.backends.register_file.leaks import Progress, claims_show_key
from bincurve.backends.register_file.plan import StoragePlan
from bincurve.backends.register_file.router import Claim, Router
from bincurve.ir.graph import KEY_CONDITIONS, Op, Value, ancestry
from bincurve.machine import parts

_STEP_LIMIT = 2500


@dataclass(frozen=True)
class Round:
    period: int
    claims: list[Claim]
    products: list[int]
    written: dict[Value, int]
    advance: int  # the last cycle that sees this round's key bit


def words_read(claim: Claim, stored: set[Value]) -> tuple[Value, ...]:
    """The stored values that a read port's claim may address."""
    if claim.value is None:
        return ()
    return (claim.value,) if claim.value in stored else claim.value.args


class LoopSearch:
    def __init__(self, plan: StoragePlan) -> None:
        self.plan = plan
        formula = plan.algorithm
        self.variables = {update: formula.graph.carried(n) for n, update in formula.updates.items()}
        body = set(formula.sections()[1])
        cone = ancestry(self.variables, plan.parts_of)
        inside = [v for v in cone if v in body or (v.op is Op.POWER and v.args[0] in body)]
        self.roots = plan.in_order([v for v in inside if v in plan.stored and v.args])
        self.invariants = [v for v in cone if v in plan.stored and v not in inside]
        self.product_count = sum(value.op is Op.MUL for value in inside)
        self.read_ports = {port.name for port in plan.machine.of_kind(parts.ReadPort)}
        lasting = {*self.invariants, *(v for v in plan.stored if v.op is Op.INPUT)}
        self.spare_words = plan.machine.words - len(self.variables) - len(lasting)
        self.steps = 0

    @property
    def shortest_period(self) -> int:
        """The multiplier's load, or two dependent products and the slot that they contend for."""
        unit = self.plan.unit
        return max(self.product_count * unit.interval, 2 * unit.latency + 1)

    def find(self, period: int) -> Round | None:
        temporaries = [root for root in self.roots if root not in self.variables]
        # Where there are more writes than cycles, some values must live on the bypasses alone.
        for skipped in combinations(temporaries[::-1], max(0, len(self.roots) - period)):
            self.steps = 0
            router = self._router(period, self.plan.stored.difference(skipped))
            if found := self._place(router, [root for root in self.roots if root not in skipped]):
                return found
        return None

    def _router(self, period: int, stored: set[Value]) -> Router:
        slack = period - self.product_count * self.plan.unit.interval
        router = Router(self.plan.machine, stored, period, slack=slack)
        router.written = dict.fromkeys([*self.invariants, self.plan.algorithm.graph.one], -1)
        if self.plan.algorithm.graph.one not in stored:
            del router.written[self.plan.algorithm.graph.one]
        return router

    def _record(self, router: Router, root: Value, cycle: int) -> None:
        assert router.period
        router.written[root], router.overwritten[root] = cycle, cycle + router.period
        if variable := self.variables.get(root):
            router.written[variable], router.overwritten[variable] = cycle - router.period, cycle

    def _place(self, router: Router, roots: list[Value], done: int = 0) -> Round | None:
        if done == len(roots):
            return self._reroute(router, roots)
        root, mark = roots[done], router.mark()
        # Which operand takes which port matters only to the last root, which gets what is left.
        routes = 2 if done == len(roots) - 2 else 1
        for cycles in self._slots(router, root):
            placed = False
            for cycle in islice(self._drafts(router, root, cycles), routes):
                placed = True
                self._record(router, root, cycle)
                is_sound = self._fits(router) and not self._shows_key(router, Progress.DRAFT)
                if is_sound and (found := self._place(router, roots, done + 1)):
                    return found
                router.written.pop(root)
                router.written.pop(self.variables.get(root, root), None)
            router.undo(mark)
            # For the first root, a later start would only rotate the same schedules.
            if self.steps > _STEP_LIMIT or (placed and done == 0):
                break
        return None

    def _drafts(self, router: Router, root: Value, cycles: range) -> Iterator[int]:
        for cycle in cycles:
            self.steps += 1
            for _ in router.store(root, cycle, may_copy=root in self.plan.copies):
                if self._suits_reads(router, root, cycle):
                    yield cycle

    def _slots(self, router: Router, root: Value) -> Iterator[range]:
        """Cycles for the root's write, in groups of which any one is as good as another."""
        assert router.period
        unit, end = self.plan.unit, 2 * router.period
        ready = max([0, *(router.written.get(value, 0) for value in self.plan.reads(root))])
        if unit.interval == 1:
            last = min(end, ready + unit.latency + router.period + 1)
            yield from (range(cycle, cycle + 1) for cycle in range(ready, last))
        elif root in self.plan.multiplies:
            drives = range(self.plan.earliest_product(root, router.written), end)
            free = islice(filter(router.multiplier_is_free, drives), 16)
            yield from (range(cycle, cycle + 2) for cycle in free)
        else:
            # At once, or else in the quiet middle of one of the products that follow.
            quiet = ready + 1 + (unit.interval // 2 if unit.interval > 10 else unit.interval)
            starts = [ready + 1, *range(quiet, ready + router.period, unit.interval)]
            yield from (range(cycle, cycle + min(6, unit.interval)) for cycle in starts)

    def _suits_reads(self, router: Router, root: Value, cycle: int) -> bool:
        """Whether this update fits the reads so far, if a bypass can serve the earliest."""
        assert router.period
        variable = self.variables.get(root)
        return cycle < 2 * router.period and all(
            cycle - router.period <= claim.cycle <= cycle
            for claim in router.claims.values()
            if variable
            and claim.node in self.read_ports
            and variable in words_read(claim, router.stored)
        )

    def _reroute(self, draft: Router, roots: list[Value]) -> Round | None:
        """Routes again with every write known, so that bypasses stand where they are needed."""
        assert draft.period
        router = self._router(draft.period, draft.stored)
        for root in roots:
            self._record(router, root, draft.written[root])

        def route(done: int) -> Round | None:
            is_complete = done == len(roots)
            if self._shows_key(router, Progress.COMPLETE if is_complete else Progress.PARTIAL):
                return None
            if is_complete:
                return self._finish(router, roots)
            root = roots[done]
            for _ in router.store(root, draft.written[root], may_copy=root in self.plan.copies):
                self.steps += 1
                if self.steps > _STEP_LIMIT:
                    break
                if found := route(done + 1):
                    return found
            return None

        return route(0)

    def _fits(self, router: Router) -> bool:
        """Whether the round's temporaries fit the words that the loop variables leave."""
        period = router.period
        assert period
        last_read: dict[Value, int] = {}
        for claim in router.claims.values():
            if claim.node in self.read_ports and claim.value in self.roots:
                last_read[claim.value] = max(last_read.get(claim.value, 0), claim.cycle)
        spans = [
            (router.written[v], last) for v, last in last_read.items() if v not in self.variables
        ]
        return all(
            sum((moment - first) % period < last - first for first, last in spans)
            <= self.spare_words
            for moment, _ in spans
        )

    def _shows_key(self, router: Router, progress: Progress) -> bool:
        if not self.plan.algorithm.hides_key:
            return False
        return claims_show_key(router, self.variables, progress)

    def _finish(self, router: Router, roots: list[Value]) -> Round | None:
        assert router.period
        keyed = [
            claim.cycle
            for claim in router.claims.values()
            if claim.node in self.read_ports and claim.value and claim.value.label in KEY_CONDITIONS
        ]
        advance = max(router.period - 1, *keyed)
        if advance - router.period >= min(router.period - 1, *keyed) or not self._fits(router):
            return None
        return Round(
            router.period,
            list(router.claims.values()),
            list(router.products.values()),
            {root: router.written[root] for root in roots},
            advance,
        )
