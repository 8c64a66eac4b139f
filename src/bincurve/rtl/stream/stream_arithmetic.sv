// result = (a b' + c')^e in GF(2^M), a new one every cycle.
//   b' is b, b^2, 1, x^32 or 0;   c' is c, c^2, 1 or 0;   e is 1, 2 or 4.
// It has no multiplexers. Each alternative has a register of its own, which is cleared unless it is
// chosen, and the alternatives are added: on an FPGA, a register's clear is an AND gate for free.
// W is M + 1 where there are integers. Their top bit passes from c to the result.
module bincurve_stream_arithmetic #(
    parameter int M = 4,
    parameter int W = M,
    parameter logic [63:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0},
    parameter int TILE = 4,
    parameter int ROWS = 3,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,

    // Stage 3.
    input  wire takes_b_i,
    input  wire squares_b_i,
    input  wire b_is_one_i,
    input  wire b_shifts_i,  // x^32, which makes room for the next word of an operand
    input  wire takes_c_i,
    input  wire squares_c_i,
    input  wire c_is_one_i,
    input  wire [1:0] squarings_i,  // of the result: 0, 1 or 2

    input  wire  [M-1:0] b_i,       // stage 7
    input  wire  [M-1:0] a_i,       // stage 8
    input  wire  [W-1:0] c_i,       // stage 12
    output logic [W-1:0] result_o,  // stage 16
    output logic mismatch_o
);
  localparam logic [M-1:0] ONE = M'(1), X_32 = M'({{M{1'b0}}, 33'h1_0000_0000});

  logic drops_b, drops_b_squared, b_is_one, b_shifts, drops_c, drops_c_squared, c_is_one;
  logic [2:0] drops_power;  // by the number of squarings
  logic [M-1:0] b, b_root, b_squared, factor, c_root, c_squared, product;
  logic [M-1:0] sum_to_square, sum_to_square_twice, squared_once, last_root, powered;
  logic [W-1:0] c, addend, sum, plain_sum;
  logic [2:0] mismatches;

  bincurve_checked_delay #(.W(4), .DEPTH(4), .CHECKED(CHECKED)) u_b_controls (
      .clk_i,
      .d_i({!takes_b_i, !squares_b_i, b_is_one_i, b_shifts_i}),
      .q_o({drops_b, drops_b_squared, b_is_one, b_shifts}),
      .mismatch_o(mismatches[0])
  );

  bincurve_checked_delay #(.W(3), .DEPTH(9), .CHECKED(CHECKED)) u_c_controls (
      .clk_i,
      .d_i({!takes_c_i, !squares_c_i, c_is_one_i}),
      .q_o({drops_c, drops_c_squared, c_is_one}),
      .mismatch_o(mismatches[1])
  );

  bincurve_checked_delay #(.W(3), .DEPTH(11), .CHECKED(CHECKED)) u_power_controls (
      .clk_i, .d_i(~(3'b001 << squarings_i)), .q_o(drops_power), .mismatch_o(mismatches[2])
  );

  // Stages 8 to 14: the product.
  bincurve_delay #(.W(M), .MARKED(CHECKED)) u_b (
      .clk_i, .d_i((drops_b ? '0 : b_i) | (b_is_one ? ONE : '0) | (b_shifts ? X_32 : '0)), .q_o(b)
  );
  bincurve_delay #(.W(M), .MARKED(CHECKED)) u_b_root (.clk_i, .d_i(drops_b_squared ? '0 : b_i), .q_o(b_root));
  bincurve_square #(.M(M), .POLYS(POLYS)) u_square_b (.field_i(1'b1), .a_i(b_root), .square_o(b_squared));

  bincurve_lut_edge #(.W(M)) u_factor (.d_i(b ^ b_squared), .d_o(factor));
  bincurve_mul_deep #(.M(M), .POLYS(POLYS), .TILE(TILE), .ROWS(ROWS), .MARKED(CHECKED)) u_product (
      .clk_i, .a_i, .b_i(factor), .p_o(product)
  );

  // Stages 13 and 14: the addend.
  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_c (.clk_i, .d_i((drops_c ? '0 : c_i) | W'(c_is_one)), .q_o(c));
  bincurve_delay #(.W(M), .MARKED(CHECKED)) u_c_root (.clk_i, .d_i(drops_c_squared ? '0 : c_i[M-1:0]), .q_o(c_root));
  bincurve_square #(.M(M), .POLYS(POLYS)) u_square_c (.field_i(1'b1), .a_i(c_root), .square_o(c_squared));
  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_addend (.clk_i, .d_i(c ^ {{(W - M) {1'b0}}, c_squared}), .q_o(addend));

  // Stages 15 and 16: the power.
  assign sum = {{(W - M) {1'b0}}, product} ^ addend;

  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_sum (.clk_i, .d_i(drops_power[0] ? '0 : sum), .q_o(plain_sum));
  bincurve_delay #(.W(M), .MARKED(CHECKED)) u_sum_to_square (
      .clk_i, .d_i(drops_power[1] ? '0 : sum[M-1:0]), .q_o(sum_to_square)
  );
  bincurve_delay #(.W(M), .MARKED(CHECKED)) u_sum_to_square_twice (
      .clk_i, .d_i(drops_power[2] ? '0 : sum[M-1:0]), .q_o(sum_to_square_twice)
  );

  bincurve_square #(.M(M), .POLYS(POLYS)) u_square_first (
      .field_i(1'b1), .a_i(sum_to_square_twice), .square_o(squared_once)
  );
  bincurve_lut_edge #(.W(M)) u_last_root (.d_i(squared_once ^ sum_to_square), .d_o(last_root));
  bincurve_square #(.M(M), .POLYS(POLYS)) u_square_last (.field_i(1'b1), .a_i(last_root), .square_o(powered));
  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_result (.clk_i, .d_i(plain_sum ^ {{(W - M) {1'b0}}, powered}), .q_o(result_o));

  assign mismatch_o = mismatches != '0;
endmodule
