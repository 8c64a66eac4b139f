// The carry-less sum of COUNT terms of W bits, each SHIFT bits above the one before, as a
// balanced tree. The last term may be shorter, if SUM_W says so. Combinational.
module bincurve_shifted_sum #(
    parameter int W = 4,
    parameter int COUNT = 2,
    parameter int SHIFT = 1,
    parameter int SUM_W = W + SHIFT * (COUNT - 1)
) (
    input  wire  [W*COUNT-1:0] terms_i,
    output logic [  SUM_W-1:0] sum_o
);
  localparam int LEVELS = $clog2(COUNT);

  genvar level, n;
  generate
    for (level = 0; level <= LEVELS; level++) begin : g_level
      localparam int SPAN = 1 << level;  // terms in each of this level's sums

      for (n = 0; n < (COUNT + SPAN - 1) / SPAN; n++) begin : g_node
        localparam int FULL_W = W + SHIFT * (SPAN - 1);
        localparam int ROOM = SUM_W - SHIFT * SPAN * n;
        localparam int NODE_W = FULL_W < ROOM ? FULL_W : ROOM;
        localparam int BELOW = level - 1, LOW = 2 * n, HIGH = 2 * n + 1;

        logic [NODE_W-1:0] sum;

        if (level == 0) begin : g_term
          assign sum = NODE_W'({1'b0, terms_i[W*n+:W]});
        end else if (HIGH * SPAN / 2 < COUNT) begin : g_pair
          assign sum = NODE_W'(g_level[BELOW].g_node[LOW].sum)
              ^ (NODE_W'(g_level[BELOW].g_node[HIGH].sum) << SHIFT * SPAN / 2);
        end else begin : g_single
          assign sum = g_level[BELOW].g_node[LOW].sum;
        end
      end
    end
  endgenerate

  assign sum_o = g_level[LEVELS].g_node[0].sum;
endmodule
