// rst_o rises as soon as rst_ni falls, with or without a clock. It falls with the second rising edge
// after rst_ni has risen, so the logic behind it sees a whole synchronous reset, however short the pulse.
module bincurve_reset_synchroniser (
    input  wire  clk_i,
    input  wire  rst_ni,
    output logic rst_o
);
  (* ASYNC_REG = "TRUE" *) logic [1:0] is_released_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) is_released_q <= '0;
    else is_released_q <= {is_released_q[0], 1'b1};
  end

  assign rst_o = !is_released_q[1];
endmodule
