// Recodes the scalar, and shows one digit: an entry of the table, and its sign. A digit is four
// signs, the highest first. The last is the entry 8 plus k's lowest bit, or two if MU is -1.
// Combinational from digit_i.
module bincurve_tau_digits #(
    parameter int M = 5,
    parameter int MU = 1,
    parameter int STEPS = 4,
    parameter logic [7:0] NEGATED_ENTRIES = '0,  // those that the table holds with the wrong sign
    parameter bit CHECKED = 1'b1,
    parameter bit BALANCED = 1'b0,
    parameter int GROUPS = (M + 8) / 4,
    parameter int DIGIT_W = $clog2(GROUPS + 1)
) (
    input  wire                clk_i,
    input  wire                wipe_i,
    input  wire                start_i,
    input  wire  [      M-1:0] k_i,
    input  wire  [DIGIT_W-1:0] digit_i,
    output logic [        3:0] entry_o,
    output logic               negated_o,
    output logic               mismatch_o
);
  logic [4*GROUPS-1:0] minus, groups;
  logic [3:0] group;
  logic [1:0] low_bits;
  logic is_last;

  bincurve_tau_recoder #(
      .M(M), .MU(MU), .STEPS(STEPS), .SIGNS(4 * GROUPS), .CHECKED(CHECKED), .BALANCED(BALANCED)
  ) u_recoder (
      .clk_i, .wipe_i, .start_i, .k_i, .minus_o(minus), .low_bits_o(low_bits), .mismatch_o
  );

  always_comb begin
    for (int n = 0; n < GROUPS; n++) groups[4*n+:4] = minus[4*(GROUPS-1-n)+:4];
  end

  bincurve_pick #(.W(4), .COUNT(GROUPS + 1)) u_group (
      .words_i({2'b0, low_bits[1] && MU < 0, low_bits[0], groups}), .index_i(digit_i), .word_o(group)
  );

  assign is_last = int'(digit_i) == GROUPS;
  assign entry_o = {is_last, group[2:0] ^ {3{group[3]}}};
  assign negated_o = !is_last && group[3] != NEGATED_ENTRIES[entry_o[2:0]];
endmodule
