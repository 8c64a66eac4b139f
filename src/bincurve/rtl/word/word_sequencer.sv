// Runs the program: its counter, one loop counter, the condition and the status.
// An instruction takes a cycle to fetch and one to decode, and then one to decide, or as many as
// the scanner takes. rst_i runs the program at address 0, and start_i that at entry_i.
module bincurve_word_sequencer #(
    parameter int PC_BITS = 4,
    parameter int ROUND_BITS = 4,
    parameter bit CHECKED = 1'b1
) (
    input  wire                   clk_i,
    input  wire                   rst_i,
    input  wire                   start_i,
    input  wire  [           3:0] entry_i,
    input  wire  [ROUND_BITS-1:0] first_round_i,
    output logic [   PC_BITS-1:0] pc_o,
    output logic [ROUND_BITS-1:0] round_o,

    // The instruction's fields.
    input  wire  [        3:0] opcode_i,
    input  wire  [        4:0] mode_i,
    input  wire  [PC_BITS-1:0] target_i,

    // What a TEST can read.
    input wire is_zero_i,
    input wire is_odd_i,
    input wire borrow_i,
    input wire bit_i,
    input wire variant_i,

    input  wire        scan_ends_i,
    input  wire        damaged_i,
    output logic       decodes_o,
    output logic       scan_starts_o,
    output logic       takes_bit_o,
    output logic       whole_o,      // instructions cover whole slots, and not just the curve's words
    output logic       condition_o,
    output logic       running_o,
    output logic       halts_o,
    output logic [2:0] status_o
);
  localparam logic [2:0] TEST = 0, RAISE = 1, SIZE = 2, HALT = 3;
  localparam logic [2:0] JUMP = 4, GOTO = 5, LOOP = 6, BEGIN = 7;
  localparam logic [2:0] ZERO = 1, ODD = 2, BORROW = 3, BIT = 4, FLIP = 5, VARIANT = 6;

  logic restarts, fetches_q, decides_q, advances, jumps, repeats, begins, tests, tested;
  logic last_bit_q, invalid_q, fault_q, infinity_q, is_astray, astray_q;
  logic [2:0] control, source;
  logic [PC_BITS-1:0] next_pc;

  // Inverted twins of the state whose upset would give a wrong point of the curve.
  logic [ROUND_BITS-1:0] round_twin_q;
  logic last_bit_twin_q, pc_parity_q;

  assign restarts = rst_i || start_i;
  assign {control, source} = {opcode_i[2:0], mode_i[2:0]};
  assign scan_starts_o = decodes_o && !opcode_i[3];
  assign tests = decides_q && control == TEST;
  assign begins = decides_q && control == BEGIN;
  assign halts_o = decides_q && control == HALT;
  assign repeats = decides_q && control == LOOP && round_o != '0 && !astray_q;
  assign jumps = repeats || (decides_q && (control == GOTO || (control == JUMP && condition_o)));
  assign advances = scan_ends_i || (decides_q && !halts_o);
  assign takes_bit_o = tests && (source == BIT || source == FLIP);
  assign next_pc = rst_i ? '0 : start_i ? PC_BITS'(entry_i) : jumps ? target_i : pc_o + 1'b1;
  assign is_astray = round_o != ~round_twin_q || pc_parity_q == ^pc_o;
  assign status_o = invalid_q ? 3'd2 : fault_q ? 3'd3 : {2'b0, infinity_q};

  always_comb begin
    case (source)
      ZERO: tested = is_zero_i;
      ODD: tested = is_odd_i;
      BORROW: tested = borrow_i;
      BIT: tested = bit_i;
      FLIP: tested = bit_i ^ last_bit_q;
      VARIANT: tested = variant_i;
      default: tested = 1'b1;
    endcase
  end

  always_ff @(posedge clk_i) begin
    fetches_q <= restarts || advances;
    decodes_o <= !restarts && fetches_q;
    decides_q <= !restarts && decodes_o && opcode_i[3];
    running_o <= restarts || (running_o && !halts_o);
    astray_q <= CHECKED && !restarts && (astray_q || is_astray);
    if (restarts || advances) {pc_o, pc_parity_q} <= {next_pc, ~^next_pc};

    if (restarts) {round_o, round_twin_q} <= {{ROUND_BITS{1'b0}}, {ROUND_BITS{1'b1}}};
    else if (begins) {round_o, round_twin_q} <= {first_round_i, ~first_round_i};
    else if (repeats) {round_o, round_twin_q} <= {round_o - 1'b1, round_twin_q + 1'b1};

    if (restarts || begins || halts_o) {last_bit_q, last_bit_twin_q} <= 2'b01;
    else if (takes_bit_o) {last_bit_q, last_bit_twin_q} <= {bit_i, !bit_i};

    // Bit 3 of the mode negates a test, and bit 4 ANDs it with the condition so far.
    if (restarts || halts_o) condition_o <= 1'b1;
    else if (tests) condition_o <= (tested ^ mode_i[3]) && (condition_o || !mode_i[4]);

    if (restarts) whole_o <= 1'b1;
    else if (decides_q && control == SIZE) whole_o <= mode_i[0];

    if (decides_q && control == RAISE && condition_o) begin
      {invalid_q, fault_q, infinity_q} <= {invalid_q, fault_q, infinity_q} | mode_i[2:0];
    end
    if (damaged_i || astray_q || (CHECKED && last_bit_q == last_bit_twin_q)) fault_q <= 1'b1;
    if (restarts) {invalid_q, fault_q, infinity_q} <= '0;
  end
endmodule
