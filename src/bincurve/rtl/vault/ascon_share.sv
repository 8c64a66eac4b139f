// One share of Ascon's state, which moves LANES columns at a time. A port holds the five rows, with
// row 0 at the right.
//
// In the first half of a round, columns go from a RAM through the S-box into five shift registers. In
// the second half those rotate once, and taps on them give the linear layer, which goes back into the RAM.
// Each column has odd parity, in both places.
module bincurve_ascon_share #(
    parameter int LANES = 1,
    parameter int STEP_BITS = $clog2(64 / LANES)
) (
    input  wire clk_i,

    input  wire  [STEP_BITS-1:0] next_step_i,
    output logic [  5*LANES-1:0] columns_o,  // those of that step, a cycle later
    output logic                 is_damaged_o,

    input  wire                  takes_i,  // the shift registers take substituted_i
    input  wire  [  5*LANES-1:0] substituted_i,
    input  wire                  rotates_i,
    input  wire                  stores_i,  // the RAM takes the linear layer's columns for step_i
    input  wire  [STEP_BITS-1:0] step_i,
    output logic                 lost_parity_o  // in the columns that leave the shift registers
);
  localparam int L = LANES;
  // The two rotations of each row, with row 0 at the right.
  localparam logic [39:0] NEAR = {8'd7, 8'd10, 8'd1, 8'd39, 8'd19}, FAR = {8'd41, 8'd17, 8'd6, 8'd61, 8'd28};

  function automatic logic [L-1:0] parity_of(input logic [5*L-1:0] x);
    parity_of = ~(x[0+:L] ^ x[L+:L] ^ x[2*L+:L] ^ x[3*L+:L] ^ x[4*L+:L]);
  endfunction

  logic [6*L-1:0] entering, leaving, stored;
  logic [5*L-1:0] diffused;

  assign entering = rotates_i ? leaving : {parity_of(substituted_i), substituted_i};

  genvar row;
  generate
    for (row = 0; row < 6; row++) begin : g_row
      logic [63:0] row_q;

      always_ff @(posedge clk_i) if (takes_i || rotates_i) row_q <= {entering[L*row+:L], row_q[63:L]};

      assign leaving[L*row+:L] = row_q[L-1:0];

      if (row < 5) begin : g_taps
        assign diffused[L*row+:L] = row_q[L-1:0] ^ L'({2{row_q}} >> NEAR[8*row+:8]) ^ L'({2{row_q}} >> FAR[8*row+:8]);
      end
    end
  endgenerate

  bincurve_vault_ram #(.W(6 * L), .ADDRESS_BITS(STEP_BITS)) u_ram (
      .clk_i,
      .write_i(stores_i),
      .write_address_i(step_i),
      .word_i({parity_of(diffused), diffused}),
      .read_address_i(next_step_i),
      .word_o(stored)
  );

  assign columns_o = stored[5*L-1:0];
  assign is_damaged_o = stored[5*L+:L] != parity_of(columns_o);
  assign lost_parity_o = leaving[5*L+:L] != parity_of(leaving[5*L-1:0]);
endmodule
