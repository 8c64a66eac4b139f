// Whether any of W bits was set a cycle ago. It serves to compare two copies at a high clock rate.
module bincurve_difference #(
    parameter int W = 1,
    parameter int GROUP = 8  // bits to a register
) (
    input  wire          clk_i,
    input  wire  [W-1:0] bits_i,
    output logic         any_o
);
  localparam int GROUPS = (W + GROUP - 1) / GROUP;

  logic [GROUP*GROUPS-1:0] padded;
  logic [GROUPS-1:0] any_q;

  assign padded = {{(GROUP * GROUPS - W) {1'b0}}, bits_i};
  assign any_o = any_q != '0;

  // As an `if`, so that in simulation two registers that are both still X do not differ.
  always_ff @(posedge clk_i) begin
    for (int n = 0; n < GROUPS; n++) begin
      if (padded[GROUP*n+:GROUP] != '0) any_q[n] <= 1'b1;
      else any_q[n] <= 1'b0;
    end
  end
endmodule
