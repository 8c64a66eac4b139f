// Holds the scalar and shows it a bit at a time, from position top_i down, then one zero.
// The first bit shows in the cycle after load_i, and each next one in the cycle after advance_i.
module bincurve_key #(
    parameter int M = 4,
    parameter int POSITION_W = $clog2(M)
) (
    input  wire                   clk_i,
    input  wire                   wipe_i,
    input  wire                   load_i,
    input  wire  [POSITION_W-1:0] top_i,
    input  wire                   top_bit_i,
    input  wire  [         M-2:0] lower_bits_i,
    input  wire                   advance_i,
    output logic                  bit_o,
    output logic                  flip_o,  // bit_o differs from the bit before it
    output logic                  last_o   // bit_o is bit 0
);
  logic [M-2:0] lower_bits_q;
  // The position's complement, since a counter that falls costs an inverter a bit.
  logic [POSITION_W-1:0] position_nq;
  logic next_bit;

  // One multiplexer takes a third of the LUTs that a loadable shift register would.
  bincurve_pick #(.COUNT(M)) u_next_bit (
      .words_i({lower_bits_q, 1'b0}), .index_i(~position_nq), .word_o(next_bit)
  );

  assign last_o = position_nq == '1;

  always_ff @(posedge clk_i) begin
    if (wipe_i) lower_bits_q <= '0;
    else if (load_i) lower_bits_q <= lower_bits_i;
  end

  always_ff @(posedge clk_i) begin
    if (wipe_i) begin
      position_nq <= ~POSITION_W'(M - 1);
      {bit_o, flip_o} <= '0;
    end else if (load_i) begin
      position_nq <= ~top_i;
      bit_o <= top_bit_i;
      flip_o <= top_bit_i;
    end else if (advance_i) begin
      position_nq <= position_nq + 1'b1;
      bit_o <= next_bit;
      flip_o <= next_bit ^ bit_o;
    end
  end
endmodule
