// Each thread's condition bit and its status. An instruction's test of its result is ready for the
// thread's next instruction: stage 19 of the one is stage 3 of the other.
module bincurve_stream_flags #(
    parameter int W = 4,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire alarm_i,
    input  wire phase_i,

    // Stage 3.
    input  wire tests_zero_i,
    input  wire tests_odd_i,
    input  wire tests_borrow_i,
    input  wire negates_i,      // the answer of the test
    input  wire also_i,         // the answer is ANDed with the condition so far
    input  wire clears_i,       // the condition
    input  wire [3:0] raises_i, // if the new condition holds: {invalid, fault, bad signature, infinity}
    output logic condition_o,

    // Stage 4: a free thread has no status, until a job starts with these.
    input  wire is_free_i,
    input  wire starts_i,
    input  wire is_refused_i,
    input  wire is_too_wide_i,
    input  wire is_damaged_i,

    output logic [2:0] status_o,   // stage 5
    input  wire borrow_i,          // stage 12
    input  wire [W-1:0] result_i,  // stage 16
    output logic mismatch_o
);
  localparam int GROUP = 16;
  localparam int GROUPS = (W + GROUP - 1) / GROUP;
  localparam logic [4:0] ONLY_FAULT = 5'b00100;

  logic [GROUP*GROUPS-1:0] padded;
  logic [GROUPS-1:0] is_zero_q;  // a fault that clears it makes no result pass for zero
  logic tests_zero, tests_odd, tests_borrow, negates, also, clears, tests, late_negates, late_also, late_clears;
  logic is_odd_q, borrow, answer, old_condition, new_condition;
  logic [3:0] raises, raised;
  logic [4:0] old_status, new_status;
  logic is_refused, is_invalid, is_fault, is_bad_signature, is_infinity;
  logic [9:0] mismatches;

  assign padded = {{(GROUP * GROUPS - W) {1'b0}}, result_i};

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < GROUPS; n++) is_zero_q[n] <= padded[GROUP*n+:GROUP] == '0;
    is_odd_q <= result_i[0];
  end

  bincurve_checked_delay #(.W(6), .DEPTH(14), .CHECKED(CHECKED)) u_controls_3_to_17 (
      .clk_i,
      .d_i({tests_zero_i, tests_odd_i, tests_borrow_i, negates_i, also_i, clears_i}),
      .q_o({tests_zero, tests_odd, tests_borrow, negates, also, clears}),
      .mismatch_o(mismatches[0])
  );

  bincurve_checked_delay #(.W(4), .CHECKED(CHECKED)) u_controls_17_to_18 (
      .clk_i,
      .d_i({tests_zero || tests_odd || tests_borrow, negates, also, clears}),
      .q_o({tests, late_negates, late_also, late_clears}),
      .mismatch_o(mismatches[1])
  );

  bincurve_balanced_delay #(.DEPTH(5), .CHECKED(CHECKED)) u_borrow (
      .clk_i, .phase_i, .d_i(borrow_i), .q_o(borrow), .mismatch_o(mismatches[2])
  );

  bincurve_balanced_delay #(.CHECKED(CHECKED)) u_answer (
      .clk_i,
      .phase_i,
      .d_i((tests_zero && &is_zero_q) || (tests_odd && is_odd_q) || (tests_borrow && borrow)),
      .q_o(answer),
      .mismatch_o(mismatches[3])
  );

  assign new_condition = tests ? answer != late_negates && (old_condition || !late_also)
      : old_condition && !late_clears;

  bincurve_balanced_delay #(.CHECKED(CHECKED)) u_condition_18_to_3 (
      .clk_i, .phase_i, .d_i(new_condition), .q_o(condition_o), .mismatch_o(mismatches[4])
  );

  bincurve_balanced_delay #(.DEPTH(15), .CHECKED(CHECKED)) u_condition_3_to_18 (
      .clk_i, .phase_i, .d_i(condition_o), .q_o(old_condition), .mismatch_o(mismatches[5])
  );

  bincurve_checked_delay #(.W(4), .DEPTH(16), .CHECKED(CHECKED)) u_raises (
      .clk_i, .d_i(raises_i), .q_o(raises), .mismatch_o(mismatches[6])
  );

  bincurve_checked_delay #(.W(4), .CHECKED(CHECKED)) u_raised (
      .clk_i, .d_i(condition_o ? raises : '0), .q_o(raised), .mismatch_o(mismatches[7])
  );

  assign new_status = alarm_i || (starts_i && is_damaged_i) ? ONLY_FAULT
      : starts_i ? {is_refused_i, is_too_wide_i, 3'b000}
      : is_free_i ? '0 : old_status | {1'b0, raised};

  bincurve_checked_delay #(.W(5), .CHECKED(CHECKED)) u_status_4_to_5 (
      .clk_i,
      .d_i(new_status),
      .q_o({is_refused, is_invalid, is_fault, is_bad_signature, is_infinity}),
      .mismatch_o(mismatches[8])
  );

  bincurve_checked_delay #(.W(5), .DEPTH(15), .CHECKED(CHECKED)) u_status_5_to_4 (
      .clk_i,
      .d_i({is_refused, is_invalid, is_fault, is_bad_signature, is_infinity}),
      .q_o(old_status),
      .mismatch_o(mismatches[9])
  );

  assign status_o = is_refused ? 3'd5 : is_invalid ? 3'd2 : is_fault ? 3'd3
      : is_bad_signature ? 3'd4 : {2'b00, is_infinity};
  assign mismatch_o = mismatches != '0;
endmodule
