"""The folder's own testbench in four states: on the RTL at a real size, and on gates."""

import shutil
from pathlib import Path

import pytest
from support import TOY, in_ci, prime_order_curve, slow, tool

from benchmarks.jobs import LIBERTY
from bincurve.catalogue.presets import PRESETS
from bincurve.formats import manifest
from bincurve.measure import asic

DEBIANS_ICARUS = Path("/usr/bin/iverilog")  # version 11, the oldest that the RTL must suit
CELL_MODELS = LIBERTY.with_suffix(".v")
PRIME_ORDER = prime_order_curve((7, 1, 0), 1, 9)

# Icarus takes minutes for a whole testbench at a real size. Its hangs come in the first cycles.
EARLY_END = """
module early_end;
  initial #700 begin $display("STILL RUNNING"); $finish; end
endmodule
"""
AT_A_REAL_SIZE = [
    ("fast", {}),
    ("balanced", {"operations": "all", "bus": "apb"}),
    ("small", {}),
    ("tiny", {"operations": "all"}),
    ("microcoded", {"bus": "wishbone"}),
    slow("fastest", {"operations": "all"}),
    slow("tag", {}),
    slow("fast", {"method": "tau"}),
    *(slow(name, {}) for name in ("hpecc", "llecc", "bit-serial", "word-serial")),
]


def simulated(icarus, path, *sources, seconds):
    program = path.with_suffix(".vvp")
    tool(icarus, "-g2012", "-o", program, *sources, "tb/bincurve_tb.sv", cwd=path)
    return tool("timeout", "-s", "KILL", seconds, Path(icarus).with_name("vvp"), program).stdout


@pytest.fixture
def old_icarus():
    if not DEBIANS_ICARUS.exists():
        pytest.skip("the system has no Icarus of its own")
    return DEBIANS_ICARUS


@pytest.mark.parametrize(("preset", "options"), AT_A_REAL_SIZE, ids=str)
def test_debians_icarus_starts_at_a_real_size(preset, options, old_icarus, generate):
    path = generate("K-163" if "method" in options else "sect113r1", preset, **options)
    (path / "end.sv").write_text(EARLY_END)
    assert "STILL RUNNING" in simulated(old_icarus, path, "-f", "files.f", "end.sv", seconds=200)


@pytest.mark.slow
@pytest.mark.parametrize("icarus", [DEBIANS_ICARUS, shutil.which("iverilog")], ids=str)
def test_the_whole_testbench_at_a_real_size(icarus, generate):
    path = generate("sect113r1", "balanced")
    assert "PASS" in simulated(icarus, path, "-f", "files.f", seconds=1800)


@pytest.mark.parametrize("preset", ["fast", "small", "fastest", "microcoded"])
def test_the_whole_testbench_under_debians_icarus(preset, old_icarus, generate):
    path = generate(TOY, preset, bus="apb")
    assert "PASS" in simulated(old_icarus, path, "-f", "files.f", seconds=60)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "options"),
    [("fast", {"method": "tau"}), ("balanced", {}), ("fastest", {}), ("tiny", {})],
    ids=str,
)
def test_every_operation_under_debians_icarus(preset, options, old_icarus, generate):
    """It hangs only when the unit with two chained `always_comb` blocks starts to work."""
    path = generate(prime_order_curve((5, 2, 0), 1, 1), preset, operations="all", **options)
    assert "PASS" in simulated(old_icarus, path, "-f", "files.f", seconds=300)


@pytest.mark.parametrize("preset", ["hpecc", "bit-serial"])
def test_arithmetic_mod_n_needs_no_wipe_to_leave_x(preset, generate):
    path = generate(PRIME_ORDER, preset, operations="scalar-divide,scalar-mac")
    assert "PASS" in simulated(shutil.which("iverilog"), path, "-f", "files.f", seconds=60)


NETLISTS = [
    slow("tag", {"x_only": True, "reset": "async-low"}),
    ("fast", {}),
    *(in_ci(name, {}) for name in ("tag", "stream")),
    *(slow(name, {}) for name in PRESETS if name not in ("fast", "tag", "stream")),
    slow("tiny", {"operations": "scalar-mac", "width": 8}),
    slow("fast", {"operations": "all", "bus": "axi4-lite"}),
    slow("fastest", {"operations": "all"}),
    slow("word-serial", {"operations": "all"}),
    slow("microcoded", {"bus": "apb"}),
]


@pytest.mark.parametrize(("preset", "options"), NETLISTS, ids=str)
def test_the_netlist_passes_in_four_states(preset, options, generate):
    """Gates turn X into X where an `if` does not, and start with no value from an `initial`."""
    curve = prime_order_curve((4, 1, 0), 8, 9) if preset == "tiny" else PRIME_ORDER
    folder = manifest.load(generate(curve, preset, fabric="gates", **options))
    netlist = asic.Mapped(folder, LIBERTY, 900).path / "netlist.v"
    sources = (netlist, CELL_MODELS, *folder.path.glob("rtl/*_clock_gate.sv"))
    assert "PASS" in simulated(shutil.which("iverilog"), folder.path, *sources, seconds=900)
