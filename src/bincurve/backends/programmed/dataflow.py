"""Three-address code as a graph of values, from which a machine can select instructions.

Copies vanish, equal values become one node, and conditions that are constant are folded. What must
happen in its order, as a test or the end of a loop, is an event. Nodes and events stand on one
timeline, in the order of the code.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from bincurve.backends.programmed.code import (
    Constant,
    Instruction,
    Opcode,
    Place,
    Probe,
    Question,
)
from bincurve.backends.programmed.machine import Layout
from bincurve.errors import Unschedulable


class Kind(Enum):
    CONSTANT = auto()  # `detail` is the Constant
    INPUT = auto()  # `detail` is its place
    VARIABLE = auto()  # of a loop, as a pass begins
    FINAL = auto()  # the same after the loop; its argument is the variable
    OFFSET = auto()  # its argument plus `detail`
    LOOKUP = auto()  # `detail` is the Column, and `depends_on` the LATCH
    MUL = auto()
    ADD = auto()
    POWER = auto()  # its argument, squared `detail` times
    CHOICE = auto()  # its first argument if `depends_on` holds; `detail` is a key bit's Probe
    PLUS = auto()
    MINUS = auto()
    HALVE = auto()


class Held(NamedTuple):
    """The events whose outcome the processor holds at some moment, where that is known."""

    test: Event | None = None
    gather: Event | None = None
    latch: Event | None = None


@dataclass(eq=False)
class Node:
    kind: Kind
    args: tuple[Node, ...]
    detail: Hashable
    depends_on: Event | None
    held: Held  # where it stands on the timeline
    source: Instruction  # the one that first made it

    @property
    def constant(self) -> int | None:
        return self.detail.value if isinstance(self.detail, Constant) else None


@dataclass(eq=False)
class Event:
    """An instruction that computes nothing. `subject` is the value that it tests, or its key."""

    source: Instruction
    held: Held  # before it
    subject: Node | None = None
    # What variables take: at a loop's label, at its LOOP, or the result places at HALT.
    moves: dict[Node | int, Node] = field(default_factory=dict)


class Label(Enum):
    LABEL = "marks a place in the program"


class _KeyBit(NamedTuple):
    gather: Event
    probe: Probe


_Condition = bool | Event | _KeyBit


class Dataflow:
    """For code with no jump but LOOP, and no loop inside another."""

    def __init__(self, instructions: Sequence[Instruction], layout: Layout) -> None:
        self.timeline: list[Node | Event] = []
        self._layout, self._now, self._held = layout, instructions[0], Held()
        self._nodes: dict[Hashable, Node] = {}
        self._values: dict[Place, Node] = {}
        self._condition: _Condition = False
        self._last_result = self.zero = self._constant(Constant(0))
        self._borrows = False  # the last result is a difference that was really formed
        self._variables: dict[Place, Node] = {}  # of the loop that is being read
        self._written_in_loop: set[Place] = set()
        for address, self._now in enumerate(instructions):
            if self._now.labels:
                self._enter(instructions[address:])
            self._take(self._now)

    def power(self, base: Node, squarings: int) -> Node:
        """Every lower power is on the timeline before it, so a long one can be taken in steps."""
        if base.kind is Kind.POWER:
            assert isinstance(base.detail, int)
            squarings += base.detail
            base = base.args[0]
        node = base
        for count in range(1, squarings + 1) if base.constant not in (0, 1) else ():
            node = self._node(Kind.POWER, base, detail=count)
        return node

    # Values

    def _node(
        self, kind: Kind, *args: Node, detail: Hashable = None, depends_on: Event | None = None
    ) -> Node:
        key = kind, args, detail, depends_on
        if key not in self._nodes:
            self._nodes[key] = Node(kind, args, detail, depends_on, self._held, self._now)
            self.timeline.append(self._nodes[key])
        return self._nodes[key]

    def _constant(self, constant: Constant) -> Node:
        return self._node(Kind.CONSTANT, detail=constant)

    def _read(self, place: Place) -> Node:
        if isinstance(place, Constant):
            return self._constant(place)
        if place in self._layout.inputs.values():
            return self._node(Kind.INPUT, detail=place)
        if place not in self._values:
            raise Unschedulable(f"{place} is read outside the loop that computes it")
        return self._values[place]

    def _before_squaring(self, a: Node, b: Node) -> tuple[Node, Node, int]:
        """If both are squares, their sum or a choice between them is squared instead."""
        if (a.kind, b.kind) != (Kind.POWER, Kind.POWER):
            return a, b, 0
        assert isinstance(a.detail, int) and isinstance(b.detail, int)
        shared = min(a.detail, b.detail)
        return (
            self.power(a.args[0], a.detail - shared),
            self.power(b.args[0], b.detail - shared),
            shared,
        )

    def _add(self, a: Node, b: Node) -> Node:
        if self.zero in (a, b):
            return b if a is self.zero else a
        a, b, squarings = self._before_squaring(a, b)
        return self.power(self._node(Kind.ADD, a, b), squarings)

    def _mul(self, a: Node, b: Node) -> Node:
        if 1 in (a.constant, b.constant):
            return b if a.constant == 1 else a
        return self.power(a, 1) if a is b else self._node(Kind.MUL, a, b)

    def _choice(self, then: Node, otherwise: Node) -> Node:
        condition = self._condition
        if isinstance(condition, bool) or then is otherwise:
            return then if condition else otherwise
        then, otherwise, squarings = self._before_squaring(then, otherwise)
        event, probe = condition if isinstance(condition, _KeyBit) else (condition, None)
        choice = self._node(Kind.CHOICE, then, otherwise, detail=probe, depends_on=event)
        return self.power(choice, squarings)

    def _result(self, each: Instruction, operands: Sequence[Node]) -> Node:
        match each.opcode:
            case Opcode.CLEAR:
                return self.zero
            case Opcode.MUL | Opcode.SQUARE:
                return self._mul(*operands)
            case Opcode.ADD:
                return self._add(*operands)
            case Opcode.SELECT:
                return self._choice(*operands)
            case Opcode.HALVE:
                return self._node(Kind.HALVE, operands[0])
            case Opcode.OFFSET:
                return self._node(Kind.OFFSET, operands[0], detail=each.argument)
            case Opcode.LOOKUP:
                return self._node(Kind.LOOKUP, detail=each.argument, depends_on=self._held.latch)
        term = self._choice(operands[1], self.zero)
        self._borrows = each.opcode is Opcode.MINUS and term is not self.zero
        if term is self.zero:
            return operands[0]
        # No two differences are merged, since only the instruction that forms one has its borrow.
        distinction = len(self.timeline) if self._borrows else None
        return self._node(Kind[each.opcode.name], operands[0], term, detail=distinction)

    # Events

    def _event(self, source: Instruction, subject: Node | None = None) -> Event:
        self.timeline.append(event := Event(replace(source, labels=()), self._held, subject))
        return event

    def _take(self, each: Instruction) -> None:
        operands = list(map(self._read, each.reads))
        if each.d is not None:
            self._values[each.d] = self._last_result = self._result(each, operands)
        elif isinstance(question := each.argument, Question):
            self._condition = self._answer(question, operands)
        elif each.opcode is Opcode.RAISE:
            self._raise()
        elif each.opcode is Opcode.GATHER:
            self._held = self._held._replace(gather=self._event(each, operands[0]))
        elif each.opcode is Opcode.LATCH:
            self._held = self._held._replace(latch=self._event(each))
        elif each.opcode in (Opcode.BEGIN, Opcode.NEXT):
            self._event(each)
            self._held = self._held._replace(gather=None)
        elif each.opcode is Opcode.LOOP:
            self._leave()
        elif each.opcode is Opcode.HALT:
            written = (place for place in self._layout.results.values() if place in self._values)
            self._event(each).moves = {place: self._values[place] for place in written}
        else:
            raise Unschedulable(f"the machine has no {each.opcode.name}")

    def _answer(self, question: Question, operands: Sequence[Node]) -> _Condition:
        if question.probe in (Probe.BIT, Probe.FLIP):
            assert question.holds and not question.also
            return self._key_bit(question.probe, operands[0])
        so_far = self._condition if question.also else True
        known = self._known_answer(question.probe)
        if so_far is False or known is not None:
            return so_far if known == question.holds else False
        return self._test(question._replace(also=so_far is not True), self._last_result)

    def _known_answer(self, probe: Probe) -> bool | None:
        value = self._last_result.constant
        if probe is Probe.BORROW:
            return None if self._borrows else False
        if probe is Probe.TRUE:
            return True
        if value is None or probe is Probe.STARTED:
            return None
        return value == 0 if probe is Probe.ZERO else value % 2 == 1

    def _test(self, question: Question, subject: Node) -> Event:
        last = self._held.test
        if last and (last.source.argument, last.subject) == (question, subject):
            return last
        test = Instruction(Opcode.TEST, argument=question, part=self._now.part)
        self._held = self._held._replace(test=(event := self._event(test, subject)))
        return event

    def _key_bit(self, probe: Probe, key: Node) -> _Condition:
        if key is self.zero:
            return False
        gather = self._held.gather
        if not gather or (gather.subject, gather.source.argument) != (key, 0):
            gather = self._event(Instruction(Opcode.GATHER, argument=0, part=self._now.part), key)
            self._held = self._held._replace(gather=gather)
        return _KeyBit(gather, probe)

    def _raise(self) -> None:
        if self._condition is True:
            self._test(Question(Probe.ZERO), self.zero)
        if self._condition is not False:
            self._event(self._now)

    # Loops

    def _enter(self, rest: Sequence[Instruction]) -> None:
        labels = rest[0].labels
        self.timeline.append(event := Event(Instruction(Label.LABEL, labels=labels), self._held))
        ends = [at for at, each in enumerate(rest) if each.target and each.target in labels]
        if not ends:
            return
        written = dict.fromkeys(each.d for each in rest[: ends[0]] if each.d is not None)
        self._written_in_loop, self._held = set(written), Held()
        self._variables = {
            place: self._node(Kind.VARIABLE, detail=(labels, place))
            for place in written
            if place in self._values
        }
        event.moves = {variable: self._values[place] for place, variable in self._variables.items()}
        # A pass may begin by testing the last result, if it also ends with that variable.
        last = next(each.d for each in rest[ends[0] :: -1] if each.d is not None)
        if last in self._variables and self._values[last] is self._last_result:
            self._last_result = self._variables[last]
        self._values |= self._variables

    def _leave(self) -> None:
        # The last round is 0, as is the round after a loop, so its key bit is still the right one.
        event, self._held = self._event(self._now), Held(gather=self._held.gather)
        event.moves = {variable: self._values[place] for place, variable in self._variables.items()}
        last = [place for place in self._variables if self._values[place] is self._last_result]
        for place in self._written_in_loop:
            del self._values[place]
        self._values |= {p: self._node(Kind.FINAL, v) for p, v in self._variables.items()}
        if last:
            self._last_result = self._values[last[0]]

    # What is needed

    @property
    def events(self) -> Iterator[Event]:
        return (each for each in self.timeline if isinstance(each, Event))

    def uses(self) -> Mapping[Node, int]:
        """How often each node that matters is an operand. One that is only tested has none."""
        taken_by: dict[Node, list[Node]] = {}
        counts: dict[Node, int] = {}

        def reach(nodes: Iterable[Node], weight: int) -> None:
            pending = [(node, weight) for node in nodes]
            while pending:
                node, weight = pending.pop()
                if node not in counts:
                    pending += [(each, 1) for each in (*node.args, *taken_by.get(node, ()))]
                counts[node] = counts.get(node, 0) + weight

        for event in self.events:
            for target, value in event.moves.items():
                if isinstance(target, Node):
                    taken_by.setdefault(target, []).append(value)
        for event in self.events:
            reach(filter(None, [event.subject]), 0 if event.source.opcode is Opcode.TEST else 1)
            reach((value for target, value in event.moves.items() if isinstance(target, int)), 1)
        return counts
