// The status of an offered result, which is a fault as soon as the result is spoiled.
// It is kept, so that synthesis makes this way to an output as short as it can. Combinational.
(* keep_hierarchy = "yes" *)
module bincurve_offered_status #(
    parameter int M = 4,
    parameter int LUT_INPUTS = 6
) (
    input  wire            valid_i,
    input  wire  [2*M-1:0] result_i,
    input  wire  [   16:0] checksum_i,
    input  wire            mismatch_i,
    input  wire            spoiled_i,
    input  wire  [    2:0] status_i,
    output logic           spoiled_o,
    output logic [    2:0] status_o
);
  localparam logic [2:0] FAULT = 3'd3;

  logic is_suspect;

  bincurve_checksum_check #(.M(M), .LUT_INPUTS(LUT_INPUTS)) u_checksum_check (
      .result_i, .checksum_i, .mismatch_i, .suspect_o(is_suspect)
  );

  assign spoiled_o = spoiled_i || (valid_i && is_suspect);
  assign status_o = spoiled_o ? FAULT : status_i;
endmodule
