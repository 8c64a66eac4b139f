from pathlib import Path

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from support import EXHAUSTIVE, TOY, assert_lint_clean

from bincurve.interface.buses import BUSES


@pytest.mark.parametrize("bus", BUSES)
@pytest.mark.slow
@pytest.mark.ci
def test_with_the_bus_model(bus, generate, tmp_path, monkeypatch):
    path = generate("sect113r1", "word-serial", digit=29, bus=bus)
    assert_lint_clean(path)
    monkeypatch.syspath_prepend(Path(__file__).parent / "hardware")
    runner = get_runner("icarus")
    sources = [path / line for line in (path / "files.f").read_text().split()]
    where = {"hdl_toplevel": "bincurve_top", "build_dir": tmp_path, "timescale": ("1ns", "1ps")}
    runner.build(sources=sources, **where)
    results = runner.test("bus_bench", extra_env={"BUS": bus}, seed=1, **where)
    assert get_results(results) == (3, 0)


@pytest.mark.parametrize(
    ("curves", "preset", "options"),
    [
        ([TOY, EXHAUSTIVE[0]], "fast", {"randomize": True}),
        ([TOY], "microcoded", {"loadable": True}),
        ([TOY], "pdpa", {"affine": False, "check_result": False, "randomize": False}),
    ],
)
def test_every_kind_of_core_is_lint_clean_on_a_bus(curves, preset, options, generate):
    assert_lint_clean(generate(curves, preset, bus="axi4-lite", **options))
