// Reduces a W-bit polynomial into the field that the one-hot field_i selects. Combinational.
// POLYS holds four 16-bit exponents for each field, highest first, with field 0 at the right.
module bincurve_reduce #(
    parameter int W = 7,
    parameter int M = 4,
    parameter int FIELDS = 1,
    parameter logic [64*FIELDS-1:0] POLYS = {16'd4, 16'd1, 16'd0, 16'd0}
) (
    input  wire  [FIELDS-1:0] field_i,
    input  wire  [     W-1:0] poly_i,
    output logic [     M-1:0] element_o
);
  logic [M*FIELDS-1:0] candidates;

  genvar f;
  generate
    for (f = 0; f < FIELDS; f++) begin : g_field
      localparam int DEGREE = int'(POLYS[64*f+48+:16]);
      // A smaller field's polynomials are shorter, and its fold need not see the rest.
      localparam int USED = DEGREE + (W - M < DEGREE ? W - M : DEGREE);

      logic [DEGREE-1:0] rest;

      bincurve_fold #(
          .W (USED),
          .M (DEGREE),
          .K3(int'(POLYS[64*f+32+:16])),
          .K2(int'(POLYS[64*f+16+:16])),
          .K1(int'(POLYS[64*f+:16]))
      ) u_fold (
          .poly_i(poly_i[USED-1:0]),
          .rest_o(rest)
      );

      assign candidates[M*f+:M] = FIELDS == 1 || field_i[f] ? {{(M - DEGREE) {1'b0}}, rest} : '0;
    end
  endgenerate

  always_comb begin
    element_o = '0;
    for (int n = 0; n < FIELDS; n++) element_o = element_o | candidates[M*n+:M];
  end
endmodule
