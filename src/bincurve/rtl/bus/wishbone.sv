// Wishbone B4, classic cycles, to the register block. wb_adr_i is a byte address. Each access
// ends a cycle after the block answers, with ACK or, if it is refused, with ERR.
module bincurve_wishbone (
    input  wire         clk_i,
    input  wire         rst_i,
    input  wire         wb_cyc_i,
    input  wire         wb_stb_i,
    input  wire         wb_we_i,
    input  wire  [11:0] wb_adr_i,
    input  wire  [31:0] wb_dat_i,
    input  wire  [ 3:0] wb_sel_i,
    output logic [31:0] wb_dat_o,
    output logic        wb_ack_o,
    output logic        wb_err_o,
    output logic        access_o,
    output logic        write_o,
    output logic [11:0] address_o,
    output logic [31:0] write_data_o,
    output logic [ 3:0] strobes_o,
    input  wire         answered_i,
    input  wire  [31:0] read_data_i,
    input  wire         refused_i
);
  logic selected, ack_q, err_q;

  assign selected = wb_cyc_i && wb_stb_i;
  assign access_o = selected && !ack_q && !err_q;
  assign {write_o, address_o, write_data_o, strobes_o} = {wb_we_i, wb_adr_i, wb_dat_i, wb_sel_i};
  // A master may give up a cycle, and must not then see its end.
  assign wb_ack_o = ack_q && selected;
  assign wb_err_o = err_q && selected;

  always_ff @(posedge clk_i) begin
    if (rst_i || !access_o || !answered_i) {ack_q, err_q, wb_dat_o} <= '0;
    else {ack_q, err_q, wb_dat_o} <= {!refused_i, refused_i, read_data_i};
  end
endmodule
