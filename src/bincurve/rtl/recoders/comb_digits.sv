// Holds the scalar, and shows one digit of a signed comb: an entry of the table, and its sign.
// A digit has TEETH key bits, COLUMNS apart. Its top tooth is the sign, and the others, as they
// agree with that one, number the entry in one of TABLES tables. Combinational from digit_i.
module bincurve_comb_digits #(
    parameter int M = 4,
    parameter int TABLES = 1,
    parameter int TEETH = 2,
    parameter bit CHECKED = 1'b1,
    parameter int COLUMNS = (M + TABLES * TEETH - 1) / (TABLES * TEETH),
    parameter int DIGIT_W = TABLES * COLUMNS > 1 ? $clog2(TABLES * COLUMNS) : 1,
    parameter int ENTRY_W = $clog2(TABLES) + TEETH - 1
) (
    input  wire                clk_i,
    input  wire                wipe_i,
    input  wire                start_i,
    input  wire  [      M-1:0] k_i,
    input  wire  [DIGIT_W-1:0] digit_i,
    output logic [ENTRY_W-1:0] entry_o,
    output logic               negated_o,
    output logic               mismatch_o     // the scalar has changed since start_i
);
  localparam int DIGITS = TABLES * COLUMNS;
  localparam int W = ENTRY_W + 1;  // the table's number, above the teeth

  logic [M-1:0] k_q;
  logic [W*DIGITS-1:0] digits;
  logic [W-1:0] digit;

  genvar n, i;
  generate
    for (n = 0; n < DIGITS; n++) begin : g_digit
      localparam int TABLE = n % TABLES;

      for (i = 0; i < W; i++) begin : g_bit
        localparam int POSITION = (TABLE * TEETH + i) * COLUMNS + COLUMNS - 1 - n / TABLES;

        if (i >= TEETH) begin : g_table
          assign digits[W*n+i] = (TABLE >> (i - TEETH)) % 2 == 1;
        end else if (POSITION < M) begin : g_key
          assign digits[W*n+i] = k_q[POSITION];
        end else begin : g_padding
          assign digits[W*n+i] = 1'b0;
        end
      end
    end

    for (i = 0; i < ENTRY_W; i++) begin : g_entry
      assign entry_o[i] = i < TEETH - 1 ? digit[i] == digit[TEETH-1] : digit[i+1];
    end
  endgenerate

  bincurve_pick #(.W(W), .COUNT(DIGITS)) u_digit (.words_i(digits), .index_i(digit_i), .word_o(digit));
  bincurve_secret_register #(.W(M), .CHECKED(CHECKED)) u_k (
      .clk_i, .wipe_i, .load_i(start_i), .d_i(k_i), .q_o(k_q), .mismatch_o
  );

  assign negated_o = !digit[TEETH-1];
endmodule
