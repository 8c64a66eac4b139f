// Lets a pulse of clk_i through if enable_i or test_enable_i was high before it.
// Every gated clock comes from this module. Put your library's integrated clock gate in its place.
module bincurve_clock_gate (
    input  wire  clk_i,
    input  wire  enable_i,
    input  wire  test_enable_i,
    output logic clk_o
);
  logic is_open;

  // The latch is closed while the clock is high, so a change of the enable makes no glitch.
  always_latch if (!clk_i) is_open = enable_i || test_enable_i;

  assign clk_o = clk_i && is_open;
endmodule
