// The accumulator's next value in GF(2^M). Combinational.
// It is digit_i times b_i, plus a_i as it is, a_i times x^DIGIT, a_i squared, or none of those.
// With a digit of 1 that loads or adds b_i; with the digits of a number, from the top, it multiplies.
module bincurve_mul_step #(
    parameter int M = 4,
    parameter logic [63:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0},
    parameter int DIGIT = 1,
    parameter bit ISOLATES = 1'b1
) (
    input  wire              keeps_i,  // at most one of these three is high
    input  wire              shifts_i,
    input  wire              squares_i,
    input  wire  [    M-1:0] a_i,
    input  wire  [DIGIT-1:0] digit_i,
    input  wire  [    M-1:0] b_i,
    output logic [    M-1:0] p_o,
    output logic [    M-1:0] still_o   // a_i, but if it ISOLATES, zero while it shifts
);
  localparam int W = M + DIGIT;

  logic [M-1:0] squared;
  logic [W-1:0] sum;

  // Half of a_i's bits change in each step of a product. What has no use for it then saves that energy.
  assign still_o = {M{!(ISOLATES && shifts_i)}} & a_i;

  bincurve_square #(.M(M), .POLYS(POLYS)) u_squarer (.field_i(1'b1), .a_i(still_o), .square_o(squared));

  always @* begin
    sum = {{DIGIT{1'b0}}, ({M{keeps_i}} & still_o) | ({M{squares_i}} & squared)} | ({W{shifts_i}} & {a_i, {DIGIT{1'b0}}});
    for (int n = 0; n < DIGIT; n++) sum = sum ^ (W'({M{digit_i[n]}} & b_i) << n);
  end

  bincurve_reduce #(.W(W), .M(M), .POLYS(POLYS)) u_reduce (.field_i(1'b1), .poly_i(sum), .element_o(p_o));
endmodule
