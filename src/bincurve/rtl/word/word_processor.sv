// The word processor, less its program store and its RAM: the sequencer, the scanner, the datapath,
// and the multiplexers that give the RAM to them or to the host. The engine's module says what the
// host's ports do. A slot is 2^INDEX_BITS words of W bits.
module bincurve_word_processor #(
    parameter int W = 8,
    parameter int INDEX_BITS = 3,
    parameter int SLOT_BITS = 5,
    parameter int HOST_SLOT_BITS = 5,
    parameter int PC_BITS = 8,
    parameter int ENTRY_BITS = 4,
    parameter int VARIANTS = 1,
    parameter int ROWS = 3,
    parameter logic [31:0] READABLE = '0,  // a bit for each slot whose operand the host may read
    parameter bit INTEGERS = 1'b1,
    parameter bit CALLS = 1'b0,
    parameter bit VERIFIES = 1'b0,
    parameter bit CHECKED = 1'b1,
    parameter bit BALANCED = 1'b0,
    parameter int ADDRESS_BITS = SLOT_BITS + INDEX_BITS,
    parameter int ROUND_BITS = INDEX_BITS + $clog2(W)
) (
    input  wire clk_i,
    input  wire rst_i,
    input  wire start_i,
    input  wire [ENTRY_BITS-1:0] entry_i,
    input  wire [ROUND_BITS+3*INDEX_BITS+VARIANTS:0] shape_i,
    input  wire [INDEX_BITS+HOST_SLOT_BITS-1:0] address_i,
    input  wire [W/8-1:0] write_i,
    input  wire [W-1:0] word_i,
    input  wire read_i,
    input  wire fault_i,  // raises status 3
    output logic [W-1:0] word_o,
    output logic running_o,
    output logic halts_o,
    output logic [2:0] status_o,
    output logic mismatch_o,

    output logic [PC_BITS-1:0] pc_o,
    input  wire [3*SLOT_BITS+3:0] instruction_i,

    output logic [W/8-1:0] ram_write_o,
    output logic [ADDRESS_BITS-1:0] ram_write_address_o,
    output logic [W-1:0] ram_word_o,
    output logic [ADDRESS_BITS-1:0] ram_a_address_o,
    output logic [ADDRESS_BITS-1:0] ram_b_address_o,
    input  wire [W-1:0] ram_a_i,
    input  wire [W-1:0] ram_b_i,
    input  wire ram_a_damaged_i,
    input  wire ram_b_damaged_i
);
  localparam int VARIANT_BITS = VARIANTS > 1 ? $clog2(VARIANTS) : 1;
  localparam logic [2:0] CLEAR = 4;
  // A bus window's slot is its offset over 128.
  localparam logic [SLOT_BITS-1:0] QUOTIENT = 0, ENTROPY = 8, RESULT_X = 10, RESULT_Y = 12;
  localparam logic [SLOT_BITS-1:0] F = 20, INVERSE_OF_F = 21, ONE = 22;

  // What the loaded curve is like.
  logic [ROUND_BITS-1:0] first_round;
  logic [INDEX_BITS-1:0] top, middle_low, middle_high;
  logic has_middle;
  logic [VARIANTS-1:0] variants;
  logic [2**VARIANT_BITS-1:0] all_variants;

  logic [3:0] opcode;
  logic [SLOT_BITS-1:0] d, a, b, a_slot, b_slot, host_slot;
  logic [ROUND_BITS-1:0] round;
  logic [INDEX_BITS-1:0] a_index, b_index, write_index;
  logic [ADDRESS_BITS-1:0] host_address, summing_address_q, write_address_q;
  logic [W-1:0] sum;
  logic restarts, rests, decodes, scan_starts, scanning, scan_ends, reads_bit, takes_bit, whole, condition;
  logic a_reads_b, a_reads_quotient, b_reads_b, b_reads_inverse, b_reads_one;
  logic writes, writes_quotient, summing_q, writes_q;
  logic opens, takes_a, takes_low, low_only, adds, subtracts, halves;
  logic uses_a_q, uses_b_q, may_read_q;
  logic is_zero_q, is_zero_d, is_odd_q, is_odd_d, writes_lowest, borrow, is_operand, is_result;
  logic [5:0] mismatches;

  assign {variants, has_middle, middle_high, middle_low, top, first_round} = shape_i;
  assign all_variants = {{(2 ** VARIANT_BITS - VARIANTS) {1'b0}}, variants};
  assign restarts = rst_i || start_i;
  assign rests = rst_i || !running_o;
  assign mismatch_o = mismatches != '0;

  assign {opcode, d, a, b} = instruction_i;

  bincurve_word_sequencer #(
      .PC_BITS(PC_BITS), .ENTRY_BITS(ENTRY_BITS), .ROUND_BITS(ROUND_BITS),
      .CALLS(CALLS), .VERIFIES(VERIFIES), .CHECKED(CHECKED), .BALANCED(BALANCED)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .start_i,
      .entry_i,
      .first_round_i(first_round),
      .pc_o,
      .round_o(round),
      .opcode_i(opcode),
      .mode_i(d[4:0]),
      .target_i(instruction_i[PC_BITS-1:0]),
      .is_zero_i(is_zero_q),
      .is_odd_i(is_odd_q),
      .borrow_i(borrow),
      .bit_i(ram_a_i[round[$clog2(W)-1:0]]),
      .variant_i(VARIANTS == 1 ? variants[0] : all_variants[b[VARIANT_BITS-1:0]]),
      .scan_ends_i(scan_ends),
      .damaged_i(fault_i || ((uses_a_q || takes_bit || may_read_q) && ram_a_damaged_i) || (uses_b_q && ram_b_damaged_i)),
      .decodes_o(decodes),
      .scan_starts_o(scan_starts),
      .reads_bit_o(reads_bit),
      .takes_bit_o(takes_bit),
      .whole_o(whole),
      .condition_o(condition),
      .running_o,
      .halts_o,
      .status_o,
      .mismatch_o(mismatches[0])
  );

  bincurve_word_scanner #(.INDEX_BITS(INDEX_BITS), .CHECKED(CHECKED)) u_scanner (
      .clk_i,
      .stop_i(restarts),
      .start_i(scan_starts),
      .opcode_i(opcode[2] && !INTEGERS ? CLEAR : opcode[2:0]),
      .condition_i(condition),
      .top_i(whole ? {INDEX_BITS{1'b1}} : top),
      .has_middle_i(has_middle),
      .middle_low_i(middle_low),
      .middle_high_i(middle_high),
      .busy_o(scanning),
      .ends_o(scan_ends),
      .mismatch_o(mismatches[1]),
      .a_reads_b_o(a_reads_b),
      .a_reads_quotient_o(a_reads_quotient),
      .a_index_o(a_index),
      .b_reads_b_o(b_reads_b),
      .b_reads_inverse_o(b_reads_inverse),
      .b_reads_one_o(b_reads_one),
      .b_index_o(b_index),
      .writes_o(writes),
      .writes_quotient_o(writes_quotient),
      .write_index_o(write_index),
      .opens_o(opens),
      .takes_a_o(takes_a),
      .takes_low_o(takes_low),
      .low_only_o(low_only),
      .adds_o(adds),
      .subtracts_o(subtracts),
      .halves_o(halves)
  );

  assign host_address = {{(SLOT_BITS - HOST_SLOT_BITS) {1'b0}}, address_i};
  assign host_slot = host_address[INDEX_BITS+:SLOT_BITS];
  // Between scans it reads the entropy, unless the instruction tests a bit. The bits that switch from
  // one word to the next then show neither a word of the key nor which operand a SELECT has taken.
  assign a_slot = !scanning ? (reads_bit ? a : ENTROPY) : a_reads_quotient ? QUOTIENT : a_reads_b ? b : a;
  assign b_slot = b_reads_b ? b : b_reads_one ? ONE : b_reads_inverse ? INVERSE_OF_F : F;
  assign ram_a_address_o = !running_o ? host_address
      : {a_slot, scanning ? a_index : round[$clog2(W)+:INDEX_BITS]};

  assign ram_write_o = restarts ? '0 : running_o ? {W / 8{writes_q}} : write_i;
  assign ram_write_address_o = running_o ? write_address_q : host_address;
  assign ram_word_o = running_o ? sum : word_i;
  assign ram_b_address_o = {b_slot, b_index};

  bincurve_word_datapath #(
      .W(W), .ROWS(ROWS), .INTEGERS(INTEGERS), .CHECKED(CHECKED), .BALANCED(BALANCED)
  ) u_datapath (
      .clk_i,
      .rests_i(rests),
      .clear_i(decodes),
      .opens_i(opens),
      .takes_a_i(takes_a),
      .takes_low_i(takes_low),
      .low_only_i(low_only),
      .adds_i(adds),
      .subtracts_i(subtracts),
      .lowest_i(write_index == '0),
      .halves_i(halves),
      .a_i(ram_a_i),
      .b_i(ram_b_i),
      .word_o(sum),
      .borrow_o(borrow),
      .mismatch_o(mismatches[2])
  );

  assign is_operand = READABLE[address_i[INDEX_BITS+:5]];
  assign is_result = host_slot == RESULT_X || host_slot == RESULT_Y;

  // Of the last result.
  assign writes_lowest = writes_q && write_address_q[INDEX_BITS-1:0] == '0;
  assign is_zero_d = writes_q ? sum == '0 && (is_zero_q || writes_lowest) : is_zero_q;
  assign is_odd_d = writes_lowest ? sum[0] : is_odd_q;

  bincurve_shadowed #(.W(4), .CHECKED(CHECKED), .BALANCED(BALANCED && INTEGERS)) u_steps (
      .clk_i,
      .clear_i(rests || start_i),
      .load_i(1'b1),
      .d_i({writes, summing_q, takes_a, takes_low || (takes_a && !halves)}),
      .q_o({summing_q, writes_q, uses_a_q, uses_b_q}),
      .mismatch_o(mismatches[3])
  );

  // A step's sum is written two cycles after its addresses.
  bincurve_shadowed #(.W(2 * ADDRESS_BITS), .CHECKED(CHECKED)) u_addresses (
      .clk_i,
      .clear_i(rst_i),
      .load_i(1'b1),
      .d_i({writes_quotient ? QUOTIENT : d, write_index, summing_address_q}),
      .q_o({summing_address_q, write_address_q}),
      .mismatch_o(mismatches[4])
  );

  bincurve_shadowed #(.W(2), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_flags (
      .clk_i,
      .clear_i(rests),
      .load_i(1'b1),
      .d_i({is_zero_d, is_odd_d}),
      .q_o({is_zero_q, is_odd_q}),
      .mismatch_o(mismatches[5])
  );

  always_ff @(posedge clk_i) begin
    may_read_q <= read_i && !running_o && !restarts && (is_operand || (is_result && status_o == '0));
    word_o <= may_read_q && !restarts ? ram_a_i : '0;
  end
endmodule
