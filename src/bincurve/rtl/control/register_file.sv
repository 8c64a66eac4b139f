// WORDS words with one write port and PORTS read ports. A read shows the word at once; a write
// shows from the next cycle. There is no reset: programs write each word before they read it.
module bincurve_register_file #(
    parameter int M = 4,
    parameter int WORDS = 2,
    parameter int PORTS = 1,
    parameter bit MARKED = 1'b0,  // store elements so that a zeroed register reads as neither 0 nor 1
    parameter int ADDRESS_W = $clog2(WORDS)
) (
    input  wire                        clk_i,
    input  wire                        write_i,
    input  wire  [      ADDRESS_W-1:0] write_address_i,
    input  wire  [              M-1:0] write_data_i,
    input  wire  [PORTS*ADDRESS_W-1:0] read_addresses_i,
    output logic [        PORTS*M-1:0] read_data_o
);
  logic [M-1:0] words[WORDS];
  logic [M-1:0] written;

  bincurve_mark #(.W(M), .ENABLED(MARKED)) u_in (.d_i(write_data_i), .d_o(written));

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= written;
  end

  genvar port;
  generate
    for (port = 0; port < PORTS; port++) begin : g_port
      logic [M-1:0] read;

      assign read = words[read_addresses_i[ADDRESS_W*port+:ADDRESS_W]];

      bincurve_mark #(.W(M), .ENABLED(MARKED)) u_out (.d_i(read), .d_o(read_data_o[M*port+:M]));
    end
  endgenerate
endmodule
