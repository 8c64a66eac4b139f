// Each thread's digit of the signed comb, and the row of the table that it picks.
// A digit's top tooth is its sign, and the others, as they agree with that one, number a point.
// A point has four rows: s, the s of its negative, t, and one that is free for a constant.
module bincurve_stream_comb #(
    parameter int TEETH = 2,
    parameter int CONSTANT_BITS = 3,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire phase_i,

    // Stage 3.
    input  wire latches_i,  // the gathered bits become the digit, for the instructions that follow
    input  wire clears_i,
    input  wire looks_up_i,
    input  wire [CONSTANT_BITS-1:0] row_i,  // with looks_up_i, that of the table's first point

    output logic [CONSTANT_BITS-1:0] row_o,  // stage 5
    input  wire [TEETH-1:0] gathered_i,      // stage 9
    output logic mismatch_o
);
  logic latches, clears, is_positive, swaps_s;
  logic [TEETH-1:0] digit, old_digit;
  logic [TEETH-2:0] lower_teeth, point;
  logic [3:0] mismatches;

  bincurve_checked_delay #(.W(2), .DEPTH(6), .CHECKED(CHECKED)) u_controls (
      .clk_i, .d_i({latches_i, clears_i}), .q_o({latches, clears}), .mismatch_o(mismatches[0])
  );

  bincurve_balanced_delay #(.W(TEETH), .DEPTH(10), .CHECKED(CHECKED)) u_9_to_3 (
      .clk_i, .phase_i, .d_i(latches || clears ? gathered_i : old_digit), .q_o(digit), .mismatch_o(mismatches[1])
  );

  bincurve_balanced_delay #(.W(TEETH), .DEPTH(6), .CHECKED(CHECKED)) u_3_to_9 (
      .clk_i, .phase_i, .d_i(digit), .q_o(old_digit), .mismatch_o(mismatches[2])
  );

  assign {is_positive, lower_teeth} = digit;
  assign point = is_positive ? lower_teeth : ~lower_teeth;
  assign swaps_s = !is_positive && !row_i[1];

  bincurve_balanced_delay #(.W(CONSTANT_BITS), .DEPTH(2), .CHECKED(CHECKED)) u_row (
      .clk_i,
      .phase_i,
      .d_i(looks_up_i ? row_i ^ CONSTANT_BITS'({point, 1'b0, swaps_s}) : row_i),
      .q_o(row_o),
      .mismatch_o(mismatches[3])
  );

  assign mismatch_o = mismatches != '0;
endmodule
