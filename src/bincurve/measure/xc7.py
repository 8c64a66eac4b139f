"""Synthesis for Xilinx 7-series, counted in LUTs and flip-flops."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bincurve.formats.manifest import Folder
from bincurve.measure.netlist import Bit, Cell, Netlist
from bincurve.tools import cache, gated_clocks, progress, yosys

_LUTS_IN = {f"LUT{inputs}": 1 for inputs in range(1, 7)} | {
    "INV": 1,
    "SRL16E": 1,
    "SRLC16E": 1,
    "SRLC32E": 1,
    "RAM32X1S": 1,
    "RAM64X1S": 1,
    "RAM128X1S": 2,
    "RAM256X1S": 4,
    "RAM32X1D": 2,
    "RAM64X1D": 2,
    "RAM128X1D": 4,
    "RAM32M": 4,
    "RAM64M": 4,
}

# By instance name, innermost first.
_UNITS = {
    "product*": "multipliers",
    "matrix*": "power matrices",
    "registers": "register file",
    "datapath": "adders, squarers and multiplexers",
    "processor": "processor",
    "control": "control",
    "key": "key",
    "guard": "guard",
    "residue": "arithmetic mod n",
    "scanner": "control",
    "receiver": "packets",
    "sender": "packets",
    "engine": "RAM ports",
}


def _arcs(cell: Cell) -> Iterator[tuple[list[Bit], list[Bit], int]]:
    if cell.kind in ("RAM32M", "RAM64M"):
        for port in "ABCD":
            yield cell.inputs[f"ADDR{port}"], cell.outputs.get(f"DO{port}", []), 1
    elif not cell.kind.startswith(("FD", "RAMB", "BUFG")):
        stores = cell.kind.startswith(("RAM", "SRL"))
        read = [p for p in cell.inputs if not stores or re.match("A|DPRA", p)]
        inputs = [bit for port in read for bit in cell.inputs[port]]
        outputs = [bit for bits in cell.outputs.values() for bit in bits]
        yield inputs, outputs, int(cell.kind in _LUTS_IN)


def _luts(kinds: Mapping[str, int]) -> int:
    return sum(_LUTS_IN.get(kind, 0) * count for kind, count in kinds.items())


def _synthesis(rtl: cache.Files, top: str, *before: str) -> list[str]:
    return [
        yosys.read(rtl),
        *before,
        f"synth_xilinx -family xc7 -noiopad -nowidelut -flatten -top {top}",
        *yosys.FLATTEN_ALL,
        "write_json netlist.json",
    ]


def measure(folder: Folder, top: str, timeout: float) -> dict[str, Any]:
    rtl, top = gated_clocks.as_enables(folder.rtl()), folder.shipped(top)[0]
    script = _synthesis(rtl, top)

    def make(work: Path) -> dict[str, Any]:
        progress.report("synthesising for xc7")
        yosys.run(script, "synthesis", work, timeout)
        netlist = Netlist(work / "netlist.json", top)
        kinds = netlist.kinds()
        return {
            "luts": _luts(kinds),
            "ffs": sum(count for kind, count in kinds.items() if kind.startswith("FD")),
            "brams": kinds["RAMB18E1"] + 2 * kinds["RAMB36E1"],
            "dsps": kinds["DSP48E1"],
            "lut_levels": netlist.depth(_arcs),
            "cells": dict(sorted(kinds.items())),
            "tool": yosys.version(),
        }

    return cache.figures("xc7", "\n".join([yosys.version(), *script]), rtl, make)


def luts_by_unit(folder: Folder, timeout: float) -> dict[str, int]:
    """From a second synthesis that keeps the units apart, so the sum is a little different."""
    rtl, top = gated_clocks.as_enables(folder.rtl()), folder.measured_module
    units = " ".join(f"c:u_{instance}" for instance in _UNITS)
    keep = [f"hierarchy -top {top}", f"setattr -set keep_hierarchy 1 {units}"]
    script = _synthesis(rtl, top, *keep)

    def make(work: Path) -> dict[str, Any]:
        progress.report("synthesising each unit for xc7")
        yosys.run(script, "synthesis", work, timeout)
        luts: Counter[str] = Counter()
        for cell in Netlist(work / "netlist.json", top).cells:
            inside = (unit for name, unit in _UNITS.items() if f"u_{name.rstrip('*')}" in cell.name)
            luts[next(inside, "ports")] += _LUTS_IN.get(cell.kind, 0)
        return dict(luts.most_common())

    return cache.figures("xc7", "\n".join([yosys.version(), *script]), rtl, make)
