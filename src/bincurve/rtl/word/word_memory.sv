// Fault check ram-parity.
// The RAM of the operands. If CHECKED, each byte has odd parity, so that a flipped bit and a
// zeroed word both show when they are read.
module bincurve_word_memory #(
    parameter int W = 8,
    parameter int ADDRESS_BITS = 4,
    parameter bit FOLDED = 1'b0,  // see bincurve_word_ram.sv
    parameter bit CHECKED = 1'b1
) (
    input  wire                     clk_i,
    input  wire  [         W/8-1:0] write_i,
    input  wire  [ADDRESS_BITS-1:0] write_address_i,
    input  wire  [           W-1:0] word_i,
    input  wire  [ADDRESS_BITS-1:0] a_address_i,
    input  wire  [ADDRESS_BITS-1:0] b_address_i,
    output logic [           W-1:0] a_o,
    output logic [           W-1:0] b_o,
    output logic                    a_damaged_o,
    output logic                    b_damaged_o
);
  localparam int LANES = W / 8;
  localparam int LANE_BITS = CHECKED ? 9 : 8;

  logic [LANES*LANE_BITS-1:0] stored, a, b;
  logic [LANES-1:0] a_is_even, b_is_even;

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane++) begin : g_lane
      logic [7:0] octet;

      assign octet = word_i[8*lane+:8];
      assign stored[LANE_BITS*lane+:8] = octet;
      assign a_o[8*lane+:8] = a[LANE_BITS*lane+:8];
      assign b_o[8*lane+:8] = b[LANE_BITS*lane+:8];
      assign a_is_even[lane] = ~^a[LANE_BITS*lane+:LANE_BITS];
      assign b_is_even[lane] = ~^b[LANE_BITS*lane+:LANE_BITS];

      if (CHECKED) begin : g_parity
        assign stored[LANE_BITS*lane+8] = ~^octet;
      end
    end
  endgenerate

  assign a_damaged_o = CHECKED && a_is_even != '0;
  assign b_damaged_o = CHECKED && b_is_even != '0;

  bincurve_word_ram #(.ADDRESS_BITS(ADDRESS_BITS), .LANES(LANES), .LANE_BITS(LANE_BITS), .FOLDED(FOLDED)) u_ram (
      .clk_i,
      .write_i,
      .write_address_i,
      .word_i(stored),
      .a_address_i,
      .b_address_i,
      .a_o(a),
      .b_o(b)
  );
endmodule
