// Remembers which curve a request is for, and whether its operands fit that curve.
// An unused curve_i runs as curve 0, so that it is answered in time, and is refused.
module bincurve_curve_select #(
    parameter int M = 5,
    parameter int FIELDS = 2,
    parameter logic [64*FIELDS-1:0] POLYS = {16'd5, 16'd2, 32'd0, 16'd4, 16'd1, 32'd0},
    parameter bit CHECKED = 1'b0,
    parameter int CURVE_W = $clog2(FIELDS),
    parameter int POSITION_W = $clog2(M)
) (
    input  wire                   clk_i,
    input  wire                   load_i,
    input  wire  [   CURVE_W-1:0] curve_i,
    input  wire  [         M-1:0] k_i,
    input  wire  [         M-1:0] x_i,
    input  wire  [         M-1:0] y_i,
    output logic [   CURVE_W-1:0] curve_o,    // from load_i on
    output logic [POSITION_W-1:0] top_o,      // these two with load_i
    output logic                  top_bit_o,
    output logic [    FIELDS-1:0] field_o,    // these two after load_i
    output logic                  refused_o,
    output logic                  mismatch_o
);
  logic [CURVE_W-1:0] asked, curve_q;
  logic [FIELDS-1:0] fits, top_bits;
  logic [POSITION_W*FIELDS-1:0] tops;
  logic known, unused_operands;

  genvar f;
  generate
    for (f = 0; f < FIELDS; f++) begin : g_field
      localparam int DEGREE = int'(POLYS[64*f+48+:16]);

      if (DEGREE == M) begin : g_widest
        assign fits[f] = 1'b1;
      end else begin : g_narrower
        // Two excess bits of each operand fill one six-input LUT.
        localparam int HALF = (M - DEGREE + 1) / 2;

        logic [M-1:0] excess;
        logic [HALF-1:0] paired;

        assign excess = (k_i | x_i | y_i) >> DEGREE;
        bincurve_lut_edge #(.W(HALF)) u_edge (.d_i(HALF'(excess | excess >> HALF)), .d_o(paired));
        assign fits[f] = paired == '0;
      end

      assign top_bits[f] = k_i[DEGREE-1];
      assign tops[POSITION_W*f+:POSITION_W] = POSITION_W'(DEGREE - 1);
      assign field_o[f] = int'(curve_q) == f;
    end
  endgenerate

  assign unused_operands = ^{k_i, x_i, y_i};  // where all the fields have one degree
  assign known = int'(curve_i) < FIELDS;
  assign asked = known ? curve_i : '0;
  assign curve_o = load_i ? asked : curve_q;
  assign top_o = tops[POSITION_W*int'(asked)+:POSITION_W];
  assign top_bit_o = top_bits[asked];

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      curve_q <= asked;
      refused_o <= !known || !fits[asked];
    end
  end

  bincurve_shadow #(.W(CURVE_W + 1), .ENABLED(CHECKED)) u_shadow (
      .clk_i,
      .clear_i(1'b0),
      .load_i,
      .d_i({asked, !known || !fits[asked]}),
      .q_i({curve_q, refused_o}),
      .differs_o(mismatch_o)
  );
endmodule
