"""Asks OpenSTA for a netlist's longest path, and for the energy of each of its cells."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from bincurve.errors import CheckFailed
from bincurve.tools import process

_PERIOD_NS = 1000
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
_NEARLY_IDLE = 1e-9  # it takes an activity of zero for none given
# Where the clock gates are cut out, their outputs are ports.
_CLOCKS = "clk_i *_clk_o"


class Energy(NamedTuple):
    """Of one cell, in nJ."""

    idle: float  # for a pulse of its clock, if it has one
    internal: float  # more, when its pins change
    load: float  # and for each change of its output, to charge what that drives


class Analysis(NamedTuple):
    period_ns: float
    cells: Mapping[str, Energy]  # by instance
    leakage_w: float


class _Power(NamedTuple):
    internal: float
    switching: float
    leakage: float


def program() -> str:
    return process.find("sta", "install OpenSTA, as with `apt install opensta`")


def _run(
    work: Path, library: str, netlist: str, top: str, activity: float, timeout: float
) -> tuple[float, dict[str, _Power]]:
    """Paths from inputs and to outputs get the whole period."""
    (work / "timing.tcl").write_text(f"""
        read_liberty {library}
        set_cmd_units -time ns
        read_verilog {netlist}
        link_design {top}
        create_clock -name clock -period {_PERIOD_NS} [get_ports -quiet {{{_CLOCKS}}}]
        foreach port [all_inputs] {{
          set name [get_full_name $port]
          if {{$name != "clk_i" && ![string match *_clk_o $name]}} {{
            set_input_delay -clock clock 0 $port
          }}
        }}
        foreach port [all_outputs] {{ set_output_delay -clock clock 0 $port }}
        report_checks -path_delay max -digits 3
        set_power_activity -global -activity {activity}
        set powers [open powers.txt w]
        foreach cell [get_cells *] {{
          puts $powers "[get_full_name $cell] [sta::instance_power $cell [sta::cmd_corner]]"
        }}
        close $powers
        exit
    """)
    (work / "powers.txt").write_text("")
    command = [program(), "-no_splash", "-no_init", "timing.tcl"]
    report = process.run(command, "OpenSTA", work, timeout)
    rows = map(str.split, (work / "powers.txt").read_text().splitlines())
    powers = {name: _Power(*map(float, watts[:3])) for name, *watts in rows}
    if not powers:
        raise CheckFailed(f"OpenSTA reported no power:\n{process.gist(report)}")
    slack = re.search(r"(-?[\d.]+) +slack", report)
    return _PERIOD_NS - float(slack[1]) if slack else 0, powers


def analyse(work: Path, netlist: str, top: str, timeout: float) -> Analysis:
    """In the library cells.lib. Each cell is charged once at rest, and once changing every cycle.

    OpenSTA 2.0.17 charges each transition with a cell's energy both to rise and to fall. A cell of
    known energy shows whether this OpenSTA does.
    """
    (work / "gauge.lib").write_bytes(_GAUGE)
    (work / "gauged.v").write_bytes(_GAUGED)
    gauge = _run(work, "gauge.lib", "gauged.v", "gauged", 1, timeout)[1]["gauge"]
    overcharge = gauge.internal * _PERIOD_NS / _GAUGE_NJ
    period, at_rest = _run(work, "cells.lib", netlist, top, _NEARLY_IDLE, timeout)
    busy = _run(work, "cells.lib", netlist, top, 1, timeout)[1]
    if not (period and overcharge):
        raise CheckFailed("OpenSTA found no timed path, or no power")

    cells = {
        name: Energy(
            idle=(power.internal / overcharge + power.switching) * _PERIOD_NS,
            internal=(busy[name].internal - power.internal) / overcharge * _PERIOD_NS,
            load=(busy[name].switching - power.switching) * _PERIOD_NS,
        )
        for name, power in at_rest.items()
    }
    return Analysis(period, cells, sum(power.leakage for power in at_rest.values()))
