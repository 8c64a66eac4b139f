// Only wires. Synthesis keeps the module, so a LUT must end here: left to itself, the mapper
// copies shared XOR logic to save depth, and the area grows.
(* keep_hierarchy = "yes" *)
module bincurve_lut_edge #(
    parameter int W = 1
) (
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] d_o
);
  assign d_o = d_i;
endmodule
