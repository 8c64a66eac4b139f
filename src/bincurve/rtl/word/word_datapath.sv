// An accumulator of two words, which takes one carry-less product of words in a cycle.
// The controls come with the RAM's addresses, a cycle before a_i and b_i; the sum is in word_o a
// cycle after those.
module bincurve_word_datapath #(
    parameter int W = 8,
    parameter int ROWS = 3,
    parameter bit INTEGERS = 1'b1,
    parameter bit CHECKED = 1'b1,
    parameter bit BALANCED = 1'b0  // see bincurve_shadow.sv
) (
    input  wire          clk_i,
    input  wire          rests_i,      // no program is running
    input  wire          clear_i,      // acts at once
    input  wire          opens_i,      // a new column: the high word moves down first
    input  wire          takes_a_i,    // the product is a_i b_i
    input  wire          takes_low_i,  // the product is word_o b_i; with neither, it is zero
    input  wire          low_only_i,   // the high word stays
    input  wire          adds_i,       // in place of the product, word_o + a_i as integers
    input  wire          subtracts_i,  // with adds_i, the difference
    input  wire          lowest_i,     // with adds_i, no carry comes from a word below
    input  wire          halves_i,     // word_o moves down a bit, and bit 0 of a_i comes in
    input  wire  [W-1:0] a_i,
    input  wire  [W-1:0] b_i,
    output logic [W-1:0] word_o,
    output logic         borrow_o,     // of the last difference
    output logic         mismatch_o
);
  logic opens_q, takes_a_q, takes_low_q, low_only_q, adds_q, subtracts_q, lowest_q, halves_q;
  logic carry_q, carry_in;
  logic [3:0] mismatches;
  logic [W-1:0] factor, word_d;
  logic [W-2:0] high_q;
  logic [W:0] sum;
  logic [2*W-2:0] product;

  assign factor = (takes_a_q ? a_i : '0) | (takes_low_q ? word_o : '0);

  bincurve_schoolbook #(.WA(W), .WB(W), .ROWS(ROWS)) u_product (
      .a_i(factor), .b_i, .p_o(product)
  );

  assign carry_in = lowest_q ? subtracts_q : carry_q;
  assign sum = {1'b0, word_o} + {1'b0, factor ^ {W{subtracts_q}}} + {{W{1'b0}}, carry_in};
  assign borrow_o = !carry_q;
  assign word_d = adds_q ? sum[W-1:0]
      : halves_q ? {factor[0], word_o[W-1:1]}
      : (opens_q ? {1'b0, high_q} : word_o) ^ product[W-1:0];
  assign mismatch_o = mismatches != '0;

  // Only an integer sum has controls that depend on an operand.
  bincurve_shadowed #(.W(4), .CHECKED(CHECKED), .BALANCED(BALANCED && INTEGERS)) u_controls (
      .clk_i,
      .clear_i(rests_i),
      .load_i(1'b1),
      .d_i({opens_i, takes_a_i, takes_low_i, low_only_i}),
      .q_o({opens_q, takes_a_q, takes_low_q, low_only_q}),
      .mismatch_o(mismatches[0])
  );

  bincurve_shadowed #(.W(W), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_word (
      .clk_i, .clear_i(clear_i || rests_i), .load_i(1'b1), .d_i(word_d), .q_o(word_o), .mismatch_o(mismatches[1])
  );

  bincurve_shadowed #(.W(W - 1), .CHECKED(CHECKED)) u_high (
      .clk_i,
      .clear_i(clear_i || rests_i),
      .load_i(!low_only_q),
      .d_i((opens_q ? '0 : high_q) ^ product[2*W-2:W]),
      .q_o(high_q),
      .mismatch_o(mismatches[2])
  );

  generate
    if (INTEGERS) begin : g_integers
      logic carry_d;

      // Any other pass sets it, so that nothing of a secret stays here.
      assign carry_d = adds_q ? sum[W] : carry_q || (opens_q && lowest_q);

      bincurve_shadowed #(.W(5), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_integers (
          .clk_i,
          .clear_i(rests_i),
          .load_i(1'b1),
          .d_i({adds_i, subtracts_i, lowest_i, halves_i, carry_d}),
          .q_o({adds_q, subtracts_q, lowest_q, halves_q, carry_q}),
          .mismatch_o(mismatches[3])
      );
    end else begin : g_no_integers
      logic unused_inputs;

      assign unused_inputs = ^{adds_i, subtracts_i, lowest_i, halves_i, sum[W]};
      assign {adds_q, subtracts_q, lowest_q, halves_q, carry_q, mismatches[3]} = 6'b000010;
    end
  endgenerate
endmodule
