// A PicoRV32 with 32 KiB of RAM at 0, a console at 0x1000_0000, and a generated core, named
// `ecc`, on Wishbone at 0x2000_0000.
module soc (
    input  logic       clk_i,
    input  logic       rst_i,
    output logic [7:0] console_o,
    output logic       console_valid_o,
    output logic       halted_o
);
  logic [31:0] ram[8192];
  logic [31:0] address, write_data, ram_data, ecc_data;
  logic [3:0] strobes;
  logic valid, to_ecc, local_ready, ecc_ack, ecc_error;

  initial $readmemh("firmware.hex", ram);

  picorv32 #(.BARREL_SHIFTER(1), .ENABLE_COUNTERS64(0)) u_cpu (
      .clk(clk_i),
      .resetn(!rst_i),
      .trap(halted_o),
      .mem_valid(valid),
      .mem_addr(address),
      .mem_wdata(write_data),
      .mem_wstrb(strobes),
      // This CPU has no bus errors; the driver reads the ERROR register instead.
      .mem_ready(local_ready || ecc_ack || ecc_error),
      .mem_rdata(to_ecc ? ecc_data : ram_data)
  );

  assign to_ecc = address[29];

  always_ff @(posedge clk_i) begin
    local_ready <= valid && !to_ecc && !local_ready;
    console_valid_o <= valid && address[28] && !local_ready;
    console_o <= write_data[7:0];
    ram_data <= ram[address[14:2]];
    for (int lane = 0; lane < 4; lane++) begin
      if (valid && address[29:28] == '0 && strobes[lane]) begin
        ram[address[14:2]][8*lane+:8] <= write_data[8*lane+:8];
      end
    end
  end

`ifdef WITHOUT_CORE
  assign {ecc_data, ecc_ack, ecc_error} = '0;
`else
  ecc_top u_ecc (
      .clk_i,
      .rst_i,
      .wb_cyc_i(valid && to_ecc),
      .wb_stb_i(valid && to_ecc),
      .wb_we_i(|strobes),
      .wb_adr_i(address[11:0]),
      .wb_dat_i(write_data),
      .wb_sel_i(|strobes ? strobes : 4'hf),
      .wb_dat_o(ecc_data),
      .wb_ack_o(ecc_ack),
      .wb_err_o(ecc_error),
      .irq_o()
  );
`endif
endmodule
