// Whether an offered result is suspect: it has not the signature that it had when it was checked,
// or a register somewhere was upset. Combinational.
module bincurve_seal_check #(
    parameter int M = 4,
    parameter int LUT_INPUTS = 6
) (
    input  wire  [2*M-1:0] result_i,
    input  wire  [   16:0] seal_i,
    input  wire            upset_i,
    output logic           suspect_o
);
  logic [16:0] signature;

  bincurve_signature #(.M(M), .COUNT(2), .LUT_INPUTS(LUT_INPUTS)) u_signature (
      .bits_i(result_i), .signature_o(signature)
  );

  assign suspect_o = upset_i || signature != seal_i;
endmodule
