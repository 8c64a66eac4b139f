// For simulation: the token, its flash, and a receiver for its UART.
module soc (
    input  logic       clk_i,
    input  logic       rst_i,
    output logic [7:0] console_o,
    output logic       console_valid_o,
    output logic       halted_o
);
  localparam int CYCLES_PER_BIT = 104;

  logic [7:0] flash[2**18];
  logic [31:0] command;
  logic select_n, flash_clock, to_flash, from_flash, uart, cpu_halted;
  int flash_bits = 0, frame_time = 0, quiet_time = 0;

  initial $readmemh("flash.hex", flash);

  token u_token (
      .clk_i,
      .flash_select_n_o(select_n),
      .flash_clock_o(flash_clock),
      .flash_data_o(to_flash),
      .flash_data_i(from_flash),
      .uart_o(uart),
      .halted_o(cpu_halted)
  );

  // SPI mode 0, and the command READ alone.
  always @(posedge flash_clock) begin
    flash_bits <= select_n ? 0 : flash_bits + 1;
    if (flash_bits < 32) command <= {command[30:0], to_flash};
  end

  always @(negedge flash_clock) begin
    from_flash <= command[31:24] == 8'h03 && flash[command[17:0]+(flash_bits-32)/8][7-flash_bits%8];
  end

  always @(posedge clk_i) begin
    console_valid_o <= frame_time == 19 * CYCLES_PER_BIT / 2;
    frame_time <= frame_time == 19 * CYCLES_PER_BIT / 2 || (frame_time == 0 && uart) ? 0 : frame_time + 1;
    if (frame_time % CYCLES_PER_BIT == CYCLES_PER_BIT / 2 && frame_time < 9 * CYCLES_PER_BIT) begin
      console_o <= {uart, console_o[7:1]};
    end
    quiet_time <= cpu_halted ? quiet_time + 1 : 0;
  end

  assign halted_o = quiet_time > 12 * CYCLES_PER_BIT;
endmodule
