"""A module as single gates and flip-flops, just as the RTL wrote them: nothing is restructured."""

import re
from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from bincurve.errors import CheckFailed
from bincurve.tools import yosys

ZERO, ONE, UNDEFINED = 0, 1, 2  # the first three nets
KINDS = ("BUF", "NOT", "AND", "OR", "XOR", "XNOR", "MUX")

TO_GATES = (
    *yosys.FLATTEN_ALL,
    "opt_expr -keepdc",
    "opt_clean -purge",
    "memory_collect",
    "memory_map",
    "techmap",
    "opt_expr -keepdc",
    "opt_clean -purge",
    "rename -hide",
    "rename -enumerate",
    "write_blif -icells -conn -noalias gates.blif",
)
# For long runs. Equal gates become one, which makes a program store several times smaller.
TO_SHARED_GATES = (*TO_GATES[:-4], "opt_merge t:$_DFF_* %n", *TO_GATES[-4:])


class Gate(NamedTuple):
    kind: str
    output: int
    inputs: tuple[int, ...]  # A, B, and a multiplexer's select, which takes B when high


class Gates:
    def __init__(self, path: Path) -> None:
        self._nets = {"$false": ZERO, "$true": ONE, "$undef": UNDEFINED}
        self.ports: dict[str, list[int]] = defaultdict(list)
        self.outputs: list[str] = []
        self.flip_flops: dict[int, int] = {}  # D by Q
        drivers: dict[int, Gate] = {}
        for line in path.read_text().splitlines():
            keyword, *words = line.split() or [""]
            if keyword in (".inputs", ".outputs"):
                names = [re.sub(r"\[\d+\]$", "", word) for word in words]
                for name, word in zip(names, words, strict=True):
                    self.ports[name].append(self._net(word))
                if keyword == ".outputs":
                    self.outputs += dict.fromkeys(names)
            elif keyword == ".conn":
                drivers[self._net(words[1])] = Gate(
                    "BUF", self._net(words[1]), (self._net(words[0]),)
                )
            elif keyword == ".subckt":
                pins = {
                    pin: self._net(net) for pin, _, net in (w.partition("=") for w in words[1:])
                }
                kind = words[0].strip("$_")
                if kind == "DFF_P" and [pins["C"]] == self.ports["clk_i"]:
                    self.flip_flops[pins["Q"]] = pins["D"]
                elif kind in KINDS:
                    inputs = tuple(pins[pin] for pin in "ABS" if pin in pins)
                    drivers[pins["Y"]] = Gate(kind, pins["Y"], inputs)
                elif kind != "scopeinfo":
                    raise CheckFailed(
                        f"the RTL holds a {words[0]}, which is not plain logic on clk_i"
                    )
        try:
            order = TopologicalSorter(
                {net: gate.inputs for net, gate in drivers.items()}
            ).static_order()
            self.gates = [drivers[net] for net in order if net in drivers]
        except CycleError as error:
            raise CheckFailed("the RTL has a combinational loop") from error

    @property
    def net_count(self) -> int:
        return len(self._nets)

    def add_register_before(self, nets: Iterable[int]) -> list[int]:
        """Drives these inputs from new flip-flops, and returns the nets that those take."""
        taken = {net: self._net(f"$before {net}") for net in nets}
        self.flip_flops |= taken
        return list(taken.values())

    def flip_flops_behind(self, nets: Iterable[int]) -> set[int]:
        """Those that drive these nets through nothing but wires."""
        wires = {gate.output: gate.inputs[0] for gate in self.gates if gate.kind == "BUF"}
        found = set()
        for net in nets:
            while net in wires:
                net = wires[net]
            found.add(net)
        return found & self.flip_flops.keys()

    def flip_flops_feeding(self, nets: Iterable[int]) -> set[int]:
        """Those on which these nets depend within a cycle."""
        inputs_of = {gate.output: gate.inputs for gate in self.gates}
        found, pending = set(), list(nets)
        while pending:
            if (net := pending.pop()) not in found:
                found.add(net)
                pending += inputs_of.get(net, ())
        return found & self.flip_flops.keys()

    def _net(self, name: str) -> int:
        return self._nets.setdefault(name, len(self._nets))
