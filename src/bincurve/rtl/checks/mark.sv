// Fault check marked-storage.
// The form in which a field element is stored if ENABLED, and the way back: it is its own inverse.
// Bit 1 is inverted unless bit 0 is set. Combinational.
//
// Zero and one are the two elements that a fault can abuse: a zero Z passes for infinity, and a
// constant 1 that turns to 0 wipes out a product. In this form a zeroed register holds neither, and no
// one flipped bit turns either into the other. What it holds is nonsense that the result check sees.
module bincurve_mark #(
    parameter int W = 4,
    parameter bit ENABLED = 1'b1
) (
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] d_o
);
  localparam logic [W:0] BIT_1 = 2;  // one bit wider, since W may be 1

  assign d_o = ENABLED && !d_i[0] ? d_i ^ BIT_1[W-1:0] : d_i;
endmodule
