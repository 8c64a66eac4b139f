// alarm_o is high for 64 cycles after a reset or a fault. That is long enough to send every thread to
// address 0, and to flush from every delay line what was in it.
module bincurve_stream_alarm #(
    parameter int CHECKS = 1,
    parameter bit CHECKED = 1'b1
) (
    input  wire               clk_i,
    input  wire               rst_i,
    input  wire  [CHECKS-1:0] mismatches_i,
    output logic              alarm_o
);
  logic [CHECKS-1:0] mismatches_q;
  logic [6:0] count_d, count_q;  // from 64 up, until it wraps to 0
  logic fault_seen_q;

  always_ff @(posedge clk_i) begin
    mismatches_q <= mismatches_i;
    fault_seen_q <= CHECKED && (mismatches_q != '0 || alarm_o != count_q[6]);
  end

  assign count_d = count_q[6] ? count_q + 1'b1 : {fault_seen_q, 6'd0};

  bincurve_voted #(.W(7), .CHECKED(CHECKED), .CLEARED(7'd64)) u_count (.clk_i, .rst_i, .d_i(count_d), .q_o(count_q));

  generate
    if (CHECKED) begin : g_checked
      // The alarm goes to every module, so it has a register of its own and does not wait for the vote.
      bincurve_shadow_copy #(.W(1), .CLEARED(1'b1)) u_alarm (
          .clk_i, .clear_i(rst_i), .load_i(1'b1), .d_i(count_d[6]), .q_o(alarm_o)
      );
    end else begin : g_plain
      assign alarm_o = count_q[6];
    end
  endgenerate
endmodule
