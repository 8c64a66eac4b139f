// Fault check shadow-registers.
// A second copy of a register, so that a fault in either shows in differs_o. It takes the same
// clear_i, load_i and d_i as the register itself, whose value is q_i. Unless ENABLED, it is nothing.
// If BALANCED, it stores every other value inverted. At each load a bit then switches in exactly one
// of the two, so the number that switch says nothing of the values.
module bincurve_shadow #(
    parameter int W = 1,
    parameter bit ENABLED = 1'b1,
    parameter bit BALANCED = 1'b0,
    parameter logic [W-1:0] CLEARED = '0
) (
    input  wire          clk_i,
    input  wire          clear_i,
    input  wire          load_i,
    input  wire  [W-1:0] d_i,
    input  wire  [W-1:0] q_i,
    output logic         differs_o
);
  generate
    if (ENABLED) begin : g_enabled
      // A six-input LUT compares this many pairs of bits. The edge below makes the mapper do so.
      localparam int PAIRS = BALANCED ? 2 : 3;
      localparam int LUTS = (W + PAIRS - 1) / PAIRS;

      logic [W-1:0] copy;
      logic [PAIRS*LUTS-1:0] differences;
      logic [LUTS-1:0] folded, compared;

      if (BALANCED) begin : g_balanced
        logic [W-1:0] stored;
        logic inverted;

        bincurve_shadow_copy #(.W(W + 1), .CLEARED({1'b0, CLEARED})) u_copy (
            .clk_i, .clear_i, .load_i, .d_i({!inverted, inverted ? d_i : ~d_i}), .q_o({inverted, stored})
        );

        assign copy = inverted ? ~stored : stored;
      end else begin : g_plain
        bincurve_shadow_copy #(.W(W), .CLEARED(CLEARED)) u_copy (.clk_i, .clear_i, .load_i, .d_i, .q_o(copy));
      end

      always_comb begin
        differences = '0;
        differences[W-1:0] = copy ^ q_i;
        folded = '0;
        for (int pair = 0; pair < PAIRS; pair++) folded = folded | differences[LUTS*pair+:LUTS];
      end

      if (LUTS > 6) begin : g_wide
        bincurve_lut_edge #(.W(LUTS)) u_edge (.d_i(folded), .d_o(compared));
      end else begin : g_narrow
        assign compared = folded;
      end

      // As an `if`, so that in simulation two registers that are both still X do not differ.
      always_comb begin
        if (compared != '0) differs_o = 1'b1;
        else differs_o = 1'b0;
      end
    end else begin : g_disabled
      logic unused_inputs;

      assign unused_inputs = ^{clk_i, clear_i, load_i, d_i, q_i, CLEARED};
      assign differs_o = 1'b0;
    end
  endgenerate
endmodule
