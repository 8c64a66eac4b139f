// The request and result handshakes. start_o begins a request; the cycle after release_i the
// result is offered, and held until it is taken. result_o is zero at all other times, and
// whenever the status is not OK.
module bincurve_shell #(
    parameter int W = 8
) (
    input  wire          clk_i,
    input  wire          rst_i,
    input  wire          in_valid_i,
    input  wire          running_i,
    output logic         start_o,
    input  wire          release_i,
    input  wire          invalid_i,
    input  wire          fault_i,
    input  wire          infinity_i,
    input  wire  [W-1:0] result_i,
    output logic         out_valid_o,
    input  wire          out_ready_i,
    output logic [W-1:0] result_o,
    output logic [  2:0] status_o
);
  localparam logic [2:0] OK = 3'd0, INFINITY = 3'd1, INVALID = 3'd2, FAULT = 3'd3;

  logic [2:0] status;
  logic empty;

  assign start_o = in_valid_i && !running_i && !release_i && !out_valid_o;
  assign status = invalid_i ? INVALID : fault_i ? FAULT : infinity_i ? INFINITY : OK;
  assign empty = rst_i || (out_valid_o && out_ready_i);

  always_ff @(posedge clk_i) begin
    if (empty) begin
      out_valid_o <= 1'b0;
      status_o <= OK;
    end else if (release_i && !out_valid_o) begin
      out_valid_o <= 1'b1;
      status_o <= status;
    end
  end

  always_ff @(posedge clk_i) begin
    if (empty || (!out_valid_o && !(release_i && status == OK))) result_o <= '0;
    else if (!out_valid_o) result_o <= result_i;
  end
endmodule
