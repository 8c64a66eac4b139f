// Word index_i of COUNT words of W bits, or zero past the last. Combinational.
// Each half of the index is decoded once, so a bit costs one input of an AND-OR gate. In standard
// cells that is half the size of a tree of multiplexers.
module bincurve_one_hot_pick #(
    parameter int W = 1,
    parameter int COUNT = 2,
    parameter int INDEX_BITS = 1
) (
    input  wire  [   W*COUNT-1:0] words_i,
    input  wire  [INDEX_BITS-1:0] index_i,
    output logic [         W-1:0] word_o
);
  localparam int GROUP = 1 << ($clog2(COUNT) + 1) / 2;
  localparam int GROUPS = (COUNT + GROUP - 1) / GROUP;

  logic [W*GROUP*GROUPS-1:0] padded;
  logic [W-1:0] of_group;

  assign padded = {{(W * (GROUP * GROUPS - COUNT)) {1'b0}}, words_i};

  always @* begin
    word_o = '0;
    for (int group = 0; group < GROUPS; group++) begin
      of_group = '0;
      for (int n = 0; n < GROUP; n++) begin
        of_group = of_group | ({W{int'(index_i) % GROUP == n}} & padded[W*(GROUP*group+n)+:W]);
      end
      word_o = word_o | ({W{int'(index_i) / GROUP == group}} & of_group);
    end
  end
endmodule
