// A register that takes d_i while load_i or test_enable_i is high.
// If GATED it has a clock of its own, so that a bit is one plain flip-flop. Otherwise it has an enable,
// as an FPGA needs. If CHECKED it has a shadow, and mismatch_o is high while the two differ.
module bincurve_gated_register #(
    parameter int W = 1,
    parameter bit GATED = 1'b1,
    parameter bit CHECKED = 1'b0
) (
    input  wire          clk_i,
    input  wire          test_enable_i,
    input  wire          load_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o,
    output logic         mismatch_o
);
  generate
    if (GATED) begin : g_gated
      logic clock;

      bincurve_clock_gate u_gate (.clk_i, .enable_i(load_i), .test_enable_i, .clk_o(clock));
      bincurve_shadowed #(.W(W), .CHECKED(CHECKED)) u_bits (
          .clk_i(clock), .clear_i(1'b0), .load_i(1'b1), .d_i, .q_o, .mismatch_o
      );
    end else begin : g_enabled
      bincurve_shadowed #(.W(W), .CHECKED(CHECKED)) u_bits (
          .clk_i, .clear_i(1'b0), .load_i(load_i || test_enable_i), .d_i, .q_o, .mismatch_o
      );
    end
  endgenerate
endmodule
