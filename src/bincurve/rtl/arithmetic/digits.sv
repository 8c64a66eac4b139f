// Takes an operand with start_i, and from two cycles later shows its n = ceil(m / DIGIT) digits,
// most significant first, for the selected field. digit_o is zero at other times. more_o marks
// each digit but the last, and last_o that one. The next operand may start n cycles after this.
// With OTHER, other_i chooses other_a_i instead. Both are kept, and the choice is made among
// their digits, for a third of the LUTs that a choice between whole operands would take.
module bincurve_digits #(
    parameter int M = 4,
    parameter int FIELDS = 1,
    parameter logic [64*FIELDS-1:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0},
    parameter int DIGIT = 1,
    parameter bit OTHER = 1'b0,
    parameter bit CHECKED = 1'b0  // as in bincurve_mul_serial.sv
) (
    input  wire               clk_i,
    input  wire               rst_i,
    input  wire               wipe_i,
    input  wire  [FIELDS-1:0] field_i,
    input  wire               start_i,
    input  wire               other_i,
    input  wire  [     M-1:0] a_i,
    input  wire  [     M-1:0] other_a_i,
    output logic [ DIGIT-1:0] digit_o,
    output logic              more_o,
    output logic              last_o,
    output logic              all_zero_o,  // with last_o: the operand is zero
    output logic              mismatch_o
);
  localparam int DIGITS = (M + DIGIT - 1) / DIGIT;
  localparam int PADDING = DIGIT * DIGITS - M;
  localparam int INDEX_W = DIGITS > 1 ? $clog2(DIGITS) : 1;

  logic [DIGIT*DIGITS-1:0] digits;
  logic [DIGIT-1:0] digit;
  logic [M-1:0] a;
  // The index's complement, since a counter that falls costs an inverter a bit.
  logic [INDEX_W-1:0] index_nq, index_nd;
  logic [3:0] flags_d;
  logic [1:0] mismatches;
  logic fetching_q, nonzero_q, has_more;

  genvar f;
  generate
    for (f = 0; f < FIELDS; f++) begin : g_field
      localparam logic [INDEX_W-1:0] TOP = INDEX_W'((int'(POLYS[64*f+48+:16]) - 1) / DIGIT);

      logic [INDEX_W-1:0] top_index;

      if (f == 0) begin : g_first
        logic unused_field;

        assign unused_field = field_i[0];
        assign top_index = TOP;
      end else begin : g_next
        assign top_index = field_i[f] ? TOP : g_field[f-1].top_index;
      end
    end
  endgenerate

  assign has_more = fetching_q && index_nq != '1;
  assign flags_d = {
    rst_i ? 3'b0 : {start_i || has_more, has_more, fetching_q && !has_more}, more_o && !all_zero_o
  };
  assign index_nd = start_i ? ~g_field[FIELDS-1].top_index : index_nq + 1'b1;

  always_ff @(posedge clk_i) begin
    {fetching_q, more_o, last_o, nonzero_q} <= flags_d;
    if (start_i || fetching_q) index_nq <= index_nd;
  end

  bincurve_marked_register #(.M(M), .MARKED(CHECKED)) u_a (
      .clk_i, .clear_i(wipe_i), .load_i(start_i), .d_i(a_i), .q_o(a)
  );
  bincurve_marked_register #(.M(DIGIT), .MARKED(CHECKED)) u_held_digit (
      .clk_i, .clear_i(!fetching_q), .load_i(1'b1), .d_i(digit), .q_o(digit_o)
  );

  bincurve_shadow #(.W(4), .ENABLED(CHECKED)) u_flags_shadow (
      .clk_i,
      .clear_i(1'b0),
      .load_i(1'b1),
      .d_i(flags_d),
      .q_i({fetching_q, more_o, last_o, nonzero_q}),
      .differs_o(mismatches[0])
  );
  bincurve_shadow #(.W(INDEX_W), .ENABLED(CHECKED)) u_index_shadow (
      .clk_i,
      .clear_i(1'b0),
      .load_i(start_i || fetching_q),
      .d_i(index_nd),
      .q_i(index_nq),
      .differs_o(mismatches[1])
  );

  assign mismatch_o = mismatches[0] || (fetching_q && mismatches[1]);
  assign all_zero_o = !nonzero_q && digit_o == '0;
  assign digits = {{PADDING{1'b0}}, a};

  genvar low;
  generate
    if (OTHER) begin : g_two
      localparam int PAIR_W = $clog2(2 * DIGITS);

      logic [2*DIGIT*DIGITS-1:0] pairs;
      logic [DIGIT*DIGITS-1:0] other_q;
      logic is_other_q;

      always_ff @(posedge clk_i) begin
        if (wipe_i) {is_other_q, other_q} <= '0;
        else if (start_i) {is_other_q, other_q} <= {other_i, {PADDING{1'b0}}, other_a_i};
      end

      for (low = 0; low < DIGIT * DIGITS; low = low + DIGIT) begin : g_pair
        assign pairs[2*low+:2*DIGIT] = {other_q[low+:DIGIT], digits[low+:DIGIT]};
      end

      bincurve_pick #(.W(DIGIT), .COUNT(2 * DIGITS)) u_digit (
          .words_i(pairs), .index_i(PAIR_W'({1'b0, ~index_nq, is_other_q})), .word_o(digit)
      );
    end else begin : g_one
      logic unused_other;

      assign unused_other = ^{other_i, other_a_i};
      bincurve_pick #(.W(DIGIT), .COUNT(DIGITS)) u_digit (
          .words_i(digits), .index_i(~index_nq), .word_o(digit)
      );
    end
  endgenerate
endmodule
