// Gives a port to one of N engines for a whole packet. Those that want it take turns.
module bincurve_stream_arbiter #(
    parameter int N = 2,
    parameter bit CHECKED = 1'b1
) (
    input  wire          clk_i,
    input  wire          rst_i,
    input  wire  [N-1:0] wants_i,
    input  wire          ends_i,   // the packet's last word passes
    output logic [N-1:0] granted_o
);
  logic [N-1:0] later, preferred, chosen;  // `later` are the engines after the one that had it last
  logic is_granted;

  assign preferred = (wants_i & later) != '0 ? wants_i & later : wants_i;
  assign chosen = preferred & -preferred;

  bincurve_voted #(.W(2 * N + 1), .CHECKED(CHECKED)) u_grant (
      .clk_i,
      .rst_i,
      .d_i(!is_granted ? {wants_i != '0, chosen, later} : ends_i ? {1'b0, N'(0), -(granted_o << 1)}
          : {1'b1, granted_o, later}),
      .q_o({is_granted, granted_o, later})
  );
endmodule
