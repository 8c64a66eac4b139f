// A CPU for GF(2^M) in a normal basis (after Leong and Leung). After start_i it copies the request
// into registers and runs the program from address 0 until OUT. Then, as after a reset, it clears
// all 16 registers. MUL takes ceil(M / WAYS) + 1 cycles, and every other instruction one.
// The instruction at address_o must arrive on instruction_i in the next cycle.
module bincurve_processor #(
    parameter int M = 4,
    parameter int WAYS = 1,
    parameter int ADDRESS_W = 10,
    parameter bit RANDOMIZE = 1'b0,
    parameter bit WIPE = 1'b0
) (
    input  wire                  clk_i,
    input  wire                  rst_i,
    input  wire                  start_i,
    input  wire  [        M-1:0] k_i,
    input  wire  [        M-1:0] x_i,
    input  wire  [        M-1:0] y_i,
    input  wire  [        M-1:0] entropy_i,
    output logic [ADDRESS_W-1:0] address_o,
    input  wire  [         15:0] instruction_i,
    output logic                 running_o,
    output logic                 accept_o,
    output logic                 release_o,
    output logic                 invalid_o,
    output logic                 fault_o,
    output logic                 infinity_o,
    output logic [        M-1:0] x_o,
    output logic [        M-1:0] y_o
);
  localparam logic [3:0] XOR = 4'd1, ROTL = 4'd2, SHFR = 4'd3, MUL = 4'd4, TFR = 4'd5;
  localparam logic [3:0] JKZ = 4'd6, JCZ = 4'd7, JMP = 4'd8, LDB = 4'd9;
  localparam logic [3:0] SELK = 4'd10, SELC = 4'd11, STAT = 4'd12, OUT = 4'd13;
  localparam logic [3:0] X = 4'd0, Y = 4'd1, ENTROPY = 4'd2, K = 4'd15;
  localparam logic [M-1:0] ZERO = '0, ONE = M'(1);
  localparam logic [2:0] IDLE = 3'd0, LOAD_K = 3'd1, LOAD_ENTROPY = 3'd2, LOAD_X = 3'd3;
  localparam logic [2:0] LOAD_Y = 3'd4, RUN = 3'd5, CLEAR = 3'd6;

  // The ports have FIPS 186-4's bit order, in which beta's coefficient is the top bit.
  function automatic logic [M-1:0] reversed(input logic [M-1:0] value);
    for (int i = 0; i < M; i++) reversed[i] = value[M-1-i];
  endfunction

  logic [2:0] state_q, state_d;
  logic [ADDRESS_W-1:0] address_q;
  logic [3:0] opcode, rd, ra, rb, read_a, destination, cleared_q;
  logic [M-1:0] a, b, product, operand, result, c_q;
  logic [3:1] raised_q;
  logic k_bit_q, c_zero, run, jump, write, multiplying, product_done;

  assign {opcode, rd, ra, rb} = instruction_i;
  assign run = state_q == RUN;
  assign c_zero = c_q == '0;

  always_comb begin
    case (state_q)
      IDLE: state_d = start_i ? LOAD_K : IDLE;
      LOAD_K: state_d = RANDOMIZE ? LOAD_ENTROPY : LOAD_X;
      LOAD_ENTROPY: state_d = LOAD_X;
      LOAD_X: state_d = LOAD_Y;
      LOAD_Y: state_d = RUN;
      RUN: state_d = release_o ? CLEAR : RUN;
      default: state_d = &cleared_q ? IDLE : CLEAR;
    endcase
  end

  assign jump = opcode == JMP || (opcode == JKZ && !k_bit_q) || (opcode == JCZ && c_zero);
  assign address_o = !run ? '0
      : jump ? instruction_i[ADDRESS_W-1:0]
      : opcode == MUL && !product_done ? address_q : address_q + 1'b1;

  // A selection is only a choice of address, so it takes the same cycle either way.
  assign read_a = opcode == LDB ? rd
      : (opcode == SELK && k_bit_q) || (opcode == SELC && !c_zero) ? rb : ra;

  always_comb begin
    case (state_q)
      LOAD_K: {destination, operand} = {K, k_i};
      LOAD_X: {destination, operand} = {X, reversed(x_i)};
      LOAD_Y: {destination, operand} = {Y, reversed(y_i)};
      LOAD_ENTROPY: {destination, operand} = {ENTROPY, RANDOMIZE ? entropy_i | ONE : ZERO};
      default: {destination, operand} = {run ? rd : cleared_q, ZERO};
    endcase
    // Written over zeros, the scalar would show its number of ones in the bits that switch.
    if (RANDOMIZE && state_q == IDLE && start_i) {destination, operand} = {K, entropy_i};
  end

  always_comb begin
    write = 1'b1;
    result = operand;
    if (run) begin
      case (opcode)
        XOR: result = a ^ b;
        ROTL: result = a << 1 | a >> (M - 1);
        SHFR: result = a >> 1;
        MUL: {write, result} = {product_done, product};
        LDB: result = M'({a, ra, rb});
        TFR, SELK, SELC: result = a;
        default: write = 1'b0;
      endcase
    end
  end

  bincurve_register_file #(.M(M), .WORDS(16), .PORTS(2)) u_registers (
      .clk_i,
      .write_i(write),
      .write_address_i(destination),
      .write_data_i(result),
      .read_addresses_i({read_a, rb}),
      .read_data_o({a, b})
  );

  bincurve_mul_normal #(.M(M), .WAYS(WAYS)) u_product (
      .clk_i,
      .rst_i,
      .wipe_i(WIPE && state_q == CLEAR),
      .start_i(run && opcode == MUL && !multiplying),
      .a_i(a),
      .b_i(b),
      .busy_o(multiplying),
      .done_o(product_done),
      .p_o(product)
  );

  always_ff @(posedge clk_i) begin
    state_q <= rst_i ? CLEAR : state_d;
    cleared_q <= !rst_i && state_q == CLEAR ? cleared_q + 1'b1 : '0;
    address_q <= address_o;
    if (write) c_q <= result;
    if (write && destination == K) k_bit_q <= result[0];
    for (int code = 1; code <= 3; code++) begin
      if (!run) raised_q[code] <= 1'b0;
      else if (opcode == STAT && int'(rb[1:0]) == code && rb[2] != c_zero) raised_q[code] <= 1'b1;
    end
  end

  assign running_o = state_q != IDLE;
  assign accept_o = state_q == LOAD_Y;
  // An opcode above OUT is no instruction, and ends the request with a fault.
  assign release_o = run && opcode >= OUT;
  assign infinity_o = raised_q[1];
  assign invalid_o = raised_q[2];
  assign fault_o = raised_q[3] || opcode != OUT;
  assign x_o = reversed(a);
  assign y_o = reversed(b);
endmodule
