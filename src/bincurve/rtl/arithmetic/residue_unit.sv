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
module bincurve_residue_unit #(
    parameter int M = 4,
    parameter int FIELDS = 1,
    parameter logic [M*FIELDS-1:0] ORDERS = 4'd11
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
    output logic              no_inverse_o
);
  localparam int DIVSTEPS = (49 * M + 80) / 17;
  localparam int BOUND = M + $clog2(DIVSTEPS / 2 + 2);
  localparam int WE = BOUND + 5;  // of d and e, in two's complement
  localparam int WG = M + 2;  // of f and g
  localparam int COUNT_W = $clog2(DIVSTEPS + 1);
  localparam int DELTA_W = COUNT_W + 2;
  localparam int INDEX_W = $clog2(M);
  localparam logic [COUNT_W-1:0] LAST_DIVSTEP = COUNT_W'(DIVSTEPS - 1);

  // A product goes through CLEAR, PRODUCT and SHIFT; a quotient through DIVSTEP, CLEAR, SIGN and
  // SHIFT. HALVE undoes the last doubling, so that CORRECT can add BIG to a negative result.
  localparam logic [2:0] DONE = 3'd0, DIVSTEP = 3'd1, CLEAR = 3'd2, SIGN = 3'd3, PRODUCT = 3'd4;
  localparam logic [2:0] SHIFT = 3'd5, HALVE = 3'd6, CORRECT = 3'd7;
  localparam logic [1:0] NOTHING = 2'd0, PLUS_N = 2'd1, PLUS_BIG = 2'd2, MINUS_BIG = 2'd3;

  function automatic int length_of(input logic [M-1:0] value);
    length_of = 0;
    for (int i = 0; i < M; i++) if (value[i]) length_of = i + 1;
  endfunction

  logic [WE-1:0] d_q, e_q, d_term, multiple, partial_sum, carries, e_sum, big;
  logic [WG-1:0] f_q, g_q, g_sum;
  logic [M-1:0] y_q, n;
  logic [DELTA_W-1:0] delta_q;
  logic [COUNT_W-1:0] count_q, shifts;
  logic [2:0] stage_q, phase_q;
  logic [1:0] multiple_q;
  logic adds_q, negates_q, carry_q, halves_q, k_bit, y_bit, swaps, is_small, commits, clears;
  logic f_at_top, unused_bits;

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

  // Deciding a step.

  bincurve_pick #(.COUNT(M)) u_k_bit (.words_i(g_q[M-1:0]), .index_i(count_q[INDEX_W-1:0]), .word_o(k_bit));
  bincurve_pick #(.COUNT(M)) u_y_bit (.words_i(y_q), .index_i(count_q[INDEX_W-1:0]), .word_o(y_bit));

  assign swaps = g_q[0] && !delta_q[DELTA_W-1] && delta_q != '0;
  assign is_small = e_q[WE-1:BOUND+1] == '0 || e_q[WE-1:BOUND+1] == '1;

  always_ff @(posedge clk_i) begin
    {adds_q, negates_q, carry_q, halves_q} <= '0;
    multiple_q <= is_small ? NOTHING : e_q[WE-1] ? PLUS_BIG : MINUS_BIG;
    case (stage_q)
      DIVSTEP: begin
        {adds_q, negates_q, carry_q, halves_q} <= {g_q[0], swaps, swaps, 1'b1};
        multiple_q <= e_q[0] ^ (g_q[0] && d_q[0]) ? PLUS_N : NOTHING;
      end
      SIGN: {adds_q, negates_q, carry_q} <= {1'b1, f_q[WG-1], f_q[WG-1]};
      PRODUCT: {adds_q, carry_q} <= {k_bit, y_bit};
      HALVE: {multiple_q, halves_q} <= {NOTHING, 1'b1};
      CORRECT: multiple_q <= e_q[WE-1] ? PLUS_BIG : NOTHING;
      default: ;
    endcase
  end

  // Adding: e + d_term + multiple through a row of full adders, and g + f or g - f.

  assign d_term = !adds_q ? '0 : negates_q ? ~d_q : d_q;
  assign multiple = multiple_q[1] ? (multiple_q[0] ? -big : big) : multiple_q[0] ? WE'(n) : '0;
  assign partial_sum = e_q ^ d_term ^ multiple;
  assign carries = (e_q & d_term) | (multiple & (e_q | d_term));
  assign unused_bits = ^{carries[WE-1], g_sum[0]};

  bincurve_split_adder #(.W(WE)) u_e_sum (
      .clk_i, .a_i(partial_sum), .b_i({carries[WE-2:0], carry_q}), .carry_i(1'b0), .sum_o(e_sum)
  );
  bincurve_split_adder #(.W(WG)) u_g_sum (
      .clk_i,
      .a_i(g_q),
      .b_i(!adds_q ? '0 : negates_q ? ~f_q : f_q),
      .carry_i(negates_q),
      .sum_o(g_sum)
  );

  // Storing its results.

  assign commits = phase_q[2];
  assign clears = commits && stage_q == CLEAR;

  always_ff @(posedge clk_i) begin
    if (wipe_i || (clears && !start_i)) e_q <= '0;
    else if (start_i) e_q <= WE'(x_i);
    else if (commits) e_q <= halves_q ? {e_sum[WE-1], e_sum[WE-1:1]} : e_sum << 1;

    if (wipe_i || start_i) d_q <= '0;
    else if (divide_i ? commits && stage_q == DIVSTEP && negates_q : clears) d_q <= e_q;

    if (wipe_i) g_q <= '0;
    else if (start_i) g_q <= WG'(k_i);
    else if (commits && stage_q == DIVSTEP) g_q <= {g_sum[WG-1], g_sum[WG-1:1]};

    if (wipe_i || start_i) f_q <= WG'(n);
    else if (commits && stage_q == DIVSTEP && negates_q) f_q <= g_q;

    if (wipe_i || start_i) delta_q <= DELTA_W'(1);
    else if (commits && stage_q == DIVSTEP) delta_q <= (negates_q ? -delta_q : delta_q) + 1'b1;

    if (wipe_i) y_q <= '0;
    else if (start_i) y_q <= y_i;
  end

  always_ff @(posedge clk_i) begin
    if (wipe_i) {stage_q, phase_q, count_q} <= '0;
    else if (start_i) begin
      stage_q <= divide_i ? DIVSTEP : CLEAR;
      count_q <= divide_i ? LAST_DIVSTEP : '0;
      phase_q <= 3'b001;
    end else begin
      phase_q <= stage_q == DONE ? '0 : {phase_q[1:0], phase_q[2]};
      if (commits && count_q != '0) count_q <= count_q - 1'b1;
      else if (commits) begin
        case (stage_q)
          DIVSTEP: stage_q <= CLEAR;
          CLEAR: {stage_q, count_q} <= divide_i ? {SIGN, COUNT_W'(0)} : {PRODUCT, COUNT_W'(M - 1)};
          SIGN, PRODUCT: {stage_q, count_q} <= {SHIFT, shifts};
          SHIFT: stage_q <= HALVE;
          HALVE: stage_q <= CORRECT;
          default: stage_q <= DONE;
        endcase
      end
    end
  end
endmodule
