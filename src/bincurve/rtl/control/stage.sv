// A pipeline register if REGISTERED, else wires. It has no reset: control ignores stale values.
module bincurve_stage #(
    parameter int W = 1,
    parameter bit REGISTERED = 1'b1,
    parameter logic [W-1:0] INVERTED = '0  // the bits that the register stores inverted
) (
    input  wire          clk_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o
);
  generate
    if (REGISTERED) begin : g_register
      logic [W-1:0] stored_q;

      always_ff @(posedge clk_i) stored_q <= d_i ^ INVERTED;
      assign q_o = stored_q ^ INVERTED;
    end else begin : g_wires
      logic unused_clk;

      assign unused_clk = clk_i;
      assign q_o = d_i;
    end
  endgenerate
endmodule
