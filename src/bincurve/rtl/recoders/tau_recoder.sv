// Writes k, less its bit 0, as SIGNS signs of the powers of phi, modulo phi^M - MU, where
// phi^2 = phi - 2. A set bit of minus_o is a minus. They stand LEAD + SIGN_CYCLES cycles after the
// edge that takes start_i.
//
// The divider gives k's expansion in bits, STEPS a cycle. Bit M + i is folded onto bit i, and a
// small carry p + q phi turns those digits into signs. Neither p nor q ever leaves -4 to 3.
//
// If CHECKED every register has a shadow, and if those are BALANCED too, as many bits switch for any k.
module bincurve_tau_recoder #(
    parameter int M = 5,
    parameter int MU = 1,
    parameter int STEPS = 4,
    parameter int SIGNS = 12,
    parameter bit CHECKED = 1'b1,
    parameter bit BALANCED = 1'b0
) (
    input  wire              clk_i,
    input  wire              wipe_i,
    input  wire              start_i,
    input  wire  [    M-1:0] k_i,
    output logic [SIGNS-1:0] minus_o,
    output logic [      1:0] low_bits_o,  // of k
    output logic             mismatch_o
);
  localparam int LEAD = (M + STEPS) / STEPS + 1;
  localparam int SIGN_CYCLES = (SIGNS + STEPS - 1) / STEPS;
  // A balanced shadow hides what is wiped only after an odd number of loads, so it may run a cycle more.
  localparam int LAST_COUNT = BALANCED && (LEAD + SIGN_CYCLES) % 2 == 0 ? SIGN_CYCLES : SIGN_CYCLES - 1;
  localparam int COUNT_W = $clog2(LEAD + LAST_COUNT + 1);
  localparam int HISTORY = LEAD * STEPS;
  localparam logic [COUNT_W-1:0] FIRST_COUNT = COUNT_W'(-LEAD);
  localparam int LAST = STEPS - 1;

  // In gates: for `+`, synthesis would build a carry chain, which is slower at this size.
  function automatic logic [2:0] sum(input logic [2:0] a, input logic [2:0] b, input logic carry_in);
    logic carry;
    carry = carry_in;
    for (int i = 0; i < 3; i++) begin
      sum[i] = a[i] ^ b[i] ^ carry;
      carry = a[i] == b[i] ? a[i] : carry;
    end
  endfunction

  logic [HISTORY-1:0] history_q;  // in the cycle of the signs from n on, bit i is bit n + i
  logic [STEPS*SIGN_CYCLES-1:0] minus_q;
  logic [STEPS-1:0] bits, minus;
  logic [COUNT_W-1:0] count_q;  // from -LEAD
  logic [2:0] p_q, q_q;
  logic [5:0] mismatches;
  logic running_q, was_even_q, signing, ends, is_even, is_first, restarts, unused_bits;

  assign signing = running_q && int'(count_q) < SIGN_CYCLES;
  assign is_first = count_q == '0;
  assign ends = running_q && int'(count_q) == LAST_COUNT;
  // Then phi^M - MU is added, since signs can only sum to an odd number.
  assign is_even = is_first ? !history_q[M] : was_even_q;

  bincurve_tau_divider #(.M(M), .STEPS(STEPS), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_divider (
      .clk_i,
      .wipe_i,
      .load_i(start_i),
      .divide_i(running_q),
      .k_i({k_i[M-1:1], 1'b0}),
      .bits_o(bits),
      .mismatch_o(mismatches[0])
  );

  // An even p means a minus, which adds 1 to p and to q. Left to the next step, that is only a carry
  // into its sum. The edges keep each step one six-input LUT deep; the mapper alone makes it two.
  genvar step;
  generate
    for (step = 0; step < STEPS; step++) begin : g_step
      localparam int BEFORE = step - 1;

      logic [2:0] last_p, last_q, folded, addend, p, q;
      logic low_lut, low;

      if (step == 0) begin : g_first
        assign {last_p, last_q} = is_first ? {is_even ? 3'(-MU) : 3'(MU), 3'd0} : {p_q, q_q};
      end else begin : g_later
        assign {last_p, last_q} = {g_step[BEFORE].p, g_step[BEFORE].q};
      end

      assign low_lut = int'(count_q) * STEPS + step + 1 == M ? is_even
          : int'(count_q) * STEPS + step + 1 < M && history_q[1+step];
      assign folded = history_q[M+1+step] ? (low ? 3'(MU + 1) : 3'(MU)) : 3'(low);
      assign q = {last_p[2], last_p[2:1]};
      assign minus[step] = !p[0];

      bincurve_lut_edge u_low (.d_i(low_lut), .d_o(low));
      bincurve_lut_edge #(.W(3)) u_addend (.d_i(sum(folded, ~last_q, 1'b0)), .d_o(addend));
      bincurve_lut_edge #(.W(3)) u_p (.d_i(sum(q, addend, last_p[0])), .d_o(p));
    end
  endgenerate

  assign restarts = wipe_i || start_i;
  assign minus_o = {!minus_q[SIGNS-1], minus_q[SIGNS-2:0]};
  assign mismatch_o = mismatches != '0;
  assign unused_bits = history_q[0];

  bincurve_secret_register #(.W(2), .CHECKED(CHECKED)) u_low_bits (
      .clk_i, .wipe_i, .load_i(start_i), .d_i(k_i[1:0]), .q_o(low_bits_o), .mismatch_o(mismatches[1])
  );

  bincurve_shadowed #(.W(HISTORY + 7), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_history_and_carry (
      .clk_i,
      .clear_i(restarts),
      .load_i(running_q),
      .d_i({bits, history_q[HISTORY-1:STEPS], g_step[LAST].p, g_step[LAST].q, is_even}),
      .q_o({history_q, p_q, q_q, was_even_q}),
      .mismatch_o(mismatches[2])
  );

  bincurve_shadowed #(.W(STEPS * SIGN_CYCLES), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_minus (
      .clk_i,
      .clear_i(restarts),
      .load_i(signing),
      .d_i({minus, minus_q[STEPS*SIGN_CYCLES-1:STEPS]}),
      .q_o(minus_q),
      .mismatch_o(mismatches[3])
  );

  bincurve_shadowed #(.CHECKED(CHECKED)) u_running (
      .clk_i, .clear_i(wipe_i), .load_i(start_i || ends), .d_i(start_i), .q_o(running_q), .mismatch_o(mismatches[4])
  );

  always_ff @(posedge clk_i) begin
    if (restarts) count_q <= FIRST_COUNT;
    else if (running_q) count_q <= count_q + 1'b1;
  end

  bincurve_shadow #(.W(COUNT_W), .ENABLED(CHECKED), .CLEARED(FIRST_COUNT)) u_count_shadow (
      .clk_i, .clear_i(restarts), .load_i(running_q), .d_i(count_q + 1'b1), .q_i(count_q), .differs_o(mismatches[5])
  );
endmodule
