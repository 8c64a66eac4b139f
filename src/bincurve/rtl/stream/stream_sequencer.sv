// Each thread's program counter, its round counter, and whether it owes an answer. They travel through
// the 16 stages beside the thread's instruction, and come round to stage 0 for its next.
// A thread with no job rests on an instruction that halts.
module bincurve_stream_sequencer #(
    parameter int PC_BITS = 4,
    parameter int ROUND_BITS = 4,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire rst_i,
    input  wire alarm_i,

    output logic [PC_BITS-1:0] pc_o,  // stage 0
    input  wire answered_i,           // stage 2: the sender has finished with this thread

    // Stage 3.
    output logic [3:0] thread_o,
    output logic [ROUND_BITS-1:0] round_o,
    input  wire begins_i,  // the round becomes first_round_i
    input  wire steps_i,   // it counts down, unless it is 0
    input  wire loops_i,   // jumps, unless the round is 0
    input  wire sends_i,   // jumps, until the answer is sent
    input  wire halts_i,   // jumps
    input  wire [ROUND_BITS-1:0] first_round_i,
    input  wire [PC_BITS-1:0] target_i,

    // Stage 4.
    output logic is_free_o,
    input  wire starts_i,
    input  wire [PC_BITS-1:0] entry_i,

    output logic offers_o,  // stage 5: the thread has an answer for the sender
    output logic mismatch_o
);
  logic [15:0] owes_d, owes_q;  // by stage
  logic [PC_BITS-1:0] next_pc, chosen_pc;
  logic [ROUND_BITS-1:0] early_round, next_round, chosen_round;
  logic has_rounds_left, jumps, sends, halts;
  logic [5:0] mismatches;

  bincurve_voted #(.W(4), .CHECKED(CHECKED)) u_thread (.clk_i, .rst_i, .d_i(thread_o + 1'b1), .q_o(thread_o));
  bincurve_voted #(.W(16), .CHECKED(CHECKED)) u_owes (.clk_i, .rst_i, .d_i(owes_d), .q_o(owes_q));

  assign owes_d = {
    owes_q[14:5], owes_q[4] || starts_i, owes_q[3], owes_q[2] && !answered_i, owes_q[1:0], owes_q[15]
  };

  bincurve_checked_delay #(.W(PC_BITS), .DEPTH(3), .CHECKED(CHECKED)) u_pc_0_to_3 (
      .clk_i, .d_i(pc_o + 1'b1), .q_o(next_pc), .mismatch_o(mismatches[0])
  );

  bincurve_checked_delay #(.W(ROUND_BITS + 1), .CHECKED(CHECKED)) u_round_2_to_3 (
      .clk_i, .d_i({early_round, early_round != '0}), .q_o({round_o, has_rounds_left}), .mismatch_o(mismatches[1])
  );

  assign jumps = (loops_i && has_rounds_left) || (sends_i && owes_q[3]) || halts_i;
  assign next_round = begins_i ? first_round_i : steps_i && has_rounds_left ? round_o - 1'b1 : round_o;

  bincurve_checked_delay #(.W(PC_BITS + ROUND_BITS + 2), .CHECKED(CHECKED)) u_3_to_4 (
      .clk_i,
      .d_i({jumps ? target_i : next_pc, next_round, sends_i, halts_i}),
      .q_o({chosen_pc, chosen_round, sends, halts}),
      .mismatch_o(mismatches[2])
  );

  assign is_free_o = halts && !owes_q[4];

  bincurve_checked_delay #(.CHECKED(CHECKED)) u_offer (
      .clk_i, .d_i(sends && owes_q[4]), .q_o(offers_o), .mismatch_o(mismatches[3])
  );

  bincurve_checked_delay #(.W(PC_BITS), .DEPTH(12), .CHECKED(CHECKED)) u_pc_4_to_0 (
      .clk_i, .d_i(alarm_i ? '0 : starts_i ? entry_i : chosen_pc), .q_o(pc_o), .mismatch_o(mismatches[4])
  );

  bincurve_checked_delay #(.W(ROUND_BITS), .DEPTH(14), .CHECKED(CHECKED)) u_round_4_to_2 (
      .clk_i, .d_i(alarm_i ? '0 : chosen_round), .q_o(early_round), .mismatch_o(mismatches[5])
  );

  assign mismatch_o = mismatches != '0;
endmodule
