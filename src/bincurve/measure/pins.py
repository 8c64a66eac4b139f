"""A top level with a few pins: the core's wide ports hang on two shift registers."""

from collections.abc import Mapping

TOP = "pins"
CORE_INSTANCE = "u_core"

_DIRECT = ("clk_i", "rst_i", "in_valid_i", "in_ready_o", "out_valid_o", "out_ready_i")
PINS = (*_DIRECT, "shift_i", "serial_i", "serial_o")


def source(core: str, ports: Mapping[str, int]) -> str:
    wide = {name: width for name, width in ports.items() if name not in _DIRECT}
    inputs, outputs = ([name for name in wide if name.endswith(end)] for end in ("_i", "_o"))
    in_width, out_width = (sum(wide[name] for name in names) for names in (inputs, outputs))
    declared = ",\n".join(
        f"    {'input  wire ' if p.endswith('_i') else 'output logic'} {p}" for p in PINS
    )
    wires = "".join(f"  logic [{width - 1}:0] {name};\n" for name, width in wide.items())
    return f"""\
// While shift_i is high, the request shifts in and the result shifts out, top bit first.
// While it is low, the result register follows the core's outputs.
module {TOP} (
{declared}
);
  logic [{in_width - 1}:0] request_q;
  logic [{out_width - 1}:0] result_q;
{wires}
  always_ff @(posedge clk_i) begin
    if (shift_i) request_q <= {{request_q[{in_width - 2}:0], serial_i}};
    result_q <= shift_i ? result_q << 1 : {{{", ".join(outputs)}}};
  end

  assign {{{", ".join(inputs)}}} = request_q;
  assign serial_o = result_q[{out_width - 1}];

  (* keep_hierarchy = "yes" *)
  {core} {CORE_INSTANCE} ({", ".join(f".{name}" for name in ports)});
endmodule
"""
