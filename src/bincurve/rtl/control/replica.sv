// A copy of a pipeline register, for one of its many readers. Synthesis keeps the module, and so
// does not merge the copies again.
(* keep_hierarchy = "yes" *)
module bincurve_replica #(
    parameter int W = 1
) (
    input  wire          clk_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o
);
  always_ff @(posedge clk_i) q_o <= d_i;
endmodule
