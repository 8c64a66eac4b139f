"""Builds the direct datapath for an algorithm: binds each task to hardware, for few multiplexers.

A register has one source, so it needs no multiplexer; values from the same source share a
register where their lifetimes allow. What is left to choose is each product's multiplier.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from random import Random

from bincurve.backends.direct.names import signal_names, spelled
from bincurve.backends.direct.timing import STRAIGHT_LINE_MULTIPLIERS, Resources, Task, Timing
from bincurve.ir.algorithm import LOOKUPS, Algorithm, Table
from bincurve.ir.graph import Op, Value
from bincurve.machine import parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import ACCEPT, ADVANCE, RELEASE, Program, When, fold
from bincurve.machine.timeline import Timeline

_BINDINGS_TO_TRY = 80
_HELD = "held_"  # a register that any value from its source may use, named for the first


def schedule(
    algorithms: Sequence[Algorithm], resources: Resources
) -> tuple[Machine, list[Program]]:
    """Each algorithm is bound to the hardware of those before it, and adds what that lacks."""
    hardware, bindings = _Hardware(), []
    for algorithm in algorithms:
        timing, names = Timing(algorithm, resources), signal_names(algorithm)
        # Only `random()` is used: it alone gives the same numbers in every Python version.
        tries = (
            _Binding(timing, names, hardware, Random(seed)) for seed in range(_BINDINGS_TO_TRY)
        )
        bindings.append(min(tries, key=lambda binding: binding.cost()))
        hardware = _Hardware(bindings[-1].nodes, bindings[-1].by_structure, bindings[-1].blocks)
    nodes, outputs = dict(hardware.nodes), {}
    for port in bindings[0].outputs:
        sources = tuple(dict.fromkeys(binding.outputs[port] for binding in bindings))
        outputs[port] = f"result_{port}" if len(sources) > 1 else sources[0]
        if len(sources) > 1:
            nodes[outputs[port]] = parts.Select(outputs[port], sources)
            for binding in bindings:
                binding.timeline.set(binding.timing.release, outputs[port], binding.outputs[port])
    for binding in (binding for binding in bindings if binding.algorithm.is_checked):
        for port, value in binding.algorithm.results.items():
            cycle, is_input = binding.timing.seal_cycle(value), value.op is Op.INPUT
            name = f"{parts.SEAL}_{port}_input" if is_input else f"{parts.SEAL}_{port}"
            nodes[name] = parts.Seal(name, (value.label if is_input else outputs[port],))
            binding.timeline.set(cycle, name, 1, f"seal {value}")
            if outputs[port] != binding.outputs[port] and not is_input:
                binding.timeline.set(cycle, outputs[port], binding.outputs[port])
    machine = Machine(nodes, outputs, blocks=dict(sorted(hardware.blocks.items())))
    return machine, [binding.program() for binding in bindings]


@dataclass(frozen=True)
class _Hardware:
    nodes: Mapping[str, parts.Node] = field(default_factory=dict)
    by_structure: Mapping[object, str] = field(default_factory=dict)
    blocks: Mapping[str, str] = field(default_factory=dict)


class _Binding:
    def __init__(
        self, timing: Timing, names: Mapping[Value, str], hardware: _Hardware, random: Random
    ) -> None:
        self.names = names
        self.timing, self.algorithm, self.random = timing, timing.algorithm, random
        self.nodes, self.blocks = dict(hardware.nodes), dict(hardware.blocks)
        self.by_structure = dict(hardware.by_structure)
        self.timeline = Timeline()
        self.first_round: dict[str, str] = {}  # settings that differ in its first cycle
        self.origin: dict[Value, str] = {}  # the node at which a value is born
        self.home: dict[Value, str] = {}  # the register that holds it afterwards
        self.occupied: dict[str, list[tuple[int, int]]] = {
            name: [] for name in self.nodes if name.startswith(_HELD) and self._is_register(name)
        }
        self.busy: set[tuple[str, int]] = set()
        self.last_use = self._last_uses()

        for value in timing.born:
            if value.op is Op.INPUT:
                self.origin[value] = self._put(parts.Input(value.label))
            elif value.op in LOOKUPS:
                self.origin[value] = self._column(value.label)
        for variable in self.algorithm.updates:
            self._declare(variable)
        for task in sorted(timing.tasks, key=lambda task: task.cycle):
            known = set(self.nodes)
            self.origin[task.value] = self._bind(task)
            if task.value.block:
                self.blocks |= dict.fromkeys(
                    self._logic_among(self.nodes.keys() - known), task.value.block
                )
            if task.op is Op.MUL and task.value.block:
                product = self.nodes[self.origin[task.value]]
                self.blocks |= dict.fromkeys((product.name, *product.sources), task.value.block)
        for variable in self.algorithm.updates:
            self._close(variable)
        if self.algorithm.table:
            self._drive_table(self.algorithm.table)
        for flag, value in self.algorithm.flags.items():
            cycle = timing.born[value]
            kind = parts.ParityTest if flag in self.algorithm.parities else parts.ZeroTest
            tester = self._put(kind(f"test_{flag}", (self._source(value, cycle),)))
            self.timeline.set(cycle, tester, flag, f"test {value}")
        self.outputs = {
            p: self._source(v, timing.release) for p, v in self.algorithm.results.items()
        }

    def cost(self) -> float:
        """Roughly the LUTs a bit, outside the multipliers."""
        selects = [len(n.sources) - 1 for n in self.nodes.values() if isinstance(n, parts.Select)]
        others = sum(isinstance(node, parts.Sum | parts.Power) for node in self.nodes.values())
        return others + sum(ceil(extra / 3) + extra / 10 for extra in selects)

    def _is_register(self, name: str) -> bool:
        return isinstance(self.nodes[name], parts.Register)

    def _logic_among(self, names: set[str]) -> list[str]:
        return [n for n in names if not isinstance(self.nodes[n], parts.Register | parts.Constant)]

    def program(self) -> Program:
        timing, timeline = self.timing, self.timeline
        timeline.set(0, ACCEPT)
        timeline.set(timing.release, RELEASE)
        if self.algorithm.loop is None:
            # The guard counts the key's one bit as used when it advances.
            timeline.set(timing.release, ADVANCE)
            return Program(fold(timeline.steps(0)))
        timeline.set(timing.end - 1, ADVANCE)
        loop = timeline.steps(timing.start, timing.end)
        first = replace(loop[0], settings={**loop[0].settings, **self.first_round})
        prologue = (*fold(timeline.steps(0, timing.start)), first, *loop[1:])
        epilogue = fold(timeline.steps(timing.end))
        return Program(prologue, tuple(loop), epilogue, self.algorithm.loop.rounds)

    def _last_uses(self) -> dict[Value, int]:
        timing, algorithm = self.timing, self.algorithm
        uses = [use for task in timing.tasks for use in self._reads(task)]
        uses += [(value, timing.start) for value in algorithm.initial.values()]
        uses += [(value, timing.end - 1) for value in algorithm.updates.values()]
        uses += [(value, timing.release) for value in algorithm.results.values()]
        if algorithm.table:
            uses += [(algorithm.table.cells[cell], at) for cell, at in timing.cell_writes.items()]
        last: dict[Value, int] = {}
        for value, cycle in uses:
            every_round = timing.born.get(value, 0) < timing.start <= cycle
            last[value] = max(last.get(value, 0), cycle, timing.end if every_round else 0)
        return last

    def _reads(self, task: Task) -> list[tuple[Value, int]]:
        """Each argument, and its cycle. A serial multiplier takes its second a cycle late."""
        lag = task.op is Op.MUL and self.timing.resources.unit.serial
        return [(arg, task.cycle + lag * index) for index, arg in enumerate(task.args)]

    def _put(self, node: parts.Node) -> str:
        return self.nodes.setdefault(node.name, node).name

    def _name(self, value: Value) -> str:
        return self.names.get(value) or spelled(value)

    def _unused_name(self, stem: str) -> str:
        stem = "".join(c if c.isalnum() else "_" for c in stem.lower().replace("'", "_next"))
        names = (f"{stem}_{n}" if n else stem for n in range(len(self.nodes) + 1))
        return next(name for name in names if name not in self.nodes)

    def _shared(self, node: parts.Node) -> str:
        """An existing node of the same structure, or else this one."""
        key = replace(node, name="")
        if key not in self.by_structure:
            self.by_structure[key] = self._put(replace(node, name=self._unused_name(node.name)))
        return self.by_structure[key]

    def _select(self, name: str, source: str, cycle: int | None) -> str:
        node = self.nodes.setdefault(name, parts.Select(name))
        if source not in node.sources:
            self.nodes[name] = replace(node, sources=(*node.sources, source))
        if cycle is not None:
            self.timeline.set(cycle, name, source)
        return name

    def _source(self, value: Value, cycle: int) -> str:
        if value.is_constant:
            name = {"0": "zero", "1": "one"}.get(value.name, f"constant_{value.name}")
            return self._shared(parts.Constant(name, number=value.number))
        born = self.timing.born[value]
        stays = value.op is Op.LOOKUP and self.timing.table_stops
        is_still_shown = stays or (value.op is Op.ROUND_LOOKUP and cycle < born)
        if cycle == born or is_still_shown:
            return self.origin[value]
        if value not in self.home:
            self.home[value] = self._capture(value)
        return self.home[value]

    def _capture(self, value: Value) -> str:
        born, last, source = self.timing.born[value], self.last_use[value], self.origin[value]
        free = [
            name
            for name, spans in self.occupied.items()
            if self.nodes[name].sources == (source,)
            and not any(a < last and born < b for a, b in spans)
        ]
        name = free[0] if free else self._unused_name(_HELD + self._name(value))
        self._put(parts.Register(name, (source,)))
        self.occupied.setdefault(name, []).append((born, last))
        self.timeline.set(born, name, 1, f"{name} = {value}")
        return name

    def _column(self, column: str) -> str:
        assert self.algorithm.table
        recoder = self.algorithm.table.recoder
        table = self._put(parts.Table(recoder.name, digits=recoder.count, stepwise=True))
        return self._put(parts.Column(f"{table}_{column}", (table,), column))

    def _drive_table(self, table: Table) -> None:
        timing, name = self.timing, table.recoder.name
        for (entry, column), cycle in timing.cell_writes.items():
            source = self._source(table.cells[entry, column], cycle)
            written = self._select(f"{name}_{column}_input", source, cycle)
            port = parts.TableWrite(f"{name}_write_{column}", (written,), name, column)
            self.timeline.set(cycle, self._put(port), entry, f"entry {entry}'s {column}")
        # What a short round needs is asked for in the round before it, or in the prologue.
        for shown in timing.digit_starts[1:]:
            asked = shown - parts.TABLE_DELAY - 1
            for cycle in range(asked, timing.end, timing.end - timing.start):
                self.timeline.set(cycle, name, 1, "next digit")

    def _declare(self, variable: str) -> None:
        """A loop variable is a register, unless its update arrives just as it is needed."""
        graph, name = self.algorithm.graph, variable.lower()
        just_in_time = self.timing.born[self.algorithm.updates[variable]] == self.timing.end
        self._put(parts.Select(name) if just_in_time else parts.Register(name, (f"{name}_input",)))
        for value in (graph.carried(variable), graph.final(variable)):
            self.origin[value] = name
            if not just_in_time:
                self.home[value] = name

    def _close(self, variable: str) -> None:
        timing, name = self.timing, variable.lower()
        initial, update = self.algorithm.initial[variable], self.algorithm.updates[variable]
        if isinstance(self.nodes[name], parts.Select):
            for cycle in (timing.start, timing.end):
                self._select(name, self.origin[update], cycle)
            self.first_round[name] = self._source(initial, timing.start)
            self._select(name, self.first_round[name], None)
            return
        last_read = min(timing.end - 1, self.last_use[self.algorithm.graph.carried(variable)])
        loads = (update, max(timing.born[update], last_read)), (initial, timing.start - 1)
        for value, cycle in loads:
            self._select(f"{name}_input", self._source(value, cycle), cycle)
            self.timeline.set(cycle, name, 1, f"{name} = {value}")

    def _bind(self, task: Task) -> str:
        sources = tuple(self._source(arg, cycle) for arg, cycle in self._reads(task))
        value = task.value
        self.timeline.work_for(task.cycle, value)
        if task.op is Op.MUL:
            return self._bind_product(task, sources)
        if task.op is Op.ADD:
            return self._shared(parts.Sum(f"sum_{self._name(value)}", tuple(sorted(sources))))
        if task.op is Op.IF_ZERO:
            return self._shared(parts.IfZero(f"unless_zero_{self._name(value)}", sources))
        if task.op is Op.CHOICE:
            name = self._shared(parts.Select(f"pick_{self._name(value)}", sources))
            self.timeline.set(task.cycle, name, When(value.label, *sources))
            return name
        if not task.shared:
            return self._squarings(sources[0], task.shift)
        operand = self._select("power_input", sources[0], task.cycle)
        self.timeline.note(task.cycle, f"form {value}")
        if task.shift <= 2:
            return self._select("power", self._squarings(operand, task.shift), task.cycle)
        matrix = self._put(parts.Power(f"power_shift{task.shift}", (operand,), task.shift))
        return self._select("power", matrix, task.cycle)

    def _squarings(self, source: str, times: int) -> str:
        for _ in range(times):
            source = self._shared(parts.Power(f"{source}_sq", (source,)))
        return source

    def _bind_product(self, task: Task, sources: tuple[str, ...]) -> str:
        resources = self.timing.resources

        def new_inputs(option: tuple[str, tuple[str, ...]]) -> float:
            name, order = option
            known = [self.nodes.get(f"{name}_{side}", parts.Node("")).sources for side in "ab"]
            grown = [
                inputs for source, inputs in zip(order, known, strict=True) if source not in inputs
            ]
            # A LUT takes four inputs of a multiplexer, and each further LUT three more.
            new_luts = sum(len(inputs) % 3 == 1 for inputs in grown)
            return len(grown) + 0.4 * new_luts + 0.8 * self.random.random()

        names = [f"product{index}" for index in range(resources.multipliers)]
        free = [name for name in names if (name, task.cycle) not in self.busy]
        if self.timing.start <= task.cycle < self.timing.end and self.timing.latency == 0:
            free = free[:1]  # chained multipliers keep the order of the algorithm
        elif not self.timing.start <= task.cycle < self.timing.end:
            free = [name for name in free if name in names[:STRAIGHT_LINE_MULTIPLIERS]]
        orders = (sources,) if resources.unit.serial else (sources, sources[::-1])
        name, (a, b) = min(((name, order) for name in free for order in orders), key=new_inputs)
        (_, a_cycle), (_, b_cycle) = self._reads(task)
        operands = self._select(f"{name}_a", a, a_cycle), self._select(f"{name}_b", b, b_cycle)
        self._put(parts.Multiplier(name, operands, unit=resources.unit))
        self.busy.update((name, task.cycle + i) for i in range(resources.unit.interval))
        self.timeline.set(task.cycle, name, 1, f"issue {task.value.expression()}")
        return name
