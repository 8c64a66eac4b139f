// The register after a block RAM. Most block RAMs have one built in, which is far quicker, and a
// vendor's tools use it by themselves. For Yosys on an ECP5, ecp5/synthesis.ys finds this module by
// its name, and does the same.
module bincurve_ram_register #(
    parameter int W = 1
) (
    input  wire          clk_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o
);
  always_ff @(posedge clk_i) q_o <= d_i;
endmodule
