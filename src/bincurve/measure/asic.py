"""Maps a core to a Liberty library, and times it with OpenSTA. No wires: nothing is placed."""

import re
from array import array
from pathlib import Path
from typing import Any, NamedTuple

from bincurve.errors import BadInput, CheckFailed
from bincurve.formats import text
from bincurve.formats.manifest import Folder
from bincurve.simulation.requests import Request
from bincurve.simulation.switching import Switching
from bincurve.tools import cache, process, progress, yosys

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
# A cell that takes 1 pJ to rise, and 1 pJ to fall.
_GAUGE = b"""
library (gauge) {
  delay_model : table_lookup; time_unit : "1ns"; voltage_unit : "1V"; current_unit : "1uA";
  leakage_power_unit : "1nW"; capacitive_load_unit (1, pf); nom_voltage : 1;
  operating_conditions (usual) { voltage : 1; process : 1; temperature : 25; }
  default_operating_conditions : usual;
  input_threshold_pct_rise : 50; input_threshold_pct_fall : 50;
  output_threshold_pct_rise : 50; output_threshold_pct_fall : 50;
  slew_lower_threshold_pct_rise : 20; slew_lower_threshold_pct_fall : 20;
  slew_upper_threshold_pct_rise : 80; slew_upper_threshold_pct_fall : 80;
  power_lut_template (by_load) { variable_1 : total_output_net_capacitance; index_1 ("0, 1"); }
  cell (GAUGE) {
    pin (A) { direction : input; capacitance : 0; }
    pin (Y) {
      direction : output; function : "A";
      timing () {
        related_pin : "A"; timing_sense : positive_unate;
        cell_rise (scalar) { values ("1"); }
        cell_fall (scalar) { values ("1"); }
        rise_transition (scalar) { values ("1"); }
        fall_transition (scalar) { values ("1"); }
      }
      internal_power () {
        related_pin : "A";
        rise_power (by_load) { values ("1, 1"); }
        fall_power (by_load) { values ("1, 1"); }
      }
    }
  }
}
"""
_GAUGED = b"""
module gauged (clk_i, a, y); input clk_i, a; output y; GAUGE gauge (.A(a), .Y(y)); endmodule
"""
_GAUGE_NJ = 0.001  # with one transition in a cycle
_MAP = "+strash;&get,-n;&nf;&put;buffer,-p;upsize;dnsize"


def _cells(netlist: Path) -> list[str]:
    return re.findall(r"^  (\w+) \S+ +\($", netlist.read_text(), re.MULTILINE)


def synthesis(rtl: cache.Files, core: str) -> list[str]:
    """The Yosys script that makes netlist.v, from cells.lib and the constraints in drive.txt."""
    return [
        yosys.read(rtl),
        f"hierarchy -top {core}",
        # Shadow registers stay apart, or they would be merged with those that they check.
        "setattr -mod -unset keep_hierarchy A:dont_touch %n",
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


def _find(pattern: str, report: str, what: str) -> re.Match[str]:
    if match := re.search(pattern, report, re.MULTILINE):
        return match
    raise CheckFailed(f"the tools reported no {what}:\n{process.gist(report)}")


class Analysis(NamedTuple):
    period_ns: float
    internal_nj: float  # in a cycle, as OpenSTA counts it
    switching_nj: float
    leakage_w: float


def _analyse(
    work: Path, library: str, netlist: str, top: str, activity: float, timeout: float
) -> Analysis:
    """Paths from inputs and to outputs get the whole period."""
    (work / "timing.tcl").write_text(f"""
        read_liberty {library}
        set_cmd_units -time ns
        read_verilog {netlist}
        link_design {top}
        create_clock -name clock -period {_PERIOD_NS} [get_ports clk_i]
        foreach port [all_inputs] {{
          if {{[get_full_name $port] != "clk_i"}} {{ set_input_delay -clock clock 0 $port }}
        }}
        foreach port [all_outputs] {{ set_output_delay -clock clock 0 $port }}
        report_checks -path_delay max -digits 3
        set_power_activity -global -activity {activity}
        report_power -digits 6
        exit
    """)
    report = process.run([_sta(), "-no_splash", "-no_init", "timing.tcl"], "OpenSTA", work, timeout)
    slack = re.search(r"(-?[\d.]+) +slack", report)
    powers = _find(r"^Total +(\S+) +(\S+) +(\S+)", report, "power").groups()
    internal, switching, leakage = map(float, powers)
    period = _PERIOD_NS - float(slack[1]) if slack else 0
    return Analysis(period, internal * _PERIOD_NS, switching * _PERIOD_NS, leakage)


def period_and_energy(work: Path, top: str, activity: float, timeout: float) -> tuple[float, float]:
    """In ns, and in nJ a cycle, of netlist.v in cells.lib.

    OpenSTA 2.0.17 charges each transition with a cell's energy both to rise and to fall. A cell of
    known energy shows whether this OpenSTA does.
    """
    (work / "gauge.lib").write_bytes(_GAUGE)
    (work / "gauged.v").write_bytes(_GAUGED)
    overcharge = (
        _analyse(work, "gauge.lib", "gauged.v", "gauged", 1, timeout).internal_nj / _GAUGE_NJ
    )
    found = _analyse(work, "cells.lib", "netlist.v", top, activity, timeout)
    if not (found.period_ns and overcharge):
        raise CheckFailed("OpenSTA found no timed path, or no power")
    dynamic = found.internal_nj / overcharge + found.switching_nj
    return found.period_ns, dynamic + found.leakage_w * found.period_ns


def _sta() -> str:
    return process.find("sta", "install OpenSTA, as with `apt install opensta`")


def simulated_activity(folder: Folder) -> float:
    """Transitions of a register's bit in a cycle, on average over one multiplication."""
    switching, on = Switching(folder), folder.curves[-1]
    with switching.recording() as record:
        counts = array("H", record(Request(on, (2 << on.curve.m) // 3, on.domain.base)))
    return sum(counts) * len(switching.registers) / len(counts) / switching.bits


def measure(folder: Folder, liberty: Path, timeout: float) -> dict[str, Any]:
    library = text.decode(text.read_bytes(liberty, MAX_LIBERTY_BYTES))
    if not re.search(r"\blibrary\s*\(", library) or not re.search(r"\bcell\s*\(", library):
        raise BadInput(f"{liberty} is not a Liberty file: it has no library with cells")
    tools = f"{yosys.version()}, OpenSTA {process.run([_sta(), '-version'], 'OpenSTA').strip()}"
    rtl = folder.rtl()
    script = synthesis(rtl, folder.top)
    inputs = rtl | {"cells.lib": library.encode(), "unit.v": _UNIT, "gauge.lib": _GAUGE}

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
        activity = simulated_activity(folder)
        progress.report("timing the netlist")
        period, energy = period_and_energy(work, folder.top, activity, deadline.left())
        flip_flop_kinds = set(re.findall(r"mapped \d+ \S+ cells to \\?(\S+) cells", log))
        cells = _cells(work / "netlist.v")
        return {
            "luts": None,
            "ffs": sum(cell in flip_flop_kinds for cell in cells),
            "gate_equivalents": round(area / unit),
            "area": round(area, 1),
            "critical_path_ns": round(period, 3),
            "fmax_mhz": round(1000 / period, 2),
            "energy_per_cycle_nj": energy,
            "activity": f"every net makes {activity:.3f} transitions a cycle; no wire load",
            "tool": tools,
        }

    return cache.figures("asic", "\n".join([tools, *script]), inputs, make)
