// The parities of COUNT words of M bits, by the bits' position modulo 17. Combinational.
// It shows any one flipped bit, and all but one in 2^17 of other changes.
module bincurve_checksum #(
    parameter int M = 4,
    parameter int COUNT = 1,
    parameter int LUT_INPUTS = 6
) (
    input  wire  [COUNT*M-1:0] bits_i,
    output logic [       16:0] checksum_o
);
  localparam int W = 17;
  localparam int PIECES_A_WORD = (M + W - 1) / W;
  localparam int PIECES = COUNT * PIECES_A_WORD;
  localparam int GROUPS = PIECES / LUT_INPUTS;
  localparam int TERMS = GROUPS + PIECES % LUT_INPUTS;  // the groups' sums, and the pieces that are left

  logic [W*PIECES-1:0] pieces;
  logic [W*TERMS-1:0] terms;

  genvar n;
  generate
    for (n = 0; n < COUNT; n++) begin : g_word
      assign pieces[W*PIECES_A_WORD*n+:W*PIECES_A_WORD] = {{(W * PIECES_A_WORD - M) {1'b0}}, bits_i[M*n+:M]};
    end

    for (n = 0; n < GROUPS; n++) begin : g_group
      logic [W-1:0] sum;

      // Not `always_comb`: Icarus 11 hangs where one of those feeds another in the same module.
      always @* begin
        sum = '0;
        for (int i = 0; i < LUT_INPUTS; i++) sum = sum ^ pieces[W*(LUT_INPUTS*n+i)+:W];
      end

      bincurve_lut_edge #(.W(W)) u_edge (.d_i(sum), .d_o(terms[W*n+:W]));
    end

    for (n = GROUPS; n < TERMS; n++) begin : g_left
      assign terms[W*n+:W] = pieces[W*(PIECES-TERMS+n)+:W];
    end
  endgenerate

  always_comb begin
    checksum_o = '0;
    for (int i = 0; i < TERMS; i++) checksum_o = checksum_o ^ terms[W*i+:W];
  end
endmodule
