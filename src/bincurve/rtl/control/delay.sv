// Fault check inverted-bit.
// q_o is d_i, DEPTH cycles late. If MARKED, bit 1 is stored inverted. A fault that zeroes the register
// then gives nonsense, which the result check sees, and not a zero, which could pass for infinity.
module bincurve_delay #(
    parameter int W = 1,
    parameter int DEPTH = 1,
    parameter bit MARKED = 1'b0
) (
    input  wire          clk_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o
);
  localparam logic [W-1:0] MARK = W'({32'd0, MARKED, 1'b0});

  logic [W*DEPTH-1:0] line_q;

  always_ff @(posedge clk_i) line_q <= (W * DEPTH)'({line_q, d_i ^ MARK});

  assign q_o = line_q[W*DEPTH-1-:W] ^ MARK;
endmodule
