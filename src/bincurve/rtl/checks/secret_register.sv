// A register for a scalar. If CHECKED it has a shadow, and mismatch_o is high while the two differ.
//
// Loaded over zeros, a register shows its number of ones in the number of bits that switch, and
// again as it is wiped. So the shadow is wiped to ones: each bit then switches in exactly one of the two.
module bincurve_secret_register #(
    parameter int W = 4,
    parameter bit CHECKED = 1'b1
) (
    input  wire          clk_i,
    input  wire          wipe_i,
    input  wire          load_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o,
    output logic         mismatch_o
);
  logic is_loaded_q, differs;

  always_ff @(posedge clk_i) begin
    if (wipe_i) {is_loaded_q, q_o} <= '0;
    else if (load_i) {is_loaded_q, q_o} <= {1'b1, d_i};
  end

  bincurve_shadow #(.W(W), .ENABLED(CHECKED), .CLEARED({W{1'b1}})) u_shadow (
      .clk_i, .clear_i(wipe_i), .load_i, .d_i, .q_i(q_o), .differs_o(differs)
  );

  assign mismatch_o = differs && is_loaded_q;
endmodule
