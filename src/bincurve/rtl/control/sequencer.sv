// Walks a control table. It waits in step 0 for start_i; each step lasts extra_cycles_i + 1
// cycles, and then leads to the next one or, with jump_i, to target_i.
// If CHECKED its registers have shadows, since a program that jumps may still end in its cycle.
module bincurve_sequencer #(
    parameter int STEP_W  = 2,
    parameter int COUNT_W = 1,
    parameter logic [STEP_W-1:0] RESET_STEP = '0,
    parameter bit CHECKED = 1'b0
) (
    input  wire                clk_i,
    input  wire                rst_i,
    input  wire                start_i,
    input  wire  [COUNT_W-1:0] extra_cycles_i,
    input  wire                jump_i,
    input  wire  [ STEP_W-1:0] target_i,
    output logic [ STEP_W-1:0] step_o,
    output logic               running_o,
    output logic               mismatch_o
);
  // running_o is step_o != 0. It has a register, since the load of the whole key waits for it.
  localparam logic [STEP_W:0] AFTER_RESET = {RESET_STEP != '0, RESET_STEP};

  logic [COUNT_W-1:0] count_q;
  logic [STEP_W-1:0] step_d;
  logic [1:0] mismatches;
  logic step_done, moves, running_d;

  assign step_done = count_q == extra_cycles_i;
  assign moves = step_done && (running_o || start_i);
  assign step_d = jump_i ? target_i : step_o + 1'b1;
  assign running_d = !jump_i || target_i != '0;
  assign mismatch_o = mismatches != '0;

  bincurve_shadowed #(.W(COUNT_W), .CHECKED(CHECKED)) u_count (
      .clk_i, .clear_i(rst_i || step_done), .load_i(1'b1), .d_i(count_q + 1'b1), .q_o(count_q), .mismatch_o(mismatches[0])
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) {running_o, step_o} <= AFTER_RESET;
    else if (moves) {running_o, step_o} <= {running_d, step_d};
  end

  bincurve_shadow #(.W(STEP_W + 1), .ENABLED(CHECKED), .CLEARED(AFTER_RESET)) u_step_shadow (
      .clk_i,
      .clear_i(rst_i),
      .load_i(moves),
      .d_i({running_d, step_d}),
      .q_i({running_o, step_o}),
      .differs_o(mismatches[1])
  );
endmodule
