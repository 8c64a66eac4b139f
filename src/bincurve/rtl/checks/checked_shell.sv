// The shell, for a core that checks its results. A second shell holds the result's seal, which is
// its signature from before the checks read it. For as long as the result is offered, the two must
// agree. If they do not, the status turns to a fault at once, and the result to zero two cycles later.
module bincurve_checked_shell #(
    parameter int M = 4,
    parameter int LUT_INPUTS = 6
) (
    input  wire            clk_i,
    input  wire            rst_i,
    input  wire            in_valid_i,
    input  wire            running_i,
    output logic           start_o,
    input  wire            release_i,
    input  wire            invalid_i,
    input  wire            fault_i,
    input  wire            infinity_i,
    input  wire  [2*M-1:0] result_i,
    input  wire  [   16:0] seal_i,
    input  wire            upset_i,
    output logic           out_valid_o,
    input  wire            out_ready_i,
    output logic [2*M-1:0] result_o,
    output logic [    2:0] status_o
);
  logic [16:0] seal;
  logic [2:0] status, seal_status;
  logic valid, seal_valid, empties, is_spoiled, spoiled_q, offered_q, unused_start;

  bincurve_shell #(.W(2 * M)) u_result (
      .clk_i,
      .rst_i(empties || spoiled_q),
      .in_valid_i,
      .running_i,
      .start_o(unused_start),
      .release_i,
      .invalid_i,
      .fault_i,
      .infinity_i,
      .result_i,
      .out_valid_o(valid),
      .out_ready_i(1'b0),
      .result_o,
      .status_o(status)
  );

  // Kept, or synthesis would merge its valid and its status with those of the other.
  (* dont_touch = "yes", keep_hierarchy = "yes" *)
  bincurve_shell #(.W(17)) u_seal (
      .clk_i,
      .rst_i(empties),
      .in_valid_i,
      .running_i,
      .start_o,
      .release_i,
      .invalid_i,
      .fault_i,
      .infinity_i,
      .result_i(seal_i),
      .out_valid_o(seal_valid),
      .out_ready_i(1'b0),
      .result_o(seal),
      .status_o(seal_status)
  );

  bincurve_offered_status #(.M(M), .LUT_INPUTS(LUT_INPUTS)) u_status (
      .valid_i(valid),
      .result_i(result_o),
      .seal_i(seal),
      .upset_i,
      .spoiled_i(spoiled_q || {offered_q, valid, status} != {{2{seal_valid}}, seal_status}),
      .status_i(status),
      .spoiled_o(is_spoiled),
      .status_o
  );

  // Of two registers, so that no one upset withdraws an offer. Neither depends on the result.
  assign out_valid_o = offered_q || seal_valid;
  assign empties = rst_i || (out_valid_o && out_ready_i);

  always_ff @(posedge clk_i) begin
    offered_q <= !empties && (out_valid_o || release_i);
    spoiled_q <= !empties && out_valid_o && is_spoiled;
  end
endmodule
