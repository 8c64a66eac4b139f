// Steps through the words of one instruction, a product of two words in each cycle.
//
// A field product is Montgomery's, by product scanning. Column n sums a[n-j] b[j], and q[n-j] f[j]
// for those words of the polynomial f that may not be zero. Each column of the lower half then
// makes its word of the quotient q, which clears its low word; each of the upper half gives a word
// of the result. Any other instruction has one column for each word, in two steps: a[n], then b[n].
module bincurve_word_scanner #(
    parameter int INDEX_BITS = 2,
    parameter bit CHECKED = 1'b1
) (
    input  wire                   clk_i,
    input  wire                   stop_i,
    input  wire                   start_i,
    input  wire  [           2:0] opcode_i,
    input  wire                   condition_i,
    input  wire  [INDEX_BITS-1:0] top_i,         // an operand's last word
    input  wire                   has_middle_i,  // f is not zero between its first word and that one,
    input  wire  [INDEX_BITS-1:0] middle_low_i,  // but only from this word
    input  wire  [INDEX_BITS-1:0] middle_high_i, // to this one
    output logic                  busy_o,
    output logic                  ends_o,
    output logic                  mismatch_o,

    // Port A reads the operand a, unless one of these is high.
    output logic                  a_reads_b_o,
    output logic                  a_reads_quotient_o,
    output logic [INDEX_BITS-1:0] a_index_o,
    // Port B reads f, unless one of these is high.
    output logic                  b_reads_b_o,
    output logic                  b_reads_inverse_o,
    output logic                  b_reads_one_o,
    output logic [INDEX_BITS-1:0] b_index_o,
    // The sum of this step is to be written: to the result, or else to the quotient.
    output logic                  writes_o,
    output logic                  writes_quotient_o,
    output logic [INDEX_BITS-1:0] write_index_o,

    // For the datapath.
    output logic opens_o,
    output logic takes_a_o,
    output logic takes_low_o,
    output logic low_only_o,
    output logic adds_o,
    output logic subtracts_o,
    output logic halves_o
);
  localparam logic [2:0] MUL = 0, SQUARE = 1, ADD = 2, SELECT = 3;
  localparam logic [2:0] CLEAR = 4, HALVE = 5, PLUS = 6, MINUS = 7;

  // The steps of a column, in their order. At most one is high.
  logic term_q, middle_q, top_q, quotient_q, fold_q, second_q;
  logic term_d, middle_d, quotient_d, second_d, opens_d;
  logic upper_q, is_product, at_top, exists, ends_terms, ends_middle, ends_column, to_top;
  logic [INDEX_BITS:0] column_q, next_column;
  logic [INDEX_BITS-1:0] j_q, j_d, first_j;
  logic [3:0] mismatches;

  assign is_product = opcode_i == MUL || opcode_i == SQUARE;
  assign at_top = write_index_o == top_i;
  assign a_index_o = column_q[INDEX_BITS-1:0] - j_q;
  assign b_index_o = j_q;
  assign exists = (j_q > write_index_o) == upper_q;  // there is a word n - j

  assign ends_terms = term_q && is_product
      && (opcode_i == SQUARE || (upper_q ? a_index_o == top_i || at_top : j_q == '0));
  assign ends_middle = has_middle_i ? middle_q && j_q == middle_low_i : ends_terms;
  assign to_top = ends_middle && (upper_q || at_top);
  assign ends_column = (top_q && upper_q) || fold_q || second_q || (term_q && opcode_i == CLEAR);
  assign ends_o = ends_column && at_top && !fold_q;
  assign busy_o = term_q || middle_q || top_q || quotient_q || fold_q || second_q;

  assign next_column = column_q + 1'b1;
  assign first_j = !is_product ? '0
      : opcode_i == SQUARE ? next_column[INDEX_BITS:1]
      : upper_q || at_top ? top_i : next_column[INDEX_BITS-1:0];

  // SELECT never reads the operand that it leaves, or the time of the other's arrival would show.
  assign a_reads_b_o = opcode_i == SELECT ? !condition_i : second_q;
  assign a_reads_quotient_o = middle_q || top_q;
  assign b_reads_b_o = term_q && is_product;
  assign b_reads_inverse_o = quotient_q;
  assign b_reads_one_o = !is_product;
  assign writes_quotient_o = quotient_q;
  assign writes_o = quotient_q || (ends_column && !fold_q);

  assign takes_low_o = quotient_q || fold_q;
  assign low_only_o = quotient_q || halves_o;
  assign adds_o = second_q && (opcode_i == PLUS || opcode_i == MINUS);
  assign subtracts_o = opcode_i == MINUS;
  assign halves_o = second_q && opcode_i == HALVE;

  always_comb begin
    case (opcode_i)
      MUL: takes_a_o = (term_q || a_reads_quotient_o) && exists;
      SQUARE: takes_a_o = term_q ? !column_q[0] : a_reads_quotient_o && exists;
      ADD: takes_a_o = term_q || second_q;
      SELECT: takes_a_o = term_q;
      HALVE: takes_a_o = term_q || (second_q && !at_top);
      PLUS, MINUS: takes_a_o = term_q || (second_q && condition_i);
      default: takes_a_o = 1'b0;
    endcase
  end

  assign opens_d = start_i || (ends_column && !ends_o);
  assign term_d = opens_d || (term_q && is_product && !ends_terms);
  assign middle_d = has_middle_i && (ends_terms || (middle_q && !ends_middle));
  assign quotient_d = (ends_middle && !to_top) || (top_q && !upper_q);
  assign second_d = term_q && !is_product && opcode_i != CLEAR;
  assign mismatch_o = mismatches != '0;

  // HALVE counts down from 0, and so its second step reads the word above.
  always_comb begin
    if (ends_column) j_d = first_j;
    else if (to_top) j_d = top_i;
    else if (ends_terms && has_middle_i) j_d = middle_high_i;
    else if (ends_middle || top_q || quotient_q) j_d = '0;
    else if (is_product || opcode_i == HALVE) j_d = j_q - 1'b1;
    else j_d = j_q;
  end

  bincurve_shadowed #(.W(7), .CHECKED(CHECKED)) u_step (
      .clk_i,
      .clear_i(stop_i),
      .load_i(1'b1),
      .d_i({opens_d, term_d, middle_d, to_top, quotient_d, quotient_q, second_d}),
      .q_o({opens_o, term_q, middle_q, top_q, quotient_q, fold_q, second_q}),
      .mismatch_o(mismatches[0])
  );

  bincurve_shadowed #(.W(INDEX_BITS + 2), .CHECKED(CHECKED)) u_column (
      .clk_i,
      .clear_i(stop_i || !busy_o),
      .load_i(ends_column),
      .d_i({next_column, upper_q || at_top}),
      .q_o({column_q, upper_q}),
      .mismatch_o(mismatches[1])
  );

  bincurve_shadowed #(.W(INDEX_BITS), .CHECKED(CHECKED)) u_write_index (
      .clk_i,
      .clear_i(stop_i || !busy_o || (ends_column && at_top)),
      .load_i(ends_column),
      .d_i(write_index_o + 1'b1),
      .q_o(write_index_o),
      .mismatch_o(mismatches[2])
  );

  bincurve_shadowed #(.W(INDEX_BITS), .CHECKED(CHECKED)) u_j (
      .clk_i, .clear_i(stop_i || !busy_o), .load_i(1'b1), .d_i(j_d), .q_o(j_q), .mismatch_o(mismatches[3])
  );
endmodule
