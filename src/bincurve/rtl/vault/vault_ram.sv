// A RAM with one write port and one read port. word_o comes a cycle after its address.
// No word is used if it is read in the cycle of its write.
module bincurve_vault_ram #(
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
  (* no_rw_check *)
  logic [W-1:0] words[2**ADDRESS_BITS];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= word_i;
    word_o <= words[read_address_i];
  end
endmodule
