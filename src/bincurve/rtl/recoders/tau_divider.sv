// Divides u + v phi by phi, STEPS times a cycle, where phi^2 = phi - 2. It starts from the integer
// k_i, and bits_o are the remainders of this cycle, the first in bit 0.
//
// A carry chain of M bits would set the clock, so the number is a sum of parts, each with 2^H times
// the weight of the one below. Each is divided alone, and its remainders are added to the top of
// the one below, a cycle later. No part grows beyond 2.6 times 2^H.
module bincurve_tau_divider #(
    parameter int M = 5,
    parameter int STEPS = 4,
    parameter bit CHECKED = 1'b1,
    parameter bit BALANCED = 1'b0
) (
    input  wire              clk_i,
    input  wire              wipe_i,
    input  wire              load_i,
    input  wire              divide_i,
    input  wire  [    M-1:0] k_i,
    output logic [STEPS-1:0] bits_o,
    output logic             mismatch_o
);
  // With more steps the clock is slow anyway, and the table of remainders would be large.
  localparam int PARTS = STEPS <= 4 ? (M + 55) / 56 : 1;
  localparam int H = (M + PARTS - 1) / PARTS;
  localparam int W = H + 3;
  localparam int TOP_W = STEPS + 3;

  // What these remainders are worth after their steps, as {u, v}, in units of 2^(H - STEPS).
  function automatic logic [2*TOP_W-1:0] worth(input logic [STEPS-1:0] remainders);
    logic [TOP_W-1:0] top_u, top_v, top_half;
    {top_u, top_v} = '0;
    for (int step = 0; step < STEPS; step++) begin
      top_half = {top_u[TOP_W-1], top_u[TOP_W-1:1]} + (TOP_W'(remainders[step]) << (STEPS - 1));
      {top_u, top_v} = {top_half - top_v, top_half};
    end
    worth = {top_u, top_v};
  endfunction

  logic [H*PARTS-1:0] k;
  logic [STEPS*PARTS-1:0] all_bits;
  logic [3*PARTS-1:0] mismatches;

  assign mismatch_o = mismatches != '0;
  assign k = {{(H * PARTS - M) {1'b0}}, k_i};
  assign bits_o = all_bits[STEPS-1:0];

  genvar n;
  generate
    for (n = 0; n < PARTS; n++) begin : g_part
      logic [W-1:0] u_q, v_q, first_u, first_v, u, v, half;
      logic [STEPS-1:0] bits;

      if (n < PARTS - 1) begin : g_lower
        logic [STEPS-1:0] from_above_q;
        logic [TOP_W-1:0] more_u, more_v;

        bincurve_shadowed #(.W(STEPS), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_from_above (
            .clk_i,
            .clear_i(wipe_i || load_i),
            .load_i(divide_i),
            .d_i(all_bits[STEPS*(n+1)+:STEPS]),
            .q_o(from_above_q),
            .mismatch_o(mismatches[3*n+2])
        );

        // A table of constants, so that it takes one level of LUTs and no adder.
        // Not `always_comb`: Icarus 11 hangs where one of those feeds another in the same module.
        always @* begin
          {more_u, more_v} = '0;
          for (logic [STEPS:0] i = 1; !i[STEPS]; i++) begin
            if (from_above_q == i[STEPS-1:0]) {more_u, more_v} = worth(i[STEPS-1:0]);
          end
        end

        assign first_u = {u_q[W-1-:TOP_W] + more_u, u_q[W-TOP_W-1:0]};
        assign first_v = {v_q[W-1-:TOP_W] + more_v, v_q[W-TOP_W-1:0]};
      end else begin : g_top
        assign {first_u, first_v} = {u_q, v_q};
        assign mismatches[3*n+2] = 1'b0;
      end

      always_comb begin
        {u, v} = {first_u, first_v};
        for (int step = 0; step < STEPS; step++) begin
          bits[step] = u[0];
          half = {u[W-1], u[W-1:1]};
          {u, v} = {half - v, half};
        end
      end

      assign all_bits[STEPS*n+:STEPS] = bits;

      bincurve_shadowed #(.W(W), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_u (
          .clk_i,
          .clear_i(wipe_i),
          .load_i(load_i || divide_i),
          .d_i(load_i ? W'(k[H*n+:H]) : u),
          .q_o(u_q),
          .mismatch_o(mismatches[3*n])
      );

      bincurve_shadowed #(.W(W), .CHECKED(CHECKED), .BALANCED(BALANCED)) u_v (
          .clk_i, .clear_i(wipe_i || load_i), .load_i(divide_i), .d_i(v), .q_o(v_q), .mismatch_o(mismatches[3*n+1])
      );
    end
  endgenerate
endmodule
