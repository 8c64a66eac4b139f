// The order of the vault's work. A job is a list of passes; bincurve_vault.sv says what each one does.
// A pass walks over the words of a number. A word takes a cycle to fetch, W / LANES steps to pass through
// the datapath, and a cycle to put. Only the hash makes it wait, so no key or operand changes the time.
module bincurve_vault_sequencer #(
    parameter int W = 8,
    parameter int LANES = 1,
    parameter int COUNT_BITS = 5,  // enough for the words of 256 bits too
    parameter int WINDOW_WORDS = 8,
    parameter int CONSTANT_ROWS = 0,
    parameter int SLOTS = 1,
    parameter int STEP_BITS = COUNT_BITS + $clog2(W / LANES)
) (
    input  wire clk_i,
    input  wire stop_i,  // drops the job, and cleans up
    input  wire start_i,
    input  wire [2:0] job_i,
    input  wire is_permitted_i,
    input  wire [COUNT_BITS-1:0] last_word_i,  // of a number on this curve
    input  wire [5:0] last_candidate_i,
    input  wire hash_is_ready_i,
    input  wire ends_block_i,

    output logic [2:0] job_o,
    output logic busy_o,
    output logic done_o,  // a job's last cycle

    // The passes, of which at most one is high.
    output logic loads_o, checks_o, begins_o, takes_header_o, takes_key_o, takes_secret_o, takes_uses_o,
    output logic takes_input_o, takes_entropy_o, pads_o, draws_nonce_o, draws_mask_o, stores_o,
    output logic gives_first_o, gives_second_o, gives_sign_o, cleans_o, wipes_o,

    output logic [5:0] repetition_o,  // of the pass: a row of the constants, a candidate or a slot
    output logic [STEP_BITS-1:0] step_o,  // the steps so far in this number
    output logic [COUNT_BITS-1:0] word_o,
    output logic fetches_o,
    output logic steps_o,
    output logic hashes_o,  // this step is one of the hash too
    output logic puts_o,
    output logic ends_number_o,
    output logic mismatch_o
);
  localparam logic [2:0] NONE = 0, ECDSA = 1, DSTU = 2, PUBLIC_KEY = 4, IMPORT = 5, DERIVE = 6, ERASE = 7;
  localparam logic [4:0] CLEAN = 0, WIPE = 1, IDLE = 2, LOAD = 3, CHECK = 4, BEGIN = 5, HEADER = 6, KEY = 7;
  localparam logic [4:0] SECRET = 8, USES = 9, INPUT = 10, ENTROPY = 11, PAD = 12, NONCE = 13, MASK = 14;
  localparam logic [4:0] STORE = 15, FIRST = 16, SECOND = 17, SIGN = 18;
  localparam logic [5:0] LAST_ROW = 6'(CONSTANT_ROWS - 1), LAST_SLOT = 6'(SLOTS - 1);
  localparam logic [STEP_BITS-1:0] LAST_LANE = STEP_BITS'(W / LANES - 1);
  localparam int LANE_BITS = STEP_BITS - COUNT_BITS;

  logic [4:0] pass, first_pass, next_pass;
  logic is_stepping, ended_block, uses_hash, ends_word, is_last_word, repeats, ends_pass;
  logic [COUNT_BITS-1:0] last_word;
  logic [3:0] mismatches;

  always_comb begin
    if (job_i == NONE) first_pass = IDLE;
    else if (!is_permitted_i) first_pass = WIPE;
    else if (job_i == IMPORT) first_pass = CHECK;
    else if (job_i == DERIVE) first_pass = BEGIN;
    else if (job_i == ERASE) first_pass = CLEAN;
    else first_pass = CONSTANT_ROWS > 0 ? LOAD : BEGIN;
  end

  always_comb begin
    case (pass)
      LOAD, CHECK: next_pass = BEGIN;
      BEGIN: next_pass = job_o == IMPORT ? STORE : HEADER;
      HEADER: next_pass = job_o == DERIVE ? SECRET : KEY;
      SECRET: next_pass = USES;
      KEY, USES: next_pass = INPUT;
      INPUT: next_pass = job_o == DERIVE ? PAD : ENTROPY;
      ENTROPY: next_pass = PAD;
      PAD: next_pass = job_o == DERIVE ? STORE : job_o == ECDSA || job_o == DSTU ? NONCE : FIRST;
      NONCE: next_pass = FIRST;
      FIRST: next_pass = MASK;  // so that one share never follows the other in a register
      MASK: next_pass = SECOND;
      SECOND: next_pass = job_o == PUBLIC_KEY ? SIGN : WIPE;
      WIPE: next_pass = IDLE;
      default: next_pass = WIPE;
    endcase
  end

  assign {loads_o, checks_o, begins_o, takes_header_o} = {pass == LOAD, pass == CHECK, pass == BEGIN, pass == HEADER};
  assign {takes_key_o, takes_secret_o, takes_uses_o} = {pass == KEY, pass == SECRET, pass == USES};
  assign {takes_input_o, takes_entropy_o, pads_o} = {pass == INPUT, pass == ENTROPY, pass == PAD};
  assign {draws_nonce_o, draws_mask_o, stores_o} = {pass == NONCE, pass == MASK, pass == STORE};
  assign {gives_first_o, gives_second_o, gives_sign_o} = {pass == FIRST, pass == SECOND, pass == SIGN};
  assign {cleans_o, wipes_o, busy_o} = {pass == CLEAN, pass == WIPE, pass != IDLE};
  assign uses_hash = wipes_o || (pass >= BEGIN && pass <= STORE);

  always_comb begin
    case (pass)
      LOAD, CHECK, CLEAN: last_word = COUNT_BITS'(WINDOW_WORDS - 1);
      BEGIN, HEADER, USES: last_word = COUNT_BITS'(64 / W - 1);
      SECRET, WIPE: last_word = COUNT_BITS'(256 / W - 1);
      default: last_word = last_word_i;
    endcase
    case (pass)
      LOAD: repeats = CONSTANT_ROWS > 0 && repetition_o != LAST_ROW;
      NONCE: repeats = repetition_o != last_candidate_i;
      CLEAN: repeats = repetition_o != LAST_SLOT;
      default: repeats = 1'b0;
    endcase
  end

  assign word_o = step_o[LANE_BITS+:COUNT_BITS];
  assign fetches_o = busy_o && !is_stepping && !puts_o;
  assign steps_o = is_stepping && (hash_is_ready_i || !uses_hash);
  assign hashes_o = steps_o && uses_hash;
  assign ends_word = steps_o && (step_o & LAST_LANE) == LAST_LANE;
  assign is_last_word = pads_o ? ended_block : word_o == last_word;
  assign ends_number_o = puts_o && is_last_word;
  assign ends_pass = ends_number_o && !repeats;
  assign done_o = ends_pass && wipes_o && job_o != NONE;

  bincurve_shadowed #(.W(8)) u_pass (
      .clk_i,
      .clear_i(stop_i),
      .load_i(start_i || ends_pass),
      .d_i(start_i ? {job_i, first_pass} : {wipes_o ? NONE : job_o, next_pass}),
      .q_o({job_o, pass}),
      .mismatch_o(mismatches[0])
  );

  bincurve_shadowed #(.W(6)) u_repetition (
      .clk_i,
      .clear_i(stop_i || start_i || ends_pass),
      .load_i(ends_number_o),
      .d_i(repetition_o + 1'b1),
      .q_o(repetition_o),
      .mismatch_o(mismatches[1])
  );

  // A word's last step is counted only once the word is put. CLEAN puts zeros, and so needs no steps.
  bincurve_shadowed #(.W(STEP_BITS)) u_step (
      .clk_i,
      .clear_i(stop_i || start_i || ends_number_o),
      .load_i((steps_o && !ends_word) || puts_o),
      .d_i((cleans_o ? step_o | LAST_LANE : step_o) + 1'b1),
      .q_o(step_o),
      .mismatch_o(mismatches[2])
  );

  bincurve_shadowed #(.W(3)) u_phase (
      .clk_i,
      .clear_i(stop_i || start_i),
      .load_i(1'b1),
      .d_i({(fetches_o && !cleans_o) || (is_stepping && !ends_word), ends_word || (fetches_o && cleans_o), ends_block_i}),
      .q_o({is_stepping, puts_o, ended_block}),
      .mismatch_o(mismatches[3])
  );

  assign mismatch_o = mismatches != '0;
endmodule
