"""Each fault is planted in a generated folder, and the command that should find it exits 1."""

import json
import re

import pytest
from support import EXHAUSTIVE, TOY, cli, cli_json, edit, run_testbench, slow, small_curve

from bincurve.formats import manifest

OCTET = small_curve((8, 4, 3, 1, 0), 0x20, 0x53)
DESIGNS = {
    "apb": (TOY, "hpecc", {"bus": "apb"}),
    "wishbone": (TOY, "hpecc", {"bus": "wishbone"}),
    "axi": (TOY, "hpecc", {"bus": "axi4-lite"}),
    "checked": (TOY, "fast", {"bus": "apb"}),
    "bare": (TOY, "hpecc", {}),
    "small": (OCTET, "small", {"digit": 1}),
    "two curves": ([TOY, EXHAUSTIVE[0]], "hpecc", {}),
    "processor": (TOY, "microcoded", {}),
}


@pytest.fixture
def planted(generate):
    def plant(design, file, *changes):
        curve, preset, options = DESIGNS[design]
        path = generate(curve, preset, **options)
        target = path / (file if "/" in file else f"rtl/bincurve_{file}.sv")
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            edit(target, old, new)
        return path

    return plant


def failed_proofs(path):
    verdicts = cli_json("prove", path, status=1)["properties"]
    return "\n".join(f"{v['property']} {v['detail']}" for v in verdicts if v["status"] == "failed")


@pytest.mark.parametrize(
    ("design", "module", "old", "new"),
    [
        slow("apb", "apb", "read_data_i};", "read_data_i ^ 32'(s_apb_paddr == 12'h500)};"),
        ("wishbone", "wishbone", "{!refused_i, refused_i,", "{1'b1, 1'b0,"),
        ("axi", "registers", "irq_status_q && irq_enable_q", "irq_status_q"),
        slow("apb", "registers", ".clear_i(stop)", ".clear_i(rst_i)"),
        slow("wishbone", "registers", "if (rst_i) irq_enable_q", "if (1'b0) irq_enable_q"),
        slow("axi", "registers", "is_operand && busy", "1'b0"),
    ],
)
def test_verify_and_the_testbench_find_a_fault_in_the_top(design, module, old, new, planted):
    path = planted(design, module, old, new)
    assert any("over the bus" in text for text in cli_json("verify", path, status=1)["failures"])
    assert run_testbench(path).returncode == 1


@pytest.mark.parametrize(
    ("design", "file", "old", "new", "failure"),
    [
        ("apb", "operand", " && strobes_i[low/8%4]", "", "byte strobes"),
        ("apb", "registers", "stop || taken),", "stop),", "scalar is cleared"),
        slow("apb", "registers", ">= WORDS ? '0", ">= WORDS ? 32'd4", "values out of range"),
        slow("apb", "registers", "data != COMMAND_ABORT", "(data | 8) != COMMAND_ABORT", "busy"),
        slow(
            "apb", "registers", "{8{strobes_i[2]}}", "{8{strobes_i[2] | &strobes_i[1:0]}}", "strobe"
        ),
        ("axi", "axi4_lite", "(s_axi_rvalid && s_axi_rready)", "s_axi_rvalid", "over the bus"),
        slow("apb", "driver/bincurve_registers.h", "REG_Y 0x300u", "REG_Y 0x200u", "the driver"),
        ("apb", "driver/bincurve.h", "#include <stdint.h>", "#error", "compiling the driver"),
    ],
)
def test_verify_finds_a_fault_in_the_top_or_the_driver(design, file, old, new, failure, planted):
    failures = cli_json("verify", planted(design, file, old, new), status=1)["failures"]
    assert any(failure in text for text in failures), failures


@pytest.mark.slow
def test_verify_finds_a_program_that_shows_the_scalar(generate, tmp_path):
    (tmp_path / "leak.s").write_text("OUT k, k\n")
    path = generate(TOY, "microcoded", loadable=True, bus="apb")
    assert cli_json("verify", path, "--program", tmp_path / "leak.s", status=1)["failed"]
    verdicts = {v["property"]: v["status"] for v in cli_json("prove", path)["properties"]}
    assert not any("never shows" in title for title in verdicts)
    assert verdicts["the program keeps the scalar out of its results"] == "does not hold"
    assert verdicts["no operand influences when out_valid_o rises"] == "does not hold"
    assert "can read the scalar" in (path / "datasheet.md").read_text()
    edit(path / "manifest.json", '"constant_time": false', '"constant_time": true')
    assert "no operand influences" in failed_proofs(path)


def delay_after(event, delayed="k_i[0]"):
    """Edits for the core: once the event has happened, some requests wait one more cycle."""
    return (
        "  assign in_ready_o",
        f"""  logic armed, waited;
  logic [9:0] stalls;
  always_ff @(posedge clk_i) begin
    stalls <= !rst_i && out_valid_o ? stalls + 1'b1 : '0;
    armed <= !rst_i && (armed || {event});
    waited <= in_valid_i;
  end
  assign in_ready_o""",
        "      .in_valid_i,",
        f"      .in_valid_i(in_valid_i && (waited || !(armed && {delayed}))),",
    )


@pytest.mark.parametrize(
    ("design", "changes", "history"),
    [
        ("bare", delay_after("(out_valid_o && !out_ready_i)"), "stall, take"),
        ("bare", delay_after("&stalls"), "stall, take"),
        ("bare", delay_after("(out_valid_o && in_valid_i)"), "result"),
        ("bare", delay_after("out_valid_o", delayed="1'b1"), "result, take"),
        ("bare", delay_after("(status_o == 2)", delayed="1'b1"), "result"),
        ("two curves", delay_after("(in_ready_o && curve_i)"), "request on curve 1"),
    ],
)
@pytest.mark.slow
@pytest.mark.ci
def test_prove_finds_a_delay_that_needs_a_history(design, changes, history, planted):
    failures = failed_proofs(planted(design, "core", *changes))
    assert re.search(f"no operand influences .*after: reset, .*{history}", failures), failures


def test_prove_finds_a_wrong_unit_under_another_name(planted):
    path = planted("bare", "square", "W'(a_i);", "W'(a_i ^ a_i[2]);", "bincurve_square", "twice")
    edit(path / "rtl/bincurve_datapath.sv", "bincurve_square", "twice")
    assert "square is right" in failed_proofs(path)

    edit(path / "rtl/bincurve_datapath.sv", "u_square_", "u_other_")
    assert re.search(r"no u_square_\w+, a square\n.*square is right", failed_proofs(path))


def test_the_units_of_a_folder_that_lists_none_are_found_as_it_is_loaded(generate):
    path = generate(TOY, "fastest")
    listed, entries = manifest.load(path).units, json.loads((path / "manifest.json").read_text())
    del entries["units"]
    (path / "manifest.json").write_text(json.dumps(entries))
    assert manifest.load(path).units == listed
    assert {"mul_parallel", "square"} <= set(listed.values())


@pytest.mark.parametrize(
    ("design", "module", "old", "new", "failure"),
    [
        # Wrong for one pair of basis elements, and for one operand in 2^7.
        ("bare", "mul_parallel", "(reduced), .q", "(reduced ^ M'(a_i[3] & b_i[5])), .q", "is not"),
        ("bare", "tile", "(product),", "(product ^ (a_i[3] & b_i[5])),", "a = 0x8, b = 0x20"),
        ("bare", "tile", "(product),", "(product ^ &a_i),", "not a linear or bilinear"),
        ("bare", "shell", "(out_valid_o && out_ready_i)", "out_valid_o", "held until .*trace.vcd"),
        ("bare", "shell", " && status == OK", "", "outputs are zero"),
        ("bare", "sequencer", "rst_i || step_done", "step_done", "reset leads to idle"),
        ("bare", "key", "== '1;", "== '1 || &lower_bits_q;", "no operand influences"),
        ("bare", "key", "position_nq == '1;", "1'b0;", "every request .* still low"),
        ("bare", "core", "wire rst_i,", "wire rst_i, test_i,", "differs in test_i"),
        ("wishbone", "registers", "default: window = '0;", "default: window = k;", "passes K"),
        ("apb", "registers", "(writes && register == X)", "(writes && address_i[8])", "passes K"),
        slow("axi", "registers", "= irq_status_q &&", "= (irq_status_q ^ k[0]) &&", "passes K"),
        # With its parity wrong for half of all scalars, the fault status would show one bit.
        ("checked", "operand", "{~^data_i[low%32+:W],", "{~^data_i[low%32+1+:W-1],", "passes K"),
        slow("small", "digits", "other_a_i};", "other_a_i ^ other_a_i[5]};", "mul_serial is right"),
        slow(
            "small",
            "mul_serial",
            "b_q <= STORED_PRESET;",
            "b_q <= STORED_PRESET ^ 1;",
            "mul_serial is right",
        ),
        (
            "small",
            "mul_serial",
            ".clear_i(!last), .load_i(1'b1)",
            ".clear_i(1'b0), .load_i(last)",
            "clear between",
        ),
        slow("small", "mul_serial", "more ? sum_d : '0", "more || last ? sum_d : '0", "is right"),
        ("small", "digits", "more_o && !all_zero_o", "more_o && digit_o != '0", "is zero .* bit"),
        ("small", "datapath", "(product_start_i)", "(product_start_i || test_z1_zero_i)", "busy"),
        slow(
            "small",
            "datapath",
            "      .wipe_i,",
            ".wipe_i(wipe_i || write_enable_i),",
            "wipe_i may",
        ),
        ("processor", "mul_normal", "WAYS) : '0", "WAYS) : sum_q", "mul_normal is right"),
    ],
)
def test_prove_finds_a_fault(design, module, old, new, failure, planted):
    failures = failed_proofs(planted(design, module, old, new))
    assert re.search(failure, failures), failures


def test_a_key_dependent_program_is_called_so(generate):
    path = generate(TOY, "microcoded", program="affine")
    assert re.search(r"depends on the key .* k = 0x1 takes \d+ cycles", cli("prove", path).stdout)
    edit(path / "manifest.json", '"constant_time": false', '"constant_time": true')
    assert "no operand influences" in failed_proofs(path)
