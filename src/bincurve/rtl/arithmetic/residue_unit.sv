// (k x + y) mod n, or with divide_i x / k mod n, for any M-bit integers, in a fixed time. The
// operands are taken with start_i; field_i selects n among ORDERS, and must be held, as must
// divide_i. Each step takes three cycles: one to decide, and two to add.
//
// Division is by the divsteps of Bernstein and Yang ("Fast constant-time gcd computation and
// modular inversion"), whose Theorem 11.2 bounds their number. They keep f x = d k and g x = e k
// mod n, and end with f = 1 or -1 unless n divides k. Nothing is reduced meanwhile, and d and e
// stay within 2^BOUND.
//
// The product, and the last reduction of both, double e and add 0, BIG or -BIG by its top bits, as
// in SRT division. BIG is n shifted up to BOUND + 3 bits, which leaves room to add x as well. After
// as many more doublings as that shift, e is the result, shifted likewise.
//
// Any number is a possible result, so if CHECKED every register has a shadow. If they are BALANCED too
// (see bincurve_shadow.sv), as many bits switch in a step whatever the operands are.
module bincurve_residue_unit #(
    parameter int M = 4,
    parameter int FIELDS = 1,
    parameter logic [M*FIELDS-1:0] ORDERS = 4'd11,
    parameter bit CHECKED = 1'b0,
    parameter bit BALANCED = 1'b0
) (
    input  wire               clk_i,
    input  wire               wipe_i,
    input  wire  [FIELDS-1:0] field_i,
    input  wire               start_i,
    input  wire               divide_i,
    input  wire  [     M-1:0] k_i,
    input  wire  [     M-1:0] x_i,
    input  wire  [     M-1:0] y_i,
    output logic [     M-1:0] result_o,
    output logic              no_inverse_o,
    output logic              mismatch_o
);
  localparam int DIVSTEPS = (49 * M + 80) / 17;
  localparam int BOUND = M + $clog2(DIVSTEPS / 2 + 2);
  localparam int WE = BOUND + 5;  // of d and e, in two's complement
  localparam int WG = M + 2;  // of f and g
  localparam int COUNT_W = $clog2(DIVSTEPS + 1);
  localparam int DELTA_W = COUNT_W + 2;
  localparam int INDEX_W = $clog2(M);
  localparam logic [COUNT_W-1:0] LAST_DIVSTEP = COUNT_W'(DIVSTEPS - 1);
  localparam logic [DELTA_W-1:0] FIRST_DELTA = DELTA_W'(1);
  localparam logic [WG-1:0] FIRST_N = WG'(ORDERS[M-1:0]);

  // A product goes through CLEAR, PRODUCT and SHIFT; a quotient through DIVSTEP, CLEAR, SIGN and
  // SHIFT. HALVE undoes the last doubling, so that CORRECT can add BIG to a negative result.
  localparam logic [2:0] DONE = 3'd0, DIVSTEP = 3'd1, CLEAR = 3'd2, SIGN = 3'd3, PRODUCT = 3'd4;
  localparam logic [2:0] SHIFT = 3'd5, HALVE = 3'd6, CORRECT = 3'd7;
  localparam logic [1:0] NOTHING = 2'd0, PLUS_N = 2'd1, PLUS_BIG = 2'd2, MINUS_BIG = 2'd3;

  function automatic int length_of(input logic [M-1:0] value);
    length_of = 0;
    for (int i = 0; i < M; i++) if (value[i]) length_of = i + 1;
  endfunction

  logic [WE-1:0] d_q, e_q, e_d, d_term, multiple, partial_sum, carries, e_sum, big;
  logic [WG-1:0] f_q, f_d, g_q, g_d, g_sum;
  logic [M-1:0] y_q, n;
  logic [DELTA_W-1:0] delta_q, delta_d;
  logic [COUNT_W-1:0] count_q, count_d, shifts;
  logic [2:0] stage_q, stage_d, phase_q, phase_d;
  logic [1:0] multiple_q, multiple_d;
  logic adds_q, negates_q, carry_q, halves_q, adds_d, negates_d, carry_d, halves_d;
  logic k_bit, y_bit, swaps, is_small, decides, prepares, commits, clears, restarts, steps;
  logic e_is_negative, f_is_negative, g_is_odd, sum_is_odd;
  logic clears_e, loads_d, resets_f, loads_f, holds, f_at_top, unused_bits;
  logic [9:0] mismatches;

  genvar i;
  generate
    for (i = 0; i < FIELDS; i++) begin : g_field
      localparam logic [M-1:0] N = ORDERS[M*i+:M];
      localparam int LENGTH = length_of(N);
      localparam int SHIFTS = BOUND + 3 - LENGTH;
      localparam int BEFORE = i - 1;

      // The fields' values, ORed as far as this one: n, BIG, the last shift's count, the bit of f
      // at n's top, and the result.
      logic [M+WE+COUNT_W+M:0] own, chosen;
      logic [M-1:0] result;

      assign result = {{(M - LENGTH) {1'b0}}, e_q[SHIFTS+1+:LENGTH]};
      assign own = FIELDS == 1 || field_i[i]
          ? {N, WE'(N) << SHIFTS, COUNT_W'(SHIFTS - 1), f_q[LENGTH-1], result}
          : '0;
      if (i == 0) begin : g_first
        assign chosen = own;
      end else begin : g_next
        assign chosen = g_field[BEFORE].chosen | own;
      end
    end
  endgenerate

  assign {n, big, shifts, f_at_top, result_o} = g_field[FIELDS-1].chosen;
  // n is prime, so f ends as 1, -1, n or -n. Only in the last two does that bit differ from the sign.
  assign no_inverse_o = divide_i && f_at_top != f_q[WG-1];

  assign {commits, prepares, decides} = phase_q;

  // Deciding a step.

  bincurve_pick #(.COUNT(M)) u_k_bit (.words_i(g_q[M-1:0]), .index_i(count_q[INDEX_W-1:0]), .word_o(k_bit));
  bincurve_pick #(.COUNT(M)) u_y_bit (.words_i(y_q), .index_i(count_q[INDEX_W-1:0]), .word_o(y_bit));

  assign {e_is_negative, f_is_negative, g_is_odd} = {e_q[WE-1], f_q[WG-1], g_q[0]};
  assign sum_is_odd = e_q[0] ^ (g_is_odd && d_q[0]);
  assign swaps = g_is_odd && !delta_q[DELTA_W-1] && delta_q != '0;
  assign is_small = e_q[WE-1:BOUND+1] == '0 || e_q[WE-1:BOUND+1] == '1;

  always_comb begin
    {adds_d, negates_d, carry_d, halves_d} = '0;
    multiple_d = is_small ? NOTHING : e_is_negative ? PLUS_BIG : MINUS_BIG;
    case (stage_q)
      DIVSTEP: begin
        {adds_d, negates_d, carry_d, halves_d} = {g_is_odd, swaps, swaps, 1'b1};
        multiple_d = sum_is_odd ? PLUS_N : NOTHING;
      end
      SIGN: {adds_d, negates_d, carry_d} = {1'b1, f_is_negative, f_is_negative};
      PRODUCT: {adds_d, carry_d} = {k_bit, y_bit};
      HALVE: {multiple_d, halves_d} = {NOTHING, 1'b1};
      CORRECT: multiple_d = e_is_negative ? PLUS_BIG : NOTHING;
      default: ;
    endcase
  end

  bincurve_shadowed #(.W(6), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_decision (
      .clk_i,
      .clear_i(!decides && !prepares),
      .load_i(decides),
      .d_i({adds_d, negates_d, carry_d, halves_d, multiple_d}),
      .q_o({adds_q, negates_q, carry_q, halves_q, multiple_q}),
      .mismatch_o(mismatches[8])
  );

  // Adding: e + d_term + multiple through a row of full adders, and g + f or g - f.

  assign d_term = !adds_q ? '0 : negates_q ? ~d_q : d_q;
  assign multiple = multiple_q[1] ? (multiple_q[0] ? -big : big) : multiple_q[0] ? WE'(n) : '0;
  assign partial_sum = e_q ^ d_term ^ multiple;
  assign carries = (e_q & d_term) | (multiple & (e_q | d_term));
  assign unused_bits = ^{carries[WE-1], g_sum[0]};

  bincurve_split_adder #(.W(WE), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_e_sum (
      .clk_i,
      .prepares_i(prepares),
      .a_i({carries[WE-2:0], carry_q}),
      .b_i(partial_sum),
      .carry_i(1'b0),
      .sum_o(e_sum),
      .mismatch_o(mismatches[0])
  );
  bincurve_split_adder #(.W(WG), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_g_sum (
      .clk_i,
      .prepares_i(prepares),
      .a_i(g_q),
      .b_i(!adds_q ? '0 : negates_q ? ~f_q : f_q),
      .carry_i(negates_q),
      .sum_o(g_sum),
      .mismatch_o(mismatches[1])
  );

  // Storing its results.

  assign clears = commits && stage_q == CLEAR;
  assign steps = commits && stage_q == DIVSTEP;
  assign restarts = wipe_i || start_i;

  assign clears_e = wipe_i || (clears && !start_i);
  assign e_d = start_i ? WE'(x_i) : halves_q ? {e_sum[WE-1], e_sum[WE-1:1]} : e_sum << 1;
  assign loads_d = divide_i ? steps && negates_q : clears;
  assign g_d = start_i ? WG'(k_i) : {g_sum[WG-1], g_sum[WG-1:1]};
  // With one field n is a constant, which a register takes as its reset, with no multiplexer.
  assign resets_f = FIELDS == 1 && restarts;
  assign loads_f = restarts || (steps && negates_q);
  assign f_d = FIELDS > 1 && restarts ? WG'(n) : g_q;
  assign delta_d = (negates_q ? -delta_q : delta_q) + 1'b1;
  assign phase_d = wipe_i ? '0 : start_i ? 3'b001 : stage_q == DONE ? '0 : {phase_q[1:0], phase_q[2]};

  always_comb begin
    {stage_d, count_d} = {stage_q, count_q};
    if (wipe_i) {stage_d, count_d} = '0;
    else if (start_i) {stage_d, count_d} = divide_i ? {DIVSTEP, LAST_DIVSTEP} : {CLEAR, COUNT_W'(0)};
    else if (commits && count_q != '0) count_d = count_q - 1'b1;
    else if (commits) begin
      case (stage_q)
        DIVSTEP: stage_d = CLEAR;
        CLEAR: {stage_d, count_d} = divide_i ? {SIGN, COUNT_W'(0)} : {PRODUCT, COUNT_W'(M - 1)};
        SIGN, PRODUCT: {stage_d, count_d} = {SHIFT, shifts};
        SHIFT: stage_d = HALVE;
        HALVE: stage_d = CORRECT;
        default: stage_d = DONE;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (clears_e) e_q <= '0;
    else if (start_i || commits) e_q <= e_d;

    if (restarts) d_q <= '0;
    else if (loads_d) d_q <= e_q;

    if (wipe_i) g_q <= '0;
    else if (start_i || steps) g_q <= g_d;

    if (resets_f) f_q <= FIRST_N;
    else if (loads_f) f_q <= f_d;

    if (restarts) delta_q <= FIRST_DELTA;
    else if (steps) delta_q <= delta_d;

    {stage_q, phase_q, count_q} <= {stage_d, phase_d, count_d};
  end

  bincurve_secret_register #(.W(M), .CHECKED(CHECKED)) u_y (
      .clk_i, .wipe_i, .load_i(start_i), .d_i(y_i), .q_o(y_q), .mismatch_o(mismatches[6])
  );

  bincurve_shadow #(.W(WE), .ENABLED(CHECKED), .BALANCED(BALANCED)) u_e_shadow (
      .clk_i, .clear_i(clears_e), .load_i(start_i || commits), .d_i(e_d), .q_i(e_q), .differs_o(mismatches[2])
  );
  bincurve_shadow #(.W(WG), .ENABLED(CHECKED), .BALANCED(BALANCED)) u_g_shadow (
      .clk_i, .clear_i(wipe_i), .load_i(start_i || steps), .d_i(g_d), .q_i(g_q), .differs_o(mismatches[4])
  );
  bincurve_shadow #(.W(DELTA_W), .ENABLED(CHECKED), .BALANCED(BALANCED), .CLEARED(FIRST_DELTA)) u_delta_shadow (
      .clk_i, .clear_i(restarts), .load_i(steps), .d_i(delta_d), .q_i(delta_q), .differs_o(mismatches[9])
  );
  bincurve_shadow #(.W(6 + COUNT_W), .ENABLED(CHECKED)) u_progress_shadow (
      .clk_i,
      .clear_i(1'b0),
      .load_i(1'b1),
      .d_i({stage_d, phase_d, count_d}),
      .q_i({stage_q, phase_q, count_q}),
      .differs_o(mismatches[7])
  );

  // d and f change only in a step that swaps. A balanced shadow must switch in the others too, so there
  // it loads what its register holds. A fault of that register shows before it does so.
  assign holds = BALANCED && steps && !negates_q;

  bincurve_shadow #(.W(WE), .ENABLED(CHECKED), .BALANCED(BALANCED)) u_d_shadow (
      .clk_i,
      .clear_i(restarts),
      .load_i(loads_d || holds),
      .d_i(holds ? d_q : e_q),
      .q_i(d_q),
      .differs_o(mismatches[3])
  );
  bincurve_shadow #(.W(WG), .ENABLED(CHECKED), .BALANCED(BALANCED), .CLEARED(FIRST_N)) u_f_shadow (
      .clk_i,
      .clear_i(resets_f),
      .load_i(loads_f || holds),
      .d_i(holds && !restarts ? f_q : f_d),
      .q_i(f_q),
      .differs_o(mismatches[5])
  );

  // Until start_i has loaded them, the registers hold nothing that matters.
  assign mismatch_o = !start_i && mismatches != '0;
endmodule
