// The one way into the inboxes and the outboxes. In its own turn a thread may write a word of its
// operand c, or zero. The receiver has the cycles that are left.
//
// The two never write at once, so an adder can join them. It also adds OFFSET to a scalar as that comes in.
module bincurve_stream_writer #(
    parameter int M = 4,
    parameter int WORDS = 1,
    parameter int ROW_BITS = 2,
    parameter int INDEX_BITS = 1,  // enough for the number WORDS
    parameter logic [32*WORDS-1:0] OFFSET = '0,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire alarm_i,

    // Stage 3.
    input  wire [3:0] thread_i,
    input  wire to_inbox_i,
    input  wire to_outbox_i,
    input  wire stores_i,  // word index_i of c; else zero
    input  wire [ROW_BITS-1:0] row_i,
    input  wire [INDEX_BITS-1:0] index_i,

    // Stage 8.
    input  wire [M-1:0] c_i,
    output logic is_taken_o,

    // From the receiver, in step with stage 9.
    input  wire adds_offset_i,
    input  wire [INDEX_BITS-1:0] offset_index_i,

    // From the receiver, in step with stage 10. The word is zero unless it had the cycle.
    input  wire received_to_inbox_i,
    input  wire received_to_outbox_i,
    input  wire received_last_i,
    input  wire [ROW_BITS+3:0] received_address_i,
    input  wire [31:0] received_i,

    // Stage 11.
    output logic to_inbox_o,
    output logic to_outbox_o,
    output logic [ROW_BITS+3:0] address_o,
    output logic [31:0] word_o,
    output logic [31:0] word_copy_o,  // inverted if the thread's number is odd

    output logic mismatch_o
);
  localparam int PADDED = 32 << INDEX_BITS;
  localparam logic [PADDED-1:0] OFFSET_WORDS = PADDED'(OFFSET);

  logic early_to_inbox, early_to_outbox, to_inbox, to_outbox, drops_word, is_taken;
  logic [ROW_BITS-1:0] early_row, row;
  logic [INDEX_BITS-1:0] index, offset_index;
  logic [PADDED-1:0] c_words;
  logic [31:0] stored_q, other_q, sum;
  logic carry_in, carry_out, new_carry, saved_carry, carry, has_new_carry, drops_carry;
  logic [4:0] mismatches;

  bincurve_checked_delay #(.W(4 + ROW_BITS + INDEX_BITS), .DEPTH(5), .CHECKED(CHECKED)) u_3_to_8 (
      .clk_i,
      .d_i({to_inbox_i || to_outbox_i, to_inbox_i, to_outbox_i, !stores_i, row_i, index_i}),
      .q_o({is_taken_o, early_to_inbox, early_to_outbox, drops_word, early_row, index}),
      .mismatch_o(mismatches[0])
  );

  bincurve_checked_delay #(.W(3 + ROW_BITS), .DEPTH(2), .CHECKED(CHECKED)) u_8_to_10 (
      .clk_i,
      .d_i({is_taken_o, early_to_inbox, early_to_outbox, early_row}),
      .q_o({is_taken, to_inbox, to_outbox, row}),
      .mismatch_o(mismatches[1])
  );

  assign c_words = PADDED'(c_i);

  // The word after the offset's last is zero.
  bincurve_lut_edge #(.W(INDEX_BITS)) u_offset_index (
      .d_i(adds_offset_i ? offset_index_i : INDEX_BITS'(WORDS)), .d_o(offset_index)
  );

  always_ff @(posedge clk_i) begin
    stored_q <= drops_word ? '0 : c_words[32*int'(index)+:32];
    other_q <= stored_q | OFFSET_WORDS[32*int'(offset_index)+:32];
    word_o <= sum;
  end

  assign {carry_out, sum} = OFFSET == '0 ? {1'b0, received_i | other_q}
      : {1'b0, received_i} + {1'b0, other_q} + 33'(carry_in);

  // The carry has a cycle to spare, since the packet's next word cannot come at once.
  bincurve_checked_delay #(.W(2), .CHECKED(CHECKED)) u_last_word (
      .clk_i,
      .d_i({alarm_i || received_last_i, received_to_inbox_i}),
      .q_o({drops_carry, has_new_carry}),
      .mismatch_o(mismatches[4])
  );

  assign carry = !drops_carry && (has_new_carry ? new_carry : saved_carry);

  bincurve_balanced_delay #(.W(3), .CHECKED(CHECKED)) u_carries (
      .clk_i,
      .phase_i(thread_i[0]),
      .d_i({carry_out, carry, adds_offset_i && carry}),
      .q_o({new_carry, saved_carry, carry_in}),
      .mismatch_o(mismatches[2])
  );

  bincurve_checked_delay #(.W(ROW_BITS + 6), .CHECKED(CHECKED)) u_address (
      .clk_i,
      .d_i({
        to_inbox || received_to_inbox_i,
        to_outbox || received_to_outbox_i,
        is_taken ? {thread_i - 4'd7, row} : received_address_i
      }),
      .q_o({to_inbox_o, to_outbox_o, address_o}),
      .mismatch_o(mismatches[3])
  );

  generate
    if (CHECKED) begin : g_checked
      logic inverts_q;  // the thread at stage 10 is odd; the receiver writes for an odd one only then

      always_ff @(posedge clk_i) inverts_q <= thread_i[0];

      bincurve_shadow_copy #(.W(32)) u_copy (
          .clk_i, .clear_i(1'b0), .load_i(1'b1), .d_i(inverts_q ? ~sum : sum), .q_o(word_copy_o)
      );
    end else begin : g_plain
      assign word_copy_o = '0;
    end
  endgenerate

  assign mismatch_o = mismatches != '0;
endmodule
