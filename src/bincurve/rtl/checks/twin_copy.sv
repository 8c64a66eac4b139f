// The register of a twin. Synthesis must keep this module, or it will merge the two registers.
(* dont_touch = "yes", keep_hierarchy = "yes" *)
module bincurve_twin_copy #(
    parameter int W = 1,
    parameter logic [W-1:0] CLEARED = '0
) (
    input  wire          clk_i,
    input  wire          clear_i,
    input  wire          load_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o
);
  always_ff @(posedge clk_i) begin
    if (clear_i) q_o <= CLEARED;
    else if (load_i) q_o <= d_i;
  end
endmodule
