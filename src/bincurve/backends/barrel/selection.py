"""Turns a job's three-address code into the barrel processor's instructions.

It first works back from the events, to find the nodes that need an instruction of their own. Then
it emits those in the order of the timeline, which keeps as few values alive as the code did.
"""

from collections.abc import Sequence
from dataclasses import replace

from bincurve.backends.barrel.isa import COMPUTED_KEY, SCRATCH, BarrelOpcode
from bincurve.backends.barrel.patterns import Match, Patterns, copy_of, is_computed
from bincurve.backends.programmed.code import Instruction, Opcode, Place, Temporary
from bincurve.backends.programmed.dataflow import Dataflow, Event, Kind, Label, Node
from bincurve.backends.programmed.machine import Layout
from bincurve.errors import Unschedulable

_LEAVES = (Kind.CONSTANT, Kind.INPUT)  # these are put into a register when one is first needed


class Selector:
    def __init__(self, instructions: Sequence[Instruction], layout: Layout) -> None:
        self._dataflow = Dataflow(instructions, layout)
        self._uses = self._dataflow.uses()
        self._patterns = Patterns(self._dataflow, self._uses)
        self._matches: dict[Node | Event, Match] = {}
        self._registers: dict[Node, Temporary] = {}
        self._emitted: list[Instruction] = []
        self._loop_start: int | None = None  # the place of the BEGIN, while within a loop
        self._stored_key: Node | None = None

    def select(self) -> list[Instruction]:
        self._cover()
        for each in self._dataflow.timeline:
            if isinstance(each, Event):
                self._event(each)
            elif each in self._matches:
                self._compute(self._register(each), self._matches[each], each.source)
        read = {place for each in self._emitted for place in each.reads}
        return [
            replace(each, d=SCRATCH)
            if each.opcode is BarrelOpcode.COMPUTE and each.d not in read
            else each
            for each in self._emitted
        ]

    def _cover(self) -> None:
        needed: list[Node] = []

        def add(owner: Node | Event, match: Match) -> None:
            self._matches[owner] = match
            needed.extend(source for source in match.sources if isinstance(source, Node))

        for event in self._dataflow.events:
            needed += self._live_moves(event).values()
            if (subject := event.subject) is None:
                continue
            if is_computed(subject) and self._uses[subject] == 0:
                # Computing it anew for each test costs no more than copying it would.
                add(event, self._patterns.match(subject, event.held))
            else:
                needed.append(subject)
        while needed:
            node = needed.pop()
            has_instruction = is_computed(node) or node.kind in (Kind.CHOICE, Kind.LOOKUP)
            if has_instruction and node not in self._matches:
                add(node, self._patterns.match(node, node.held))

    def _live_moves(self, event: Event) -> dict[Node | int, Node]:
        return {
            target: value
            for target, value in event.moves.items()
            if isinstance(target, int) or target in self._uses
        }

    # Values

    def _register(self, node: Node) -> Temporary:
        node = node.args[0] if node.kind is Kind.FINAL else node
        if node not in self._registers:
            written = node.detail[1] if node.kind is Kind.VARIABLE else node.source.d  # type: ignore[index]
            name = written.name if isinstance(written, Temporary) else ""
            self._registers[node] = register = Temporary(len(self._registers), name)
            if node.kind in _LEAVES:
                self._outside_loop(self._leaf(node, register))
        return self._registers[node]

    def _leaf(self, node: Node, register: Place) -> Instruction:
        if isinstance(node.detail, int):
            return Instruction(BarrelOpcode.LOAD, register, (node.detail,), part="operands")
        return self._instruction(register, self._patterns.match(node, node.held), "constants")

    def _outside_loop(self, instruction: Instruction) -> None:
        if self._loop_start is None:
            self._emitted.append(instruction)
        else:
            self._emitted.insert(self._loop_start, instruction)
            self._loop_start += 1

    def _instruction(self, d: Place, match: Match, part: str) -> Instruction:
        reads = tuple(self._register(s) if isinstance(s, Node) else s for s in match.sources)
        return Instruction(BarrelOpcode.COMPUTE, d, reads, match.formula, part=part)

    def _compute(self, d: Place, match: Match, source: Instruction) -> None:
        self._emitted.append(self._instruction(d, match, source.part))

    # Events

    def _event(self, event: Event) -> None:
        instruction = event.source
        match instruction.opcode:
            case Opcode.TEST:
                self._bring_to_test(event)
            case Opcode.GATHER:
                assert event.subject
                instruction = replace(instruction, reads=(self._key_place(event.subject),))
            case Opcode.LATCH:
                self._spread_gathers()
            case Opcode.BEGIN:
                self._loop_start = len(self._emitted)
            case Label.LABEL:
                self._initialise(event)
            case Opcode.LOOP:
                self._update(event)
                self._loop_start = None
            case Opcode.HALT:
                for place, value in event.moves.items():
                    assert isinstance(place, int)
                    reads = (self._register(value),)
                    self._emitted.append(
                        Instruction(BarrelOpcode.STORE, place, reads, part="results")
                    )
        self._emitted.append(instruction)

    def _bring_to_test(self, test: Event) -> None:
        """A test reads the result of the instruction that carries it."""
        assert test.subject
        if test in self._matches:
            self._compute(SCRATCH, self._matches[test], test.subject.source)
        elif self._register(test.subject) != self._emitted[-1].d:
            self._compute(SCRATCH, copy_of(test.subject), test.source)

    def _key_place(self, key: Node) -> int:
        """Key bits are read from the inbox, so a scalar that was computed is put there first."""
        operand = key.args[0] if key.kind is Kind.OFFSET else key
        if operand.kind is Kind.INPUT and isinstance(place := operand.detail, int):
            offset = Instruction(Opcode.OFFSET, place, (place,), key.detail)
            if key.kind is Kind.OFFSET and offset not in self._emitted:
                self._outside_loop(offset)
            return place
        if key.kind is Kind.OFFSET:
            raise Unschedulable("it can add an offset only to a scalar as that comes in")
        if key is not self._stored_key:
            reads, self._stored_key = (self._register(key),), key
            self._outside_loop(
                Instruction(BarrelOpcode.STORE, COMPUTED_KEY, reads, part="operands")
            )
        return COMPUTED_KEY

    def _spread_gathers(self) -> None:
        """Each instruction can read one key bit, so a digit's bits ride on the last few."""
        gathers: list[Instruction] = []
        carriers: list[Instruction] = []
        while self._emitted[-1].opcode is Opcode.GATHER:
            gathers.insert(0, self._emitted.pop())
        while self._emitted[-1].opcode is BarrelOpcode.COMPUTE and len(carriers) < len(gathers):
            carriers.insert(0, self._emitted.pop())
        for carrier, gather in zip(carriers, gathers, strict=False):
            self._emitted += [carrier, gather]
        self._emitted += gathers[len(carriers) :]

    # Loops

    def _rename(self, old: Temporary, new: Temporary) -> None:
        def renamed(place: Place) -> Place:
            return new if place == old else place

        self._registers = {node: new if r == old else r for node, r in self._registers.items()}
        self._emitted = [
            replace(each, d=new if each.d == old else each.d, reads=tuple(map(renamed, each.reads)))
            for each in self._emitted
        ]

    def _needed_after(self, event: Event) -> set[object]:
        timeline, needed = self._dataflow.timeline, set[object]()
        for each in timeline[timeline.index(event) + 1 :]:
            if each in self._matches:
                needed.update(self._matches[each].sources)
            if isinstance(each, Event):
                needed.update([each.subject, *each.moves.values()])
        return needed

    def _initialise(self, label: Event) -> None:
        for variable, value in self._live_moves(label).items():
            assert isinstance(variable, Node)
            register = self._register(variable)
            is_own = value in self._matches and [*label.moves.values()].count(value) == 1
            if is_own and value not in self._needed_after(label):
                self._rename(self._register(value), register)
            elif value.kind is Kind.CONSTANT:
                self._outside_loop(self._leaf(value, register))
            else:
                self._compute(register, copy_of(value), value.source)

    def _update(self, loop: Event) -> None:
        """A new value goes straight into its variable, unless the old one is read after that."""
        copies = []
        for variable, value in self._live_moves(loop).items():
            assert isinstance(variable, Node)
            register, new = self._register(variable), self._register(value)
            written = [at for at, each in enumerate(self._emitted) if each.d == new]
            top = max(at for at, each in enumerate(self._emitted) if each.opcode is Label.LABEL)
            is_own = value in self._matches and [*loop.moves.values()].count(value) == 1
            later_reads = {p for each in self._emitted[written[-1] + 1 :] for p in each.reads}
            if is_own and written[-1] > top and register not in later_reads:
                self._rename(new, register)
            elif value is not variable:
                copies.append((register, value))
        for register, value in copies:
            self._compute(register, copy_of(value), loop.source)
