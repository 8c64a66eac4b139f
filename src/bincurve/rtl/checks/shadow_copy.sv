// The register of a shadow. It has the same inputs as the register that it checks, so synthesis would
// merge the two, and the check would be gone without a word. Each tool is told in its own way:
//   Vivado and Yosys     dont_touch and keep_hierarchy
//   Quartus              preserve and dont_merge
//   Synplify             syn_preserve and syn_hier
//   Design Compiler      the script below, which it reads with the source
(* dont_touch = "yes", keep_hierarchy = "yes", syn_hier = "hard", syn_preserve = 1 *)
module bincurve_shadow_copy #(
    parameter int W = 1,
    parameter logic [W-1:0] CLEARED = '0
) (
    input  wire          clk_i,
    input  wire          clear_i,
    input  wire          load_i,
    input  wire  [W-1:0] d_i,
    output logic [W-1:0] q_o
);
  // synopsys dc_tcl_script_begin
  // set_ungroup [current_design] false
  // set_boundary_optimization [current_design] false
  // set_register_merging [current_design] false
  // synopsys dc_tcl_script_end

  (* preserve, dont_merge, syn_preserve = 1 *)
  logic [W-1:0] copy_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) copy_q <= CLEARED;
    else if (load_i) copy_q <= d_i;
  end

  assign q_o = copy_q;
endmodule
