// Carry-less product of a WA-bit and a WB-bit polynomial. Combinational.
// Partial products are summed ROWS at a time, which fills a LUT of 2 * ROWS inputs.
module bincurve_schoolbook #(
    parameter int WA   = 4,
    parameter int WB   = 3,
    parameter int ROWS = 3
) (
    input  wire  [   WA-1:0] a_i,
    input  wire  [   WB-1:0] b_i,
    output logic [WA+WB-2:0] p_o
);
  localparam int GROUPS = (WB + ROWS - 1) / ROWS;
  localparam int WG = WA + ROWS - 1;

  logic [WG*GROUPS-1:0] terms;
  logic [WG-1:0] a;

  assign a = WG'(a_i);

  genvar group;
  generate
    for (group = 0; group < GROUPS; group++) begin : g_group
      localparam int FIRST = ROWS * group;
      localparam int COUNT = WB - FIRST < ROWS ? WB - FIRST : ROWS;

      logic [WG-1:0] sum;

      always_comb begin
        sum = '0;
        for (int row = 0; row < COUNT; row++) sum = sum ^ (b_i[FIRST+row] ? a << row : '0);
      end

      if (COUNT == ROWS && WA >= ROWS) begin : g_full
        // The outer columns leave room in their LUTs, so they stay free to merge with the adders.
        logic [WA-ROWS:0] full_columns;

        bincurve_lut_edge #(.W(WA - ROWS + 1)) u_edge (.d_i(sum[WA-1:ROWS-1]), .d_o(full_columns));

        assign terms[WG*group+:WG] = {sum[WG-1:WA], full_columns, sum[ROWS-2:0]};
      end else begin : g_partial
        assign terms[WG*group+:WG] = sum;
      end
    end
  endgenerate

  bincurve_shifted_sum #(.W(WG), .COUNT(GROUPS), .SHIFT(ROWS), .SUM_W(WA + WB - 1)) u_sum (
      .terms_i(terms), .sum_o(p_o)
  );
endmodule
