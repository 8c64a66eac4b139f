// The last BITS key bits that each thread has gathered, and whether the very last differed from the one before.
module bincurve_stream_key #(
    parameter int BITS = 1,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire phase_i,

    // Stage 3.
    input  wire gathers_i,
    input  wire clears_i,
    output logic bit_o,
    output logic flip_o,

    // Stage 9.
    input  wire bit_i,
    output logic [BITS-1:0] gathered_o,  // with bit_i, which is the lowest

    output logic mismatch_o
);
  logic gathers, clears, old_flip, new_flip;
  logic [BITS-1:0] old_bits, bits;
  logic [2:0] mismatches;

  bincurve_checked_delay #(.W(2), .DEPTH(6), .CHECKED(CHECKED)) u_controls (
      .clk_i, .d_i({gathers_i, clears_i}), .q_o({gathers, clears}), .mismatch_o(mismatches[0])
  );

  assign gathered_o = clears ? '0 : gathers ? BITS'({old_bits, bit_i}) : old_bits;
  assign new_flip = clears ? 1'b0 : gathers ? bit_i != old_bits[0] : old_flip;

  bincurve_balanced_delay #(.W(BITS + 1), .DEPTH(10), .CHECKED(CHECKED)) u_9_to_3 (
      .clk_i, .phase_i, .d_i({gathered_o, new_flip}), .q_o({bits, flip_o}), .mismatch_o(mismatches[1])
  );

  bincurve_balanced_delay #(.W(BITS + 1), .DEPTH(6), .CHECKED(CHECKED)) u_3_to_9 (
      .clk_i, .phase_i, .d_i({bits, flip_o}), .q_o({old_bits, old_flip}), .mismatch_o(mismatches[2])
  );

  assign bit_o = bits[0];
  assign mismatch_o = mismatches != '0;
endmodule
