// A barrel processor between two AXI4-Stream ports. Sixteen threads take turns, one instruction a cycle,
// and each runs one job. A thread's result is written before its next turn, so nothing ever waits or is
// bypassed. The ports of the modules below name the stage at which each signal stands:
//
//    0 to  3   the instruction is fetched       15 to 16   the sum is squared
//    4 to  7   its operands are read                  17   the result is written
//    8 to 14   they are multiplied and added    17 to 19   and tested
//
// A fault in the control raises the alarm. Every job then gets status 3, and every thread wipes itself.
module bincurve_stream_engine #(
    parameter int M = 4,
    parameter logic [63:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0},
    parameter int TILE = 4,
    parameter int ROWS = 3,
    parameter bit INTEGERS = 1'b0,
    parameter int TEETH = 0,  // of the comb; 0 if there is no table
    parameter bit CHECKED = 1'b1,

    // The widths of an instruction's fields.
    parameter int PC_BITS = 4,
    parameter int ROUND_BITS = 2,
    parameter int REGISTER_BITS = 2,
    parameter int CONSTANT_BITS = 1,
    parameter int ROW_BITS = 3,
    parameter int IMMEDIATE_BITS = 8,
    parameter int WORDS = (M + 31) / 32,

    // See bincurve_stream_receiver.sv and bincurve_stream_writer.sv.
    parameter int JOBS = 1,
    parameter logic [8*JOBS-1:0] CODES = '0,
    parameter logic [PC_BITS*JOBS-1:0] ENTRIES = '0,
    parameter logic [ROW_BITS*JOBS-1:0] LAST_ROWS = '0,
    parameter logic [JOBS-1:0] OFFSETS_SCALAR = '0,
    parameter logic [JOBS-1:0] ENDS_WITH_ENTROPY = '0,
    parameter bit GATED = 1'b0,
    parameter logic [32*WORDS-1:0] OFFSET = '0
) (
    input  wire clk_i,
    input  wire rst_i,

    input  wire job_valid_i,
    output logic job_ready_o,
    input  wire [31:0] job_data_i,
    input  wire job_last_i,
    output logic has_room_o,  // a thread is free

    output logic answer_valid_o,
    input  wire answer_ready_i,
    output logic [31:0] answer_data_o,
    output logic answer_last_o
);
  localparam int W = INTEGERS ? M + 1 : M;
  localparam int INDEX_BITS = $clog2(WORDS + 1);
  localparam int OUTBOX_ROW_BITS = $clog2(2 + 2 * WORDS);
  localparam int GATHERED = TEETH > 0 ? TEETH : 1;

  // The instruction, at stage 3. datasheet.md says what each field does.
  logic [REGISTER_BITS-1:0] a_register, b_register, c_register, a_or_c_else, b_else, d_register;
  logic [CONSTANT_BITS-1:0] constant_row;
  logic [IMMEDIATE_BITS-1:0] immediate;
  logic [3:0] raises;
  logic [1:0] squarings, results;
  logic writes, a_chooses, c_chooses, by_key_bit, by_key_flip, a_is_constant, looks_up;
  logic takes_b, squares_b, b_is_one, b_shifts, takes_c, squares_c, c_is_one, loads, adds, subtracts, halves;
  logic tests_zero, tests_odd, tests_borrow, negates, also, gathers, latches;
  logic to_inbox, to_outbox, stores, begins, steps, loops, sends, halts;

  logic [3:0] thread;
  logic [PC_BITS-1:0] pc, entry;
  logic [ROUND_BITS-1:0] round;
  logic [2:0] status;
  logic alarm, is_free, starts, is_refused, is_too_wide, is_damaged, offers, answered;
  logic condition, key_bit, key_flip, inbox_bit, borrow, takes_constant, takes_word;
  logic [GATHERED-1:0] gathered;
  logic [CONSTANT_BITS-1:0] table_row;
  logic [W-1:0] stored_a, stored_b, stored_c, constant, loaded, a, c, addend, result;

  logic [INDEX_BITS-1:0] offset_index;
  logic [ROW_BITS+3:0] received_address, box_address;
  logic [31:0] received, box_word, box_word_copy, inbox_word;
  logic writer_is_taken, adds_offset, received_to_inbox, received_to_outbox, received_last;
  logic writes_inbox, writes_outbox;

  logic [12:0] mismatches;

  bincurve_stream_alarm #(.CHECKS(13), .CHECKED(CHECKED)) u_alarm (
      .clk_i, .rst_i, .mismatches_i(mismatches), .alarm_o(alarm)
  );

  // Control

  bincurve_stream_sequencer #(.PC_BITS(PC_BITS), .ROUND_BITS(ROUND_BITS), .CHECKED(CHECKED)) u_control (
      .clk_i, .rst_i, .alarm_i(alarm), .pc_o(pc), .answered_i(answered), .thread_o(thread), .round_o(round),
      .begins_i(begins), .steps_i(steps), .loops_i(loops), .sends_i(sends), .halts_i(halts),
      .first_round_i(immediate[ROUND_BITS-1:0]), .target_i(immediate[PC_BITS-1:0]),
      .is_free_o(is_free), .starts_i(starts), .entry_i(entry), .offers_o(offers), .mismatch_o(mismatches[0])
  );

  bincurve_program u_program (
      .clk_i, .pc_i(pc), .mismatch_o(mismatches[1]),
      .a_register_o(a_register), .b_register_o(b_register), .c_register_o(c_register),
      .a_or_c_else_o(a_or_c_else), .b_else_o(b_else), .d_register_o(d_register), .writes_o(writes),
      .a_chooses_o(a_chooses), .c_chooses_o(c_chooses), .by_key_bit_o(by_key_bit), .by_key_flip_o(by_key_flip),
      .a_is_constant_o(a_is_constant), .looks_up_o(looks_up), .constant_row_o(constant_row),
      .takes_b_o(takes_b), .squares_b_o(squares_b), .b_is_one_o(b_is_one), .b_shifts_o(b_shifts),
      .takes_c_o(takes_c), .squares_c_o(squares_c), .c_is_one_o(c_is_one), .loads_o(loads), .squarings_o(squarings),
      .adds_o(adds), .subtracts_o(subtracts), .halves_o(halves),
      .tests_zero_o(tests_zero), .tests_odd_o(tests_odd), .tests_borrow_o(tests_borrow),
      .negates_o(negates), .also_o(also), .raises_o(raises), .gathers_o(gathers), .latches_o(latches),
      .to_inbox_o(to_inbox), .to_outbox_o(to_outbox), .stores_o(stores),
      .begins_o(begins), .steps_o(steps), .loops_o(loops), .sends_o(sends), .halts_o(halts),
      .results_o(results), .immediate_o(immediate)
  );

  bincurve_stream_flags #(.W(W), .CHECKED(CHECKED)) u_flags (
      .clk_i, .alarm_i(alarm), .phase_i(thread[0]),
      .tests_zero_i(tests_zero), .tests_odd_i(tests_odd), .tests_borrow_i(tests_borrow),
      .negates_i(negates), .also_i(also), .clears_i(sends), .raises_i(raises), .condition_o(condition),
      .is_free_i(is_free), .starts_i(starts),
      .is_refused_i(is_refused), .is_too_wide_i(is_too_wide), .is_damaged_i(is_damaged),
      .status_o(status), .borrow_i(borrow), .result_i(result), .mismatch_o(mismatches[2])
  );

  bincurve_stream_key #(.BITS(GATHERED), .CHECKED(CHECKED)) u_key (
      .clk_i, .phase_i(thread[0]), .gathers_i(gathers), .clears_i(begins || sends),
      .bit_o(key_bit), .flip_o(key_flip), .bit_i(inbox_bit), .gathered_o(gathered), .mismatch_o(mismatches[3])
  );

  // Operands

  bincurve_stream_registers #(.W(W), .REGISTER_BITS(REGISTER_BITS), .CHECKED(CHECKED)) u_registers (
      .clk_i, .thread_i(thread), .choice_i(by_key_flip ? key_flip : by_key_bit ? key_bit : condition),
      .a_chooses_i(a_chooses), .c_chooses_i(c_chooses),
      .a_register_i(a_register), .b_register_i(b_register), .c_register_i(c_register),
      .a_or_c_else_i(a_or_c_else), .b_else_i(b_else), .d_register_i(d_register), .writes_i(writes),
      .a_o(stored_a), .b_o(stored_b), .c_o(stored_c), .result_i(result), .mismatch_o(mismatches[4])
  );

  generate
    if (TEETH > 0) begin : g_table
      bincurve_stream_comb #(.TEETH(TEETH), .CONSTANT_BITS(CONSTANT_BITS), .CHECKED(CHECKED)) u_comb (
          .clk_i, .phase_i(thread[0]), .latches_i(latches), .clears_i(sends), .looks_up_i(looks_up),
          .row_i(constant_row), .row_o(table_row), .gathered_i(gathered), .mismatch_o(mismatches[5])
      );
    end else begin : g_no_table
      logic unused_fields;

      assign unused_fields = ^{latches, looks_up, gathered};
      assign mismatches[5] = 1'b0;

      bincurve_delay #(.W(CONSTANT_BITS), .DEPTH(2)) u_row (.clk_i, .d_i(constant_row), .q_o(table_row));
    end
  endgenerate

  bincurve_constants u_constants (.clk_i, .row_i(table_row), .value_o(constant));

  bincurve_checked_delay #(.DEPTH(4), .CHECKED(CHECKED)) u_takes_constant (
      .clk_i, .d_i(a_is_constant), .q_o(takes_constant), .mismatch_o(mismatches[6])
  );

  assign loaded = {{(W - M) {1'b0}}, M'({{M{1'b0}}, inbox_word})};

  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_a (.clk_i, .d_i(takes_constant ? constant : stored_a), .q_o(a));
  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_c (.clk_i, .d_i(takes_word ? loaded : stored_c), .q_o(c));

  // Arithmetic

  generate
    if (INTEGERS) begin : g_integers
      logic unused_top_bit;

      assign unused_top_bit = stored_b[M];

      bincurve_stream_integers #(.W(W), .CHECKED(CHECKED)) u_integers (
          .clk_i, .adds_i(adds), .subtracts_i(subtracts), .halves_i(halves),
          .a_i(a), .c_i(c), .c_o(addend), .borrow_o(borrow), .mismatch_o(mismatches[7])
      );
    end else begin : g_no_integers
      logic unused_fields;

      assign unused_fields = ^{adds, subtracts, halves};
      assign {borrow, mismatches[7]} = '0;

      bincurve_delay #(.W(W), .DEPTH(4), .MARKED(CHECKED)) u_addend (.clk_i, .d_i(c), .q_o(addend));
    end
  endgenerate

  bincurve_stream_arithmetic #(.M(M), .W(W), .POLYS(POLYS), .TILE(TILE), .ROWS(ROWS), .CHECKED(CHECKED)) u_datapath (
      .clk_i, .takes_b_i(takes_b), .squares_b_i(squares_b), .b_is_one_i(b_is_one), .b_shifts_i(b_shifts),
      .takes_c_i(takes_c), .squares_c_i(squares_c), .c_is_one_i(c_is_one), .squarings_i(squarings),
      .b_i(stored_b[M-1:0]), .a_i(a[M-1:0]), .c_i(addend), .result_o(result), .mismatch_o(mismatches[8])
  );

  // Packets

  bincurve_stream_receiver #(
      .M(M), .WORDS(WORDS), .ROW_BITS(ROW_BITS), .INDEX_BITS(INDEX_BITS), .PC_BITS(PC_BITS),
      .JOBS(JOBS), .CODES(CODES), .ENTRIES(ENTRIES), .LAST_ROWS(LAST_ROWS),
      .OFFSETS_SCALAR(OFFSETS_SCALAR), .ENDS_WITH_ENTROPY(ENDS_WITH_ENTROPY), .GATED(GATED), .CHECKED(CHECKED)
  ) u_receiver (
      .clk_i, .rst_i, .alarm_i(alarm),
      .valid_i(job_valid_i), .ready_o(job_ready_o), .data_i(job_data_i), .last_i(job_last_i), .has_room_o,
      .thread_i(thread), .is_free_i(is_free), .starts_o(starts), .entry_o(entry),
      .is_refused_o(is_refused), .is_too_wide_o(is_too_wide), .is_damaged_o(is_damaged),
      .is_taken_i(writer_is_taken), .adds_offset_o(adds_offset), .offset_index_o(offset_index),
      .to_inbox_o(received_to_inbox), .to_outbox_o(received_to_outbox), .last_o(received_last),
      .address_o(received_address), .word_o(received), .mismatch_o(mismatches[9])
  );

  bincurve_stream_writer #(
      .M(M), .WORDS(WORDS), .ROW_BITS(ROW_BITS), .INDEX_BITS(INDEX_BITS), .OFFSET(OFFSET), .CHECKED(CHECKED)
  ) u_writer (
      .clk_i, .alarm_i(alarm), .thread_i(thread), .to_inbox_i(to_inbox), .to_outbox_i(to_outbox), .stores_i(stores),
      .row_i(immediate[5+:ROW_BITS]), .index_i(INDEX_BITS'({2'b00, immediate[4:0]})),
      .c_i(c[M-1:0]), .is_taken_o(writer_is_taken), .adds_offset_i(adds_offset), .offset_index_i(offset_index),
      .received_to_inbox_i(received_to_inbox), .received_to_outbox_i(received_to_outbox),
      .received_last_i(received_last), .received_address_i(received_address), .received_i(received),
      .to_inbox_o(writes_inbox), .to_outbox_o(writes_outbox), .address_o(box_address),
      .word_o(box_word), .word_copy_o(box_word_copy), .mismatch_o(mismatches[10])
  );

  bincurve_stream_inbox #(.ROW_BITS(ROW_BITS), .ROUND_BITS(ROUND_BITS), .CHECKED(CHECKED)) u_inbox (
      .clk_i, .write_i(writes_inbox), .write_address_i(box_address), .word_i(box_word), .word_copy_i(box_word_copy),
      .thread_i(thread), .loads_i(loads), .gathers_i(gathers), .position_i(immediate[ROW_BITS+4:0]), .round_i(round),
      .loads_o(takes_word), .word_o(inbox_word), .bit_o(inbox_bit), .mismatch_o(mismatches[11])
  );

  bincurve_stream_sender #(.WORDS(WORDS), .ROW_BITS(OUTBOX_ROW_BITS), .CHECKED(CHECKED)) u_sender (
      .clk_i, .rst_i, .alarm_i(alarm),
      .write_i(writes_outbox), .word_i(box_word),
      .write_address_i({box_address[ROW_BITS+:4], box_address[OUTBOX_ROW_BITS-1:0]}),
      .answered_o(answered), .thread_i(thread), .results_i(results), .offers_i(offers), .status_i(status),
      .valid_o(answer_valid_o), .ready_i(answer_ready_i), .data_o(answer_data_o), .last_o(answer_last_o),
      .mismatch_o(mismatches[12])
  );
endmodule
