// Fault check cycle-count.
// Watches for a program that ends early, late or never, which no check of the result's algebra can
// see. It also remembers any mismatch that a shadow has seen since the start.
module bincurve_guard #(
    parameter int COUNT_W = 4
) (
    input  wire                clk_i,
    input  wire                rst_i,
    input  wire                start_i,
    input  wire  [COUNT_W-1:0] release_cycle_i,  // counted from start_i
    input  wire                release_i,
    input  wire                mismatch_i,
    output logic               had_mismatch_o,
    output logic               abort_o,          // the time is up, and there is no result
    output logic               aborted_o,        // a cycle after that
    output logic               fault_o           // meaningful with release_i or abort_o
);
  logic [COUNT_W-1:0] count_q;
  logic busy_q, due_q, goes_on;

  assign goes_on = busy_q && !(rst_i || release_i || due_q);

  always_ff @(posedge clk_i) begin
    busy_q <= goes_on || (start_i && !rst_i);
    count_q <= busy_q ? count_q + 1'b1 : COUNT_W'(2);
    due_q <= goes_on && count_q == release_cycle_i;
    aborted_o <= abort_o && !rst_i;
    had_mismatch_o <= !start_i && (had_mismatch_o || mismatch_i);
  end

  assign abort_o = due_q && !release_i;
  assign fault_o = !due_q || abort_o || had_mismatch_o;
endmodule
