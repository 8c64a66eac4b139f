// q_o is d_i, DEPTH cycles late. If CHECKED, a shadow line runs beside it. A fault in either travels
// to the end, so one comparison there is enough; mismatch_o is high a cycle after that.
module bincurve_checked_delay #(
    parameter int W = 1,
    parameter int DEPTH = 1,
    parameter bit CHECKED = 1'b1
) (
    input  wire          clk_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o,
    output logic         mismatch_o
);
  bincurve_delay #(.W(W), .DEPTH(DEPTH)) u_line (.clk_i, .d_i, .q_o);

  generate
    if (CHECKED) begin : g_checked
      logic [W*DEPTH-1:0] shadow;

      bincurve_shadow_copy #(.W(W * DEPTH)) u_shadow (
          .clk_i, .clear_i(1'b0), .load_i(1'b1), .d_i((W * DEPTH)'({shadow, d_i})), .q_o(shadow)
      );
      bincurve_difference #(.W(W)) u_compare (.clk_i, .bits_i(shadow[W*DEPTH-1-:W] ^ q_o), .any_o(mismatch_o));
    end else begin : g_plain
      assign mismatch_o = 1'b0;
    end
  endgenerate
endmodule
