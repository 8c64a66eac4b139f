"""A flattened netlist, as Yosys writes it in JSON."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

Bit = int | str  # a net's number, or a constant like "0"


@dataclass(frozen=True)
class Cell:
    name: str
    kind: str
    inputs: dict[str, list[Bit]]
    outputs: dict[str, list[Bit]]


class Netlist:
    def __init__(self, path: Path, top: str) -> None:
        module = json.loads(path.read_text())["modules"][top]
        self.cells = [
            Cell(
                name,
                cell["type"],
                {p: b for p, b in cell["connections"].items() if directions[p] == "input"},
                {p: b for p, b in cell["connections"].items() if directions[p] == "output"},
            )
            for name, cell in module["cells"].items()
            if (directions := cell.get("port_directions"))
        ]

    def kinds(self) -> Counter[str]:
        return Counter(cell.kind for cell in self.cells)

    def depth(self, arcs: Callable[[Cell], Iterator[tuple[list[Bit], list[Bit], int]]]) -> int:
        """The longest path, where `arcs` gives a cell's combinational inputs, outputs and cost."""
        feeds: dict[Bit, list[Bit]] = {}
        cost: dict[Bit, int] = {}
        for cell in self.cells:
            for inputs, outputs, levels in arcs(cell):
                for bit in outputs:
                    feeds[bit], cost[bit] = inputs, levels
        level: dict[Bit, int] = {}
        for bit in TopologicalSorter(feeds).static_order():
            level[bit] = cost.get(bit, 0) + max((level[b] for b in feeds.get(bit, ())), default=0)
        return max(level.values(), default=0)
