// A pipeline register if REGISTERED, else wires. It has no reset: control ignores stale values.
module bincurve_stage #(
    parameter int W = 1,
    parameter bit REGISTERED = 1'b1,
    parameter bit MARKED = 1'b0  // store elements so that a zeroed register reads as neither 0 nor 1
) (
    input  wire          clk_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o
);
  generate
    if (REGISTERED) begin : g_register
      logic [W-1:0] stored_d, stored_q;

      bincurve_mark #(.W(W), .ENABLED(MARKED)) u_in (.d_i, .d_o(stored_d));
      bincurve_mark #(.W(W), .ENABLED(MARKED)) u_out (.d_i(stored_q), .d_o(q_o));

      always_ff @(posedge clk_i) stored_q <= stored_d;
    end else begin : g_wires
      logic unused_inputs;

      assign unused_inputs = clk_i && MARKED;
      assign q_o = d_i;
    end
  endgenerate
endmodule
