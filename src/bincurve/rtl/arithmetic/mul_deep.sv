// Product in GF(2^M), a new one every cycle, by Karatsuba. p_o is valid STAGES cycles after its operands.
// Two stages split the operands, one multiplies the tiles, and three join the products. With tiles
// of up to 11 bits and M up to 704, no stage has more than three four-input LUTs in a row.
module bincurve_mul_deep #(
    parameter int M = 4,
    parameter logic [63:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0},
    parameter int TILE = 4,
    parameter int ROWS = 3,
    parameter int STAGES = 6,  // no fewer
    parameter bit MARKED = 1'b0  // see bincurve_delay.sv
) (
    input  wire          clk_i,
    input  wire  [M-1:0] a_i,
    input  wire  [M-1:0] b_i,
    output logic [M-1:0] p_o
);
  localparam int DEPTH = $clog2((M + TILE - 1) / TILE);

  // The operands may come late, so the second stage takes three of the splits, and the first the rest.
  localparam int FIRST_SPLITS = DEPTH > 4 ? DEPTH - 3 : DEPTH > 1 ? 1 : 0;

  // A small tree has too few levels for these to differ. The stages left over follow the tree.
  localparam logic [15:0] SPLITS = (16'd1 << FIRST_SPLITS | 16'd1 << DEPTH) & ~16'd1;
  localparam logic [15:0] JOINS = (16'd1 | 16'd1 << (DEPTH + 2) / 3 | 16'd1 << (2 * DEPTH + 2) / 3)
      & ~(16'd1 << DEPTH);

  function automatic int ones_in(input logic [15:0] mask);
    ones_in = 0;
    for (int i = 0; i < 16; i++) if (mask[i]) ones_in = ones_in + 1;
  endfunction

  logic [2*M-2:0] joined, poly;

  bincurve_karatsuba #(
      .W(M), .TILE(TILE), .ROWS(ROWS), .REGISTERED(1'b0), .SPLIT_STAGES(SPLITS), .JOIN_STAGES(JOINS)
  ) u_poly (
      .clk_i, .a_i, .b_i, .p_o(joined)
  );

  bincurve_delay #(.W(2 * M - 1), .DEPTH(STAGES - ones_in(SPLITS) - ones_in(JOINS)), .MARKED(MARKED)) u_rest (
      .clk_i, .d_i(joined), .q_o(poly)
  );

  bincurve_reduce #(.W(2 * M - 1), .M(M), .FIELDS(1), .POLYS(POLYS)) u_reduce (
      .field_i(1'b1), .poly_i(poly), .element_o(p_o)
  );
endmodule
