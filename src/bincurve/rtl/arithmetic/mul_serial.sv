// Product in GF(2^m), DIGIT bits of a_i a cycle, most significant first (Ansari and Hasan).
// a_i is taken with start_i, and b_i a cycle later. With n = ceil(m / DIGIT) for the selected
// field, the next product may start n cycles after this one. p_o shows the product n + 2 cycles
// after start_i, or n + 3 with SUBWORDS above 0, and is zero in every other cycle.
// With OTHER, other_i takes other_a_i for a_i. preset_i takes PRESET for b_i, which costs no
// logic: it is the value to which that register is wiped.
// If CHECKED, no fault turns a product into zero unseen: the registers for elements are marked
// (see bincurve_mark.sv), and those for timing have shadows.
module bincurve_mul_serial #(
    parameter int M = 4,
    parameter int FIELDS = 1,
    parameter logic [64*FIELDS-1:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0},
    parameter int DIGIT = 1,
    parameter int SUBWORDS = 0,
    parameter bit KARATSUBA = 1'b0,
    parameter int TILE = 4,
    parameter int ROWS = 3,
    parameter bit OTHER = 1'b0,
    parameter logic [M-1:0] PRESET = '0,
    parameter bit CHECKED = 1'b0
) (
    input  wire               clk_i,
    input  wire               rst_i,
    input  wire               wipe_i,
    input  wire  [FIELDS-1:0] field_i,
    input  wire               start_i,
    input  wire               other_i,
    input  wire               preset_i,
    input  wire  [     M-1:0] a_i,
    input  wire  [     M-1:0] other_a_i,
    input  wire  [     M-1:0] b_i,
    output logic [     M-1:0] p_o,
    output logic              a_zero_o,   // with the product: its first operand was zero
    output logic              mismatch_o
);
  localparam logic [M-1:0] STORED_PRESET = CHECKED && !PRESET[0] ? PRESET ^ M'(2'b10) : PRESET;
  localparam bit PIPELINED = SUBWORDS > 0;

  logic [M-1:0] b_d, b_q, b, sum_q, sum_d;
  logic [DIGIT-1:0] digit;
  logic [M+DIGIT-2:0] partial;
  logic [2:0] flags, mismatches;
  logic load_b_q, digit_more, digit_last, digits_zero, more, last, zero;

  bincurve_digits #(
      .M(M), .FIELDS(FIELDS), .POLYS(POLYS), .DIGIT(DIGIT), .OTHER(OTHER), .CHECKED(CHECKED)
  ) u_digits (
      .clk_i, .rst_i, .wipe_i, .field_i, .start_i, .other_i, .a_i, .other_a_i,
      .digit_o(digit), .more_o(digit_more), .last_o(digit_last), .all_zero_o(digits_zero),
      .mismatch_o(mismatches[0])
  );

  always_ff @(posedge clk_i) begin
    load_b_q <= start_i && !rst_i;
    if (wipe_i || (load_b_q && preset_i)) b_q <= STORED_PRESET;
    else if (load_b_q) b_q <= b_d;
  end

  bincurve_mark #(.W(M), .ENABLED(CHECKED)) u_b_in (.d_i(b_i), .d_o(b_d));
  bincurve_mark #(.W(M), .ENABLED(CHECKED)) u_b_out (.d_i(b_q), .d_o(b));

  bincurve_digit_product #(
      .W(M), .DIGIT(DIGIT), .SUBWORDS(SUBWORDS), .KARATSUBA(KARATSUBA), .TILE(TILE), .ROWS(ROWS)
  ) u_partial (
      .clk_i, .a_i(b), .digit_i(digit), .p_o(partial)
  );

  assign flags = {digits_zero, rst_i ? 2'b00 : {digit_more, digit_last}};
  bincurve_stage #(.W(3), .REGISTERED(PIPELINED)) u_flags (.clk_i, .d_i(flags), .q_o({zero, more, last}));

  bincurve_reduce #(.W(M + DIGIT), .M(M), .FIELDS(FIELDS), .POLYS(POLYS)) u_reduce (
      .field_i, .poly_i({sum_q, DIGIT'(0)} ^ {1'b0, partial}), .element_o(sum_d)
  );

  // The last sum goes to p_o, which leaves sum_q clear for the next product at no cost in logic.
  always_ff @(posedge clk_i) begin
    sum_q <= more ? sum_d : '0;
    a_zero_o <= zero;
  end

  bincurve_marked_register #(.M(M), .MARKED(CHECKED)) u_result (
      .clk_i, .clear_i(!last), .load_i(1'b1), .d_i(sum_d), .q_o(p_o)
  );

  bincurve_shadow #(.W(3), .ENABLED(CHECKED && PIPELINED)) u_flags_shadow (
      .clk_i, .clear_i(1'b0), .load_i(1'b1), .d_i(flags), .q_i({zero, more, last}), .differs_o(mismatches[1])
  );
  bincurve_shadow #(.W(2), .ENABLED(CHECKED)) u_shadow (
      .clk_i,
      .clear_i(1'b0),
      .load_i(1'b1),
      .d_i({start_i && !rst_i, zero}),
      .q_i({load_b_q, a_zero_o}),
      .differs_o(mismatches[2])
  );

  assign mismatch_o = mismatches != '0;
endmodule
