// As bincurve_checked_delay.sv, for bits that depend on a key. phase_i must change in every cycle.
// The shadow line holds every other value inverted. In each stage a bit then switches in exactly one of
// the two lines, so the number that switch says nothing of the values.
module bincurve_balanced_delay #(
    parameter int W = 1,
    parameter int DEPTH = 1,
    parameter bit CHECKED = 1'b1
) (
    input  wire          clk_i,
    input  wire          phase_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o,
    output logic         mismatch_o
);
  bincurve_delay #(.W(W), .DEPTH(DEPTH)) u_line (.clk_i, .d_i, .q_o);

  generate
    if (CHECKED) begin : g_checked
      localparam int STAGE = W + 1;  // on top, a bit that is set if the others are not inverted

      logic [STAGE*DEPTH-1:0] shadow;
      logic [W-1:0] entering, leaving;
      logic leaves_upright;

      // The phase of a cycle ago is the opposite of phase_i, and has a shorter way to come.
      assign entering = shadow[W] ? ~d_i : d_i;
      assign {leaves_upright, leaving} = shadow[STAGE*DEPTH-1-:STAGE];

      bincurve_shadow_copy #(.W(STAGE * DEPTH)) u_shadow (
          .clk_i, .clear_i(1'b0), .load_i(1'b1), .d_i((STAGE * DEPTH)'({shadow, phase_i, entering})), .q_o(shadow)
      );
      bincurve_difference #(.W(W)) u_compare (
          .clk_i, .bits_i((leaves_upright ? leaving : ~leaving) ^ q_o), .any_o(mismatch_o)
      );
    end else begin : g_plain
      logic unused_phase;

      assign unused_phase = phase_i;
      assign mismatch_o = 1'b0;
    end
  endgenerate
endmodule
