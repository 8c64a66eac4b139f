// Takes one packet at a time from an AXI4-Stream port, puts it into the inbox of a free thread, and
// starts that thread. It takes a word in every other cycle, unless a thread needs the way to the boxes.
// A packet that is short, long or unknown is taken to its end, and its thread only sends the refusal.
//
// The thread is chosen only once a packet is offered. On an idle engine, that makes a job's latency
// the same whichever thread's turn it is.
module bincurve_stream_receiver #(
    parameter int M = 4,
    parameter int WORDS = 1,
    parameter int ROW_BITS = 2,
    parameter int INDEX_BITS = 1,
    parameter int PC_BITS = 4,
    parameter int JOBS = 1,
    // By job, with the first at the right.
    parameter logic [8*JOBS-1:0] CODES = '0,
    parameter logic [PC_BITS*JOBS-1:0] ENTRIES = '0,
    parameter logic [ROW_BITS*JOBS-1:0] LAST_ROWS = '0,
    parameter logic [JOBS-1:0] OFFSETS_SCALAR = '0,     // its first operand
    parameter logic [JOBS-1:0] ENDS_WITH_ENTROPY = '0,  // which may be wider than M bits
    parameter bit GATED = 1'b0,  // jobs on a key come from bincurve_stream_gate.sv, which says how
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire rst_i,
    input  wire alarm_i,

    input  wire valid_i,
    output logic ready_o,
    input  wire [31:0] data_i,
    input  wire last_i,
    output logic has_room_o,

    input  wire [3:0] thread_i,  // stage 3

    // Stage 4.
    input  wire is_free_i,
    output logic starts_o,
    output logic [PC_BITS-1:0] entry_o,
    output logic is_refused_o,
    output logic is_too_wide_o,
    output logic is_damaged_o,

    // With the writer, which says what each means.
    input  wire is_taken_i,
    output logic adds_offset_o,
    output logic [INDEX_BITS-1:0] offset_index_o,
    output logic to_inbox_o,
    output logic to_outbox_o,
    output logic last_o,
    output logic [ROW_BITS+3:0] address_o,
    output logic [31:0] word_o,

    output logic mismatch_o
);
  localparam logic [31:0] ABOVE_M = M % 32 == 0 ? '0 : ~32'd0 << M % 32;  // of an operand's top word

  // The states, of which one is set. The header is kept twice, so it is read once without being taken.
  logic idle, peeks, at_header, at_operands, at_surplus, waits_for_turn;
  logic stays_idle, takes, has_word, ends, claims, is_its_turn;
  logic [3:0] thread;

  logic [JOBS-1:0] job, named_job;
  logic [ROW_BITS-1:0] row, last_row;
  logic [INDEX_BITS-1:0] index;
  logic [PC_BITS-1:0] entry;
  logic at_last_row, at_top_word, in_scalar, is_whole, has_excess_bits, takes_d;
  logic has_wide_operand, had_alarm;
  logic [5:0] mismatches;

  // Not in the first idle cycle: the thread that starts then still looks free.
  assign claims = stays_idle && valid_i && is_free_i && !alarm_i;
  assign ends = last_o && !peeks;  // last_o comes only with has_word
  // It keeps to the cycles of threads that are odd or even like its own: see bincurve_stream_inbox.sv.
  assign takes_d = !idle && !waits_for_turn && !ends && !is_taken_i && thread_i[0] != thread[0];

  bincurve_voted #(.W(6), .CHECKED(CHECKED), .CLEARED(6'b100000)) u_state (
      .clk_i,
      .rst_i,
      .d_i({
        idle ? !claims : waits_for_turn && is_its_turn,
        claims || (peeks && !has_word),
        has_word ? peeks : at_header,
        has_word ? !last_o && ((at_header && job != '0) || (at_operands && !at_last_row)) : at_operands,
        has_word ? !last_o && ((at_header && job == '0) || (at_operands && at_last_row) || at_surplus) : at_surplus,
        ends || (waits_for_turn && !is_its_turn)
      }),
      .q_o({idle, peeks, at_header, at_operands, at_surplus, waits_for_turn})
  );

  bincurve_voted #(.W(7), .CHECKED(CHECKED)) u_strobes (
      .clk_i,
      .rst_i,
      .d_i({
        idle && !claims,
        takes_d,
        takes_d && (!peeks || has_word),
        takes && valid_i,
        takes && valid_i && last_i,
        thread_i + 4'd1 == thread,
        waits_for_turn && is_its_turn
      }),
      .q_o({stays_idle, takes, ready_o, has_word, last_o, is_its_turn, starts_o})
  );

  bincurve_voted #(.W(4), .CHECKED(CHECKED)) u_thread (
      .clk_i, .rst_i, .d_i(idle ? thread_i - 4'd1 : thread), .q_o(thread)
  );

  bincurve_balanced_delay #(.W(32), .CHECKED(CHECKED)) u_word (
      .clk_i, .phase_i(thread_i[0]), .d_i(takes ? data_i : '0), .q_o(word_o), .mismatch_o(mismatches[0])
  );

  always @* begin
    {last_row, entry} = '0;
    for (int n = 0; n < JOBS; n++) begin
      named_job[n] = word_o[7:0] == CODES[8*n+:8];
      if (job[n]) last_row = last_row | LAST_ROWS[ROW_BITS*n+:ROW_BITS];
      if (job[n]) entry = entry | ENTRIES[PC_BITS*n+:PC_BITS];
    end
  end

  // The header's two copies go to rows 0 and 1 of the outbox, and the operands to the inbox from row 0 on.
  assign to_outbox_o = has_word && (peeks || at_header);
  assign to_inbox_o = has_word && at_operands;
  assign address_o = {thread, row};
  assign adds_offset_o = takes && in_scalar;
  assign offset_index_o = index;

  bincurve_checked_delay #(.W(JOBS + ROW_BITS + INDEX_BITS + 1), .CHECKED(CHECKED)) u_place (
      .clk_i,
      .d_i({
        idle ? JOBS'(0) : peeks ? named_job : job,
        idle || (has_word && at_header) ? ROW_BITS'(0) : has_word ? row + 1'b1 : row,
        !at_operands || (has_word && at_top_word) ? INDEX_BITS'(0) : has_word ? index + 1'b1 : index,
        !idle && (has_word ? (at_header ? (job & OFFSETS_SCALAR) != '0 : in_scalar && !at_top_word) : in_scalar)
      }),
      .q_o({job, row, index, in_scalar}),
      .mismatch_o(mismatches[1])
  );

  // These have a cycle to spare, since the next word cannot come at once.
  bincurve_checked_delay #(.W(3), .CHECKED(CHECKED)) u_limits (
      .clk_i,
      .d_i({
        row == last_row,
        int'(index) == WORDS - 1,
        to_inbox_o && at_top_word && !(at_last_row && (job & ENDS_WITH_ENTROPY) != '0) && (word_o & ABOVE_M) != '0
      }),
      .q_o({at_last_row, at_top_word, has_excess_bits}),
      .mismatch_o(mismatches[2])
  );

  bincurve_checked_delay #(.W(3), .CHECKED(CHECKED)) u_verdict (
      .clk_i,
      .d_i(idle ? 3'b000 : {
        is_whole || (to_inbox_o && last_o && at_last_row), has_wide_operand || has_excess_bits, had_alarm || alarm_i
      }),
      .q_o({is_whole, has_wide_operand, had_alarm}),
      .mismatch_o(mismatches[3])
  );

  // Address 0 sends the status, and wipes.
  bincurve_checked_delay #(.W(PC_BITS), .CHECKED(CHECKED)) u_entry (
      .clk_i, .d_i(is_whole && !had_alarm ? entry : '0), .q_o(entry_o), .mismatch_o(mismatches[4])
  );

  generate
    if (GATED) begin : g_gated
      logic is_from_gate, names_a_key_job;
      logic [2:0] verdict;  // {done, refused, invalid}

      assign names_a_key_job = word_o[7:0] >= 8'd18 && word_o[7:0] <= 8'd24;

      bincurve_checked_delay #(.W(4), .CHECKED(CHECKED)) u_gate (
          .clk_i,
          .d_i(idle ? 4'd0 : has_word && at_header && names_a_key_job ? {1'b1, word_o[10:8]} : {is_from_gate, verdict}),
          .q_o({is_from_gate, verdict}),
          .mismatch_o(mismatches[5])
      );

      assign is_refused_o = is_from_gate ? verdict[1] : !is_whole;
      assign is_too_wide_o = has_wide_operand || verdict[0];
      assign is_damaged_o = had_alarm || (is_from_gate && !is_whole && verdict == '0);
    end else begin : g_direct
      assign {is_refused_o, is_too_wide_o, is_damaged_o, mismatches[5]} = {!is_whole, has_wide_operand, had_alarm, 1'b0};
    end
  endgenerate

  assign mismatch_o = mismatches != '0;

  always_ff @(posedge clk_i) has_room_o <= !alarm_i && stays_idle && (has_room_o || is_free_i);
endmodule
