// The key slots. A key is the XOR of two shares. A word of each stands in one row of the RAM, so they are
// written together, and a refresh that is cut short leaves the key as it was.
// A slot's uses and curve are in registers, so that a reset empties every slot at once.
module bincurve_vault_slots #(
    parameter int W = 8,
    parameter int INDEX_BITS = 3,
    parameter int SLOTS = 1,
    parameter int SLOT_BITS = 1,
    parameter int CURVE_BITS = 1
) (
    input  wire clk_i,
    input  wire rst_i,

    input  wire  [ SLOT_BITS-1:0] slot_i,
    input  wire                   labels_i,  // the slot takes these two; with no uses, it is empty
    input  wire  [           2:0] uses_i,
    input  wire  [CURVE_BITS-1:0] curve_i,
    output logic [           2:0] uses_o,
    output logic [CURVE_BITS-1:0] curve_o,

    input  wire  [INDEX_BITS-1:0] index_i,
    input  wire                   write_i,
    input  wire  [         W-1:0] first_i,
    input  wire  [         W-1:0] second_i,
    output logic [         W-1:0] first_o,  // a cycle after slot_i and index_i
    output logic [         W-1:0] second_o,
    output logic                  is_damaged_o,  // each share's word has odd parity of its own

    output logic mismatch_o
);
  localparam int LABEL_BITS = CURVE_BITS + 3;

  logic [(LABEL_BITS<<SLOT_BITS)-1:0] labels;
  logic [SLOTS-1:0] mismatches;
  logic first_parity, second_parity;

  genvar slot;
  generate
    for (slot = 0; slot < 2 ** SLOT_BITS; slot++) begin : g_slot
      if (slot < SLOTS) begin : g_label
        bincurve_shadowed #(.W(LABEL_BITS)) u_label (
            .clk_i,
            .clear_i(rst_i),
            .load_i(labels_i && int'(slot_i) == slot),
            .d_i({curve_i, uses_i}),
            .q_o(labels[LABEL_BITS*slot+:LABEL_BITS]),
            .mismatch_o(mismatches[slot])
        );
      end else begin : g_absent
        assign labels[LABEL_BITS*slot+:LABEL_BITS] = '0;
      end
    end
  endgenerate

  always @* begin
    {curve_o, uses_o} = '0;
    for (int n = 0; n < 2 ** SLOT_BITS; n++) begin
      if (int'(slot_i) == n) {curve_o, uses_o} = labels[LABEL_BITS*n+:LABEL_BITS];
    end
  end

  bincurve_vault_ram #(.W(2 * W + 2), .ADDRESS_BITS(SLOT_BITS + INDEX_BITS)) u_shares (
      .clk_i,
      .write_i,
      .write_address_i({slot_i, index_i}),
      .word_i({~^second_i, second_i, ~^first_i, first_i}),
      .read_address_i({slot_i, index_i}),
      .word_o({second_parity, second_o, first_parity, first_o})
  );

  assign is_damaged_o = first_parity == ^first_o || second_parity == ^second_o;
  assign mismatch_o = mismatches != '0;
endmodule
