// Fault check voted-registers.
// A register with a reset. If CHECKED it has three copies, and q_o is their majority, so a fault in
// one changes nothing. It is for the state that must outlive a fault, if every job is to be answered.
module bincurve_voted #(
    parameter int W = 1,
    parameter bit CHECKED = 1'b1,
    parameter logic [W-1:0] CLEARED = '0
) (
    input  wire          clk_i,
    input  wire          rst_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o
);
  logic [W-1:0] first_q;

  always_ff @(posedge clk_i) first_q <= rst_i ? CLEARED : d_i;

  generate
    if (CHECKED) begin : g_checked
      logic [W-1:0] second, third;

      bincurve_shadow_copy #(.W(W), .CLEARED(CLEARED)) u_second (
          .clk_i, .clear_i(rst_i), .load_i(1'b1), .d_i, .q_o(second)
      );
      bincurve_shadow_copy #(.W(W), .CLEARED(CLEARED)) u_third (
          .clk_i, .clear_i(rst_i), .load_i(1'b1), .d_i, .q_o(third)
      );

      assign q_o = (first_q & second) | (first_q & third) | (second & third);
    end else begin : g_plain
      assign q_o = first_q;
    end
  endgenerate
endmodule
