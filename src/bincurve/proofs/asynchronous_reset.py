"""Proves the wrapper that `--reset async-low` puts around the design. The other proofs are of the
design inside it."""

from bincurve.proofs.subject import FAILED, PROVED, Subject, Verdict
from bincurve.tools import yosys

_TITLE = "rst_ni resets the design and zeroes every output; otherwise the ports pass unchanged"


def _checker(subject: Subject) -> str:
    folder = subject.folder
    _, inputs, outputs = folder.synchronous(folder.top)
    del inputs["rst_i"]
    ports = inputs | outputs
    free = "".join(f"input [{width - 1}:0] {port}, " for port, width in inputs.items())
    free += "".join(f"input [{width - 1}:0] inner_{port}, " for port, width in outputs.items())
    wires = [f"wire [{width - 1}:0] {port};" for port, width in outputs.items()]
    wires += [f"wire [{width - 1}:0] inner_{port};" for port, width in inputs.items()]
    connections = [f".{port}({port})" for port in (*ports, "rst_ni")]
    connections += [f".\\u_synchronous.{port} (inner_{port})" for port in (*ports, "rst_i")]
    passes = [f"inner_{port} == {port}" for port in inputs if port != "clk_i"]
    passes += [f"{port} == (in_reset ? 0 : inner_{port})" for port in outputs]
    return f"""\
module checker_top ({free}input rst_ni, output holds);
  {" ".join(wires)}
  wire inner_rst_i;
  {folder.asynchronous_top} wrapper ({", ".join(connections)});
  reg [1:0] was_high = 0;
  reg has_reset = 0;
  wire in_reset = !rst_ni || was_high != 3;
  always @(posedge clk_i) {{has_reset, was_high}} <= {{has_reset || !rst_ni, was_high[0], rst_ni}};
  assign holds = !has_reset && rst_ni || inner_rst_i == in_reset && {" && ".join(passes)};
endmodule
"""


def verdict(subject: Subject) -> Verdict:
    folder = subject.folder
    assert folder.asynchronous_top
    inner = folder.synchronous(folder.top)[0]
    script = [
        *subject.elaborate(folder.asynchronous_top),
        f"blackbox {inner}",
        f"hierarchy -top {folder.asynchronous_top}",
        *yosys.FLATTEN_ALL,
        f"expose -evert t:{inner}",
        "read_verilog checker.v",
        "hierarchy -top checker_top",
        "proc",
        "flatten",
        "async2sync",
        "opt_clean",
        # The synchroniser has no state that a reset and three more cycles do not reach.
        "sat -seq 8 -prove holds 1",
    ]
    log = subject.run(script, [], {"checker.v": _checker(subject).encode()}) / "log"
    return Verdict(_TITLE, PROVED if "no model found: SUCCESS" in log.read_text() else FAILED)
