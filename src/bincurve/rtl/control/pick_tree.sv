// Word index_i of 2^INDEX_W words of W bits. Combinational.
// It is a tree of four-way multiplexers, each of which fills one six-input LUT a bit.
module bincurve_pick_tree #(
    parameter int W = 1,
    parameter int INDEX_W = 1
) (
    input  wire  [(W<<INDEX_W)-1:0] words_i,
    input  wire  [     INDEX_W-1:0] index_i,
    output logic [           W-1:0] word_o
);
  // Each stage keeps a quarter of the words, until two or four are left.
  localparam int STAGES = (INDEX_W - 1) / 2;
  localparam int LAST_W = INDEX_W - 2 * STAGES;

  logic [(W<<LAST_W)-1:0] last;

  genvar stage;
  generate
    for (stage = 0; stage <= STAGES; stage++) begin : g_stage
      localparam int BEFORE = stage - 1;
      localparam int BITS_LEFT = INDEX_W - 2 * stage;
      localparam int WQ = W << BITS_LEFT;

      logic [WQ-1:0] words;

      if (stage == 0) begin : g_all
        assign words = words_i;
      end else begin : g_quarter
        logic [4*WQ-1:0] whole;
        logic [WQ-1:0] chosen;

        assign whole = g_stage[BEFORE].words;
        assign chosen = index_i[BITS_LEFT+1]
            ? (index_i[BITS_LEFT] ? whole[3*WQ+:WQ] : whole[2*WQ+:WQ])
            : (index_i[BITS_LEFT] ? whole[WQ+:WQ] : whole[0+:WQ]);

        bincurve_lut_edge #(.W(WQ)) u_edge (.d_i(chosen), .d_o(words));
      end
    end
  endgenerate

  assign last = g_stage[STAGES].words;

  generate
    if (LAST_W == 1) begin : g_two
      assign word_o = index_i[0] ? last[W+:W] : last[0+:W];
    end else begin : g_four
      assign word_o = index_i[1]
          ? (index_i[0] ? last[3*W+:W] : last[2*W+:W])
          : (index_i[0] ? last[W+:W] : last[0+:W]);
    end
  endgenerate
endmodule
