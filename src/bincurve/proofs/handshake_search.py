"""Visits every state that a core's handshake logic can reach, under any lawful caller.

Operands are X throughout, so whatever stays known holds for all of them. The search begins with a
reset from the state that is all X, which stands for a reset at any moment. It then branches on
all that a caller may do, until no new state turns up.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from bincurve.formats.manifest import Folder, default_max_cycles
from bincurve.interface.ports import ACCEPT_WITHIN, IDLE_WITHIN
from bincurve.proofs.design import Unit
from bincurve.proofs.ternary import ANY_STATE, Run, Ternary, bits

DRIVEN = ("rst_i", "in_valid_i", "out_ready_i", "curve_i", "op_i", "test_enable_i")
HANDSHAKE = ("in_ready_o", "out_valid_o")
MULTIPLIER_CONTROLS = ("start_i", "wipe_i", "rst_i", "field_i")

_MOST_STATES = 300_000


class Rule(Enum):
    RESET = auto()
    ENDS = auto()
    CONSTANT_TIME = auto()
    MULTIPLIER_USE = auto()


class Phase(Enum):
    RESTING = auto()  # since a reset or a taken result
    OFFERED = auto()
    BUSY = auto()
    HOLDING = auto()


_ANSWERS_TO_A_RESULT = (("0", "stall", Phase.HOLDING), ("1", "take", Phase.RESTING))


class Asked(NamedTuple):
    """The values of the ports that may decide a request's time."""

    curve: int
    operation: int


_FIRST = Asked(0, 0)


@dataclass(frozen=True)
class Situation:
    state: int
    phase: Phase
    elapsed: int = 0  # in this phase; at rest, it stops at IDLE_WITHIN
    early_by: int = 0  # the request came this long before the core had to be idle
    asked: Asked = _FIRST
    since_start: int | None = None  # of a serial multiplier's product that is under way


@dataclass(frozen=True)
class Violation(Exception):
    rule: Rule
    what: str


class Search:
    def __init__(self, folder: Folder, circuit: Ternary, multiplier: Unit | None) -> None:
        self._folder, self._circuit, self._multiplier = folder, circuit, multiplier
        self._widths = {port: folder.ports.get(port, 0) for port in ("curve_i", "op_i")}
        self._came_from: dict[Situation, tuple[Situation | None, str]] = {}
        self._current: Situation | None = None
        self.violations: dict[Rule, str] = {}  # the first of each, with the way to it
        # The cycles for which an idle core leaves a request waiting, and those that follow.
        self.waits: dict[Asked, int] = {}
        self.work: dict[Asked, int] = {}

    def explore(self) -> None:
        reset = self._circuit.run(ANY_STATE, {"rst_i": "1", "test_enable_i": "0"}, 1, {})
        first = Situation(reset.state, Phase.RESTING)
        self._came_from[first] = None, "reset"
        pending = deque([first])
        while pending:
            self._current = pending.popleft()
            try:
                for event, situation in self._successors(self._current):
                    if situation not in self._came_from:
                        self._came_from[situation] = self._current, event
                        pending.append(situation)
            except Violation as violation:
                self._record(violation)
            if len(self._came_from) > _MOST_STATES:
                self._record(Violation(Rule.ENDS, "the core's state never repeats"))
                return

    def _record(self, violation: Violation) -> None:
        if violation.rule not in self.violations:
            self.violations[violation.rule] = f"{violation.what}, after: {self._history()}"

    def _history(self) -> str:
        events: list[str] = []
        situation = self._current
        while situation:
            situation, event = self._came_from[situation]
            if event and event not in events[-1:]:
                events.append(event)
        return ", ".join(reversed(events))

    def _successors(self, now: Situation) -> Iterator[tuple[str, Situation]]:
        match now.phase:
            case Phase.RESTING:
                return self._resting(now)
            case Phase.OFFERED if self._folder.interface.holds_inputs:
                return self._offered_until_the_result(now)
            case Phase.OFFERED:
                return self._offered(now)
            case Phase.BUSY:
                return self._busy(now)
        return self._holding(now)

    def _resting(self, now: Situation) -> Iterator[tuple[str, Situation]]:
        run, after = self._run(now, {"in_valid_i": "0"})
        if run.watched["out_valid_o"] != "0":
            raise Violation(self._rule_at_rest(), "out_valid_o may be high without a request")
        yield "wait", replace(after, elapsed=min(after.elapsed, IDLE_WITHIN))
        early_by = IDLE_WITHIN - now.elapsed
        for curve, operation in product(*(range(1 << width) for width in self._widths.values())):
            event = "request" + (f" on curve {curve}" if self._widths["curve_i"] else "")
            event += f" for operation {operation}" if self._widths["op_i"] else ""
            asked = Asked(curve, operation)
            yield (
                event,
                replace(now, phase=Phase.OFFERED, elapsed=0, early_by=early_by, asked=asked),
            )

    def _rule_at_rest(self) -> Rule:
        """Until a request has been taken, only the reset can be to blame."""
        return Rule.ENDS if self.work else Rule.RESET

    def _offered(self, now: Situation) -> Iterator[tuple[str, Situation]]:
        selector = dict(zip(self._widths, map(bits, now.asked, self._widths.values()), strict=True))
        run, after = self._run(now, {"in_valid_i": "1", **selector})
        ready, valid = (run.watched[port] for port in HANDSHAKE)
        if "X" in (ready, valid):
            rule = Rule.CONSTANT_TIME if self.work else Rule.RESET
            raise Violation(rule, "an operand, or a leftover, decides when a request is taken")
        if valid == "1":
            raise Violation(Rule.ENDS, "out_valid_o rises before the request is taken")
        if ready == "0" and after.elapsed >= now.early_by + ACCEPT_WITHIN:
            raise Violation(Rule.ENDS, f"a request still waits after {after.elapsed} cycles")
        if ready == "0":
            yield "", after
            return
        if now.early_by == 0:
            self._expect_constant(self.waits, now.asked, after.elapsed, "is taken")
        yield "", replace(after, phase=Phase.BUSY, elapsed=0, early_by=0)

    def _offered_until_the_result(self, now: Situation) -> Iterator[tuple[str, Situation]]:
        offer, limit = {"in_valid_i": "1"}, (self._folder.longest or 0) + IDLE_WITHIN + 1
        run, _ = self._run(now, offer, limit)
        seen = [run.watched[port] for port in HANDSHAKE]
        if "X" in seen:
            where = f"{run.cycles} cycles into a request"
            raise Violation(Rule.CONSTANT_TIME, f"an input reaches the handshake {where}")
        if seen != ["1", "1"]:
            raise Violation(Rule.ENDS, "in_ready_o and out_valid_o do not rise together, in time")
        if now.early_by == 0:
            self.waits[now.asked] = 0
            self._expect_constant(self.work, now.asked, run.cycles - 1, "ends")
        before = self._run(now, offer, run.cycles - 1)[1]
        for ready, event, phase in _ANSWERS_TO_A_RESULT:
            after = self._run(before, offer | {"out_ready_i": ready})[1]
            yield f"result, {event}", replace(after, phase=phase, elapsed=0, early_by=0)

    def _busy(self, now: Situation) -> Iterator[tuple[str, Situation]]:
        longest = self._folder.longest or default_max_cycles(self._folder.m)
        if now.elapsed > longest:
            raise Violation(Rule.ENDS, f"out_valid_o is still low after {longest} cycles")
        # Ever longer runs: those that began in different states soon meet, and go on as one.
        limit = (1 << now.elapsed.bit_length()) - now.elapsed
        run, after = self._run(now, {}, limit)
        ready, valid = (run.watched[port] for port in HANDSHAKE)
        if "X" in (ready, valid):
            where = f"{after.elapsed} cycles into a request"
            raise Violation(Rule.CONSTANT_TIME, f"an input reaches the handshake {where}")
        if ready != "0":
            raise Violation(Rule.ENDS, "in_ready_o may rise again before the result is taken")
        if valid == "0":
            yield "", after
            return
        self._expect_constant(self.work, now.asked, after.elapsed - 1, "ends")
        # The caller answers in the cycle in which it first sees the result, so that is run again.
        before = self._run(now, {}, run.cycles - 1)[1] if run.cycles > 1 else now
        yield "result", replace(before, phase=Phase.HOLDING, elapsed=0)

    def _holding(self, now: Situation) -> Iterator[tuple[str, Situation]]:
        for ready, event, phase in _ANSWERS_TO_A_RESULT:
            run, after = self._run(now, {"out_ready_i": ready})
            if [run.watched[port] for port in HANDSHAKE] != ["0", "1"]:
                raise Violation(Rule.ENDS, "the handshake may change while a result waits")
            # Once no product is under way, nothing here depends on what was asked.
            asked = _FIRST if after.since_start is None else after.asked
            yield event, replace(after, phase=phase, elapsed=0, asked=asked)

    def _expect_constant(
        self, found: dict[Asked, int], asked: Asked, cycles: int, does: str
    ) -> None:
        if found.setdefault(asked, cycles) != cycles:
            what = f"a request {does} after {cycles} cycles, and another after {found[asked]}"
            raise Violation(Rule.CONSTANT_TIME, what)

    def _run(
        self, now: Situation, inputs: Mapping[str, str], limit: int = 1
    ) -> tuple[Run, Situation]:
        curves = self._folder.curves
        # A number that is no curve's runs as curve 0.
        on = curves[now.asked.curve if now.asked.curve < len(curves) else 0]
        field = bits(1 << on.index, len(curves))
        run = self._circuit.run(
            now.state,
            {"rst_i": "0", "test_enable_i": "0", **inputs},
            limit,
            {"multiplier.field_i": field},
        )
        since_start = self._follow_multiplier(now, run, on.curve.m, field)
        return run, replace(
            now, state=run.state, elapsed=now.elapsed + run.cycles, since_start=since_start
        )

    def _follow_multiplier(self, now: Situation, run: Run, m: int, field: str) -> int | None:
        """Holds the core to the rules that the multiplier's proof takes for granted."""
        unit = self._multiplier
        if unit is None:
            return None
        quiet = {"start_i": "0", "wipe_i": "0", "rst_i": "0", "field_i": field}
        seen = {port: run.watched.get(f"multiplier.{port}", quiet[port]) for port in quiet}
        age = None if now.since_start is None else now.since_start + run.cycles
        start = seen.pop("start_i")
        if start == "X" or (start == "1" and age is not None and age < unit.interval(m)):
            self._record(Violation(Rule.MULTIPLIER_USE, "it may be started while it is busy"))
        if start == "1":
            age = 0
        if age is None or age > unit.latency(m):
            return None
        if disturbing := [port for port in seen if seen[port] != quiet[port]]:
            what = f"its {disturbing[0]} may change during a product"
            self._record(Violation(Rule.MULTIPLIER_USE, what))
        return age
