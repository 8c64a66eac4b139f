// A schoolbook product, a cycle late if REGISTERED. Large multipliers repeat it many times.
// As a kept module, it is mapped only once.
(* keep_hierarchy = "yes" *)
module bincurve_tile #(
    parameter int WA = 4,
    parameter int WB = 3,
    parameter int ROWS = 3,
    parameter bit REGISTERED = 1'b1
) (
    input  wire              clk_i,
    input  wire  [   WA-1:0] a_i,
    input  wire  [   WB-1:0] b_i,
    output logic [WA+WB-2:0] p_o
);
  logic [WA+WB-2:0] product;

  bincurve_schoolbook #(.WA(WA), .WB(WB), .ROWS(ROWS)) u_rows (.a_i, .b_i, .p_o(product));
  bincurve_stage #(.W(WA + WB - 1), .REGISTERED(REGISTERED)) u_stage (
      .clk_i, .d_i(product), .q_o(p_o)
  );
endmodule
