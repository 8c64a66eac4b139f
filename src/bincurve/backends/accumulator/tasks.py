"""The compiler's dataflow graph, as three sets of tasks: before the loop, in it, and after it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from bincurve.backends.accumulator import isa
from bincurve.backends.accumulator.isa import Flag, Literal, Status
from bincurve.backends.programmed.code import Constant, Opcode, Place, Probe, Question
from bincurve.backends.programmed.dataflow import Dataflow, Event, Kind, Label, Node
from bincurve.errors import Unschedulable


class Work(Enum):
    ON_THE_BUS = auto()  # an input or a constant; `detail` is its place
    GIVEN = auto()  # a register holds it from the start
    MULTIPLY = auto()
    ADD = auto()
    POWER = auto()  # `detail` is the number of squarings
    CHOOSE = auto()  # `detail` is the Literal
    TEST = auto()  # `detail` is the Flag
    PLACE = auto()  # its argument must end in the register `detail`


@dataclass(eq=False)
class Task:
    """Most give a value, and then stand for it."""

    work: Work
    args: tuple[Task, ...] = ()
    detail: Hashable = None
    part: str = ""
    after: list[Task] = field(default_factory=list)  # beside its arguments

    def cone(self) -> set[Task]:
        """It, and all that it is computed from."""
        found, pending = set[Task](), [self]
        while pending:
            if (task := pending.pop()) not in found:
                found.add(task)
                pending += task.args
        return found


@dataclass
class Section:
    given: dict[int, Task] = field(default_factory=dict)  # by register
    tasks: list[Task] = field(default_factory=list)  # each after those that it needs

    def add(self, work: Work, *args: Task, detail: Hashable = None, part: str = "") -> Task:
        self.tasks.append(task := Task(work, args, detail, part))
        return task


_WORK = {Kind.MUL: Work.MULTIPLY, Kind.ADD: Work.ADD}


def on_the_bus(place: Place) -> Task:
    return Task(Work.ON_THE_BUS, detail=place)


class Sections:
    """For one ladder whose rounds begin by swapping its two points."""

    def __init__(self, dataflow: Dataflow) -> None:
        events = list(dataflow.events)
        (label,) = (each for each in events if each.source.opcode is Label.LABEL and each.moves)
        (loop,) = (each for each in events if each.source.opcode is Opcode.LOOP)
        (halt,) = (each for each in events if each.source.opcode is Opcode.HALT)
        self._homes = _homes(dataflow)
        self.flags: dict[tuple[Probe, Node], Flag] = {}

        self.before = self._begin()
        self._place(label.moves)
        self.rounds = self._begin()
        self._place(loop.moves)
        self.after = self._begin()
        self.results = self._place(halt.moves)
        raises = (each for each in events if each.source.opcode is Opcode.RAISE)
        self.statuses = [
            Status(str(e.source.argument), self._literals(e.held.test)) for e in raises
        ]

    def _begin(self) -> Section:
        self._section, self._tasks, self._tests = Section(), dict[Node, Task](), dict[Flag, Task]()
        return self._section

    def _place(self, moves: Mapping[Node | int, Node]) -> list[Task]:
        placed = []
        for target, node in moves.items():
            register = target if isinstance(target, int) else self._homes[target]
            value = self._task(node)
            placed.append(self._section.add(Work.PLACE, value, detail=register, part=value.part))
        return placed

    def _literals(self, test: Event | None) -> tuple[Literal, ...]:
        """Those of a test and of the tests that it is ANDed with."""
        assert test and test.subject
        question = test.source.argument
        assert isinstance(question, Question)
        if question.probe is Probe.STARTED:
            return (Literal(Probe.STARTED, question.holds),)
        earlier = self._literals(test.held.test) if question.also else ()
        flag = self.flags.setdefault(
            (question.probe, test.subject), Flag(len(self.flags), question.probe)
        )
        if flag not in self._tests:
            tested = self._task(test.subject)
            self._tests[flag] = self._section.add(Work.TEST, tested, detail=flag, part="status")
        return (*earlier, Literal(flag, question.holds))

    def _task(self, node: Node) -> Task:
        if node in self._tasks:
            return self._tasks[node]
        task = self._new_task(node)
        # What comes of the bus alone by sums and squares is cheaper to make again than to keep.
        if any(each.work not in (Work.ON_THE_BUS, Work.ADD, Work.POWER) for each in task.cone()):
            self._tasks[node] = task
        return task

    def _new_task(self, node: Node) -> Task:
        if node.kind in (Kind.CONSTANT, Kind.INPUT):
            assert isinstance(node.detail, Constant | int)
            return on_the_bus(node.detail)
        if _is_a_swap(node):
            return self._section.given.setdefault(
                self._homes[_variable(node.args[1])], Task(Work.GIVEN)
            )
        if node.kind not in (*_WORK, Kind.POWER, Kind.CHOICE):
            raise Unschedulable(f"the accumulator machine has no step for {node.kind.name}")
        args, part = tuple(map(self._task, node.args)), node.source.part
        if node.kind in _WORK:
            return self._section.add(_WORK[node.kind], *args, part=part)
        if node.kind is Kind.POWER:
            return self._section.add(Work.POWER, *args, detail=node.detail, part=part)
        (literal,) = (Literal(Probe.BIT),) if node.detail else self._literals(node.depends_on)
        choice = self._section.add(Work.CHOOSE, *args, detail=literal, part=part)
        if isinstance(literal.subject, Flag):
            choice.after.append(self._tests[literal.subject])
        return choice


def _is_a_swap(node: Node) -> bool:
    is_between_variables = all(arg.kind in (Kind.VARIABLE, Kind.FINAL) for arg in node.args)
    return node.kind is Kind.CHOICE and is_between_variables


def _variable(node: Node) -> Node:
    return node.args[0] if node.kind is Kind.FINAL else node


def _homes(dataflow: Dataflow) -> dict[Node, int]:
    """The register of each of the loop's variables. Two that the key swaps make a pair."""
    homes: dict[Node, int] = {}
    pairs = iter(isa.SWAPPED_PAIRS)
    for node in dataflow.timeline:
        if isinstance(node, Node) and _is_a_swap(node) and _variable(node.args[0]) not in homes:
            homes.update(zip(map(_variable, node.args), next(pairs), strict=True))
    return homes
