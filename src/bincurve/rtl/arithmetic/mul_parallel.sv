// Product in GF(2^M), a new one every cycle. p_o is valid STAGES cycles after its operands.
// The stages stand in the middle (1), on the operands (2) and on the product (3). The middle is
// after the tiles, or before Karatsuba's last LATE_JOINS levels.
// REPLICAS moves a_i's stage into the segments of a schoolbook multiplier, and SPLITS_FIRST puts
// Karatsuba's first split ahead of the operands' stage. With MARKED, the stages store
// elements so that a zeroed register reads as neither 0 nor 1.
module bincurve_mul_parallel #(
    parameter int M = 4,
    parameter int FIELDS = 1,
    parameter logic [64*FIELDS-1:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0},
    parameter bit KARATSUBA = 1'b1,
    parameter int TILE = 4,
    parameter int ROWS = 3,
    parameter int STAGES = 2,
    parameter bit REPLICAS = 1'b0,
    parameter int LATE_JOINS = 16,
    parameter bit SPLITS_FIRST = 1'b0,
    parameter bit MARKED = 1'b0
) (
    input  wire               clk_i,
    input  wire  [FIELDS-1:0] field_i,
    input  wire  [     M-1:0] a_i,
    input  wire  [     M-1:0] b_i,
    output logic [     M-1:0] p_o
);
  localparam bit ON_OPERANDS = STAGES >= 2 && !SPLITS_FIRST;

  logic [M-1:0] a, b, reduced;
  logic [2*M-2:0] poly;

  bincurve_stage #(.W(M), .REGISTERED(ON_OPERANDS && !REPLICAS), .MARKED(MARKED)) u_a (
      .clk_i, .d_i(a_i), .q_o(a)
  );
  bincurve_stage #(.W(M), .REGISTERED(ON_OPERANDS), .MARKED(MARKED)) u_b (.clk_i, .d_i(b_i), .q_o(b));

  generate
    if (KARATSUBA) begin : g_karatsuba
      bincurve_karatsuba #(
          .W(M),
          .TILE(TILE),
          .ROWS(ROWS),
          .REGISTERED(STAGES >= 1),
          .LATE_JOINS(LATE_JOINS),
          .HALVES_REGISTERED(SPLITS_FIRST)
      ) u_poly (
          .clk_i, .a_i(a), .b_i(b), .p_o(poly)
      );
    end else begin : g_segmented
      logic unused_parameters;

      assign unused_parameters = ^LATE_JOINS;
      bincurve_segmented #(
          .W(M), .TILE(TILE), .ROWS(ROWS), .REGISTERED(STAGES >= 1), .REPLICAS(REPLICAS)
      ) u_poly (
          .clk_i, .a_i(a), .b_i(b), .p_o(poly)
      );
    end
  endgenerate

  bincurve_reduce #(.W(2 * M - 1), .M(M), .FIELDS(FIELDS), .POLYS(POLYS)) u_reduce (
      .field_i, .poly_i(poly), .element_o(reduced)
  );
  bincurve_stage #(.W(M), .REGISTERED(STAGES >= 3), .MARKED(MARKED)) u_p (
      .clk_i, .d_i(reduced), .q_o(p_o)
  );
endmodule
