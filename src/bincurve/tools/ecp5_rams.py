"""Moves the registers after an ECP5's block RAMs into them, which Yosys does not do itself."""

from collections.abc import Iterable

from bincurve.tools import yosys

WIRE_FILE = "ecp5/register_as_wire.v"
WIRE = """\
// For ecp5/synthesis.ys: once a block RAM holds the register, the flip-flop after it is a wire.
(* techmap_celltype = "TRELLIS_FF" *)
module register_as_wire (input CLK, LSR, CE, DI, M, output Q);
  parameter GSR = "", CEMUX = "", CLKMUX = "", LSRMUX = "", SRMODE = "", REGSET = "", LSRMODE = "";
  assign Q = DI;
endmodule
"""

_REGISTERS = "t:*_ram_register*"

BEFORE_SYNTHESIS = (
    "# Keeps the registers after the block RAMs apart, so that they can be found again.",
    f"setattr -set keep_hierarchy 1 {_REGISTERS}",
)
AFTER_SYNTHESIS = (
    "# Stops if any logic stands between a block RAM and its register.",
    f"select -assert-none {_REGISTERS} %ci1:+[d_i] %ci1 c:* %i {_REGISTERS} %d t:DP16KD %d",
    f"select -set rams {_REGISTERS} %ci1:+[d_i] %ci1 t:DP16KD %i",
    f"select -assert-none @rams %co2 c:* %i @rams %d {_REGISTERS} %d",
    "# Turns on each RAM's own register, and takes out the flip-flops.",
    'setparam -set REGMODE_A "OUTREG" -set REGMODE_B "OUTREG" @rams',
    f"techmap -map {WIRE_FILE} *_ram_register*/t:TRELLIS_FF",
)


def folder_files(top: str, sources: Iterable[str]) -> dict[str, str]:
    script = [
        f"# Synthesises {top} for an ECP5, with the output registers of its block RAMs in use.",
        "# In this folder: yosys ecp5/synthesis.ys",
        "# In a script of your own, put the lines before and after `synth_ecp5` around yours.",
        *(f"read_verilog -sv -defer {source}" for source in sources),
        f"hierarchy -top {top}",
        "",
        *BEFORE_SYNTHESIS,
        "",
        f"synth_ecp5 -nowidelut -top {top}",
        "",
        *AFTER_SYNTHESIS,
        "",
        *yosys.FLATTEN_ALL,
        f"write_json {top}.json",
    ]
    return {"ecp5/synthesis.ys": "\n".join(script) + "\n", WIRE_FILE: WIRE}
