// Every thread's registers, in three copies for three reads a cycle. An operand may be either of two
// registers, by a bit of the thread's: so a choice costs no instruction, and acts only on an address.
module bincurve_stream_registers #(
    parameter int W = 4,
    parameter int REGISTER_BITS = 2,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,

    // Stage 3.
    input  wire [3:0] thread_i,
    input  wire choice_i,  // if it is low, an operand that chooses takes its `else` register
    input  wire a_chooses_i,
    input  wire c_chooses_i,
    input  wire [REGISTER_BITS-1:0] a_register_i,
    input  wire [REGISTER_BITS-1:0] b_register_i,
    input  wire [REGISTER_BITS-1:0] c_register_i,
    input  wire [REGISTER_BITS-1:0] a_or_c_else_i,
    input  wire [REGISTER_BITS-1:0] b_else_i,
    input  wire [REGISTER_BITS-1:0] d_register_i,
    input  wire writes_i,

    // Stage 7.
    output logic [W-1:0] a_o,
    output logic [W-1:0] b_o,
    output logic [W-1:0] c_o,

    input  wire [W-1:0] result_i,  // stage 16
    output logic mismatch_o
);
  localparam int R = REGISTER_BITS;
  localparam logic [W-1:0] MARK = W'(CHECKED) << 1;  // see bincurve_delay.sv

  logic [R-1:0] a_then, b_then, c_then, a_or_c_else, b_else, late_d, write_register;
  logic [3*R-1:0] read_registers;
  logic [3:0] reader, writer;
  logic a_chooses, c_chooses, choice, late_writes, writes;
  logic [W-1:0] written_q;
  logic [3*W-1:0] stored;
  logic [5:0] mismatches;

  bincurve_checked_delay #(.W(5 * R + 2), .CHECKED(CHECKED)) u_fields (
      .clk_i,
      .d_i({a_register_i, b_register_i, c_register_i, a_or_c_else_i, b_else_i, a_chooses_i, c_chooses_i}),
      .q_o({a_then, b_then, c_then, a_or_c_else, b_else, a_chooses, c_chooses}),
      .mismatch_o(mismatches[0])
  );

  bincurve_balanced_delay #(.CHECKED(CHECKED)) u_choice (
      .clk_i, .phase_i(thread_i[0]), .d_i(choice_i), .q_o(choice), .mismatch_o(mismatches[1])
  );

  // The addresses stand at stage 5.
  bincurve_balanced_delay #(.W(3 * R), .CHECKED(CHECKED)) u_read_registers (
      .clk_i,
      .phase_i(thread_i[0]),
      .d_i({
        a_chooses && !choice ? a_or_c_else : a_then,
        choice ? b_then : b_else,
        c_chooses && !choice ? a_or_c_else : c_then
      }),
      .q_o(read_registers),
      .mismatch_o(mismatches[2])
  );

  bincurve_checked_delay #(.W(4), .DEPTH(2), .CHECKED(CHECKED)) u_reader (
      .clk_i, .d_i(thread_i), .q_o(reader), .mismatch_o(mismatches[3])
  );

  // The write stands at stage 17, four cycles before the thread's next read.
  bincurve_checked_delay #(.W(R + 1), .DEPTH(12), .CHECKED(CHECKED)) u_destination (
      .clk_i, .d_i({d_register_i, writes_i}), .q_o({late_d, late_writes}), .mismatch_o(mismatches[4])
  );

  bincurve_checked_delay #(.W(R + 5), .DEPTH(2), .CHECKED(CHECKED)) u_write (
      .clk_i,
      .d_i({thread_i - 4'd12, late_d, late_writes}),
      .q_o({writer, write_register, writes}),
      .mismatch_o(mismatches[5])
  );

  always_ff @(posedge clk_i) written_q <= result_i ^ MARK;

  genvar port;
  generate
    for (port = 0; port < 3; port++) begin : g_port
      bincurve_block_ram #(.W(W), .ADDRESS_BITS(4 + R)) u_ram (
          .clk_i,
          .write_i(writes),
          .write_address_i({writer, write_register}),
          .word_i(written_q),
          .read_address_i({reader, read_registers[R*port+:R]}),
          .word_o(stored[W*port+:W])
      );
    end
  endgenerate

  assign {a_o, b_o, c_o} = stored ^ {3{MARK}};
  assign mismatch_o = mismatches != '0;
endmodule
