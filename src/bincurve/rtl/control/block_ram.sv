// A RAM with one write port and one read port. word_o comes two cycles after its address.
// No word is used if it is read in the cycle of its write.
module bincurve_block_ram #(
    parameter int W = 1,
    parameter int ADDRESS_BITS = 1
) (
    input  wire                     clk_i,
    input  wire                     write_i,
    input  wire  [ADDRESS_BITS-1:0] write_address_i,
    input  wire  [           W-1:0] word_i,
    input  wire  [ADDRESS_BITS-1:0] read_address_i,
    output logic [           W-1:0] word_o
);
  (* ram_style = "block" *)
  (* no_rw_check *)
  logic [W-1:0] words[2**ADDRESS_BITS];
  logic [W-1:0] read_q;

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= word_i;
    read_q <= words[read_address_i];
  end

  bincurve_ram_register #(.W(W)) u_register (.clk_i, .d_i(read_q), .q_o(word_o));
endmodule
