"""Proves that a changed design cannot be told from the original at its ports."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pyosys

from bincurve.errors import OutOfTime
from bincurve.formats.manifest import Folder
from bincurve.proofs.subject import Subject
from bincurve.tools import process, yosys

_ABC = Path(pyosys.__file__).with_name("yosys-abc")
_SECONDS = 60


def _after_reset(folder: Folder) -> str:
    """The top, reset in its first cycle and silent meanwhile."""
    inputs, outputs = folder.ports_of(folder.top)
    header = [f"input [{width - 1}:0] {port}" for port, width in inputs.items()]
    wires = "".join(f"  wire [{width - 1}:0] {port};\n" for port, width in outputs.items())
    return f"""\
module after_reset ({", ".join(header)}, output [{sum(outputs.values()) - 1}:0] shown);
{wires}  reg started = 0;
  always @(posedge clk_i) started <= 1;
  {folder.top} inner (.rst_i(rst_i || !started), .*);
  assign shown = started ? {{{", ".join(outputs)}}} : 0;
endmodule
"""


def _netlist(subject: Subject) -> Path:
    script = [
        *subject.elaborate(subject.folder.top),
        "read_verilog -sv after_reset.sv",
        "hierarchy -top after_reset",
        "proc",
        *yosys.FLATTEN_ALL,
        "memory",
        "techmap",
        "setundef -undriven -zero -init",
        "dffunmap",
        "aigmap",
        "opt_clean",
        "write_aiger -zinit -symbols design.aig",
    ]
    extra = {"after_reset.sv": _after_reset(subject.folder).encode()}
    return subject.run(script, ["design.aig"], extra) / "design.aig"


def is_proved_equivalent(changed: Subject) -> bool:
    """In every cycle after a reset, whatever the inputs do. A proof that takes too long fails."""
    netlists = [_netlist(replace(changed, changes=())), _netlist(changed)]
    script = 'miter "{}" "{}"; dprove'.format(*netlists)
    # ABC writes what it could not prove into its working folder.
    with tempfile.TemporaryDirectory() as work:
        try:
            log = process.run([_ABC, "-c", script], "the proof", Path(work), _SECONDS)
        except OutOfTime:
            return False
    return "Networks are equivalent" in log
