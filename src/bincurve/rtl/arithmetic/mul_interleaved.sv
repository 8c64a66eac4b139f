// Product in GF(2^M) as M unrolled steps of shift, reduce and add (Hossain, Saeedi and Kong,
// Algorithm 2). Combinational, for one field.
module bincurve_mul_interleaved #(
    parameter int M = 4,
    parameter int FIELDS = 1,
    parameter logic [64*FIELDS-1:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0}
) (
    input  wire               clk_i,
    input  wire  [FIELDS-1:0] field_i,
    input  wire  [     M-1:0] a_i,
    input  wire  [     M-1:0] b_i,
    output logic [     M-1:0] p_o
);
  localparam logic [M-1:0] ONE = M'(1);
  localparam logic [M-1:0] TAPS = ONE << POLYS[47:32] | ONE << POLYS[31:16] | ONE << POLYS[15:0] | ONE;

  logic unused_inputs;

  assign unused_inputs = ^{clk_i, field_i};

  always_comb begin
    p_o = '0;
    for (int j = M - 1; j >= 0; j--) begin
      p_o = (p_o << 1) ^ (p_o[M-1] ? TAPS : '0) ^ (b_i[j] ? a_i : '0);
    end
  end
endmodule
