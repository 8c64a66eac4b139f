// A register for a field element, which if MARKED it stores in the form of bincurve_mark.sv.
module bincurve_marked_register #(
    parameter int M = 4,
    parameter bit MARKED = 1'b1
) (
    input  wire          clk_i,
    input  wire          clear_i,
    input  wire          load_i,
    input  wire  [M-1:0] d_i,
    output logic [M-1:0] q_o
);
  localparam logic [M-1:0] STORED_ZERO = MARKED ? M'(2) : '0;

  logic [M-1:0] marked_d, marked_q;

  bincurve_mark #(.W(M), .ENABLED(MARKED)) u_in (.d_i, .d_o(marked_d));
  bincurve_mark #(.W(M), .ENABLED(MARKED)) u_out (.d_i(marked_q), .d_o(q_o));

  always_ff @(posedge clk_i) begin
    if (clear_i) marked_q <= STORED_ZERO;
    else if (load_i) marked_q <= marked_d;
  end
endmodule
