// Ascon's S-box on LANES columns, whose bits each come as two shares. The result comes a cycle after step_i.
// A port holds the five rows, with row 0 at the right.
//
// Each AND is domain-oriented: a product of a first and a second share is masked and registered before
// it is added to anything else. The mask is the first share of the columns of the step before, so
// no fresh random bits are needed (Daemen's "changing of the guards").
module bincurve_ascon_sbox #(
    parameter int LANES = 1
) (
    input  wire clk_i,
    input  wire clear_i,
    input  wire step_i,
    input  wire  [5*LANES-1:0] first_i,
    input  wire  [5*LANES-1:0] second_i,
    output logic [5*LANES-1:0] first_o,
    output logic [5*LANES-1:0] second_o,
    output logic mismatch_o
);
  localparam int L = LANES;

  function automatic logic [5*L-1:0] mixed_before(input logic [5*L-1:0] x);
    mixed_before = x ^ {x[3*L+:L], {L{1'b0}}, x[L+:L], {L{1'b0}}, x[4*L+:L]};
  endfunction

  function automatic logic [5*L-1:0] mixed_after(input logic [5*L-1:0] y);
    mixed_after = y ^ {{L{1'b0}}, y[2*L+:L], {L{1'b0}}, y[0+:L], y[4*L+:L]};
  endfunction

  // Each row takes the place of the one before it.
  function automatic logic [5*L-1:0] next_rows(input logic [5*L-1:0] x);
    next_rows = {x[0+:L], x[L+:4*L]};
  endfunction

  logic [5*L-1:0] x0, x1, a0, a1, b0, b1, guard_q, inner0, cross0, inner1, cross1;

  // Between the two mixings, each row x becomes x + (not a) b, where a and b are the next two rows.
  assign {x0, x1} = {mixed_before(first_i), mixed_before(second_i)};
  assign {a0, a1} = {~next_rows(x0), next_rows(x1)};
  assign {b0, b1} = {next_rows(next_rows(x0)), next_rows(next_rows(x1))};

  // It masks both shares alike, so a fault in it changes no result.
  always_ff @(posedge clk_i) begin
    if (clear_i) guard_q <= '0;
    else if (step_i) guard_q <= x0;
  end

  bincurve_shadowed #(.W(20 * L)) u_terms (
      .clk_i,
      .clear_i,
      .load_i(step_i),
      .d_i({x0 ^ (a0 & b0), guard_q ^ (a0 & b1), x1 ^ (a1 & b1), guard_q ^ (a1 & b0)}),
      .q_o({inner0, cross0, inner1, cross1}),
      .mismatch_o
  );

  assign first_o = mixed_after(inner0 ^ cross0) ^ {{2 * L{1'b0}}, {L{1'b1}}, {2 * L{1'b0}}};
  assign second_o = mixed_after(inner1 ^ cross1);
endmodule
