// Fault check program-parity: a word must have an odd number of ones, so that one flipped bit and a
// zeroed word both show. Combinational.
module bincurve_parity #(
    parameter int W = 2
) (
    input  wire  [W-1:0] word_i,
    output logic         mismatch_o
);
  assign mismatch_o = ~^word_i;
endmodule
