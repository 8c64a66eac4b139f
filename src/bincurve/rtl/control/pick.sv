// Word index_i of COUNT words of W bits; an index past the last gives some word. Combinational.
module bincurve_pick #(
    parameter int W = 1,
    parameter int COUNT = 2,
    parameter int INDEX_W = COUNT > 1 ? $clog2(COUNT) : 1
) (
    input  wire  [W*COUNT-1:0] words_i,
    input  wire  [INDEX_W-1:0] index_i,
    output logic [      W-1:0] word_o
);
  // The words are cut into one tree for each set bit of COUNT, the largest first. A set bit of the
  // index passes over its tree, to the smaller ones.
  genvar size;
  generate
    for (size = 0; size <= INDEX_W; size++) begin : g_size
      localparam int SMALLER = size - 1;
      localparam int FIRST = COUNT >> (size + 1) << (size + 1);
      localparam bit HAS_SMALLER = COUNT % (1 << size) != 0;

      logic [W-1:0] word;

      if ((COUNT >> size) % 2 == 1) begin : g_tree
        logic [W-1:0] own;

        if (size == 0) begin : g_word
          assign own = words_i[W*FIRST+:W];
        end else begin : g_words
          bincurve_pick_tree #(.W(W), .INDEX_W(size)) u_tree (
              .words_i(words_i[W*FIRST+:W<<size]), .index_i(index_i[size-1:0]), .word_o(own)
          );
        end

        if (HAS_SMALLER) begin : g_either
          assign word = index_i[size] ? g_size[SMALLER].word : own;
        end else begin : g_own
          assign word = own;
        end
      end else if (HAS_SMALLER) begin : g_smaller
        assign word = g_size[SMALLER].word;
      end else begin : g_none
        logic unused_word;

        assign word = '0;
        assign unused_word = ^word;
      end
    end
  endgenerate

  generate
    if (COUNT == 1) begin : g_only
      logic unused_index;

      assign unused_index = index_i[0];
    end
  endgenerate

  assign word_o = g_size[INDEX_W].word;
endmodule
