// Remembers which operation a request is for. A code that is not PRESENT runs as operation 0, so
// that it is answered in time, and is refused.
module bincurve_operation_select #(
    parameter logic [15:0] PRESENT = 16'h1,
    parameter bit CHECKED = 1'b0
) (
    input  wire        clk_i,
    input  wire        load_i,
    input  wire  [3:0] op_i,
    output logic [3:0] asked_o,      // with load_i
    output logic [3:0] operation_o,  // these two after load_i
    output logic       refused_o,
    output logic       mismatch_o
);
  assign asked_o = PRESENT[op_i] ? op_i : '0;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      operation_o <= asked_o;
      refused_o <= !PRESENT[op_i];
    end
  end

  bincurve_shadow #(.W(5), .ENABLED(CHECKED)) u_shadow (
      .clk_i,
      .clear_i(1'b0),
      .load_i,
      .d_i({asked_o, !PRESENT[op_i]}),
      .q_i({operation_o, refused_o}),
      .differs_o(mismatch_o)
  );
endmodule
