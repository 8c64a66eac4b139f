// Whether the word of two cycles ago had an even number of ones.
module bincurve_late_parity #(
    parameter int W = 2
) (
    input  wire          clk_i,
    input  wire  [W-1:0] word_i,
    output logic         is_even_o
);
  localparam int GROUP = 16;
  localparam int GROUPS = (W + GROUP - 1) / GROUP;

  logic [GROUP*GROUPS-1:0] padded;
  logic [GROUPS-1:0] is_odd_q;

  assign padded = {{(GROUP * GROUPS - W) {1'b0}}, word_i};

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < GROUPS; n++) is_odd_q[n] <= ^padded[GROUP*n+:GROUP];
    is_even_o <= ~^is_odd_q;
  end
endmodule
