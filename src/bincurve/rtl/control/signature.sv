// The parities of M bits, by their position modulo 7. Combinational.
module bincurve_signature #(
    parameter int M = 4
) (
    input  wire  [M-1:0] bits_i,
    output logic [  6:0] signature_o
);
  localparam int W = 7;
  localparam int GROUP_W = 6 * W;  // a LUT's worth for each bit of the signature
  localparam int GROUPS = (M + GROUP_W - 1) / GROUP_W;

  logic [GROUPS*W-1:0] parts, parts_lut;

  genvar group;
  generate
    for (group = 0; group < GROUPS; group++) begin : g_group
      logic [W-1:0] part;

      always_comb begin
        part = '0;
        for (int i = 0; i < GROUP_W; i += W) begin
          part = part ^ W'({{W{1'b0}}, bits_i} >> (GROUP_W * group + i));
        end
      end

      assign parts_lut[W*group+:W] = part;
    end
  endgenerate

  bincurve_lut_edge #(.W(GROUPS * W)) u_edge (.d_i(parts_lut), .d_o(parts));

  always_comb begin
    signature_o = '0;
    for (int n = 0; n < GROUPS; n++) signature_o = signature_o ^ parts[W*n+:W];
  end
endmodule
