// Fault check answer-parity.
// Keeps each thread's header and results in an outbox, and sends one answer at a time to an AXI4-Stream port.
//
// Each word has a parity bit. The sender first scans them all; if one is damaged, the status is 3, and the
// header comes from its second copy. A word that is damaged later still is sent as zero, in a packet of the
// wrong length. Whatever the status, it walks the same rows, so that its timing shows nothing more.
module bincurve_stream_sender #(
    parameter int WORDS = 1,
    parameter int ROW_BITS = 3,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire rst_i,
    input  wire alarm_i,

    input  wire write_i,
    input  wire [ROW_BITS+3:0] write_address_i,
    input  wire [31:0] word_i,

    output logic answered_o,       // stage 2
    input  wire [3:0] thread_i,    // stage 3
    input  wire [1:0] results_i,   // stage 3: how many numbers
    input  wire offers_i,          // stage 5
    input  wire [2:0] status_i,    // stage 5

    output logic valid_o,
    input  wire ready_i,
    output logic [31:0] data_o,
    output logic last_o,

    output logic mismatch_o
);
  // Row 0 has the header's second copy, and the results follow the first.
  localparam logic [ROW_BITS-1:0] HEADER_ROW = 1, TOP_ROW = ROW_BITS'(1 + 2 * WORDS);
  localparam logic [2:0] FAULT = 3;

  logic writes, is_even, has_even_parity, is_unsound, is_scanned;
  logic [ROW_BITS+3:0] write_address;
  logic [31:0] word_q, written, next_word;
  logic [32:0] read;
  logic [1:0] offered_results, results;
  logic [1:0] mismatches;

  // The states, of which one is set.
  logic idle, scans, drains, sends, waits_for_turn;
  logic at_header, at_last_row, is_past_last, is_open, is_damaged, is_its_turn, loads, ends_scan, ends_packet;
  logic is_header_alone, has_word, shows_word;
  logic [3:0] thread, waited;
  logic [ROW_BITS-1:0] row;
  logic [2:0] status, sent_status;

  // Only what goes into the outbox may enter this register: the same wires carry keys to the inbox.
  always_ff @(posedge clk_i) word_q <= write_i ? word_i : '0;

  bincurve_late_parity #(.W(32)) u_new_parity (.clk_i, .word_i(word_q), .is_even_o(is_even));
  bincurve_delay #(.W(32), .DEPTH(2)) u_written (.clk_i, .d_i(word_q), .q_o(written));

  bincurve_checked_delay #(.W(ROW_BITS + 5), .DEPTH(3), .CHECKED(CHECKED)) u_write (
      .clk_i, .d_i({write_i, write_address_i}), .q_o({writes, write_address}), .mismatch_o(mismatches[0])
  );

  bincurve_block_ram #(.W(33), .ADDRESS_BITS(ROW_BITS + 4)) u_outbox (
      .clk_i,
      .write_i(writes),
      .write_address_i(write_address),
      .word_i({is_even, written}),
      .read_address_i({thread, row[ROW_BITS-1:1], row[0] && !(at_header && is_damaged)}),
      .word_o(read)
  );

  // A row's verdict comes four cycles after its address.
  bincurve_late_parity #(.W(33)) u_parity (.clk_i, .word_i(read), .is_even_o(has_even_parity));
  bincurve_delay #(.DEPTH(4)) u_scanned (.clk_i, .d_i(scans), .q_o(is_scanned));

  assign is_unsound = CHECKED && has_even_parity;

  bincurve_checked_delay #(.W(2), .DEPTH(2), .CHECKED(CHECKED)) u_results (
      .clk_i, .d_i(results_i), .q_o(offered_results), .mismatch_o(mismatches[1])
  );

  assign loads = sends && waited[3] && !valid_o;

  bincurve_voted #(.W(5), .CHECKED(CHECKED), .CLEARED(5'b10000)) u_state (
      .clk_i,
      .rst_i,
      .d_i({
        idle ? !offers_i || alarm_i : waits_for_turn && is_its_turn,
        idle ? offers_i && !alarm_i : scans && !ends_scan,
        ends_scan || (drains && !waited[3]),
        (drains && waited[3]) || (sends && !(loads && is_past_last)),
        (loads && is_past_last) || (waits_for_turn && !is_its_turn)
      }),
      .q_o({idle, scans, drains, sends, waits_for_turn})
  );

  bincurve_voted #(.W(9), .CHECKED(CHECKED)) u_answer (
      .clk_i,
      .rst_i,
      .d_i(idle ? {thread_i - 4'd2, offered_results, status_i} : {thread, results, status}),
      .q_o({thread, results, status})
  );

  bincurve_voted #(.W(ROW_BITS + 4), .CHECKED(CHECKED)) u_row (
      .clk_i,
      .rst_i,
      .d_i({
        idle || ends_scan ? HEADER_ROW : scans || (loads && !at_last_row && !is_past_last) ? row + 1'b1 : row,
        scans || loads || (drains && waited[3]) ? 4'b0000 : {waited[2:0], 1'b1}
      }),
      .q_o({row, waited})
  );

  // One more step follows the last row. It sends a word only if a fault has kept the packet open.
  assign sent_status = is_damaged ? FAULT : status;
  assign ends_packet = at_header ? is_header_alone : is_past_last || at_last_row != is_unsound;

  bincurve_voted #(.W(9), .CHECKED(CHECKED)) u_progress (
      .clk_i,
      .rst_i,
      .d_i({
        scans && row == TOP_ROW - 1'b1,
        at_last_row || sent_status != '0,
        drains ? waited[3] : at_header && !loads,
        row == (results[1] ? TOP_ROW : results[0] ? ROW_BITS'(1 + WORDS) : HEADER_ROW),
        sends && (is_past_last || (loads && at_last_row)),
        drains || (sends && is_open && !(loads && ends_packet)),
        !idle && (is_damaged || ((is_scanned && is_unsound) || (alarm_i && (scans || drains)))),
        thread_i + 4'd3 == thread,
        waits_for_turn && is_its_turn
      }),
      .q_o({
        ends_scan, is_header_alone, at_header, at_last_row, is_past_last, is_open, is_damaged, is_its_turn, answered_o
      })
  );

  bincurve_voted #(.W(2), .CHECKED(CHECKED)) u_port (
      .clk_i,
      .rst_i,
      .d_i({(loads && is_open) || (valid_o && !ready_i), (loads && is_open && ends_packet) || (last_o && !ready_i)}),
      .q_o({valid_o, last_o})
  );

  bincurve_voted #(.W(1), .CHECKED(CHECKED)) u_has_word (
      .clk_i, .rst_i, .d_i(sends && waited[2] && !loads && is_open && (at_header || !is_past_last)), .q_o(has_word)
  );

  assign next_word = {read[31:16], at_header ? 8'(sent_status) : read[15:8], read[7:0]};
  assign shows_word = has_word && (at_header || !is_unsound);

  // A mask, and not a clear of the register: that would have to wait for the vote on valid_o too.
  // A reset clears valid_o and has_word, and so a cycle later the data.
  always_ff @(posedge clk_i) begin
    if (!valid_o) data_o <= next_word & {32{shows_word}};
  end

  assign mismatch_o = mismatches != '0;
endmodule
