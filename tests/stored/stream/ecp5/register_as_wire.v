// For ecp5/synthesis.ys: once a block RAM holds the register, the flip-flop after it is a wire.
(* techmap_celltype = "TRELLIS_FF" *)
module register_as_wire (input CLK, LSR, CE, DI, M, output Q);
  parameter GSR = "", CEMUX = "", CLKMUX = "", LSRMUX = "", SRMODE = "", REGSET = "", LSRMODE = "";
  assign Q = DI;
endmodule
