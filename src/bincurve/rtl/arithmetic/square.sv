// a_i^2 in the field that field_i selects. Combinational.
module bincurve_square #(
    parameter int M = 4,
    parameter int FIELDS = 1,
    parameter logic [64*FIELDS-1:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0}
) (
    input  wire  [FIELDS-1:0] field_i,
    input  wire  [     M-1:0] a_i,
    output logic [     M-1:0] square_o
);
  // Over GF(2) the cross terms cancel, so squaring moves bit i to bit 2i. That is only wiring;
  // it is written as shifts of ever smaller blocks because simulators are slow at single bits.
  localparam int STEPS = $clog2(M);
  localparam int W = 2 * M - 1;

  genvar step;
  generate
    for (step = 0; step <= STEPS; step++) begin : g_spread
      logic [W-1:0] value;

      if (step == 0) begin : g_first
        assign value = W'(a_i);
      end else begin : g_next
        localparam int BLOCK = 1 << (STEPS - step);
        localparam logic [W-1:0] KEEP = W'({(1 << step) {{BLOCK{1'b0}}, {BLOCK{1'b1}}}});

        assign value = (g_spread[step-1].value | g_spread[step-1].value << BLOCK) & KEEP;
      end
    end
  endgenerate

  bincurve_reduce #(
      .W(W),
      .M(M),
      .FIELDS(FIELDS),
      .POLYS(POLYS)
  ) u_reduce (
      .field_i,
      .poly_i(g_spread[STEPS].value),
      .element_o(square_o)
  );
endmodule
