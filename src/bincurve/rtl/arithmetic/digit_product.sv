// Carry-less product of a W-bit polynomial and a digit. With SUBWORDS above 0 it is a cycle late:
// the digit is cut into that many parts, and each part's product is registered.
module bincurve_digit_product #(
    parameter int W = 4,
    parameter int DIGIT = 2,
    parameter int SUBWORDS = 0,
    parameter bit KARATSUBA = 1'b0,
    parameter int TILE = 4,
    parameter int ROWS = 3
) (
    input  wire                clk_i,
    input  wire  [      W-1:0] a_i,
    input  wire  [  DIGIT-1:0] digit_i,
    output logic [W+DIGIT-2:0] p_o
);
  localparam int PART = SUBWORDS > 1 ? (DIGIT + SUBWORDS - 1) / SUBWORDS : DIGIT;
  localparam int WP = W + DIGIT - 1;

  genvar n;
  generate
    if (KARATSUBA && TILE < PART) begin : g_karatsuba
      // Karatsuba wants equal sizes, so a_i is cut into words as wide as a part of the digit.
      localparam int WORDS = (W + PART - 1) / PART;
      localparam int PARTS = (DIGIT + PART - 1) / PART;

      for (n = 0; n < WORDS * PARTS; n++) begin : g_term
        localparam int A_LOW = PART * (n % WORDS);
        localparam int DIGIT_LOW = PART * (n / WORDS);

        logic [2*PART-2:0] product;
        logic [WP-1:0] placed, sum;

        bincurve_karatsuba #(.W(PART), .TILE(TILE), .ROWS(ROWS), .REGISTERED(SUBWORDS > 0)) u_term (
            .clk_i,
            .a_i(PART'({1'b0, a_i} >> A_LOW)),
            .b_i(PART'({1'b0, digit_i} >> DIGIT_LOW)),
            .p_o(product)
        );

        assign placed = {{(WP - (2 * PART - 1)) {1'b0}}, product} << (A_LOW + DIGIT_LOW);
        if (n == 0) begin : g_first
          assign sum = placed;
        end else begin : g_next
          assign sum = g_term[n-1].sum ^ placed;
        end
      end

      assign p_o = g_term[WORDS*PARTS-1].sum;
    end else if (SUBWORDS > 0) begin : g_segmented
      bincurve_segmented #(.W(W), .WB(DIGIT), .TILE(PART), .ROWS(ROWS)) u_rows (
          .clk_i, .a_i, .b_i(digit_i), .p_o
      );
    end else begin : g_schoolbook
      logic unused_clk;

      assign unused_clk = clk_i;
      bincurve_schoolbook #(.WA(W), .WB(DIGIT), .ROWS(ROWS)) u_rows (.a_i, .b_i(digit_i), .p_o);
    end
  endgenerate
endmodule
