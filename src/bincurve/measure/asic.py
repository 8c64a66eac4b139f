"""Maps a core to a Liberty library, and times it with OpenSTA. No wires: nothing is placed."""

import re
from pathlib import Path
from typing import Any

from bincurve.errors import BadInput, CheckFailed
from bincurve.formats import text
from bincurve.formats.manifest import Folder
from bincurve.tools import cache, process, progress, yosys

ACTIVITY = 0.2  # transitions of every net in a cycle
MAX_LIBERTY_BYTES = 512 * text.MEBIBYTE

_PERIOD_NS = 1000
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


def _cells(netlist: Path) -> list[str]:
    return re.findall(r"^  (\w+) \S+ +\($", netlist.read_text(), re.MULTILINE)


def _synthesis(rtl: cache.Files, core: str) -> list[str]:
    return [
        yosys.read(rtl),
        f"hierarchy -top {core}",
        "setattr -mod -unset keep_hierarchy",
        # Mapped once each, which the largest cores need.
        "setattr -mod -set keep_hierarchy 1 *_tile* *_mul_parallel* *_mul_interleaved*",
        f"synth -flatten -noabc -top {core}",
        "setundef -zero",
        "dfflibmap -liberty cells.lib",
        f"abc -liberty cells.lib -constr drive.txt -script {_MAP}",
        *yosys.FLATTEN_ALL,
        "splitnets",
        "opt_clean -purge",
        "tee -o area.txt stat -liberty cells.lib",
        "write_verilog -noattr -noexpr -simple-lhs netlist.v",
    ]


def _timing(core: str) -> str:
    return f"""
        read_liberty cells.lib
        set_cmd_units -time ns
        read_verilog netlist.v
        link_design {core}
        create_clock -name clock -period {_PERIOD_NS} [get_ports clk_i]
        report_checks -path_delay max -digits 3
        set_power_activity -global -activity {ACTIVITY}
        report_power -digits 6
        exit
    """


def _find(pattern: str, report: str, what: str) -> re.Match[str]:
    if match := re.search(pattern, report, re.MULTILINE):
        return match
    raise CheckFailed(f"the tools reported no {what}:\n{process.gist(report)}")


def measure(folder: Folder, liberty: Path, timeout: float) -> dict[str, Any]:
    library = text.decode(text.read_bytes(liberty, MAX_LIBERTY_BYTES))
    if not re.search(r"\blibrary\s*\(", library) or not re.search(r"\bcell\s*\(", library):
        raise BadInput(f"{liberty} is not a Liberty file: it has no library with cells")
    sta = process.find("sta", "install OpenSTA, as with `apt install opensta`")
    tools = f"{yosys.version()}, OpenSTA {process.run([sta, '-version'], 'OpenSTA').strip()}"
    rtl = folder.rtl()
    script, timing = _synthesis(rtl, folder.top), _timing(folder.top)
    inputs = rtl | {"cells.lib": library.encode(), "unit.v": _UNIT, "timing.tcl": timing.encode()}

    def make(work: Path) -> dict[str, Any]:
        deadline = process.Deadline(timeout)
        progress.report("mapping to the library")
        yosys.run(_MAP_UNIT, "reading the library", work, deadline.left())
        # ABC buffers a flip-flop's fan-out only if it is told of a driver as weak as one.
        (work / "drive.txt").write_text(
            f"set_driving_cell {_cells(work / 'driver.v')[0]}\nset_load 0.01\n"
        )
        log = yosys.run(script, "synthesis", work, deadline.left())
        unit, area = (
            float(_find(r"Chip area for .*: +([\d.]+)", (work / name).read_text(), "area")[1])
            for name in ("unit.txt", "area.txt")
        )
        if unit == 0:
            raise BadInput(f"{liberty} gives its NAND gate no area")
        progress.report("timing the netlist")
        report = process.run(
            [sta, "-no_splash", "-no_init", "timing.tcl"], "OpenSTA", work, deadline.left()
        )
        period = _PERIOD_NS - float(_find(r"(-?[\d.]+) +slack", report, "slack")[1])
        powers = _find(r"^Total +(\S+) +(\S+) +(\S+)", report, "power").groups()
        internal, switching, leakage = map(float, powers)
        flip_flop_kinds = set(re.findall(r"mapped \d+ \S+ cells to \\?(\S+) cells", log))
        cells = _cells(work / "netlist.v")
        return {
            "luts": None,
            "ffs": sum(cell in flip_flop_kinds for cell in cells),
            "gate_equivalents": round(area / unit),
            "area": round(area, 1),
            "critical_path_ns": round(period, 3),
            "fmax_mhz": round(1000 / period, 2),
            "energy_per_cycle_nj": (internal + switching) * _PERIOD_NS + leakage * period,
            "activity": f"every net makes {ACTIVITY} transitions a cycle; no wire load",
            "tool": tools,
        }

    return cache.figures("asic", "\n".join([tools, *script]), inputs, make)
