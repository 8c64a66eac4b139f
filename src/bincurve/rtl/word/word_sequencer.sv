// Runs the program: its counter, one loop counter, the condition and the status.
// An instruction takes a cycle to fetch and one to decode, and then one to decide, or as many as
// the scanner takes. rst_i runs the program at address 0, and start_i that at entry_i.
module bincurve_word_sequencer #(
    parameter int PC_BITS = 4,
    parameter int ENTRY_BITS = 4,
    parameter int ROUND_BITS = 4,
    parameter bit CALLS = 1'b0,  // a GOTO may be a call or a return
    parameter bit VERIFIES = 1'b0,  // the status may be "bad signature"
    parameter bit CHECKED = 1'b1,
    parameter bit BALANCED = 1'b0  // for the registers that hold bits of the key: see bincurve_shadow.sv
) (
    input  wire                   clk_i,
    input  wire                   rst_i,
    input  wire                   start_i,
    input  wire  [ENTRY_BITS-1:0] entry_i,
    input  wire  [ROUND_BITS-1:0] first_round_i,
    output logic [   PC_BITS-1:0] pc_o,
    output logic [ROUND_BITS-1:0] round_o,

    // The instruction's fields.
    input  wire  [        3:0] opcode_i,
    input  wire  [        4:0] mode_i,
    input  wire  [PC_BITS-1:0] target_i,

    // What a TEST can read.
    input wire is_zero_i,
    input wire is_odd_i,
    input wire borrow_i,
    input wire bit_i,
    input wire variant_i,

    input  wire        scan_ends_i,
    input  wire        damaged_i,
    output logic       decodes_o,
    output logic       scan_starts_o,
    output logic       reads_bit_o,  // the instruction tests a bit, which it takes in its last cycle
    output logic       takes_bit_o,
    output logic       whole_o,      // instructions cover whole slots, and not just the curve's words
    output logic       condition_o,
    output logic       running_o,
    output logic       halts_o,
    output logic [2:0] status_o,
    output logic       mismatch_o
);
  localparam logic [2:0] TEST = 0, RAISE = 1, SIZE = 2, HALT = 3;
  localparam logic [2:0] JUMP = 4, GOTO = 5, LOOP = 6, BEGIN = 7;
  localparam logic [2:0] ZERO = 1, ODD = 2, BORROW = 3, BIT = 4, FLIP = 5, VARIANT = 6, STARTED = 7;

  // A state's bits are its outputs: fetches, decodes, decides, and running.
  localparam logic [3:0] IDLE = 4'b0000, FETCH = 4'b1001, DECODE = 4'b0101;
  localparam logic [3:0] DECIDE = 4'b0011, SCAN = 4'b0001;

  logic [3:0] state_d, state_q, raised;
  logic restarts, is_control, decides_q, advances, jumps, ends_round, repeats, begins, tests, tested;
  logic last_bit_q, started_q, failed_q, bad_signature_q, invalid_q, fault_q, infinity_q;
  logic [2:0] control, source;
  logic [PC_BITS-1:0] next_pc, target;
  logic [9:0] mismatches;

  assign restarts = rst_i || start_i;
  assign {is_control, control} = opcode_i;
  assign source = mode_i[2:0];
  assign {decodes_o, decides_q, running_o} = state_q[2:0];
  assign next_pc = pc_o + 1'b1;
  assign scan_starts_o = decodes_o && !is_control;
  assign tests = decides_q && control == TEST;
  assign begins = decides_q && control == BEGIN;
  assign halts_o = decides_q && control == HALT;
  assign ends_round = decides_q && control == LOOP;
  assign repeats = ends_round && round_o != '0;
  assign jumps = repeats || (decides_q && (control == GOTO || (control == JUMP && condition_o)));
  assign advances = scan_ends_i || (decides_q && !halts_o);
  assign reads_bit_o = opcode_i == {1'b1, TEST} && (source == BIT || source == FLIP);
  assign takes_bit_o = decides_q && reads_bit_o;
  assign raised = (decides_q && control == RAISE && condition_o ? mode_i[3:0] : '0)
      | {2'b0, damaged_i, 1'b0};
  assign condition_o = !failed_q;
  assign mismatch_o = mismatches != '0;
  assign status_o = invalid_q ? 3'd2 : fault_q ? 3'd3 : bad_signature_q ? 3'd4 : {2'b0, infinity_q};

  always_comb begin
    case (source)
      ZERO: tested = is_zero_i;
      ODD: tested = is_odd_i;
      BORROW: tested = borrow_i;
      BIT: tested = bit_i;
      FLIP: tested = bit_i ^ last_bit_q;
      VARIANT: tested = variant_i;
      STARTED: tested = started_q;
      default: tested = 1'b1;
    endcase
  end

  always_comb begin
    if (restarts) state_d = FETCH;
    else begin
      case (state_q)
        FETCH: state_d = DECODE;
        DECODE: state_d = is_control ? DECIDE : SCAN;
        DECIDE: state_d = halts_o ? IDLE : FETCH;
        default: state_d = scan_ends_i ? FETCH : running_o ? SCAN : IDLE;
      endcase
    end
  end

  bincurve_shadowed #(.W(4), .CHECKED(CHECKED)) u_state (
      .clk_i, .clear_i(1'b0), .load_i(1'b1), .d_i(state_d), .q_o(state_q), .mismatch_o(mismatches[0])
  );

  bincurve_shadowed #(.W(PC_BITS), .CHECKED(CHECKED)) u_pc (
      .clk_i,
      .clear_i(rst_i),
      .load_i(start_i || advances),
      .d_i(start_i ? PC_BITS'(entry_i) : jumps ? target : next_pc),
      .q_o(pc_o),
      .mismatch_o(mismatches[1])
  );

  bincurve_shadowed #(.W(ROUND_BITS), .CHECKED(CHECKED)) u_round (
      .clk_i,
      .clear_i(restarts),
      .load_i(begins || repeats),
      .d_i(begins ? first_round_i : round_o - 1'b1),
      .q_o(round_o),
      .mismatch_o(mismatches[2])
  );

  // These three forget the key by loading zero, since a shadow balances a load but not a clear.
  bincurve_shadowed #(.CHECKED(CHECKED), .BALANCED(BALANCED)) u_last_bit (
      .clk_i,
      .clear_i(restarts),
      .load_i(takes_bit_o || begins || halts_o),
      .d_i(takes_bit_o && bit_i),
      .q_o(last_bit_q),
      .mismatch_o(mismatches[3])
  );

  bincurve_shadowed #(.CHECKED(CHECKED), .BALANCED(BALANCED)) u_started (
      .clk_i,
      .clear_i(restarts),
      .load_i(ends_round || begins || halts_o),
      .d_i(ends_round && (started_q || last_bit_q)),
      .q_o(started_q),
      .mismatch_o(mismatches[7])
  );

  // Bit 3 of the mode negates a test, and bit 4 ANDs it with the condition so far.
  bincurve_shadowed #(.CHECKED(CHECKED), .BALANCED(BALANCED)) u_condition (
      .clk_i,
      .clear_i(restarts),
      .load_i(tests || halts_o),
      .d_i(tests && (tested == mode_i[3] || (failed_q && mode_i[4]))),
      .q_o(failed_q),
      .mismatch_o(mismatches[4])
  );

  bincurve_shadowed #(.CHECKED(CHECKED)) u_whole (
      .clk_i,
      .clear_i(1'b0),
      .load_i(restarts || (decides_q && control == SIZE)),
      .d_i(restarts || mode_i[0]),
      .q_o(whole_o),
      .mismatch_o(mismatches[5])
  );

  bincurve_shadowed #(.W(3), .CHECKED(CHECKED)) u_status (
      .clk_i,
      .clear_i(restarts),
      .load_i(1'b1),
      .d_i({invalid_q, fault_q, infinity_q} | raised[2:0]),
      .q_o({invalid_q, fault_q, infinity_q}),
      .mismatch_o(mismatches[6])
  );

  generate
    if (CALLS) begin : g_calls
      logic [PC_BITS-1:0] return_q;

      // A GOTO with bit 0 of its mode set is a call, and with bit 1 set a return.
      assign target = mode_i[1] ? return_q : target_i;

      bincurve_shadowed #(.W(PC_BITS), .CHECKED(CHECKED)) u_return (
          .clk_i,
          .clear_i(rst_i),
          .load_i(jumps && mode_i[0]),
          .d_i(next_pc),
          .q_o(return_q),
          .mismatch_o(mismatches[8])
      );
    end else begin : g_no_calls
      assign target = target_i;
      assign mismatches[8] = 1'b0;
    end

    if (VERIFIES) begin : g_verifies
      bincurve_shadowed #(.CHECKED(CHECKED)) u_bad_signature (
          .clk_i, .clear_i(restarts), .load_i(raised[3]), .d_i(1'b1), .q_o(bad_signature_q), .mismatch_o(mismatches[9])
      );
    end else begin : g_no_signatures
      logic unused_raised;

      assign unused_raised = raised[3];
      assign {bad_signature_q, mismatches[9]} = '0;
    end
  endgenerate
endmodule
