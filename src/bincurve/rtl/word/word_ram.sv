// A RAM with one write port, by the lane, and two read ports that answer a cycle later.
// Synthesis makes two copies of it. No word is used if it is read in the cycle of its write.
module bincurve_word_ram #(
    parameter int ADDRESS_BITS = 4,
    parameter int LANES = 2,
    parameter int LANE_BITS = 8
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
  (* ram_style = "block" *)
  (* no_rw_check *)
  logic [LANES*LANE_BITS-1:0] words[2**ADDRESS_BITS];

  always_ff @(posedge clk_i) begin
    for (int lane = 0; lane < LANES; lane++) begin
      if (write_i[lane]) begin
        words[write_address_i][LANE_BITS*lane+:LANE_BITS] <= word_i[LANE_BITS*lane+:LANE_BITS];
      end
    end
    a_o <= words[a_address_i];
    b_o <= words[b_address_i];
  end
endmodule
