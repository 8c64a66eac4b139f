// Fault check operand-parity.
// An M-bit operand that a 32-bit bus writes by the byte, least significant word first.
// If CHECKED, each byte has odd parity, so that a flipped bit and a zeroed byte both show.
module bincurve_operand #(
    parameter int M = 4,
    parameter bit CHECKED = 1'b0
) (
    input  wire          clk_i,
    input  wire          clear_i,
    input  wire          write_i,
    input  wire  [  4:0] word_i,
    input  wire  [  3:0] strobes_i,
    input  wire  [ 31:0] data_i,
    output logic [M-1:0] value_o,
    output logic         damaged_o
);
  logic [(M+7)/8-1:0] is_even;
  logic unused_lanes;

  assign unused_lanes = ^{data_i, strobes_i};  // an operand may be narrower than the bus
  assign damaged_o = CHECKED && is_even != '0;

  genvar low;
  generate
    for (low = 0; low < M; low = low + 8) begin : g_byte
      localparam int W = M - low < 8 ? M - low : 8;

      logic [W:0] byte_q;  // with its parity on top
      logic is_addressed;

      assign is_addressed = int'(word_i) == low / 32 && strobes_i[low/8%4];

      always_ff @(posedge clk_i) begin
        if (clear_i) byte_q <= {1'b1, W'(0)};
        else if (write_i && is_addressed) byte_q <= {~^data_i[low%32+:W], data_i[low%32+:W]};
      end

      assign value_o[low+:W] = byte_q[W-1:0];
      assign is_even[low/8] = ~^byte_q;
    end
  endgenerate
endmodule
