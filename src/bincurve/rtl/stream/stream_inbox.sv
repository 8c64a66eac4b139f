// Fault check inbox-copy.
// Each thread's operands, as the words of its packet. An instruction may read one word, or one bit.
// A scalar is read from here bit by bit, so it never passes through the arithmetic.
//
// If CHECKED there is a second copy, which is inverted for every other thread. Besides showing faults,
// that evens out the toggles: from one thread's word to the next, each bit switches in just one copy.
module bincurve_stream_inbox #(
    parameter int ROW_BITS = 2,
    parameter int ROUND_BITS = 2,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,

    input  wire write_i,
    input  wire [ROW_BITS+3:0] write_address_i,
    input  wire [31:0] word_i,
    input  wire [31:0] word_copy_i,  // inverted if the thread's number is odd

    // Stage 3. The bit that is read is position_i + round_i.
    input  wire [3:0] thread_i,
    input  wire loads_i,
    input  wire gathers_i,
    input  wire [ROW_BITS+4:0] position_i,
    input  wire [ROUND_BITS-1:0] round_i,

    // Stage 7.
    output logic loads_o,
    output logic [31:0] word_o,

    output logic bit_o,  // stage 9; low unless the instruction gathers
    output logic mismatch_o
);
  logic [ROW_BITS+4:0] position;
  logic [ROW_BITS-1:0] row;
  logic [3:0] reader;
  logic [7:0] picked, candidates;
  logic [4:0] index;
  logic [2:0] nibble;
  logic loads, gathers, late_gathers, picks, has_picked_q, candidates_differ;
  logic [6:0] mismatches;

  bincurve_checked_delay #(.W(ROW_BITS + 7), .CHECKED(CHECKED)) u_3_to_4 (
      .clk_i,
      .d_i({position_i + (ROW_BITS + 5)'(round_i), loads_i, gathers_i}),
      .q_o({position, loads, gathers}),
      .mismatch_o(mismatches[0])
  );

  // Other instructions read row 0, since a row that was never written would upset the balance.
  bincurve_checked_delay #(.W(ROW_BITS + 4), .CHECKED(CHECKED)) u_address (
      .clk_i,
      .d_i({thread_i - 4'd1, loads || gathers ? position[ROW_BITS+4:5] : ROW_BITS'(0)}),
      .q_o({reader, row}),
      .mismatch_o(mismatches[1])
  );

  bincurve_checked_delay #(.W(7), .DEPTH(3), .CHECKED(CHECKED)) u_4_to_7 (
      .clk_i, .d_i({position[4:0], loads, gathers}), .q_o({index, loads_o, late_gathers}), .mismatch_o(mismatches[2])
  );

  bincurve_block_ram #(.W(32), .ADDRESS_BITS(ROW_BITS + 4)) u_ram (
      .clk_i, .write_i, .write_address_i, .word_i, .read_address_i({reader, row}), .word_o
  );

  // The bit is picked in two steps: one of each nibble, and then one of those eight.
  always @* for (int n = 0; n < 8; n++) picked[n] = word_o[{3'(n), index[1:0]}];

  bincurve_balanced_delay #(.W(8), .CHECKED(CHECKED)) u_candidates (
      .clk_i, .phase_i(thread_i[0]), .d_i(picked), .q_o(candidates), .mismatch_o(candidates_differ)
  );

  // Only candidates that are used count. The others may come from a row that was never written,
  // which is X in a simulation of the gates, and would turn the alarm to X.
  always_ff @(posedge clk_i) has_picked_q <= picks;

  assign mismatches[3] = has_picked_q && candidates_differ;

  bincurve_checked_delay #(.W(4), .CHECKED(CHECKED)) u_nibble (
      .clk_i, .d_i({late_gathers, index[4:2]}), .q_o({picks, nibble}), .mismatch_o(mismatches[4])
  );

  bincurve_balanced_delay #(.CHECKED(CHECKED)) u_bit (
      .clk_i, .phase_i(thread_i[0]), .d_i(picks && candidates[nibble]), .q_o(bit_o), .mismatch_o(mismatches[5])
  );

  generate
    if (CHECKED) begin : g_checked
      logic [31:0] copy;
      logic is_inverted_q, was_read_q, differs, differed_q;

      bincurve_block_ram #(.W(32), .ADDRESS_BITS(ROW_BITS + 4)) u_copy (
          .clk_i, .write_i, .write_address_i, .word_i(word_copy_i), .read_address_i({reader, row}), .word_o(copy)
      );
      bincurve_difference #(.W(32), .GROUP(4)) u_compare (
          .clk_i, .bits_i((is_inverted_q ? ~copy : copy) ^ word_o), .any_o(differs)
      );

      always_ff @(posedge clk_i) begin
        is_inverted_q <= !reader[0];  // of the thread that comes to stage 7
        was_read_q <= loads_o || late_gathers;
        differed_q <= was_read_q && differs;
      end

      assign mismatches[6] = differed_q;
    end else begin : g_plain
      logic unused_copy;

      assign unused_copy = ^word_copy_i;
      assign mismatches[6] = 1'b0;
    end
  endgenerate

  assign mismatch_o = mismatches != '0;
endmodule
