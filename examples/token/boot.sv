// Reads 4,096 words from an SPI flash, at 128 KiB, once after the FPGA is configured.
module boot (
    input  logic        clk_i,
    output logic        flash_select_n_o,
    output logic        flash_clock_o,
    output logic        flash_data_o,
    input  logic        flash_data_i,
    output logic        write_o,
    output logic [11:0] address_o,
    output logic [31:0] word_o,
    output logic        done_o
);
  localparam logic [31:0] READ_COMMAND = 32'h03_020000;

  // Each word takes 64 cycles. Word -2 is a pause, and word -1 the command.
  logic [13:0] word_number = 14'h3ffe;
  logic [5:0] cycle = '0;
  logic [31:0] shifted;

  assign done_o = word_number[13:12] == 2'b01;
  assign flash_select_n_o = done_o || word_number == 14'h3ffe;
  assign flash_clock_o = cycle[0];
  assign flash_data_o = READ_COMMAND[~cycle[5:1]];
  assign write_o = cycle == '1 && !word_number[13];
  assign address_o = word_number[11:0];
  assign word_o = {shifted[7:0], shifted[15:8], shifted[23:16], shifted[31:24]};

  always_ff @(posedge clk_i) begin
    if (!done_o) {word_number, cycle} <= {word_number, cycle} + 1'b1;
    if (!flash_clock_o) shifted <= {shifted[30:0], flash_data_i};
  end
endmodule
