// WORDS words with one write port and PORTS read ports. A read shows the word at once; a write
// shows from the next cycle. There is no reset: programs write each word before they read it.
module bincurve_register_file #(
    parameter int M = 4,
    parameter int WORDS = 2,
    parameter int PORTS = 1,
    parameter bit MARKED = 1'b0,  // see marked_register.sv
    parameter int ADDRESS_W = $clog2(WORDS)
) (
    input  wire                        clk_i,
    input  wire                        write_i,
    input  wire  [      ADDRESS_W-1:0] write_address_i,
    input  wire  [              M-1:0] write_data_i,
    input  wire  [PORTS*ADDRESS_W-1:0] read_addresses_i,
    output logic [        PORTS*M-1:0] read_data_o
);
  localparam logic [M-1:0] MARK = MARKED ? M'(2) : '0;

  logic [M-1:0] words[WORDS];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= write_data_i ^ MARK;
  end

  genvar port;
  generate
    for (port = 0; port < PORTS; port++) begin : g_port
      assign read_data_o[M*port+:M] = words[read_addresses_i[ADDRESS_W*port+:ADDRESS_W]] ^ MARK;
    end
  endgenerate
endmodule
