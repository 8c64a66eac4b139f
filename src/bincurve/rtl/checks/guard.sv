// Watches for the faults that no check of the result's algebra can see: a key that changed after
// it was loaded, and a program that ends early, late or never. It also remembers any upset that a
// twin has seen since the start.
module bincurve_guard #(
    parameter int M = 4,
    parameter int COUNT_W = 4,
    parameter bit BY_FLIPS = 1'b1  // the program reads flip_i, not bit_i
) (
    input  wire                clk_i,
    input  wire                rst_i,
    input  wire                wipe_i,
    input  wire                start_i,
    input  wire  [      M-1:0] k_i,
    input  wire                walks_key_i,      // or else the program sees only single_bit_i
    input  wire                single_bit_i,
    input  wire                advance_i,
    input  wire                bit_i,
    input  wire                flip_i,
    input  wire  [COUNT_W-1:0] release_cycle_i,  // counted from start_i
    input  wire                release_i,
    input  wire                upset_i,
    output logic               was_upset_o,
    output logic               abort_o,          // the time is up, and there is no result
    output logic               aborted_o,        // a cycle after that
    output logic               fault_o           // meaningful with release_i or abort_o
);
  localparam int SIGNATURE_W = 17;

  logic [SIGNATURE_W-1:0] signature, loaded_q, seen_q;
  logic [COUNT_W-1:0] count_q;
  logic busy_q, due_q, previous_q, used_bit, goes_on;

  bincurve_signature #(.M(M)) u_signature (.bits_i(k_i), .signature_o(signature));

  assign used_bit = BY_FLIPS ? previous_q ^ flip_i : bit_i;

  always_ff @(posedge clk_i) begin
    if (wipe_i) loaded_q <= '0;
    else if (start_i) loaded_q <= walks_key_i ? signature : SIGNATURE_W'(single_bit_i);

    if (wipe_i || start_i) begin
      {seen_q, previous_q} <= '0;
    end else if (advance_i) begin
      seen_q <= {seen_q[SIGNATURE_W-2:0], seen_q[SIGNATURE_W-1] ^ used_bit};
      previous_q <= used_bit;
    end
  end

  assign goes_on = busy_q && !(rst_i || release_i || due_q);

  always_ff @(posedge clk_i) begin
    busy_q <= goes_on || (start_i && !rst_i);
    count_q <= busy_q ? count_q + 1'b1 : COUNT_W'(2);
    due_q <= goes_on && count_q == release_cycle_i;
    aborted_o <= abort_o && !rst_i;
    was_upset_o <= !start_i && (was_upset_o || upset_i);
  end

  assign abort_o = due_q && !release_i;
  // After the last round the key reads as zero, and the result is picked by that flip.
  assign fault_o = !due_q || abort_o || was_upset_o || seen_q != loaded_q || used_bit;
endmodule
