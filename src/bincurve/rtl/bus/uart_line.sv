// The timing of a serial line, 8N1, whose rate it learns anew for each frame.
// A frame begins with the byte 0x80, which holds the line low for exactly eight bit times.
// A bit may take from 8 to 4,095 cycles.
module bincurve_uart_line (
    input  wire  clk_i,
    input  wire  uart_rx_i,
    input  wire  measures_i,  // the time for which rx_o is low, counted from where this rises
    input  wire  aligns_i,    // the next tick comes half a bit later
    output logic rx_o,
    output logic tick_o       // once in each bit time
);
  (* ASYNC_REG = "TRUE" *) logic [1:0] rx_q;
  logic was_measuring_q;
  // Both count in eighths of a cycle, so that no rounding adds up over a byte.
  logic [14:0] bit_time_q;
  logic [15:0] phase_q, advanced;

  assign rx_o = rx_q[1];
  assign advanced = phase_q + 16'd8;
  assign tick_o = advanced >= {1'b0, bit_time_q};

  always_ff @(posedge clk_i) begin
    rx_q <= {rx_q[0], uart_rx_i};
    was_measuring_q <= measures_i;
    if (measures_i) bit_time_q <= was_measuring_q ? bit_time_q + 1'b1 : 15'd1;
    if (aligns_i) phase_q <= {2'b00, bit_time_q[14:1]};
    else phase_q <= tick_o ? advanced - {1'b0, bit_time_q} : advanced;
  end
endmodule
