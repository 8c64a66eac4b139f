"""Builds the direct datapath for its algorithms, and their programs.

`timing` says when each product starts. `wiring` lists what that needs of the circuit, `search` has
the `router` meet those needs with few parts, and this module names the parts and sets them.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from bincurve.backends.direct.circuit import Circuit, Part, Wire
from bincurve.backends.direct.names import signal_names
from bincurve.backends.direct.needs import Flag, Need, Product
from bincurve.backends.direct.router import Router, Way
from bincurve.backends.direct.search import Search, ShowsKey
from bincurve.backends.direct.timing import Resources, Timing
from bincurve.backends.direct.wiring import Wiring
from bincurve.ir.algorithm import Algorithm
from bincurve.machine import parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import ACCEPT, ADVANCE, RELEASE, Program, When, fold

_ZERO = "zero"

# A part that is not fixed is named for one of the values that it drives.
_PREFIXES: dict[type[parts.Node], str] = {
    parts.Register: "held",
    parts.Sum: "sum",
    parts.Power: "power",
    parts.Select: "pick",
    parts.IfZero: "unless_zero",
    parts.Constant: "constant",
}


def schedule(
    algorithms: Sequence[Algorithm], resources: Resources
) -> tuple[Machine, list[Program]]:
    try:
        return _schedule(algorithms, resources)
    except ShowsKey:
        return _schedule(algorithms, replace(resources, chosen_products_first=True))


def _schedule(
    algorithms: Sequence[Algorithm], resources: Resources
) -> tuple[Machine, list[Program]]:
    circuit, random = Circuit(), Random(0)
    variable_parts: dict[bool, list[Part]] = {True: [], False: []}
    wirings = [
        Wiring(Router(Timing(algorithm, resources), circuit, random), variable_parts)
        for algorithm in algorithms
    ]
    registers = [part for part in circuit.fixed_parts() if isinstance(part.node, parts.Register)]
    for wiring in wirings:
        wiring.router.spare = registers
    Search(circuit, [need for wiring in wirings for need in wiring.needs], random).run()

    netlist = _Netlist(circuit)
    # A multiplier that no operation uses is pruned later, so no program may name it.
    products = [need for wiring in wirings for need in wiring.needs if isinstance(need, Product)]
    in_use = {netlist.names[product.multiplier] for product in products}
    programs = [_Programmer(netlist, wiring, in_use).program() for wiring in wirings]
    outputs = {port: part.node.name for port, part in wirings[0].outputs.items()}
    blocks = dict(sorted(netlist.blocks.items()))
    return Machine(netlist.nodes, outputs, blocks=blocks, formulas=netlist.formulas), programs


class _Netlist:
    def __init__(self, circuit: Circuit) -> None:
        self.names: dict[Part, str] = {}
        self.nodes: dict[str, parts.Node] = {}
        self.blocks: dict[str, str] = {}
        self.formulas: dict[str, str] = {}
        for part in circuit.fixed_parts():
            self.add(part, part.node.name)

    def add(self, part: Part, stem: str) -> None:
        stem = "".join(c if c.isalnum() else "_" for c in stem.lower().replace("'", "_next"))
        candidates = (f"{stem}_{n}" if n else stem for n in range(len(self.nodes) + 1))
        self.names[part] = name = next(each for each in candidates if each not in self.nodes)
        sources = tuple(self.names[source] for source in part.sources)
        self.nodes[name] = replace(part.node, name=name, sources=sources)

    def connect(self, multiplexer: Part, source: Part) -> tuple[str, str]:
        node, name = self.nodes[self.names[multiplexer]], self.names[source]
        self.nodes[node.name] = replace(node, sources=tuple(dict.fromkeys((*node.sources, name))))
        return node.name, name

    def add_zero_source(self, multiplexer: str) -> None:
        self.nodes.setdefault(_ZERO, parts.Constant(_ZERO))
        node = self.nodes[multiplexer]
        self.nodes[multiplexer] = replace(
            node, sources=tuple(dict.fromkeys((*node.sources, _ZERO)))
        )


class _Programmer:
    def __init__(self, netlist: _Netlist, wiring: Wiring, multipliers: set[str]) -> None:
        self._netlist, self._wiring = netlist, wiring
        self._timing, self._timeline = wiring.timing, wiring.timeline
        self._value_names = signal_names(wiring.algorithm)
        self._first_round: dict[str, str] = {}  # settings that differ in its first cycle
        for multiplexer, source in wiring.fixed_inputs:
            netlist.connect(multiplexer, source)
        # The round comes first, so that the parts which it shares are named for its values.
        for need in sorted(wiring.needs, key=self._round_first):
            self._meet(need)
        if self._timing.parks_multipliers:
            self._park_idle(multipliers)

    def program(self) -> Program:
        timing, timeline, loop = self._timing, self._timeline, self._wiring.algorithm.loop
        timeline.set(0, ACCEPT)
        timeline.set(timing.release, RELEASE)
        if loop is None:
            return Program(fold(timeline.steps(0)))
        timeline.set(timing.end - 1, ADVANCE)
        steps = timeline.steps(timing.start, timing.end)
        first = replace(steps[0], settings={**steps[0].settings, **self._first_round})
        prologue = (*fold(timeline.steps(0, timing.start)), first, *steps[1:])
        return Program(prologue, tuple(steps), fold(timeline.steps(timing.end)), loop.rounds)

    def _park_idle(self, multipliers: set[str]) -> None:
        netlist, timing, timeline = self._netlist, self._timing, self._timeline
        for multiplier in [node for name, node in netlist.nodes.items() if name in multipliers]:
            cycles = range(timing.start, timing.release + 1)
            idle = [cycle for cycle in cycles if not timeline.is_set(cycle, multiplier.name)]
            # One zero clears the products, but each operand's own register needs its own.
            for operand in multiplier.sources[: 2 if timing.registers_operands else 1]:
                netlist.add_zero_source(operand)
                for cycle in idle:
                    timeline.set(cycle, operand, _ZERO)

    def _round_first(self, need: Need) -> tuple[bool, int]:
        return not self._timing.start <= need.cycle <= self._timing.end, need.cycle

    def _meet(self, need: Need) -> None:
        netlist, timeline = self._netlist, self._timeline
        if isinstance(need, Product):
            value, multiplier = need.task.value, need.multiplier
            timeline.set(need.cycle, netlist.names[multiplier], 1, f"issue {value.expression()}")
            if value.block:
                members = (multiplier, *multiplier.sources)
                netlist.blocks |= {netlist.names[part]: value.block for part in members}
        for way in need.ways:
            *steps, last = way.walk()
            for step in steps:
                self._follow(step)
            if isinstance(need, Flag):
                if last.part not in netlist.names:
                    netlist.add(last.part, f"test_{need.name}")
                timeline.set(need.cycle, netlist.names[last.part], need.name, f"test {last.value}")
            elif need in self._wiring.first_round:
                self._first_round.update([netlist.connect(*last.part.sources)])
            else:
                self._follow(last)
                if need in self._wiring.next_round:
                    timeline.set(self._timing.start, *netlist.connect(*last.part.sources))

    def _follow(self, way: Way) -> None:
        netlist, timeline, part = self._netlist, self._timeline, way.part
        if isinstance(part.node, Wire):
            timeline.set(way.cycle, *netlist.connect(*part.sources))
            return
        if part not in netlist.names:
            netlist.add(part, self._stem(way))
            if way.value.args:
                netlist.formulas[netlist.names[part]] = way.value.expression()
            if way.value.block and not isinstance(part.node, parts.Register | parts.Constant):
                netlist.blocks[netlist.names[part]] = way.value.block
        name = netlist.names[part]
        if way.sources and isinstance(part.node, parts.Register):
            if not timeline.is_set(way.cycle, name):
                timeline.set(way.cycle, name, 1, f"{name} = {way.value}")
        elif way.sources and isinstance(part.node, parts.Select):
            then, otherwise = netlist.nodes[name].sources
            timeline.set(way.cycle, name, When(way.value.label, then, otherwise))

    def _stem(self, way: Way) -> str:
        node, value = way.part.node, way.value
        if value in (value.graph.zero, value.graph.one):
            return "zero" if value is value.graph.zero else "one"
        return f"{_PREFIXES[type(node)]}_{self._value_names.get(value) or value.name or 'step'}"
