// A register. If CHECKED it has a shadow, and mismatch_o is high while the two differ.
module bincurve_shadowed #(
    parameter int W = 1,
    parameter bit CHECKED = 1'b1,
    parameter bit BALANCED = 1'b0
) (
    input  wire          clk_i,
    input  wire          clear_i,
    input  wire          load_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o,
    output logic         mismatch_o
);
  always_ff @(posedge clk_i) begin
    if (clear_i) q_o <= '0;
    else if (load_i) q_o <= d_i;
  end

  bincurve_shadow #(.W(W), .ENABLED(CHECKED), .BALANCED(BALANCED)) u_shadow (
      .clk_i, .clear_i, .load_i, .d_i, .q_i(q_o), .differs_o(mismatch_o)
  );
endmodule
