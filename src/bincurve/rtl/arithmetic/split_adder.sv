// a_i + b_i + carry_i, for inputs that are held for two cycles. The carry between the halves is
// registered, so the longest carry chain is half as long; sum_o is right in the second cycle.
module bincurve_split_adder #(
    parameter int W = 4,
    parameter bit CHECKED = 1'b0
) (
    input  wire          clk_i,
    input  wire  [W-1:0] a_i,
    input  wire  [W-1:0] b_i,
    input  wire          carry_i,
    output logic [W-1:0] sum_o,
    output logic         upset_o
);
  localparam int LOW = W / 2, HIGH = W - LOW;

  logic middle_d, middle_q;

  assign {middle_d, sum_o[LOW-1:0]} = {1'b0, a_i[LOW-1:0]} + {1'b0, b_i[LOW-1:0]} + (LOW + 1)'(carry_i);
  assign sum_o[W-1:LOW] = a_i[W-1:LOW] + b_i[W-1:LOW] + HIGH'(middle_q);

  always_ff @(posedge clk_i) middle_q <= middle_d;

  bincurve_twin #(.ENABLED(CHECKED)) u_twin (
      .clk_i, .clear_i(1'b0), .load_i(1'b1), .d_i(middle_d), .q_i(middle_q), .differs_o(upset_o)
  );
endmodule
