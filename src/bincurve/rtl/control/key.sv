// Holds the scalar and shows it a bit at a time, from position top_i down, then one zero.
// The first bit shows in the cycle after load_i, and each next one in the cycle after advance_i.
// If CHECKED, every register has a shadow, and the number of bits that switch does not depend on the key.
module bincurve_key #(
    parameter int M = 4,
    parameter bit CHECKED = 1'b0,
    parameter int POSITION_W = $clog2(M)
) (
    input  wire                   clk_i,
    input  wire                   wipe_i,
    input  wire                   load_i,
    input  wire  [POSITION_W-1:0] top_i,
    input  wire                   top_bit_i,
    input  wire  [         M-2:0] lower_bits_i,
    input  wire                   advance_i,
    input  wire                   ends_i,  // the program reads no more bits
    output logic                  bit_o,
    output logic                  flip_o,  // bit_o differs from the bit before it
    output logic                  last_o,  // bit_o is bit 0
    output logic                  mismatch_o
);
  localparam logic [POSITION_W-1:0] WIPED_POSITION = ~POSITION_W'(M - 1);

  logic [M-2:0] lower_bits;
  // The position's complement, since a counter that falls costs an inverter a bit.
  logic [POSITION_W-1:0] position_nq, position_nd;
  logic [1:0] bit_and_flip_d;
  logic [2:0] mismatches;
  logic next_bit, moves, forgets;

  bincurve_secret_register #(.W(M - 1), .CHECKED(CHECKED)) u_lower_bits (
      .clk_i, .wipe_i, .load_i, .d_i(lower_bits_i), .q_o(lower_bits), .mismatch_o(mismatches[0])
  );

  // One multiplexer takes a third of the LUTs that a loadable shift register would.
  bincurve_pick #(.COUNT(M)) u_next_bit (
      .words_i({lower_bits, 1'b0}), .index_i(~position_nq), .word_o(next_bit)
  );

  assign last_o = position_nq == '1;
  assign moves = load_i || advance_i;
  assign position_nd = load_i ? ~top_i : position_nq + 1'b1;

  always_ff @(posedge clk_i) begin
    if (wipe_i) position_nq <= WIPED_POSITION;
    else if (moves) position_nq <= position_nd;
  end

  bincurve_shadow #(.W(POSITION_W), .ENABLED(CHECKED), .CLEARED(WIPED_POSITION)) u_position_shadow (
      .clk_i, .clear_i(wipe_i), .load_i(moves), .d_i(position_nd), .q_i(position_nq), .differs_o(mismatches[1])
  );

  // The last flip is bit 0 of the key. A shadow balances a load but not a wipe, so zeros are loaded first.
  assign forgets = CHECKED && ends_i;

  always_comb begin
    if (load_i) bit_and_flip_d = {top_bit_i, top_bit_i};
    else if (forgets) bit_and_flip_d = '0;
    else bit_and_flip_d = {next_bit, next_bit ^ bit_o};
  end

  bincurve_shadowed #(.W(2), .CHECKED(CHECKED), .BALANCED(1'b1)) u_bit_and_flip (
      .clk_i,
      .clear_i(wipe_i),
      .load_i(moves || forgets),
      .d_i(bit_and_flip_d),
      .q_o({bit_o, flip_o}),
      .mismatch_o(mismatches[2])
  );

  assign mismatch_o = mismatches != '0;
endmodule
