"""Decides which values go to the register file; the rest are fused into their one user."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from bincurve.backends.register_file.router import Router, TableUse
from bincurve.errors import Unschedulable
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.graph import KEY_CONDITIONS, Op, Value, ancestry
from bincurve.machine import parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import LAST_INPUT_CYCLE

_LOOP_STATE = (Op.CARRIED, Op.FINAL)


@dataclass
class StoragePlan:
    algorithm: Algorithm
    machine: Machine
    stored: set[Value] = field(default_factory=set)
    copies: set[Value] = field(default_factory=set)  # roots that may multiply by one
    multiplies: set[Value] = field(default_factory=set)  # roots that need the multiplier

    def __post_init__(self) -> None:
        graph = self.algorithm.graph
        self.unit = self.machine.of_kind(parts.Multiplier)[0].unit
        self.initials = {
            variable: graph.node(Op.INITIAL, value, label=variable).named(variable)
            for variable, value in self.algorithm.initial.items()
        }
        self.cells = self._cell_roots()
        table = self.algorithm.table
        cells = list(self.cells.values())
        self.table: TableUse | None = None
        if table:
            ports = self.machine.of_kind(parts.TableWrite)
            delay = sum(isinstance(self.machine.nodes[p.sources[0]], parts.Register) for p in ports)
            self.table = TableUse(table.recoder.name, table.recoder.cycles, cells, delay)
        self._store_shared_values()
        pending = sorted(self.stored, key=lambda value: value.index)
        fitted: dict[Value, set[Value]] = {}
        while pending:
            root = pending.pop()
            if root.op in _LOOP_STATE:
                continue
            extra = self._fit(root)
            # A stored value is no longer computed in passing, which other roots may have relied on.
            for other, cone in fitted.items():
                if cone.intersection(extra) and not self._try(
                    other, self.stored, other in self.copies
                ):
                    pending.append(other)
            fitted[root] = set(self.cone(root))
            pending += extra

    def parts_of(self, value: Value) -> tuple[Value, ...]:
        """Its arguments; a long power is made from the stored one before it."""
        if value.op is Op.POWER:
            for shift in range(value.number - 1, 0, -1):
                if (lesser := value.args[0].square(shift)) in self.stored:
                    return (lesser,)
        if value.op is Op.LOOKUP:
            return tuple(self.cells.values())
        return self.algorithm.needs(value)

    def cone(self, root: Value) -> list[Value]:
        """What is fused into the root, and the stored values that this reads."""
        return ancestry(self.parts_of(root), lambda v: () if v in self.stored else self.parts_of(v))

    def reads(self, root: Value) -> list[Value]:
        found = [value for value in self.cone(root) if value in self.stored]
        if root in self.copies and root.graph.one in self.stored - {root}:
            found.append(root.graph.one)
        return found

    def earliest_product(self, root: Value, written: Mapping[Value, int]) -> int:
        """No sooner than this can the root's product arrive. An addend is needed only then."""
        products = [v for v in (root, *self.cone(root)) if v.op is Op.MUL]
        fused = [v for v in products if v is root or v not in self.stored]
        factors = [word for product in fused for word in self.reads(product)]
        started = max((written.get(word, -1) for word in factors), default=-1)
        return max(started + self.unit.latency, *(written.get(v, 0) for v in self.reads(root)), 0)

    def in_order(self, roots: list[Value]) -> list[Value]:
        """The roots as the algorithm wrote them, each after those that it reads."""
        ordered: dict[Value, None] = {}
        wanted, cells = set(roots), set(self.cells.values())

        def position(root: Value) -> int:
            is_copy_for_table = root.op is Op.INITIAL and root in cells
            return root.args[0].index if is_copy_for_table else root.index

        for goal in sorted(roots, key=position):
            stack = [goal]
            while stack:
                lacking = [v for v in self.reads(stack[-1]) if v in wanted and v not in ordered]
                if lacking:
                    stack.append(lacking[0])
                else:
                    ordered[stack.pop()] = None
        return list(ordered)

    def _cell_roots(self) -> dict[tuple[int, str], Value]:
        """A cell of the table is written with its value, or else with a copy of its own."""
        roots: dict[tuple[int, str], Value] = {}
        for cell, value in self.algorithm.table.cells.items() if self.algorithm.table else ():
            name = f"entry {cell[0]}'s {cell[1]}"
            needs_copy = value.op in (Op.CHOICE, Op.CONSTANT) or value in roots.values()
            roots[cell] = (
                value.graph.node(Op.INITIAL, value, label=name).named(name) if needs_copy else value
            )
        return roots

    def _unwritten(self, values: list[Value], kept: set[Value]) -> set[Value]:
        """In an algorithm with a table, the shared values that need no word."""
        users: dict[Value, list[Value]] = defaultdict(list)
        for value in values:
            for arg in value.args:
                users[arg].append(value)
        found: set[Value] = set()

        def is_only_a_factor(value: Value) -> bool:
            """And no other factor of those products takes the same path."""
            rivals = (a for u in users[value] for a in u.args if a in found and a.op is value.op)
            is_factor = all(user.op is Op.MUL for user in users[value])
            return is_factor and value not in kept and not any(rivals)

        for value in values:
            if value.op is Op.LOOKUP and not self.unit.serial and is_only_a_factor(value):
                found.add(value)
            powers = sorted((u for u in users[value] if u.op is Op.POWER), key=lambda u: u.number)
            written_shift = 0
            is_fusible = value.op in (Op.ADD, Op.MUL) and value not in kept
            if (
                powers
                and powers == sorted(users[value], key=lambda u: u.number)
                and is_fusible
                and powers[0].number <= 2
            ):
                # Its own write can square it.
                found.add(value)
                written_shift = powers[0].number
            shifts = self.machine.operand_shifts
            found.update(
                p for p in powers if p.number - written_shift in shifts and is_only_a_factor(p)
            )
        return found

    def _store_shared_values(self) -> None:
        algorithm = self.algorithm
        values = [value for section in algorithm.sections() for value in section]
        uses = Counter(arg for value in values for arg in value.args)
        wanted = {value for value in values if uses[value] > 1 or value.op is Op.INPUT}
        kept = {*algorithm.results.values(), *algorithm.flags.values(), *self.initials.values()}
        kept.update(self.cells.values())
        unwritten = self._unwritten(values, kept) if algorithm.table else set()
        # What is raised on its way to the multiplier must itself be in a word.
        wanted |= kept | {value.args[0] for value in unwritten if value.op is Op.POWER}
        stride = self._squarings_in_a_write()
        for value in values:
            if value.op in (Op.MUL, Op.CHOICE):
                wanted.update(value.args)
            elif value.op in _LOOP_STATE:
                wanted.add(value)
            elif value.op is Op.POWER and value not in unwritten:
                base = value.args[0]
                shared = [v.number for v in wanted if v.op is Op.POWER and v.args[0] is base]
                first = max((shift for shift in shared if shift < value.number), default=0)
                wanted.update(map(base.square, range(first + stride, value.number, stride)))
        # A choice is an address, and a constant may have a path of its own.
        self.stored = {
            value for value in wanted - unwritten if value.op not in (Op.CHOICE, Op.CONSTANT)
        }
        self.stored.update(algorithm.updates.values())

    def _squarings_in_a_write(self) -> int:
        squarers = sum(node.shift for node in self.machine.of_kind(parts.Power))
        return squarers - max(self.machine.operand_shifts, default=0)

    def _fit(self, root: Value) -> list[Value]:
        """Stores the fewest more values that let the machine compute the root."""
        for may_copy, extra in self._options(root):
            if router := self._try(root, self.stored.union(extra), may_copy):
                self.stored.update(extra)
                if may_copy:
                    self.copies.add(root)
                if router.products:
                    self.multiplies.add(root)
                return list(extra)
        raise Unschedulable(f"no path of the datapath computes {root.expression()}")

    def _options(self, root: Value) -> Iterator[tuple[bool, tuple[Value, ...]]]:
        graph = root.graph
        fused = [v for v in self.cone(root) if v not in self.stored and v is not graph.zero]
        # A slow multiplier copies only as a last resort.
        for may_copy in (False, True) if self.unit.interval > 1 else (True,):
            if may_copy and graph.one not in (*self.stored, *fused):
                fused.append(graph.one)
            for count in range(len(fused) + 1):
                for extra in combinations(fused, count):
                    yield may_copy, extra

    def _try(self, root: Value, stored: set[Value], may_copy: bool) -> Router | None:
        # Only the inputs themselves may count on the request ports.
        router = Router(self.machine, stored, floor=0 if root.op is Op.INPUT else 1)
        nearby = [*self.cone(root), root.graph.one, *self.cells.values()]
        router.table = self.table and self.table._replace(ready=0)
        router.written = {value: -1 for value in nearby if value in stored and value is not root}
        router.known_from = dict.fromkeys([*KEY_CONDITIONS, *self.algorithm.flags], 0)
        cycle = self.unit.latency + 8
        if root.op is Op.INPUT:
            through_multiplier = may_copy and self.unit.serial
            cycle = LAST_INPUT_CYCLE + (self.unit.latency if through_multiplier else 0)
        return router if any(True for _ in router.store(root, cycle, may_copy=may_copy)) else None
