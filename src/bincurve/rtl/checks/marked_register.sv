// A register for a field element, which stores bit 1 inverted. Zeroed by a fault, it then holds
// nonsense that the result check sees, and not the zero that would pass for infinity's Z.
module bincurve_marked_register #(
    parameter int M = 4
) (
    input  wire          clk_i,
    input  wire          clear_i,
    input  wire          load_i,
    input  wire  [M-1:0] d_i,
    output logic [M-1:0] q_o
);
  localparam logic [M-1:0] MARK = M'(2);

  logic [M-1:0] marked_q;

  assign q_o = marked_q ^ MARK;

  always_ff @(posedge clk_i) begin
    if (clear_i) marked_q <= MARK;
    else if (load_i) marked_q <= d_i ^ MARK;
  end
endmodule
