// a_i + b_i + carry_i, for inputs that are held for two cycles; sum_o is right in the second.
// prepares_i marks the first.
// It has up to four parts, each with a carry chain of its own. In the first cycle a part finds
// whether it passes a carry on unchanged, and if not, which it gives whatever comes in.
//
// Each sum a + b + carry is written as {a, carry} - {~b, 1}, without its lowest bit. A carry chain takes
// a ^ b and one of the operands, and Yosys picks the operand of a sum at will, but of a difference always
// the first. So the logic that gives b_i needs no LUT of its own: it joins that of the XOR.
module bincurve_split_adder #(
    parameter int W = 4,
    parameter bit CHECKED = 1'b0,
    parameter bit BALANCED = 1'b0  // see bincurve_shadow.sv
) (
    input  wire          clk_i,
    input  wire          prepares_i,
    input  wire  [W-1:0] a_i,
    input  wire  [W-1:0] b_i,
    input  wire          carry_i,
    output logic [W-1:0] sum_o,
    output logic         mismatch_o
);
  localparam int PART = (W + 3) / 4;
  localparam int LOWER = (W - 1) / PART;  // the parts below the top one
  localparam int TOP = W - PART * LOWER;

  logic [LOWER-1:0] gives_d, gives_q, passes_d, passes_q, carries;
  logic carry, unused_top_low_bit;

  always_comb begin
    carry = carry_i;
    for (int i = 0; i < LOWER; i++) begin
      carries[i] = carry;
      if (!passes_q[i]) carry = gives_q[i];
    end
  end

  genvar n;
  generate
    for (n = 0; n < LOWER; n++) begin : g_part
      logic [PART-1:0] a, b;
      logic unused_low_bit;

      assign {a, b} = {a_i[PART*n+:PART], b_i[PART*n+:PART]};
      assign {gives_d[n], sum_o[PART*n+:PART], unused_low_bit} = {1'b0, a, carries[n]} - {1'b1, ~b, 1'b1};
      // The lowest has its true carry from the start.
      assign passes_d[n] = n > 0 && a == ~b;
    end
  endgenerate

  assign {sum_o[W-1-:TOP], unused_top_low_bit} = {a_i[W-1-:TOP], carry} - {~b_i[W-1-:TOP], 1'b1};

  bincurve_shadowed #(.W(2 * LOWER), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_parts (
      .clk_i,
      .clear_i(!prepares_i),
      .load_i(1'b1),
      .d_i({gives_d, passes_d}),
      .q_o({gives_q, passes_q}),
      .mismatch_o
  );
endmodule
