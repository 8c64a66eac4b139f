// Stands between the job port and the engines of a core with key slots. Other packets pass straight through.
//
// A job on a key is taken into a RAM, where the vault works on it. The engines then get a packet of six
// numbers: the input, y or the nonce or the sign, the key's first share, a mask, its second share, and
// another mask. No packet from outside can reach them under such a job's code.
//
// If there is nothing to compute, they get only the header, whose bits 10:8 say {done, refused, invalid}.
// After a fault they get a packet of the wrong length with none of those, which gives status 3.
module bincurve_stream_gate #(
    parameter int WORDS = 1,
    parameter int INDEX_BITS = 1,
    parameter int SLOTS = 1,
    parameter int SLOT_BITS = 1,
    parameter logic [7:0] JOBS = '0  // a bit for each that the core has, by its code less 17
) (
    input  wire clk_i,
    input  wire rst_i,

    input  wire in_valid_i,
    output logic in_ready_o,
    input  wire [31:0] in_data_i,
    input  wire in_last_i,

    output logic out_valid_o,
    input  wire out_ready_i,
    output logic [31:0] out_data_o,
    output logic out_last_o,

    // With the vault, which says what each means.
    output logic start_o,
    output logic [2:0] job_o,
    output logic [SLOT_BITS-1:0] slot_o,
    output logic [2:0] uses_o,
    input  wire busy_i,
    input  wire is_refused_i,
    input  wire is_invalid_i,
    input  wire lacks_nonce_i,
    input  wire mismatch_i,
    input  wire [2:0] place_i,
    input  wire [INDEX_BITS-1:0] index_i,
    input  wire write_i,
    input  wire [31:0] word_i,
    output logic [31:0] operand_o,
    output logic operand_is_damaged_o
);
  localparam logic [2:0] ECDH = 3, PUBLIC_KEY = 4, IMPORT = 5, ERASE = 7;
  localparam logic [2:0] INPUT = 0, Y = 1, ENTROPY = 5, PAST_END = 6, USES = 7;  // places in the RAM
  localparam logic [3:0] WIPES = 0, IDLE = 1, PASSES = 2, TAKES_HEADER = 3, TAKES = 4, STARTS = 5, WAITS = 6;
  localparam logic [3:0] SENDS_HEADER = 7, FETCHES = 8, SENDS = 9;

  logic [3:0] state, next_state;
  logic [15:0] tag;
  logic [2:0] named_job, place, first_place, next_place, verdict;
  logic [INDEX_BITS-1:0] index;
  logic is_on_a_key, takes_header, takes_word, is_sent, at_top_word, at_last_word, is_malformed, has_fault;
  logic is_bad_word, lacks_words;

  assign is_on_a_key = in_data_i[7:0] >= 8'd18 && in_data_i[7:0] <= 8'd24;
  assign named_job = 3'(in_data_i[7:0] - 8'd17);
  assign takes_header = state == TAKES_HEADER;
  assign takes_word = state == TAKES && in_valid_i;
  assign is_sent = out_valid_o && out_ready_i;
  assign at_top_word = int'(index) == WORDS - 1;
  assign at_last_word = place == ENTROPY && at_top_word;
  assign start_o = state == STARTS && !is_malformed && !busy_i;

  always_comb begin
    next_state = state;
    case (state)
      WIPES: if (&{place, index}) next_state = IDLE;
      IDLE: if (in_valid_i) next_state = is_on_a_key ? TAKES_HEADER : PASSES;
      PASSES: if (is_sent && in_last_i) next_state = IDLE;
      TAKES_HEADER, TAKES: if (in_valid_i) next_state = in_last_i ? STARTS : TAKES;
      STARTS: if (!busy_i) next_state = WAITS;
      WAITS: if (!busy_i) next_state = SENDS_HEADER;
      FETCHES: next_state = SENDS;
      default: if (is_sent) next_state = out_last_o ? WIPES : FETCHES;
    endcase
  end

  bincurve_voted #(.W(4)) u_state (.clk_i, .rst_i, .d_i(next_state), .q_o(state));

  // The packet that comes in

  assign first_place = named_job == ERASE ? PAST_END : named_job >= IMPORT ? USES : named_job == PUBLIC_KEY ? ENTROPY : INPUT;

  always_comb begin
    if (state != TAKES) next_place = place + 1'b1;
    else if (place == USES) next_place = INPUT;
    else if (place == INPUT && job_o == ECDH) next_place = Y;
    else next_place = place == INPUT || place == Y ? ENTROPY : PAST_END;
  end

  logic [INDEX_BITS+2:0] next_address;

  always_comb begin
    next_address = {place, index};
    if (state == WIPES) next_address = {place, index} + 1'b1;
    else if (takes_header) next_address = {first_place, INDEX_BITS'(0)};
    else if (state == STARTS || (state == SENDS && is_sent && out_last_o)) next_address = '0;
    else if (takes_word || (state == SENDS && is_sent)) begin
      next_address = at_top_word ? {next_place, INDEX_BITS'(0)} : {place, index + 1'b1};
    end
  end

  bincurve_voted #(.W(INDEX_BITS + 3)) u_address (.clk_i, .rst_i, .d_i(next_address), .q_o({place, index}));

  bincurve_voted #(.W(SLOT_BITS + 22)) u_job (
      .clk_i,
      .rst_i,
      .d_i({
        takes_header ? {in_data_i[31:16], in_data_i[8+:SLOT_BITS], named_job} : {tag, slot_o, job_o},
        takes_word && place == USES && index == '0 ? in_data_i[2:0] : uses_o
      }),
      .q_o({tag, slot_o, job_o, uses_o})
  );

  assign is_bad_word = place == PAST_END || (place == USES && (index == '0 ? in_data_i > 32'd7 : in_data_i != '0));
  assign lacks_words = in_last_i && (takes_header ? named_job != ERASE : !at_last_word);

  bincurve_voted #(.W(5)) u_verdict (
      .clk_i,
      .rst_i,
      .d_i({
        takes_header ? !JOBS[named_job] || int'(in_data_i[15:8]) >= SLOTS || lacks_words
            : is_malformed || (takes_word && (is_bad_word || lacks_words)),
        !takes_header && (has_fault || mismatch_i || (state == SENDS && operand_is_damaged_o)
            || (state == WAITS && !busy_i && lacks_nonce_i && !is_malformed)),
        state != WAITS ? verdict
            : is_malformed || is_refused_i ? 3'b010 : is_invalid_i ? 3'b001 : {job_o >= IMPORT, 2'b00}
      }),
      .q_o({is_malformed, has_fault, verdict})
  );

  // The RAM has a second copy, in which every other word is inverted. That shows faults, and evens out the
  // toggles: from one word to the next, each bit switches in just one copy.

  logic [INDEX_BITS+2:0] address;
  logic [31:0] written, copy;
  logic writes, is_inverted_q;

  assign address = state == WAITS ? {place_i, index_i} : {place, index};
  assign writes = state == WIPES || takes_word || (state == WAITS && write_i);
  assign written = state == WAITS ? word_i : takes_word ? in_data_i : '0;
  assign operand_is_damaged_o = operand_o != (is_inverted_q ? ~copy : copy);

  always_ff @(posedge clk_i) is_inverted_q <= address[0];

  bincurve_vault_ram #(.W(32), .ADDRESS_BITS(INDEX_BITS + 3)) u_operands (
      .clk_i, .write_i(writes), .write_address_i(address), .word_i(written), .read_address_i(address), .word_o(operand_o)
  );

  bincurve_vault_ram #(.W(32), .ADDRESS_BITS(INDEX_BITS + 3)) u_copy (
      .clk_i,
      .write_i(writes),
      .write_address_i(address),
      .word_i(address[0] ? ~written : written),
      .read_address_i(address),
      .word_o(copy)
  );

  // The packet that goes out

  assign in_ready_o = state == PASSES ? out_ready_i : takes_header || state == TAKES;
  assign out_valid_o = state == PASSES ? in_valid_i : state == SENDS_HEADER || state == SENDS;

  always_comb begin
    case (state)
      PASSES: {out_data_o, out_last_o} = {in_data_i, in_last_i};
      SENDS_HEADER: begin
        out_data_o = {tag, 5'd0, has_fault ? 3'b000 : verdict, 8'd17 + 8'(job_o)};
        out_last_o = has_fault || verdict != '0;
      end
      SENDS: {out_data_o, out_last_o} = {operand_o, at_last_word != has_fault || place == PAST_END};
      default: {out_data_o, out_last_o} = '0;
    endcase
  end
endmodule
