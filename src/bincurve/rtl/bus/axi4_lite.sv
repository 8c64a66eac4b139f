// AXI4-Lite to the register block, one access at a time. No output follows an input within the cycle.
// A refused access gets SLVERR.
module bincurve_axi4_lite (
    input  wire         clk_i,
    input  wire         rst_i,
    input  wire  [11:0] s_axi_awaddr,
    input  wire  [ 2:0] s_axi_awprot,
    input  wire         s_axi_awvalid,
    output logic        s_axi_awready,
    input  wire  [31:0] s_axi_wdata,
    input  wire  [ 3:0] s_axi_wstrb,
    input  wire         s_axi_wvalid,
    output logic        s_axi_wready,
    output logic [ 1:0] s_axi_bresp,
    output logic        s_axi_bvalid,
    input  wire         s_axi_bready,
    input  wire  [11:0] s_axi_araddr,
    input  wire  [ 2:0] s_axi_arprot,
    input  wire         s_axi_arvalid,
    output logic        s_axi_arready,
    output logic [31:0] s_axi_rdata,
    output logic [ 1:0] s_axi_rresp,
    output logic        s_axi_rvalid,
    input  wire         s_axi_rready,
    output logic        access_o,
    output logic        write_o,
    output logic [11:0] address_o,
    output logic [31:0] write_data_o,
    output logic [ 3:0] strobes_o,
    input  wire         answered_i,
    input  wire  [31:0] read_data_i,
    input  wire         refused_i
);
  logic wants_write, wants_read, goes_on, reads_q, unused_protection;

  // A write's response blocks the next write for a cycle, so reads cannot starve.
  assign wants_write = s_axi_awvalid && s_axi_wvalid && !write_o && !s_axi_bvalid;
  assign wants_read = s_axi_arvalid && !reads_q && !s_axi_rvalid;
  assign unused_protection = ^{s_axi_awprot, s_axi_arprot};

  assign access_o = write_o || reads_q;
  assign goes_on = access_o && !answered_i;
  assign {s_axi_awready, s_axi_wready} = {2{write_o && answered_i}};
  assign s_axi_arready = reads_q && answered_i;
  assign address_o = write_o ? s_axi_awaddr : s_axi_araddr;
  assign write_data_o = s_axi_wdata;
  assign strobes_o = s_axi_wstrb;

  always_ff @(posedge clk_i) begin
    if (rst_i) {write_o, reads_q} <= '0;
    else if (!goes_on) {write_o, reads_q} <= {wants_write, wants_read && !wants_write};

    if (rst_i || (s_axi_bvalid && s_axi_bready)) {s_axi_bvalid, s_axi_bresp} <= '0;
    else if (s_axi_awready) {s_axi_bvalid, s_axi_bresp} <= {1'b1, refused_i, 1'b0};

    if (rst_i || (s_axi_rvalid && s_axi_rready)) begin
      {s_axi_rvalid, s_axi_rresp, s_axi_rdata} <= '0;
    end else if (s_axi_arready) begin
      {s_axi_rvalid, s_axi_rresp, s_axi_rdata} <= {1'b1, refused_i, 1'b0, read_data_i};
    end
  end
endmodule
