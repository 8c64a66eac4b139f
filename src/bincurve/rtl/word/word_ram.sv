// A RAM with one write port, by the lane, and two read ports that answer a cycle later.
// Synthesis makes two copies of it. No word is used if it is read in the cycle of its write.
module bincurve_word_ram #(
    parameter int ADDRESS_BITS = 4,
    parameter int LANES = 2,
    parameter int LANE_BITS = 8,
    parameter bit FOLDED = 1'b0
) (
    input  wire                        clk_i,
    input  wire  [          LANES-1:0] write_i,
    input  wire  [   ADDRESS_BITS-1:0] write_address_i,
    input  wire  [LANES*LANE_BITS-1:0] word_i,
    input  wire  [   ADDRESS_BITS-1:0] a_address_i,
    input  wire  [   ADDRESS_BITS-1:0] b_address_i,
    output logic [LANES*LANE_BITS-1:0] a_o,
    output logic [LANES*LANE_BITS-1:0] b_o
);
  localparam int ROW_BITS = FOLDED ? ADDRESS_BITS - 1 : ADDRESS_BITS;

  logic [ROW_BITS-1:0] write_row, a_row, b_row;
  logic is_stored;

  // A field of 257 or 283 bits fills just over half of a slot, so with 64 slots half of the RAM would be
  // wasted. FOLDED keeps the first half of each slot in its place, and one more sixteenth in the place
  // of slots 56 to 63. A word above those takes no write, and reads as one of that sixteenth.
  generate
    if (FOLDED) begin : g_folded
      localparam int INDEX_BITS = ADDRESS_BITS - 6;

      function automatic logic [ROW_BITS-1:0] row_of(input logic [ADDRESS_BITS-1:0] address);
        logic [5:0] slot;
        logic [INDEX_BITS-2:0] index;
        logic is_in_second_half;

        {slot, is_in_second_half, index} = address;
        row_of = is_in_second_half ? ROW_BITS'({3'b111, slot, (INDEX_BITS - 1)'({index, 3'b000})} >> 3) : {slot, index};
      endfunction

      assign {write_row, a_row, b_row} = {row_of(write_address_i), row_of(a_address_i), row_of(b_address_i)};
      assign is_stored = write_address_i[INDEX_BITS-1-:4] <= 4'd8;
    end else begin : g_whole
      assign {write_row, a_row, b_row, is_stored} = {write_address_i, a_address_i, b_address_i, 1'b1};
    end
  endgenerate

  (* ram_style = "block" *)
  (* no_rw_check *)
  logic [LANES*LANE_BITS-1:0] words[2**ROW_BITS];

  always_ff @(posedge clk_i) begin
    for (int lane = 0; lane < LANES; lane++) begin
      if (write_i[lane] && is_stored) begin
        words[write_row][LANE_BITS*lane+:LANE_BITS] <= word_i[LANE_BITS*lane+:LANE_BITS];
      end
    end
    a_o <= words[a_row];
    b_o <= words[b_row];
  end
endmodule
