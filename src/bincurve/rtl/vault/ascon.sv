// Ascon's sponge (NIST SP 800-232), on a state that is kept as two shares. A value is the XOR of the two.
//
// While ready_o is high, each step_i shows LANES bits of the rate, and then adds the input to them. After
// 64 bits it permutes the state, in 12 rounds of 128 / LANES + 1 cycles. The state starts as zero, so the
// first block must be the initial value.
module bincurve_ascon #(
    parameter int LANES = 1
) (
    input  wire clk_i,
    input  wire restart_i,
    input  wire wipes_i,  // after a restart: 256 bits of steps then overwrite all of the old state

    output logic ready_o,
    output logic ends_block_o,  // the next step is a block's last
    input  wire step_i,
    input  wire  [LANES-1:0] first_i,
    input  wire  [LANES-1:0] second_i,
    output logic [LANES-1:0] first_o,
    output logic [LANES-1:0] second_o,

    output logic mismatch_o
);
  localparam int L = LANES;
  localparam int STEP_BITS = $clog2(64 / LANES);

  logic [STEP_BITS-1:0] step, next_step;
  logic [3:0] round;
  logic has_state, substitutes, was_substituting, drains, diffuses, ends_half, ends_round;
  logic [63:0] round_constant;
  logic [10*L-1:0] stored, columns, substituted;  // the second share, and the first
  logic [5*L-1:0] added_to_first, added_to_second;
  logic [1:0] is_damaged, lost_parity;
  logic [2:0] mismatches;

  assign ready_o = round == '0 && !drains && !diffuses;
  assign substitutes = round == '0 ? step_i : !drains && !diffuses;
  assign ends_block_o = &step;
  assign ends_half = ends_block_o && (substitutes || diffuses);
  assign ends_round = ends_half && diffuses;
  assign next_step = substitutes || diffuses ? step + 1'b1 : step;

  // Between a round's halves, one cycle drains the S-box.
  bincurve_shadowed #(.W(STEP_BITS + 3)) u_step (
      .clk_i,
      .clear_i(restart_i),
      .load_i(1'b1),
      .d_i({next_step, substitutes, substitutes && ends_half && !wipes_i, drains || (diffuses && !ends_half)}),
      .q_o({step, was_substituting, drains, diffuses}),
      .mismatch_o(mismatches[0])
  );

  bincurve_shadowed #(.W(5)) u_round (
      .clk_i,
      .clear_i(restart_i),
      .load_i(ends_round),
      .d_i({round == 4'd11 ? 4'd0 : round + 1'b1, 1'b1}),
      .q_o({round, has_state}),
      .mismatch_o(mismatches[1])
  );

  assign columns = has_state ? stored : '0;
  assign {first_o, second_o} = {columns[0+:L], columns[5*L+:L]};
  assign round_constant = 64'({~round, round});
  assign added_to_first = {{2 * L{1'b0}}, round_constant[L*int'(step)+:L], {L{1'b0}}, first_i & {L{step_i}}};
  assign added_to_second = {{4 * L{1'b0}}, second_i & {L{step_i}}};

  bincurve_ascon_sbox #(.LANES(L)) u_sbox (
      .clk_i,
      .clear_i(restart_i),
      .step_i(substitutes),
      .first_i(columns[0+:5*L] ^ added_to_first),
      .second_i(columns[5*L+:5*L] ^ added_to_second),
      .first_o(substituted[0+:5*L]),
      .second_o(substituted[5*L+:5*L]),
      .mismatch_o(mismatches[2])
  );

  genvar share;
  generate
    for (share = 0; share < 2; share++) begin : g_share
      bincurve_ascon_share #(.LANES(L)) u_share (
          .clk_i,
          .next_step_i(next_step),
          .columns_o(stored[5*L*share+:5*L]),
          .is_damaged_o(is_damaged[share]),
          .takes_i(was_substituting),
          .substituted_i(substituted[5*L*share+:5*L]),
          .rotates_i(diffuses),
          .stores_i(diffuses || wipes_i),
          .step_i(step),
          .lost_parity_o(lost_parity[share])
      );
    end
  endgenerate

  assign mismatch_o = mismatches != '0
      || (has_state && substitutes && is_damaged != '0)
      || (((has_state && was_substituting) || diffuses) && lost_parity != '0);
endmodule
