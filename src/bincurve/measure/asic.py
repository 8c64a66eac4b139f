"""Maps a core to a Liberty library, and measures it there. No wires: nothing is placed."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bincurve.errors import BadInput, CheckFailed
from bincurve.formats import text
from bincurve.formats.manifest import Folder
from bincurve.measure import sta
from bincurve.simulation import switching
from bincurve.simulation.gate_level import Activity, GateLevel
from bincurve.simulation.requests import Request
from bincurve.tools import cache, process, progress, yosys

MAX_LIBERTY_BYTES = 512 * text.MEBIBYTE
CLOCK_GATE_GE = 6  # many libraries have no such cell
FEWEST_RAM_WORDS = 64  # a smaller one is built of flip-flops

_UNIT = b"module unit (input a, b, output y); assign y = ~(a & b); endmodule\n"
_UNIT += b"module driver (input a, output y); assign y = ~a; endmodule\n"
_MAP_UNIT = [
    "read_verilog unit.v",
    "techmap",
    "abc -liberty cells.lib -script +strash;amap",
    "tee -o unit.txt stat -liberty cells.lib unit",
    "delete unit",
    "write_verilog -noattr driver.v",
]
_MAP = "+strash;&get,-n;&nf;&put;buffer,-p;upsize;dnsize"
_RAMS = f"t:$mem_v2 r:WR_PORTS>0 %i r:SIZE>={FEWEST_RAM_WORDS} %i"
_CLOCK_GATE = "*_clock_gate"
_ACTIVITY = "each net's own, from a simulation of the netlist; no glitches and no wire load"


def _cells(netlist: Path) -> list[str]:
    return re.findall(r"^  (\w+) \S+ +\($", netlist.read_text(), re.MULTILINE)


def synthesis(rtl: cache.Files, top: str) -> list[str]:
    """The Yosys script that makes netlist.v, from cells.lib and the constraints in drive.txt.

    Clock gates stay instances of their module, and RAMs stay arrays.
    """
    return [
        yosys.read(rtl),
        f"hierarchy -top {top}",
        f"blackbox {_CLOCK_GATE}",
        # Shadow registers stay apart, or they would be merged with those that they check.
        "setattr -mod -unset keep_hierarchy A:dont_touch %n",
        # Mapped once each, which the largest cores need.
        "setattr -mod -set keep_hierarchy 1 *_tile* *_mul_parallel* *_mul_interleaved*",
        f"synth -flatten -nordff -top {top} -run :fine",
        "opt -fast -full",
        f"memory_map {_RAMS} %n",
        "memory_narrow",
        *("opt -full", "techmap", "opt -fast", "setundef -zero"),
        "dfflibmap -liberty cells.lib",
        f"abc -liberty cells.lib -constr drive.txt -script {_MAP}",
        *yosys.FLATTEN_ALL,
        "splitnets",
        "opt_clean -purge",
        "tee -o area.txt stat -liberty cells.lib",
        "write_verilog -noattr -noexpr -simple-lhs netlist.v",
    ]


def _views(top: str) -> list[str]:
    """Of that netlist: as cells, for OpenSTA without gates and RAMs, and as plain gates."""
    return [
        f"rename -hide {top}/c:*",
        f"rename -enumerate -pattern cell% {top}/c:*",
        "read_liberty -overwrite -ignore_miss_func cells.lib",
        f"hierarchy -top {top}",
        "write_json cells.json",
        "design -save mapped",
        f"expose -evert -sep _ {top}/t:{_CLOCK_GATE} {top}/t:$mem_v2",
        f"delete -output {top}/w:cell*_clk_i {top}/w:cell*_CLK",
        f"setattr -set keep 1 {top}/c:*",
        "opt_clean -purge",
        f"select {top}",
        "write_verilog -selected -noattr -noexpr -simple-lhs logic.v",
        "select -clear",
        "design -load mapped",
        "flatten",
        "write_json gates.json",
    ]


def _area(report: Path) -> float:
    if found := re.search(r"Chip area for .*: +([\d.]+)", report.read_text()):
        return float(found[1])
    raise CheckFailed(f"the tools reported no area:\n{process.gist(report.read_text())}")


def _library(liberty: Path) -> bytes:
    library = text.decode(text.read_bytes(liberty, MAX_LIBERTY_BYTES))
    if not re.search(r"\blibrary\s*\(", library) or not re.search(r"\bcell\s*\(", library):
        raise BadInput(f"{liberty} is not a Liberty file: it has no library with cells")
    return library.encode()


class Mapped:
    """A folder's top, in a library's cells. `path` holds netlist.v."""

    def __init__(self, folder: Folder, liberty: Path, timeout: float) -> None:
        self._folder, self.top = folder, folder.shipped(folder.top)[0]
        rtl, deadline = folder.rtl(), process.Deadline(timeout)
        script = [*synthesis(rtl, self.top), *_views(self.top)]

        def make(work: Path, result: Path) -> None:
            progress.report("mapping to the library")
            yosys.run(_MAP_UNIT, "reading the library", work, deadline.left())
            if _area(work / "unit.txt") == 0:
                raise BadInput(f"{liberty} gives its NAND gate no area")
            # ABC buffers a flip-flop's fan-out only if it is told of a driver as weak as one.
            driver = _cells(work / "driver.v")[0]
            (work / "drive.txt").write_text(f"set_driving_cell {driver}\nset_load 0.01\n")
            (result / "log").write_text(yosys.run(script, "synthesis", work, deadline.left()))
            for name in (
                "unit.txt",
                "area.txt",
                "netlist.v",
                "logic.v",
                "cells.json",
                "gates.json",
            ):
                (work / name).rename(result / name)

        self.inputs = rtl | {"cells.lib": _library(liberty), "unit.v": _UNIT}
        self.key = "\n".join([yosys.version(), *script])
        self.path = cache.entry("netlists", self.key, self.inputs, make)
        modules = json.loads((self.path / "cells.json").read_text())["modules"]
        self.cells: Mapping[str, Any] = modules[self.top]["cells"]

    def gate_level(self) -> GateLevel:
        output_pins = {
            name: [pin for pin, way in cell.get("port_directions", {}).items() if way == "output"]
            for name, cell in self.cells.items()
        }
        return GateLevel(self._folder, self.path / "gates.json", output_pins)

    @property
    def flip_flops(self) -> list[str]:
        log = (self.path / "log").read_text()
        kinds = set(re.findall(r"mapped \d+ \S+ cells to \\?(\S+) cells", log))
        return [name for name, cell in self.cells.items() if cell["type"] in kinds]

    @property
    def clock_gates(self) -> int:
        return sum(cell["type"].endswith("_clock_gate") for cell in self.cells.values())

    @property
    def ram_bits(self) -> int:
        rams = (cell["parameters"] for cell in self.cells.values() if cell["type"] == "$mem_v2")
        return sum(int(ram["SIZE"], 2) * int(ram["WIDTH"], 2) for ram in rams)


def _simulated_activity(folder: Folder, mapped: Mapped) -> Activity:
    progress.report("simulating the netlist")
    netlist, on = mapped.gate_level(), folder.curves[-1]
    scalar = (2 << on.curve.m) // 3
    request = Request(on, scalar, on.domain.base, {"entropy_i": scalar ^ on.domain.base[1]})
    with netlist.running(switching.bench_for_top(folder)) as running:
        return netlist.activity(switching.recorded_on_top(folder, *running, request))


def energy_per_cycle(analysis: sta.Analysis, activity: Activity) -> float:
    """In nJ. A flip-flop spends energy when its data input changes, even with its clock stopped."""
    total = analysis.leakage_w * analysis.period_ns
    for name, cell in analysis.cells.items():
        changes = activity.changes[name]
        total += cell.idle * activity.clock_pulses.get(name, 1) + cell.load * changes
        total += cell.internal * max(changes, activity.data_changes.get(name, 0))
    return total


def measure(folder: Folder, liberty: Path, timeout: float) -> dict[str, Any]:
    if folder.serial_top:
        raise BadInput("the target asic takes no serial line; measure the same core with --bus apb")
    sta_version = process.run([sta.program(), "-version"], "OpenSTA").strip()
    deadline = process.Deadline(timeout)
    mapped = Mapped(folder, liberty, timeout)

    def make(work: Path) -> dict[str, Any]:
        activity = _simulated_activity(folder, mapped)
        progress.report("timing the netlist")
        (work / "logic.v").write_bytes((mapped.path / "logic.v").read_bytes())
        analysis = sta.analyse(work, "logic.v", mapped.top, deadline.left())
        # A clock gate's latch is charged as a flip-flop whose clock never stops.
        latch = min((analysis.cells[name].idle for name in mapped.flip_flops), default=0)
        unit = _area(mapped.path / "unit.txt")
        area = _area(mapped.path / "area.txt") + CLOCK_GATE_GE * unit * mapped.clock_gates
        return {
            "luts": None,
            "ffs": len(mapped.flip_flops),
            "clock_gates": mapped.clock_gates,
            "ram_bits": mapped.ram_bits,
            "gate_equivalents": round(area / unit),
            "area": round(area, 1),
            "critical_path_ns": round(analysis.period_ns, 3),
            "fmax_mhz": round(1000 / analysis.period_ns, 2),
            "energy_per_cycle_nj": energy_per_cycle(analysis, activity)
            + latch * mapped.clock_gates,
            "activity": _ACTIVITY + ("; the RAMs are left out" if mapped.ram_bits else ""),
            "tool": f"{yosys.version()}, OpenSTA {sta_version}",
        }

    return cache.figures("asic", f"{sta_version}\n{mapped.key}", mapped.inputs, make)
