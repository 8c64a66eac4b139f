// A signing token for an iCE40 UP5K: a PicoRV32 with a `tiny` core, named `ecc`, at 0x2000_0000 and
// a UART at 0x1000_0000. The part's large RAM has no initial contents, so 16 KiB of firmware are
// first copied into it from the configuration flash. run.py writes secret.svh.
module token #(
    parameter int CYCLES_PER_BIT = 104  // 115,200 baud at 12 MHz
) (
    input  logic clk_i,
    output logic flash_select_n_o,
    output logic flash_clock_o,
    output logic flash_data_o,
    input  logic flash_data_i,
    output logic uart_o,
    output logic halted_o
);
  `include "secret.svh"

  logic [31:0] ram[16384];
  logic [31:0] address, write_data, ram_data, ecc_data, boot_word;
  logic [13:0] ram_address;
  logic [11:0] boot_address;
  logic [3:0] strobes, ram_strobes;
  logic valid, to_ecc, to_uart, local_ready, ecc_ack, ecc_error, boot_write, booted;

  boot u_boot (
      .clk_i,
      .flash_select_n_o,
      .flash_clock_o,
      .flash_data_o,
      .flash_data_i,
      .write_o(boot_write),
      .address_o(boot_address),
      .word_o(boot_word),
      .done_o(booted)
  );

  picorv32 #(.ENABLE_COUNTERS64(0), .CATCH_MISALIGN(0)) u_cpu (
      .clk(clk_i),
      .resetn(booted),
      .trap(halted_o),
      .mem_valid(valid),
      .mem_addr(address),
      .mem_wdata(write_data),
      .mem_wstrb(strobes),
      .mem_ready(local_ready || ecc_ack || ecc_error),
      .mem_rdata(to_ecc ? ecc_data : ram_data)
  );

  assign {to_ecc, to_uart} = address[29:28];
  assign ram_address = booted ? address[15:2] : 14'(boot_address);
  assign ram_strobes = !booted ? {4{boot_write}} : valid && !to_ecc && !to_uart ? strobes : '0;

  always_ff @(posedge clk_i) begin
    for (int lane = 0; lane < 4; lane++) begin
      if (ram_strobes[lane]) begin
        ram[ram_address][8*lane+:8] <= booted ? write_data[8*lane+:8] : boot_word[8*lane+:8];
      end
    end
    if (ram_strobes == '0) ram_data <= ram[ram_address];
  end

  // A frame, with a one above its stop bit. The CPU waits until the last has gone.
  logic [10:0] frame = 11'd1;
  logic [6:0] bit_time = '0;

  assign uart_o = frame[0];

  always_ff @(posedge clk_i) begin
    local_ready <= valid && !to_ecc && !local_ready && (!to_uart || frame == 11'd1);
    bit_time <= frame == 11'd1 || int'(bit_time) == CYCLES_PER_BIT - 1 ? '0 : bit_time + 1'b1;
    if (booted && local_ready && to_uart) frame <= {2'b11, write_data[7:0], 1'b0};
    else if (int'(bit_time) == CYCLES_PER_BIT - 1) frame <= frame >> 1;
  end

  ecc_top u_ecc (
      .clk_i,
      .rst_i(!booted),
      .secret_i(SECRET),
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
endmodule
