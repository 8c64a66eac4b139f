// Shares the word processor and its RAM between the host and the vault.
// A command on a key goes to the vault first. When that is done, the processor runs the command's program.
module bincurve_word_handover #(
    parameter int W = 8,
    parameter int INDEX_BITS = 3,
    parameter logic [4:0] REFUSAL = 31  // the entry of a program that only cleans up, and shows no result
) (
    // From the host.
    input  wire rst_i,
    input  wire start_i,
    input  wire [4:0] entry_i,
    input  wire [INDEX_BITS+4:0] address_i,
    input  wire [W/8-1:0] write_i,
    input  wire [W-1:0] word_i,
    input  wire read_i,

    // With the vault.
    output logic [2:0] new_job_o,
    input  wire [2:0] job_i,
    input  wire busy_i,
    input  wire done_i,
    input  wire is_refused_i,
    input  wire is_invalid_i,
    input  wire [INDEX_BITS+5:0] vault_address_i,
    input  wire vault_write_i,
    input  wire [W-1:0] vault_word_i,

    // To the processor.
    output logic rst_o,
    output logic start_o,
    output logic [4:0] entry_o,
    output logic [INDEX_BITS+5:0] address_o,
    output logic [W/8-1:0] write_o,
    output logic [W-1:0] word_o,
    output logic read_o
);
  localparam logic [4:0] BEFORE_FIRST_JOB = 18;  // a command is its code and 1

  assign new_job_o = entry_i > BEFORE_FIRST_JOB && entry_i <= BEFORE_FIRST_JOB + 5'd7 ? 3'(entry_i - BEFORE_FIRST_JOB) : '0;

  // After a reset or an abort, the vault cleans up first.
  assign rst_o = rst_i || (busy_i && job_i == '0 && !start_i);
  assign start_o = done_i || (start_i && new_job_o == '0);
  assign entry_o = start_i ? entry_i : is_refused_i || is_invalid_i ? REFUSAL : BEFORE_FIRST_JOB + 5'(job_i);

  // The host reaches only the lower 32 slots. The vault puts its secrets above them.
  assign address_o = busy_i ? vault_address_i : {1'b0, address_i};
  assign write_o = busy_i ? {W / 8{vault_write_i}} : write_i;
  assign word_o = busy_i ? vault_word_i : word_i;
  assign read_o = read_i && !busy_i;
endmodule
