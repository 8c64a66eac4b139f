// The program counter, the cycles within a word, and the ladder's rounds with their key bit.
// The key bit has no register, so nothing switches with it.
module bincurve_accumulator_sequencer #(
    parameter int M = 4,
    parameter int PC_BITS = 4,
    parameter int STEP_BITS = 2,
    parameter int DIGITS = 4,  // the cycles of a product
    parameter logic [PC_BITS-1:0] FIRST_OF_ROUND = '0,
    parameter bit TRACKS_START = 1'b1,
    parameter bit GATED = 1'b1,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire test_enable_i,
    input  wire runs_i,
    input  wire restarts_i,
    input  wire in_valid_i,

    // Of the word at pc_o.
    input  wire multiplies_i,
    input  wire [STEP_BITS-1:0] last_square_i,
    input  wire in_round_i,
    input  wire loops_i,
    input  wire waits_i,

    output logic [PC_BITS-1:0] pc_o,
    output logic [STEP_BITS-1:0] step_o,

    input  wire [M-1:0] key_i,
    output logic key_bit_o,
    output logic started_o,  // the bit of some earlier round was set

    output logic is_lost_o,  // a counter differs from its shadow
    output logic mismatch_o  // started_o does
);
  localparam int ROUND_BITS = $clog2(M);
  localparam logic [STEP_BITS-1:0] LAST_DIGIT = STEP_BITS'(DIGITS - 1);
  localparam logic [ROUND_BITS-1:0] TOP_BIT = ROUND_BITS'(M - 1);

  logic [ROUND_BITS-1:0] round;
  logic ends_word, ends_round, repeats;
  logic [2:0] mismatches;

  assign ends_word = runs_i && step_o == (multiplies_i ? LAST_DIGIT : last_square_i);
  assign ends_round = ends_word && loops_i && in_round_i;
  assign repeats = loops_i && round != '0;
  assign is_lost_o = mismatches != '0;

  bincurve_gated_register #(.W(PC_BITS), .GATED(GATED), .CHECKED(CHECKED)) u_pc (
      .clk_i,
      .test_enable_i,
      .load_i(restarts_i || (ends_word && (in_valid_i || !waits_i))),
      .d_i(restarts_i ? '0 : repeats ? FIRST_OF_ROUND : pc_o + 1'b1),
      .q_o(pc_o),
      .mismatch_o(mismatches[0])
  );

  bincurve_gated_register #(.W(STEP_BITS), .GATED(GATED), .CHECKED(CHECKED)) u_cycles (
      .clk_i,
      .test_enable_i,
      .load_i(restarts_i || (runs_i && !waits_i)),
      .d_i(restarts_i || ends_word ? '0 : step_o + 1'b1),
      .q_o(step_o),
      .mismatch_o(mismatches[1])
  );

  bincurve_gated_register #(.W(ROUND_BITS), .GATED(GATED), .CHECKED(CHECKED)) u_round (
      .clk_i,
      .test_enable_i,
      .load_i(restarts_i || ends_round),
      .d_i(restarts_i ? TOP_BIT : round - 1'b1),
      .q_o(round),
      .mismatch_o(mismatches[2])
  );

  bincurve_one_hot_pick #(.COUNT(M), .INDEX_BITS(ROUND_BITS)) u_key_bit (
      .words_i(key_i), .index_i(round), .word_o(key_bit_o)
  );

  generate
    if (TRACKS_START) begin : g_started
      // Its shadow is balanced, or the one round in which it switches would show the key's length.
      bincurve_shadowed #(.CHECKED(CHECKED), .BALANCED(1'b1)) u_started (
          .clk_i, .clear_i(restarts_i), .load_i(ends_round), .d_i(started_o || key_bit_o), .q_o(started_o), .mismatch_o
      );
    end else begin : g_no_decoy
      assign {started_o, mismatch_o} = '0;
    end
  endgenerate
endmodule
