// Fault check result-checksum.
// The shell, for a core that checks its results. Beside the result it holds the checksum that the result
// had before the checks read it, and a shadow of the shell's own state. For as long
// as the result is offered, they must agree. If they do not, the status turns to a fault at once, and
// the result to zero two cycles later.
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
    input  wire  [   16:0] checksum_i,
    input  wire            mismatch_i,
    output logic           out_valid_o,
    input  wire            out_ready_i,
    output logic [2*M-1:0] result_o,
    output logic [    2:0] status_o
);
  localparam logic [2:0] OK = 3'd0, INFINITY = 3'd1, INVALID = 3'd2, FAULT = 3'd3;

  logic [16:0] checksum_q;
  logic [2:0] status, shadow_status_d, shadow_status;
  logic valid, shadow_valid, is_filled, empties, disagrees, is_spoiled, spoiled_q, offered_q;
  logic unused_start;

  // A checksum can be zero, as it is for x = y, and would then match a register that was never loaded.
  // So a one is stored with every result.
  bincurve_shell #(.W(2 * M + 1)) u_result (
      .clk_i,
      .rst_i(empties || spoiled_q),
      .in_valid_i,
      .running_i,
      .start_o(unused_start),
      .release_i,
      .invalid_i,
      .fault_i,
      .infinity_i,
      .result_i({1'b1, result_i}),
      .out_valid_o(valid),
      .out_ready_i(1'b0),
      .result_o({is_filled, result_o}),
      .status_o(status)
  );

  assign shadow_status_d = invalid_i ? INVALID : fault_i ? FAULT : infinity_i ? INFINITY : OK;

  bincurve_shadow_copy #(.W(4)) u_shadow (
      .clk_i,
      .clear_i(empties),
      .load_i(release_i && !shadow_valid),
      .d_i({1'b1, shadow_status_d}),
      .q_o({shadow_valid, shadow_status})
  );

  always_ff @(posedge clk_i) begin
    if (empties || (!shadow_valid && !(release_i && shadow_status_d == OK))) checksum_q <= '0;
    else if (!shadow_valid) checksum_q <= checksum_i;
  end

  assign disagrees = {offered_q, valid, status} != {shadow_valid, shadow_valid, shadow_status}
      || (shadow_valid && shadow_status == OK && !is_filled);

  bincurve_offered_status #(.M(M), .LUT_INPUTS(LUT_INPUTS)) u_status (
      .valid_i(valid),
      .result_i(result_o),
      .checksum_i(checksum_q),
      .mismatch_i,
      .spoiled_i(spoiled_q || disagrees),
      .status_i(status),
      .spoiled_o(is_spoiled),
      .status_o
  );

  assign start_o = in_valid_i && !running_i && !release_i && !shadow_valid;
  // Of two registers, so that no one fault withdraws an offer. Neither depends on the result.
  assign out_valid_o = offered_q || shadow_valid;
  assign empties = rst_i || (out_valid_o && out_ready_i);

  always_ff @(posedge clk_i) begin
    offered_q <= !empties && (out_valid_o || release_i);
    spoiled_q <= !empties && out_valid_o && is_spoiled;
  end
endmodule
