// The handshakes of a core that copies no input. It takes the request in the first cycle in which it
// offers the result. The result stays in the machine's registers, so the machine stands still meanwhile.
module bincurve_accumulator_shell #(
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire rst_i,
    input  wire in_valid_i,
    output logic in_ready_o,
    output logic out_valid_o,
    input  wire out_ready_i,
    output logic [2:0] status_o,

    input  wire waits_i,
    input  wire offers_i,
    input  wire invalid_i,
    input  wire fault_i,
    input  wire infinity_i,
    input  wire mismatch_i,  // the status will be 3
    input  wire is_lost_i,   // the program cannot go on, so a request ends at once with status 3

    output logic runs_o,
    output logic restarts_o,
    output logic is_good_o  // the result may be shown
);
  localparam logic [1:0] OK = 0, INFINITY = 1, INVALID = 2, FAULT = 3;

  logic empties, releases, had_mismatch_q, was_offered_q, is_good_q;
  logic [1:0] status, status_q;

  assign empties = rst_i || (out_valid_o && out_ready_i);
  assign runs_o = !out_valid_o;
  assign restarts_o = empties || (runs_o && is_lost_i);
  assign releases = runs_o && (is_lost_i ? in_valid_i : offers_i);
  assign in_ready_o = out_valid_o && !was_offered_q;
  assign status = is_lost_i ? FAULT : invalid_i ? INVALID
      : fault_i || mismatch_i || had_mismatch_q ? FAULT : infinity_i ? INFINITY : OK;

  // Between results the status is 3, so that a fault which raises out_valid_o offers nothing good.
  // No single flip shows a result that is not good, either.
  always_ff @(posedge clk_i) begin
    if (empties || (runs_o && !releases)) {out_valid_o, is_good_q, status_q} <= {2'b00, FAULT};
    else if (runs_o) {out_valid_o, is_good_q, status_q} <= {1'b1, status == OK, status};
    was_offered_q <= out_valid_o;
    had_mismatch_q <= CHECKED && !waits_i && (had_mismatch_q || mismatch_i);
  end

  assign status_o = {1'b0, out_valid_o ? status_q : OK};
  assign is_good_o = out_valid_o && is_good_q && status_q == OK;
endmodule
