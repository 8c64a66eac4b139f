"""A top level with a few pins: a module's wide ports hang on two shift registers."""

from collections.abc import Mapping

TOP = "pins"
CORE_INSTANCE = "u_core"

_DIRECT = ("clk_i", "rst_i", "rst_ni", "in_valid_i", "in_ready_o", "out_valid_o", "out_ready_i")
_SERIAL = ("shift_i", "serial_i", "serial_o")
# Those around a core with wide ports and a synchronous reset.
PINS = (*(pin for pin in _DIRECT if pin != "rst_ni"), *_SERIAL)


def source(module: str, inputs: Mapping[str, int], outputs: Mapping[str, int]) -> str:
    ports = {**inputs, **outputs}
    wide = {name: width for name, width in ports.items() if name not in _DIRECT}
    shifted_in, shifted_out = (
        [name for name in side if name in wide] for side in (inputs, outputs)
    )
    in_width, out_width = (sum(map(wide.__getitem__, names)) for names in (shifted_in, shifted_out))
    own_pins = [*(pin for pin in _DIRECT if pin in ports), *_SERIAL]
    declared = ",\n".join(
        f"    {'input  wire ' if p.endswith(('_i', '_ni')) else 'output logic'} {p}"
        for p in own_pins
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
    result_q <= shift_i ? result_q << 1 : {{{", ".join(shifted_out)}}};
  end

  assign {{{", ".join(shifted_in)}}} = request_q;
  assign serial_o = result_q[{out_width - 1}];

  (* keep_hierarchy = "yes" *)
  {module} {CORE_INSTANCE} ({", ".join(f".{name}" for name in ports)});
endmodule
"""
