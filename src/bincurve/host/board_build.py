"""Builds a folder with a serial line into a board's bitstream."""

import json
import sys
from pathlib import Path
from typing import Any

from bincurve.errors import BadInput, CheckFailed, DoesNotFit, excerpt
from bincurve.formats.manifest import Folder
from bincurve.host.boards import BITSTREAM, NETLIST, PINS, TOP, Board
from bincurve.interface.keys import SECRET_PORT
from bincurve.interface.ports import TEST_ENABLE
from bincurve.measure import route
from bincurve.tools import gated_clocks, process, progress, yosys


def device_for(folder: Folder, board: Board, asked: str | None) -> str:
    """It also refuses a folder that no board can take."""
    if not folder.serial_top:
        raise BadInput("a board needs a core with a serial line: generate with --bus uart")
    if asked and asked.lower() not in board.devices:
        offered = ", ".join(board.devices) or "no choice of them"
        raise BadInput(f"the {board.name} has no device {excerpt(asked)}; it has {offered}")
    return asked.lower() if asked else next(iter(board.devices), "")


def _top_level(folder: Folder, secret: int) -> str:
    module, inputs, _ = folder.shipped(folder.top)
    tied = {"rst_i": "!started_q[15]", "rst_ni": "started_q[15]", TEST_ENABLE.name: "1'b0"}
    tied[SECRET_PORT.name] = f"{SECRET_PORT.width}'h{secret:x}"
    connections = ", ".join(f".{port}({tied.get(port, port)})" for port in (*inputs, "uart_tx_o"))
    return f"""\
module {TOP} (input wire clk_i, input wire uart_rx_i, output logic uart_tx_o);
  // The reset after configuration. An iCE40's block RAM is not ready in the first microseconds.
  logic [15:0] started_q = '0;

  always_ff @(posedge clk_i) if (!started_q[15]) started_q <= started_q + 1'b1;

  {module} u_top ({connections});
endmodule
"""


def _packer(board: Board) -> process.Command:
    program, *arguments = board.packing.split()
    if program == "gowin_pack":
        return [sys.executable, "-P", "-m", "apycula.gowin_pack", *arguments]
    return [*route.tool(board.package, program)[0], *arguments]


def build(
    folder: Folder, board: Board, device: str, secret: int, work: Path, timeout: float
) -> dict[str, Any]:
    """Leaves the file BITSTREAM in `work`. Nothing is cached, since every file holds the secret."""
    deadline = process.Deadline(timeout)
    nextpnr, _ = route.tool(board.package, f"nextpnr_{board.package}")
    sources = gated_clocks.as_enables(folder.rtl()) | {
        "top.sv": _top_level(folder, secret).encode()
    }
    (work / "rtl").mkdir()
    for name, text in sources.items():
        (work / name).write_bytes(text)
    lines = (board.constraint.format(port=port, pin=pin) for port, pin in board.pins.items())
    (work / PINS).write_text("".join(lines))

    progress.report(f"synthesising for the {board.name}")
    script = [yosys.read(sources), *board.synthesis, *yosys.FLATTEN_ALL, "delete t:$scopeinfo"]
    yosys.run([*script, f"write_json {NETLIST}"], "synthesis", work, deadline.left())

    progress.report("placing and routing")
    command = [*nextpnr, *board.routing.format(device=device).split(), "--json", NETLIST]
    command += ["--freq", str(board.megahertz), "--timing-allow-fail", "--report", "report.json"]
    status, log = process.attempt(command, "place and route", work, deadline.left())
    if status != 0 and (shortfall := route.shortfall(log, board.name)):
        raise DoesNotFit(shortfall)
    if status != 0:
        raise CheckFailed(f"nextpnr failed:\n{process.gist(log)}")
    report = json.loads((work / "report.json").read_text())
    megahertz = min(clock["achieved"] for clock in report["fmax"].values())
    if megahertz < board.megahertz:
        raise CheckFailed(
            f"it runs at up to {megahertz:.1f} MHz, but the board's clock has {board.megahertz}"
        )

    progress.report("packing the bitstream")
    process.run(_packer(board), "packing", work, deadline.left())
    assert (work / BITSTREAM).is_file()
    return {"clock_mhz": board.megahertz, "fmax_mhz": round(megahertz, 1)}
