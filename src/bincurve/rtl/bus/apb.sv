// APB4 to the register block, with one wait state for each cycle that the block takes.
// A refused access gets PSLVERR. For an APB3 requester, tie s_apb_pstrb to 4'hf and s_apb_pprot to 0.
module bincurve_apb (
    input  wire         clk_i,
    input  wire         rst_i,
    input  wire         s_apb_psel,
    input  wire         s_apb_penable,
    input  wire         s_apb_pwrite,
    input  wire  [11:0] s_apb_paddr,
    input  wire  [ 2:0] s_apb_pprot,
    input  wire  [31:0] s_apb_pwdata,
    input  wire  [ 3:0] s_apb_pstrb,
    output logic        s_apb_pready,
    output logic [31:0] s_apb_prdata,
    output logic        s_apb_pslverr,
    output logic        access_o,
    output logic        write_o,
    output logic [11:0] address_o,
    output logic [31:0] write_data_o,
    output logic [ 3:0] strobes_o,
    input  wire         answered_i,
    input  wire  [31:0] read_data_i,
    input  wire         refused_i
);
  logic unused_protection;

  assign unused_protection = ^s_apb_pprot;
  assign access_o = s_apb_psel && s_apb_penable && !s_apb_pready;
  assign {write_o, address_o} = {s_apb_pwrite, s_apb_paddr};
  assign {write_data_o, strobes_o} = {s_apb_pwdata, s_apb_pstrb};

  always_ff @(posedge clk_i) begin
    if (rst_i || !access_o || !answered_i) {s_apb_pready, s_apb_pslverr, s_apb_prdata} <= '0;
    else {s_apb_pready, s_apb_pslverr, s_apb_prdata} <= {1'b1, refused_i, read_data_i};
  end
endmodule
