// c + a, c - a or c / 2 as integers of W bits; or c as it is. A carry chain of W bits would be too slow,
// so the sum is made in parts: first each on its own, then the carries between them, then those added in.
module bincurve_stream_integers #(
    parameter int W = 4,
    parameter bit CHECKED = 1'b1
) (
    input  wire clk_i,

    // Stage 3.
    input  wire adds_i,
    input  wire subtracts_i,
    input  wire halves_i,

    // Stage 8.
    input  wire [W-1:0] a_i,
    input  wire [W-1:0] c_i,

    // Stage 12.
    output logic [W-1:0] c_o,
    output logic borrow_o,

    output logic mismatch_o
);
  localparam int PART = 24;
  localparam int PARTS = W / PART + 1;  // with room for the borrow, above the top bit
  localparam int WIDE = PART * PARTS;

  logic adds, subtracts, halves, subtracted_q, subtracted_late_q;
  logic [WIDE-1:0] left, right, parts_d, parts, late_parts, total;
  logic [PARTS-1:0] gives_d, gives_q, passes, carries_q;
  logic [PARTS:0] chain;
  logic [W-1:0] first, second;
  logic unused_bits;

  bincurve_checked_delay #(.W(3), .DEPTH(5), .CHECKED(CHECKED)) u_controls (
      .clk_i, .d_i({adds_i, subtracts_i, halves_i}), .q_o({adds, subtracts, halves}), .mismatch_o
  );

  // Stage 9: the two terms. -a is ~a + 1.
  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_first (.clk_i, .d_i(halves ? c_i >> 1 : c_i), .q_o(first));
  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_second (
      .clk_i, .d_i(subtracts ? ~a_i : adds ? a_i : '0), .q_o(second)
  );

  assign left = WIDE'(first);
  assign right = {{(WIDE - W) {subtracted_q}}, second};

  genvar n;
  generate
    for (n = 0; n < PARTS; n++) begin : g_part
      assign {gives_d[n], parts_d[PART*n+:PART]} = {1'b0, left[PART*n+:PART]} + {1'b0, right[PART*n+:PART]};
      assign passes[n] = &parts[PART*n+:PART];
      assign total[PART*n+:PART] = late_parts[PART*n+:PART] + PART'(carries_q[n]);
    end
  endgenerate

  // One short sum finds every carry: a part that gives one counts as 1 + 1, and one that passes it on as 1 + 0.
  assign chain = {1'b0, gives_q | passes} + {1'b0, gives_q} + (PARTS + 1)'(subtracted_late_q);

  always_ff @(posedge clk_i) begin
    subtracted_q <= subtracts;
    subtracted_late_q <= subtracted_q;
    gives_q <= gives_d;
    carries_q <= chain[PARTS-1:0] ^ passes;
    borrow_o <= total[W];
  end

  bincurve_delay #(.W(WIDE), .MARKED(CHECKED)) u_parts (.clk_i, .d_i(parts_d), .q_o(parts));
  bincurve_delay #(.W(WIDE), .MARKED(CHECKED)) u_late_parts (.clk_i, .d_i(parts), .q_o(late_parts));
  bincurve_delay #(.W(W), .MARKED(CHECKED)) u_total (.clk_i, .d_i(total[W-1:0]), .q_o(c_o));

  assign unused_bits = ^{chain[PARTS], total[WIDE-1:W]};
endmodule
