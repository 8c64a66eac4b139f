"""Proves the rules of the result ports, by induction in Yosys."""

from collections.abc import Iterator

from bincurve.formats.manifest import Folder
from bincurve.interface.ports import TEST_ENABLE
from bincurve.proofs.subject import FAILED, PROVED, Subject, Verdict
from bincurve.tools import progress, yosys

_DEPTH = 8
_PROPERTIES = {
    "a result is held until it is taken": "!was_waiting || (out_valid_o && shown == was_shown)",
    "out_valid_o falls once it is taken, or on reset": "!was_ended || !out_valid_o",
    "outputs are zero unless a good result is offered": (
        "(out_valid_o && status_o == 0) || shown >> 3 == 0"
    ),
}


def _checker(folder: Folder, condition: str) -> str:
    ports = folder.ports
    data = [port for port in ("x_o", "y_o", "z_o") if port in ports]
    driven = [port for port in ports if port.endswith("_i") and port != TEST_ENABLE.name]
    inputs = "".join(f"input [{ports[port] - 1}:0] {port}, " for port in driven)
    wires = "".join(f"  wire [{w - 1}:0] {p};\n" for p, w in ports.items() if p.endswith("_o"))
    top_bit = 2 + sum(ports[port] for port in data)
    return f"""\
module checker_top ({inputs}output holds);
  wire {TEST_ENABLE.name} = 0;
{wires}  {folder.core} core ({", ".join(f".{port}({port})" for port in ports)});
  wire [{top_bit}:0] shown = {{{", ".join(data)}, status_o}};
  reg [{top_bit}:0] was_shown;
  reg was_waiting, was_ended;
  reg has_reset = 0;
  always @(posedge clk_i) begin
    has_reset <= has_reset || rst_i;
    was_shown <= shown;
    was_waiting <= out_valid_o && !out_ready_i && !rst_i;
    was_ended <= (out_valid_o && out_ready_i) || rst_i;
  end
  assign holds = !has_reset || ({condition});
endmodule
"""


def verdicts(subject: Subject) -> Iterator[Verdict]:
    folder = subject.folder
    progress.report("proving the handshake")
    # A core that copies no input keeps its result in the machine, which must then stand still.
    machine = "u_program" if folder.interface.holds_inputs else "u_*"
    script = [
        *subject.elaborate(folder.top),
        # All but the shell may do anything at any time, so the rules hold even under faults there.
        f"cutpoint {folder.core}/c:{machine} {folder.core}/c:u_shell %d",
        # The checksum comes from outside too, and a broken one rightly withdraws an offered result.
        "delete *offered_status*/c:u_*_check",
        "setundef -undriven -zero *offered_status*",
        "read_verilog checker.v",
        "hierarchy -top checker_top",
        "proc",
        *yosys.FLATTEN_ALL,
        "memory",
        "opt_clean",
        f"sat -tempinduct -maxsteps {_DEPTH} -prove holds 1 -show-public -dump_vcd trace.vcd",
    ]
    for title, condition in _PROPERTIES.items():
        result = subject.run(
            script, ["trace.vcd"], {"checker.v": _checker(folder, condition).encode()}
        )
        log = (result / "log").read_text()
        if "Induction step proven: SUCCESS" in log:
            yield Verdict(title, PROVED)
        elif "Reached maximum number of time steps" in log:
            yield Verdict(title, FAILED, f"it holds for {_DEPTH} cycles, but the induction fails")
        else:
            yield Verdict(title, FAILED, f"the trace is in {result / 'trace.vcd'}")
