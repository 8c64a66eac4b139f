// Walks a control table. It waits in step 0 for start_i; each step lasts extra_cycles_i + 1
// cycles, and then leads to the next one or, with jump_i, to target_i.
module bincurve_sequencer #(
    parameter int STEP_W  = 2,
    parameter int COUNT_W = 1,
    parameter logic [STEP_W-1:0] RESET_STEP = '0
) (
    input  wire                clk_i,
    input  wire                rst_i,
    input  wire                start_i,
    input  wire  [COUNT_W-1:0] extra_cycles_i,
    input  wire                jump_i,
    input  wire  [ STEP_W-1:0] target_i,
    output logic [ STEP_W-1:0] step_o,
    output logic               running_o
);
  logic [COUNT_W-1:0] count_q;
  logic step_done;

  assign step_done = count_q == extra_cycles_i;

  always_ff @(posedge clk_i) begin
    if (rst_i || step_done) count_q <= '0;
    else count_q <= count_q + 1'b1;
  end

  // running_o is step_o != 0. It has a register, since the load of the whole key waits for it.
  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      step_o <= RESET_STEP;
      running_o <= RESET_STEP != '0;
    end else if (step_done && (running_o || start_i)) begin
      step_o <= jump_i ? target_i : step_o + 1'b1;
      running_o <= !jump_i || target_i != '0;
    end
  end
endmodule
