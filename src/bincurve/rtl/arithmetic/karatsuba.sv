// Carry-less product of two W-bit polynomials, by Karatsuba's three half-size products down to
// tiles of at most TILE bits. If REGISTERED, it is a cycle late, and LATE_JOINS levels of
// the tree come after the registers. HALVES_REGISTERED adds a cycle, after the first split.
// For a deeper pipeline, bit n of SPLIT_STAGES puts registers after the n-th split, and bit n of
// JOIN_STAGES after the n-th join. Its bit 0 is for the tiles.
module bincurve_karatsuba #(
    parameter int W = 4,
    parameter int TILE = 4,
    parameter int ROWS = 3,
    parameter bit REGISTERED = 1'b1,
    parameter int LATE_JOINS = 16,
    parameter bit HALVES_REGISTERED = 1'b0,
    parameter logic [15:0] SPLIT_STAGES = '0,
    parameter logic [15:0] JOIN_STAGES = '0
) (
    input  wire            clk_i,
    input  wire  [  W-1:0] a_i,
    input  wire  [  W-1:0] b_i,
    output logic [2*W-2:0] p_o
);
  localparam int DEPTH = $clog2((W + TILE - 1) / TILE);
  localparam int CUT = LATE_JOINS < DEPTH ? DEPTH - LATE_JOINS : 0;  // the registers' height

  // The products form a tree. Below node n, node 3n multiplies the low halves of its operands,
  // 3n + 1 the high halves, and 3n + 2 the sums of the halves. A low half may be a bit longer.
  function automatic int width_of(input int depth, input int node);
    width_of = W;
    for (int d = depth - 1; d >= 0; d--) begin
      width_of = node / 3 ** d % 3 == 1 ? width_of / 2 : (width_of + 1) / 2;
    end
  endfunction

  genvar level, n;
  generate
    for (level = 0; level <= DEPTH; level++) begin : g_down
      for (n = 0; n < 3 ** level; n++) begin : g_node
        localparam int WN = width_of(level, n);
        localparam int ABOVE = level - 1, PARENT = n / 3;
        localparam int LOW = width_of(level, 3 * PARENT);

        logic [WN-1:0] a_part, b_part, a, b;

        if (level == 0) begin : g_whole
          assign a_part = a_i;
          assign b_part = b_i;
        end else if (n % 3 == 0) begin : g_low
          assign a_part = WN'(g_down[ABOVE].g_node[PARENT].a);
          assign b_part = WN'(g_down[ABOVE].g_node[PARENT].b);
        end else if (n % 3 == 1) begin : g_high
          assign a_part = WN'(g_down[ABOVE].g_node[PARENT].a >> LOW);
          assign b_part = WN'(g_down[ABOVE].g_node[PARENT].b >> LOW);
        end else begin : g_mixed
          assign a_part = WN'(g_down[ABOVE].g_node[PARENT].a ^ g_down[ABOVE].g_node[PARENT].a >> LOW);
          assign b_part = WN'(g_down[ABOVE].g_node[PARENT].b ^ g_down[ABOVE].g_node[PARENT].b >> LOW);
        end

        if ((HALVES_REGISTERED && level == 1) || SPLIT_STAGES[level]) begin : g_registered
          always_ff @(posedge clk_i) a <= a_part;
          always_ff @(posedge clk_i) b <= b_part;
        end else begin : g_wired
          assign a = a_part;
          assign b = b_part;
        end
      end
    end
  endgenerate

  genvar height;
  generate
    for (height = 0; height <= DEPTH; height++) begin : g_up
      localparam int LEVEL = DEPTH - height;

      for (n = 0; n < 3 ** LEVEL; n++) begin : g_node
        localparam int WN = width_of(LEVEL, n);
        localparam int WP = 2 * WN - 1;
        localparam bit HAS_STAGE = (REGISTERED && height == CUT) || JOIN_STAGES[height];

        logic [WP-1:0] p;

        if (height == 0) begin : g_tile
          bincurve_tile #(.WA(WN), .WB(WN), .ROWS(ROWS), .REGISTERED(HAS_STAGE)) u_tile (
              .clk_i, .a_i(g_down[LEVEL].g_node[n].a), .b_i(g_down[LEVEL].g_node[n].b), .p_o(p)
          );
        end else begin : g_join
          localparam int BELOW = height - 1, FIRST = 3 * n, SECOND = 3 * n + 1, THIRD = 3 * n + 2;
          localparam int LOW = (WN + 1) / 2;
          localparam int WL = 2 * LOW - 1;

          logic [WL-1:0] low, middle;
          logic [WP-2*LOW-1:0] high;
          logic [WP-1:0] joined;

          assign low = g_up[BELOW].g_node[FIRST].p;
          assign high = g_up[BELOW].g_node[SECOND].p;
          assign middle = g_up[BELOW].g_node[THIRD].p ^ low ^ {{(2 * (WN % 2)) {1'b0}}, high};
          assign joined = {high, 1'b0, low} ^ (WP'(middle) << LOW);

          bincurve_stage #(.W(WP), .REGISTERED(HAS_STAGE)) u_stage (
              .clk_i, .d_i(joined), .q_o(p)
          );
        end
      end
    end
  endgenerate

  assign p_o = g_up[DEPTH].g_node[0].p;
endmodule
