// An accumulator, the registers that load from it, and one bus from them to it.
// The last register is T, whose digits the multiplier picks one after the other.
//
// If CHECKED, bit 1 of every value is stored inverted. A fault that zeroes a register then gives nonsense,
// which the result check sees, and not a Z of zero, from which the ladder would start again.
module bincurve_accumulator_datapath #(
    parameter int M = 4,
    parameter logic [63:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0},
    parameter int DIGIT = 1,
    parameter int STEP_BITS = 2,
    parameter int REGISTERS = 5,
    parameter int FLAGS = 1,
    parameter logic [FLAGS-1:0] TESTS_ODD = '0,  // the other flags test for zero
    parameter bit GATED = 1'b1,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,
    input  wire test_enable_i,
    input  wire runs_i,  // while it is low, nothing changes
    input  wire [STEP_BITS-1:0] step_i,  // the cycles so far of this word

    input  wire loads_i,
    input  wire adds_i,
    input  wire squares_i,
    input  wire multiplies_i,
    input  wire swaps_i,  // register 0 with 1, and 2 with 3
    input  wire [REGISTERS-1:0] reads_i,
    input  wire [M-1:0] operand_i,  // the bus's other sources
    input  wire [REGISTERS-1:0] stores_i,
    input  wire [FLAGS-1:0] tests_i,

    output logic [REGISTERS*M-1:0] registers_o,
    output logic [FLAGS-1:0] flags_o,
    output logic mismatch_o
);
  localparam int DIGITS = (M + DIGIT - 1) / DIGIT;
  localparam logic [M-1:0] MARK = M'({32'd0, CHECKED, 1'b0});

  function automatic logic [REGISTERS-1:0] moved(input logic [REGISTERS-1:0] chosen, input logic swaps);
    moved = swaps ? {chosen[REGISTERS-1:4], chosen[2], chosen[3], chosen[0], chosen[1]} : chosen;
  endfunction

  logic begins;
  logic [REGISTERS-1:0] reads, stores;
  logic [REGISTERS:0] unused_mismatches;
  logic [M-1:0] stored, accumulator, bus, next;
  logic [DIGITS*DIGIT-1:0] digits, t;
  logic [DIGIT-1:0] digit_of_t;

  assign begins = runs_i && step_i == '0;
  assign reads = moved(reads_i, swaps_i);
  assign stores = moved(stores_i, swaps_i) & {REGISTERS{begins}};

  always @* begin
    bus = operand_i;
    for (int n = 0; n < REGISTERS; n++) bus = bus | ({M{reads[n]}} & registers_o[M*n+:M]);
  end

  assign t = {{(DIGITS * DIGIT - M) {1'b0}}, registers_o[M*(REGISTERS-1)+:M]};

  always @* for (int n = 0; n < DIGITS; n++) digits[DIGIT*n+:DIGIT] = t[DIGIT*(DIGITS-1-n)+:DIGIT];

  bincurve_one_hot_pick #(.W(DIGIT), .COUNT(DIGITS), .INDEX_BITS(STEP_BITS)) u_digit (
      .words_i(digits), .index_i(step_i), .word_o(digit_of_t)
  );

  // Isolation takes a gate for each bit, which the smallest machine, of five registers, does without.
  bincurve_mul_step #(.M(M), .POLYS(POLYS), .DIGIT(DIGIT), .ISOLATES(GATED && REGISTERS > 5)) u_step (
      .keeps_i(adds_i),
      .shifts_i(multiplies_i && step_i != '0),
      .squares_i,
      .a_i(stored ^ MARK),
      .digit_i(({DIGIT{multiplies_i}} & digit_of_t) | {{(DIGIT - 1) {1'b0}}, loads_i || adds_i}),
      .b_i(bus),
      .p_o(next),
      .still_o(accumulator)
  );

  bincurve_gated_register #(.W(M), .GATED(GATED)) u_accumulator (
      .clk_i,
      .test_enable_i,
      .load_i(runs_i && (loads_i || adds_i || squares_i || multiplies_i)),
      .d_i(next ^ MARK),
      .q_o(stored),
      .mismatch_o(unused_mismatches[REGISTERS])
  );

  genvar number;
  generate
    for (number = 0; number < REGISTERS; number++) begin : g_register
      logic [M-1:0] marked;

      bincurve_gated_register #(.W(M), .GATED(GATED)) u_register (
          .clk_i, .test_enable_i, .load_i(stores[number]), .d_i(accumulator ^ MARK), .q_o(marked), .mismatch_o(unused_mismatches[number])
      );

      assign registers_o[M*number+:M] = marked ^ MARK;
    end
  endgenerate

  logic [FLAGS-1:0] answers;

  assign answers = (TESTS_ODD & {FLAGS{accumulator[0]}}) | (~TESTS_ODD & {FLAGS{accumulator == '0}});

  bincurve_gated_register #(.W(FLAGS), .GATED(GATED), .CHECKED(CHECKED)) u_flags (
      .clk_i,
      .test_enable_i,
      .load_i(begins && tests_i != '0),
      .d_i((tests_i & answers) | (~tests_i & flags_o)),
      .q_o(flags_o),
      .mismatch_o
  );
endmodule
