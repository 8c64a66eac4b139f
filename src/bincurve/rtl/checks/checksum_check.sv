// Whether an offered result is suspect: it has not the checksum that it had when it was checked,
// or a register somewhere was corrupted. Combinational.
module bincurve_checksum_check #(
    parameter int M = 4,
    parameter int LUT_INPUTS = 6
) (
    input  wire  [2*M-1:0] result_i,
    input  wire  [   16:0] checksum_i,
    input  wire            mismatch_i,
    output logic           suspect_o
);
  logic [16:0] found;

  bincurve_checksum #(.M(M), .COUNT(2), .LUT_INPUTS(LUT_INPUTS)) u_checksum (
      .bits_i(result_i), .checksum_o(found)
  );

  assign suspect_o = mismatch_i || found != checksum_i;
endmodule
