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
    input  wire             clk_i,
    input  wire  [   W-1:0] a_i,
    input  wire  [  WB-1:0] b_i,
    output logic [W+WB-2:0] p_o
);
  localparam int SEGMENTS = (WB + TILE - 1) / TILE;
  localparam int WS = W + TILE - 1;

  logic [WS*SEGMENTS-1:0] terms;

  genvar segment;
  generate
    for (segment = 0; segment < SEGMENTS; segment++) begin : g_segment
      localparam int FIRST = TILE * segment;
      localparam int BITS = WB - FIRST < TILE ? WB - FIRST : TILE;

      logic [W-1:0] a;
      logic [W+BITS-2:0] product;

      if (REPLICAS) begin : g_own
        bincurve_replica #(.W(W)) u_a (.clk_i, .d_i(a_i), .q_o(a));
      end else begin : g_shared
        assign a = a_i;
      end

      bincurve_tile #(.WA(W), .WB(BITS), .ROWS(ROWS), .REGISTERED(REGISTERED)) u_tile (
          .clk_i, .a_i(a), .b_i(b_i[FIRST+:BITS]), .p_o(product)
      );

      assign terms[WS*segment+:WS] = {{(TILE - BITS) {1'b0}}, product};
    end
  endgenerate

  bincurve_shifted_sum #(.W(WS), .COUNT(SEGMENTS), .SHIFT(TILE), .SUM_W(W + WB - 1)) u_sum (
      .terms_i(terms), .sum_o(p_o)
  );
endmodule
