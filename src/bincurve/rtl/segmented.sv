// Carry-less product with b_i cut into segments of TILE bits (Khan and Benaissa). It is a cycle
// late if each segment's product is REGISTERED. With REPLICAS, a_i comes a cycle before b_i, and
// each segment keeps its own copy: nets that reach every segment's gates are too many to route.
module bincurve_segmented #(
    parameter int W = 4,
    parameter int WB = W,
    parameter int TILE = 4,
    parameter int ROWS = 3,
    parameter bit REGISTERED = 1'b1,
    parameter bit REPLICAS = 1'b0
) (
    input  logic            clk_i,
    input  logic [   W-1:0] a_i,
    input  logic [  WB-1:0] b_i,
    output logic [W+WB-2:0] p_o
);
  if (WB <= TILE) begin : g_tile
    logic [W-1:0] a;

    if (REPLICAS) begin : g_own
      bincurve_replica #(.W(W)) u_a (.clk_i, .d_i(a_i), .q_o(a));
    end else begin : g_shared
      assign a = a_i;
    end

    bincurve_tile #(.WA(W), .WB(WB), .ROWS(ROWS), .REGISTERED(REGISTERED)) u_tile (
        .clk_i, .a_i(a), .b_i, .p_o
    );
  end else begin : g_split
    localparam int LOW = TILE * ((WB + TILE) / (2 * TILE));
    localparam int WP = W + WB - 1;

    logic [W+LOW-2:0] low;
    logic [WP-LOW-1:0] high;

    bincurve_segmented #(
        .W(W), .WB(LOW), .TILE(TILE), .ROWS(ROWS), .REGISTERED(REGISTERED),
        .REPLICAS(REPLICAS)
    ) u_low (
        .clk_i, .a_i, .b_i(b_i[LOW-1:0]), .p_o(low)
    );
    bincurve_segmented #(
        .W(W), .WB(WB - LOW), .TILE(TILE), .ROWS(ROWS), .REGISTERED(REGISTERED),
        .REPLICAS(REPLICAS)
    ) u_high (
        .clk_i, .a_i, .b_i(b_i[WB-1:LOW]), .p_o(high)
    );

    assign p_o = WP'(low) ^ (WP'(high) << LOW);
  end
endmodule
