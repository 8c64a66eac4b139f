// Remainder of a W-bit polynomial modulo x^M + x^K3 + x^K2 + x^K1 + 1, for M < W <= 2M.
// A trinomial has K2 = K1 = 0, and those two terms cancel. Combinational.
module bincurve_fold #(
    parameter int W  = 7,
    parameter int M  = 4,
    parameter int K3 = 1,
    parameter int K2 = 0,
    parameter int K1 = 0
) (
    input  wire  [W-1:0] poly_i,
    output logic [M-1:0] rest_o
);
  // Steps until the shortest shift, doubled each time, passes the quotient's width.
  localparam int STEPS = $clog2((W - K3 - 1) / (M - K3));

  logic [M-1:0] high, quotient;

  assign high = {{(2 * M - W) {1'b0}}, poly_i[W-1:M]};

  // quotient = high / (1 + u), where u holds the modulus's lower terms as right shifts.
  // 1 / (1 + u) = (1 + u)(1 + u^2)(1 + u^4)..., so even K3 near M takes only log(M) steps.
  always_comb begin
    quotient = high;
    for (int n = 0; n < STEPS; n++) begin
      quotient = quotient ^ (quotient >> ((M - K3) << n))
               ^ (quotient >> ((M - K2) << n)) ^ (quotient >> ((M - K1) << n));
    end
  end

  assign rest_o = poly_i[M-1:0] ^ (quotient ^ (quotient << K3))
                ^ ((quotient << K2) ^ (quotient << K1));
endmodule
