// Fault check vault.
// Keeps private keys, and prepares each job on one for the machine that does the arithmetic.
//
// It reads the job's operands from the machine's RAM, hashes them with the key, and writes back a nonce,
// masks, and the key's two shares, which it has just refreshed. The hash works on shares as well, so the
// key itself is never formed. The passes of a job are:
//
//   loads          a built-in curve's constants go to the machine
//   checks         a key that is imported must be from 1 to n - 1
//   begins         the hash takes its initial value, masked by the entropy
//   takes_...      it takes the header, and then the key, the input and the entropy. Meanwhile a mask
//                  goes to the machine, and the shares are refreshed. To derive a key, it takes
//                  the header, secret_i, the uses and the input
//   pads           the message ends
//   draws_nonce    the first candidate that is in range goes to the machine
//   draws_mask     a second mask for the machine takes the entropy's place
//   stores         a new key goes into its slot
//   gives_...      the two shares go to the machine; and for a public key, whether it is to be negated
//   cleans         every empty slot is zeroed
//   wipes          the hash and the datapath forget all
//
// One share of the hash's state is a random number that says nothing of the other. So that is where
// the masks come from. After any fault it empties every slot, since a key may have been damaged.
module bincurve_vault #(
    parameter int W = 8,  // bits in a word of the machine's RAM
    parameter int LANES = 1,  // bits that pass through in a step
    parameter int INDEX_BITS = 3,
    parameter int WINDOW_WORDS = 8,  // the most that an operand or a constant can have
    parameter int SLOTS = 1,
    parameter int SLOT_BITS = 1,
    parameter int CURVE_BITS = 1,

    // By curve, with the first at the right.
    parameter logic [(16<<CURVE_BITS)-1:0] M = '0,
    parameter logic [(16<<CURVE_BITS)-1:0] LAST_WORD = '0,  // of a number
    parameter logic [(16<<CURVE_BITS)-1:0] CANDIDATE_BITS = '0,
    parameter logic [(16<<CURVE_BITS)-1:0] LAST_CANDIDATE = '0,
    parameter logic [(16<<CURVE_BITS)-1:0] DERIVED_BITS = '0,

    // Row 0 of the curve's table is its part of the header. The machine gets the first CONSTANT_ROWS rows.
    parameter int CONSTANT_ROWS = 0,
    parameter logic [3:0] ROW_OF_N = 1,

    // Places in the machine's RAM. Those of the constants are by row, with the first at the right.
    parameter logic [95:0] CONSTANTS_AT = '0,
    parameter logic [5:0] INPUT_AT = 0,
    parameter logic [5:0] NEW_KEY_AT = 0,
    parameter logic [5:0] ENTROPY_AT = 0,
    parameter logic [5:0] NONCE_AT = 0,
    parameter logic [5:0] SIGN_AT = 0,
    parameter logic [5:0] MASK_AT = 0,
    parameter logic [5:0] FIRST_AT = 0,
    parameter logic [5:0] SECOND_AT = 0
) (
    input  wire clk_i,
    input  wire rst_i,   // empties every slot
    input  wire stop_i,  // drops the job, and keeps the keys
    input  wire [255:0] secret_i,

    // A job is its code less 17. A start with job 0 only clears the status. The next three must stay until done_o.
    input  wire start_i,
    input  wire [2:0] job_i,
    input  wire [SLOT_BITS-1:0] slot_i,
    input  wire [2:0] uses_i,
    input  wire [CURVE_BITS-1:0] curve_i,
    output logic [2:0] job_o,  // the one under way
    output logic busy_o,
    output logic done_o,
    output logic is_refused_o,   // the slot may not do this
    output logic is_invalid_o,   // the new key is out of range
    output logic lacks_nonce_o,  // no candidate was in range

    // The machine's RAM and the curve's table both answer a cycle after their address.
    output logic [5:0] place_o,
    output logic [INDEX_BITS-1:0] index_o,
    output logic write_o,
    output logic [W-1:0] word_o,
    input  wire [W-1:0] operand_i,
    input  wire operand_is_damaged_i,
    output logic [3:0] row_o,
    input  wire [W:0] constant_i,  // with odd parity

    output logic mismatch_o
);
  localparam logic [2:0] ECDSA = 1, DSTU = 2, ECDH = 3, PUBLIC_KEY = 4, IMPORT = 5, DERIVE = 6, ERASE = 7;
  localparam logic [63:0] INITIAL_VALUE = 64'h0000_0800_00cc_0003;  // of Ascon-XOF128
  localparam int L = LANES;
  localparam int COUNT_BITS = INDEX_BITS > $clog2(256 / W) ? INDEX_BITS : $clog2(256 / W);
  localparam int STEP_BITS = COUNT_BITS + $clog2(W / L);

  logic forgets, stops, is_permitted, is_in_range, failed_q;
  logic loads, checks, begins, takes_header, takes_key, takes_secret, takes_uses, takes_input, takes_entropy, pads;
  logic draws_nonce, draws_mask, stores, gives_first, gives_second, gives_sign, cleans, wipes;
  logic fetches, steps, hashes, puts, ends_number, hash_is_ready, ends_block, imports, derives;
  logic [5:0] repetition;
  logic [STEP_BITS-1:0] step;
  logic [COUNT_BITS-1:0] word;
  logic [7:0] mismatches;

  assign forgets = rst_i || failed_q;
  assign stops = forgets || stop_i;
  assign {imports, derives} = {job_o == IMPORT, job_o == DERIVE};
  assign mismatch_o = failed_q;

  // As an `if`, so that in simulation a word that is still X is no fault.
  always_ff @(posedge clk_i) begin
    if (mismatches != '0 && !forgets) failed_q <= 1'b1;
    else failed_q <= 1'b0;
  end

  bincurve_vault_sequencer #(
      .W(W), .LANES(L), .COUNT_BITS(COUNT_BITS), .WINDOW_WORDS(WINDOW_WORDS), .CONSTANT_ROWS(CONSTANT_ROWS), .SLOTS(SLOTS)
  ) u_passes (
      .clk_i, .stop_i(stops), .start_i, .job_i, .is_permitted_i(is_permitted),
      .last_word_i(LAST_WORD[16*int'(curve_i)+:COUNT_BITS]), .last_candidate_i(LAST_CANDIDATE[16*int'(curve_i)+:6]),
      .hash_is_ready_i(hash_is_ready), .ends_block_i(ends_block), .job_o, .busy_o, .done_o,
      .loads_o(loads), .checks_o(checks), .begins_o(begins), .takes_header_o(takes_header), .takes_key_o(takes_key),
      .takes_secret_o(takes_secret), .takes_uses_o(takes_uses), .takes_input_o(takes_input),
      .takes_entropy_o(takes_entropy), .pads_o(pads), .draws_nonce_o(draws_nonce), .draws_mask_o(draws_mask),
      .stores_o(stores), .gives_first_o(gives_first), .gives_second_o(gives_second), .gives_sign_o(gives_sign),
      .cleans_o(cleans), .wipes_o(wipes), .repetition_o(repetition), .step_o(step), .word_o(word),
      .fetches_o(fetches), .steps_o(steps), .hashes_o(hashes), .puts_o(puts), .ends_number_o(ends_number),
      .mismatch_o(mismatches[0])
  );

  // The slots

  logic [2:0] slot_uses;
  logic [CURVE_BITS-1:0] slot_curve;
  logic [W-1:0] first_word, second_word, new_first, new_second;
  logic key_is_damaged, fills, erases;

  always_comb begin
    case (job_i)
      ECDSA: is_permitted = slot_curve == curve_i && slot_uses[0];
      DSTU: is_permitted = slot_curve == curve_i && slot_uses[1];
      ECDH: is_permitted = slot_curve == curve_i && slot_uses[2];
      PUBLIC_KEY: is_permitted = slot_curve == curve_i && slot_uses != '0;
      IMPORT, DERIVE: is_permitted = uses_i != '0;
      default: is_permitted = 1'b1;
    endcase
  end

  // A slot is empty from its new key's first word to the last, so that no abort leaves half of each key.
  assign fills = stores && puts && !is_invalid_o;
  assign erases = cleans && job_o == ERASE && repetition[SLOT_BITS-1:0] == slot_i;

  bincurve_vault_slots #(
      .W(W), .INDEX_BITS(INDEX_BITS), .SLOTS(SLOTS), .SLOT_BITS(SLOT_BITS), .CURVE_BITS(CURVE_BITS)
  ) u_slots (
      .clk_i,
      .rst_i(forgets),
      .slot_i(cleans ? repetition[SLOT_BITS-1:0] : slot_i),
      .labels_i(fills || erases),
      .uses_i(stores && ends_number ? uses_i : 3'b000),
      .curve_i,
      .uses_o(slot_uses),
      .curve_o(slot_curve),
      .index_i(index_o),
      .write_i(fills || (puts && (takes_entropy || (cleans && slot_uses == '0)))),
      .first_i(new_first),
      .second_i(new_second),
      .first_o(first_word),
      .second_o(second_word),
      .is_damaged_o(key_is_damaged),
      .mismatch_o(mismatches[1])
  );

  // The words that come and go

  logic reads_operand, reads_constant, reads_key, gives;
  logic [5:0] destination;

  assign reads_operand = checks || begins || takes_input || takes_entropy || (stores && imports);
  assign reads_constant = loads || checks || takes_header || draws_nonce;
  assign reads_key = takes_key || takes_entropy || gives_first || gives_second;
  assign gives = loads || takes_key || draws_nonce || draws_mask || gives_first || gives_second || gives_sign;
  assign mismatches[4:2] = {3{steps}} & {
    reads_operand && operand_is_damaged_i, reads_constant && ~^constant_i, reads_key && key_is_damaged
  };

  assign destination = loads ? CONSTANTS_AT[6*int'(repetition[3:0])+:6]
      : takes_key ? MASK_AT : draws_nonce ? NONCE_AT : draws_mask ? ENTROPY_AT
      : gives_first ? FIRST_AT : gives_second ? SECOND_AT : SIGN_AT;
  assign place_o = puts && gives ? destination : takes_input ? INPUT_AT : checks || stores ? NEW_KEY_AT : ENTROPY_AT;
  assign index_o = word[INDEX_BITS-1:0];
  assign write_o = puts && gives && (lacks_nonce_o || !draws_nonce);
  assign word_o = new_first;
  assign row_o = loads ? repetition[3:0] : takes_header ? 4'd0 : ROW_OF_N;

  // The L bits of this step

  logic [L-1:0] operand, constant, secret, first, second, hash_first, hash_second, to_first, to_second;
  logic [L-1:0] kept, bit_zero, plain, candidate, into_first, into_second;
  logic [63:0] small_number;
  logic [15:0] kept_bits;
  logic unused_bits;

  assign operand = operand_i[int'(step)*L%W+:L];
  assign constant = constant_i[int'(step)*L%W+:L];
  assign first = first_word[int'(step)*L%W+:L];
  assign second = second_word[int'(step)*L%W+:L];
  assign unused_bits = ^{word, repetition};

  bincurve_pick #(.W(L), .COUNT(256 / L)) u_secret (
      .words_i(secret_i), .index_i(step[$clog2(256/L)-1:0]), .word_o(secret)
  );

  // A number is cut to its length as it passes.
  assign kept_bits = draws_nonce || takes_key ? CANDIDATE_BITS[16*int'(curve_i)+:16]
      : stores && derives ? DERIVED_BITS[16*int'(curve_i)+:16] : M[16*int'(curve_i)+:16];
  assign bit_zero = lanes_below(16'd1, step);
  assign kept = lanes_below(kept_bits, step);

  function automatic logic [L-1:0] lanes_below(input logic [15:0] bits, input logic [STEP_BITS-1:0] at);
    lanes_below = int'(at) < int'(bits) / L ? '1 : int'(at) == int'(bits) / L ? ~({L{1'b1}} << int'(bits) % L) : '0;
  endfunction

  // The header's first byte is the hash's purpose. The padding is a one, and then zeros.
  always_comb begin
    if (begins) small_number = INITIAL_VALUE;
    else if (takes_header) small_number = derives ? 64'd5 : job_o == PUBLIC_KEY ? 64'd3 : 64'(job_o);
    else if (takes_uses) small_number = 64'(uses_i);
    else small_number = 64'(pads);
  end

  assign plain = small_number[int'(step)*L%64+:L]
      ^ (takes_header ? constant : '0)
      ^ (takes_secret ? secret : '0)
      ^ (takes_input || takes_entropy ? operand & kept : '0);
  assign to_first = plain ^ (begins ? operand : '0) ^ (takes_key ? first : '0);
  assign to_second = (begins ? operand : '0) ^ (takes_key ? second : '0);

  bincurve_ascon #(.LANES(L)) u_hash (
      .clk_i,
      .restart_i(stops || start_i || (wipes && fetches && step == '0)),
      .wipes_i(wipes),
      .ready_o(hash_is_ready),
      .ends_block_o(ends_block),
      .step_i(hashes),
      .first_i(to_first),
      .second_i(to_second),
      .first_o(hash_first),
      .second_o(hash_second),
      .mismatch_o(mismatches[5])
  );

  // Only while a nonce is drawn are the hash's two shares added.
  assign candidate = checks ? operand : ((draws_nonce ? hash_first : '0) ^ (draws_nonce ? hash_second : '0)) & kept;

  always_comb begin
    {into_first, into_second} = '0;
    if (loads) into_first = constant;
    if (takes_key) into_first = hash_first & kept;
    if (takes_entropy) {into_first, into_second} = {first ^ (hash_first & kept), second ^ (hash_first & kept)};
    if (draws_nonce) into_first = candidate;
    if (draws_mask) into_first = hash_first & kept;
    if (stores && imports) {into_first, into_second} = {hash_first & kept, (hash_first ^ operand) & kept};
    // A derived key is odd, and so never zero.
    if (stores && derives) into_first = (hash_first & kept) | bit_zero;
    if (stores && derives) into_second = hash_second & kept & ~bit_zero;
    if (gives_first) into_first = first;
    if (gives_second) into_first = second;
    if (gives_sign) into_first = slot_uses[1] ? bit_zero : '0;
  end

  // Two shift registers gather each word. Two flags compare it with n, from the lowest bits up.
  logic is_below_n, is_nonzero, compares;

  assign compares = checks || draws_nonce;
  assign is_in_range = is_below_n && is_nonzero;

  bincurve_shadowed #(.W(2 * W + 2), .BALANCED(1'b1)) u_gathered (
      .clk_i,
      .clear_i(stops),
      .load_i(steps),
      .d_i({
        W'({into_second, new_second} >> L),
        W'({into_first, new_first} >> L),
        compares && (candidate == constant ? is_below_n && step != '0 : candidate < constant),
        candidate != '0 || (is_nonzero && step != '0)
      }),
      .q_o({new_second, new_first, is_below_n, is_nonzero}),
      .mismatch_o(mismatches[6])
  );

  bincurve_shadowed #(.W(3)) u_status (
      .clk_i,
      .clear_i(stops),
      .load_i(1'b1),
      .d_i(start_i ? {!is_permitted, 1'b0, is_permitted && (job_i == ECDSA || job_i == DSTU)} : {
        is_refused_o,
        is_invalid_o || (checks && ends_number && !is_in_range),
        lacks_nonce_o && !(draws_nonce && ends_number && is_in_range)
      }),
      .q_o({is_refused_o, is_invalid_o, lacks_nonce_o}),
      .mismatch_o(mismatches[7])
  );
endmodule
