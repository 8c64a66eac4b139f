// Product in a normal basis, WAYS bits of a_i a cycle. Bit i is the coefficient of beta^(2^i).
// The operands are taken with start_i; ceil(M / WAYS) cycles later done_o is high, and p_o valid.
//
// a b is the sum of a[i] beta^(2^i) b. Squaring is a rotation, so each term is a rotation of
// beta times a rotation of b, and one sparse matrix serves them all.
module bincurve_mul_normal #(
    parameter int M = 4,
    parameter int WAYS = 1
) (
    input  wire          clk_i,
    input  wire          rst_i,
    input  wire          wipe_i,
    input  wire          start_i,
    input  wire  [M-1:0] a_i,
    input  wire  [M-1:0] b_i,
    output logic         busy_o,
    output logic         done_o,
    output logic [M-1:0] p_o
);
  localparam int PASSES = (M + WAYS - 1) / WAYS;
  localparam int COUNT_W = $clog2(PASSES + 1);

  logic [M-1:0] a_q, b_q, sum_q, sum;
  logic [COUNT_W-1:0] left_q;

  genvar way;
  generate
    for (way = 0; way < WAYS; way++) begin : g_way
      logic [M-1:0] shifted, term, total;

      bincurve_times_beta u_times_beta (.b_i(M'({b_q, b_q} >> way)), .p_o(shifted));

      assign term = a_q[way] ? M'({shifted, shifted} >> (M - way)) : '0;
      if (way == 0) begin : g_first
        assign total = sum_q ^ term;
      end else begin : g_next
        localparam int BEFORE = way - 1;

        assign total = g_way[BEFORE].total ^ term;
      end
    end
  endgenerate

  assign sum = g_way[WAYS-1].total;
  assign busy_o = left_q != '0;
  assign done_o = int'(left_q) == 1;
  // The sum has turned with b in every pass but the last; this turns it back.
  assign p_o = M'({sum, sum} >> (M - (PASSES - 1) * WAYS));

  always_ff @(posedge clk_i) begin
    if (rst_i) left_q <= '0;
    else if (start_i) left_q <= COUNT_W'(PASSES);
    else if (busy_o) left_q <= left_q - 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (wipe_i) begin
      {a_q, b_q} <= '0;
    end else if (start_i || busy_o) begin
      a_q <= start_i ? a_i : M'({M'(0), a_q} >> WAYS);
      b_q <= start_i ? b_i : M'({b_q, b_q} >> WAYS);
    end
    sum_q <= busy_o ? M'({sum, sum} >> WAYS) : '0;
  end
endmodule
