// The word of page page_i of a control table; past the last page, that one's. Combinational.
// A page has 64 rows, so each of its columns is one six-input LUT. Synthesis is held to that for
// the low DENSE_W columns. The others are set in so few rows that it does better on its own.
module bincurve_pages #(
    parameter int W = 2,
    parameter int DENSE_W = 1,
    parameter int PAGES = 2,
    parameter int PAGE_W = $clog2(PAGES)
) (
    input  logic [W*PAGES-1:0] words_i,
    input  logic [ PAGE_W-1:0] page_i,
    output logic [      W-1:0] word_o
);
  for (genvar page = 0; page < PAGES; page++) begin : g_page
    logic [DENSE_W-1:0] dense;
    logic [W-1:0] own, so_far;

    bincurve_lut_edge #(.W(DENSE_W)) u_edge (.d_i(words_i[W*page+:DENSE_W]), .d_o(dense));

    assign own = {words_i[W*page+DENSE_W+:W-DENSE_W], dense};
    if (page == 0) begin : g_first
      assign so_far = own;
    end else begin : g_next
      assign so_far = page_i < PAGE_W'(page) ? g_page[page-1].so_far : own;
    end
  end

  assign word_o = g_page[PAGES-1].so_far;
endmodule
