"""Files from each format's first release, which every later release must open. Never edit them."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest
from support import TOY, assert_verifies, cli_json

import bincurve
from bincurve.algebra import derivation
from bincurve.catalogue.options import PROTECTIONS
from bincurve.explore.store import Store
from bincurve.formats import folder_state, manifest
from bincurve.simulation import bus, driver, streams
from bincurve.simulation.driver_checks import DriverChecks
from bincurve.tools import gated_clocks

FORMAT_1 = Path(__file__).parent / "stored/format1"
TINY, STREAM = map(FORMAT_1.with_name, ("tiny", "stream"))


def stored_json(name):
    return json.loads(FORMAT_1.with_name(name).read_text())


def test_derived_keys():
    stored = stored_json("derived_keys.json")
    for row in stored["keys"]:
        curve = bincurve.curve(row["curve"])
        digest = derivation.label_digest(curve, row["label"].encode())
        d = derivation.slot_key(curve, int(stored["secret"], 16), row["uses"], digest)
        assert f"{d:x}" == row["key"]


def test_stream_packets_on_todays_rtl(generate):
    old = manifest.load(STREAM)
    anew = manifest.load(generate(old.curves[0].curve, "stream", **old.options))
    with streams.connected(anew) as top:
        for exchange in stored_json("stream_packets.json"):
            job = [int(word, 16) for word in exchange["job"].split()]
            (answer,) = top.exchange([job], 100_000)
            assert " ".join(f"{word:08x}" for word in answer.words) == exchange["answer"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["stream", "tag"])
def test_the_first_folder_of_a_preset(name):
    assert folder_state.inspect(FORMAT_1.with_name(name)).is_untouched
    assert_verifies(FORMAT_1.with_name(name))


def test_only_a_gated_clock_is_turned_into_an_enable():
    def changed(name):
        rtl = manifest.load(FORMAT_1.with_name(name)).rtl()
        return [path for path, text in gated_clocks.as_enables(rtl).items() if text != rtl[path]]

    assert changed("tag") == ["rtl/bincurve_gated_register.sv"]
    assert changed("stream") == []  # whose receiver has a parameter GATED too


def test_a_curve_file():
    assert bincurve.curve(FORMAT_1 / "curve.json") == TOY


def test_a_generated_folder_and_its_microcode():
    core = FORMAT_1 / "core"
    assert folder_state.inspect(core).is_untouched
    assert_verifies(core)
    expected = cli_json("mul", core, "--scalar", "5b")
    for program in ([core], [core / "program.hex", "--curve", FORMAT_1 / "curve.json"]):
        assert cli_json("trace", *program, "--scalar", "5b").items() >= expected.items()


@pytest.mark.slow
@pytest.mark.ci
def test_a_sweep(tmp_path):
    sweep = shutil.copytree(FORMAT_1 / "sweep", tmp_path / "sweep")
    (saved,) = (json.loads(path.read_text()) for path in sweep.glob("results/*.json"))
    assert Store(sweep, {"target": "xc7"}).get(saved["design"]) == saved["figures"]
    where = ("--curve", FORMAT_1 / "curve.json", "--target", "xc7", "-o", sweep)
    # With these options, few of the other designs need a slow search.
    where += ("--set=powers=0", "--set=multipliers=1", "--set=stages=2")
    assert cli_json("explore", *where, "--max-cycles", "1", status=1)["kept"] == 1
    as_then = [f"--set={option}=false" for option in PROTECTIONS]
    assert cli_json("explore", *where, *as_then, "--max-cycles", "1", status=1)["measured"] == 1
    assert ",measured,17,711," in (sweep / "results.csv").read_text()


def test_a_folder_with_a_bus_under_verify_and_prove():
    assert_verifies(FORMAT_1 / "bus_core")
    verdicts = cli_json("prove", FORMAT_1 / "bus_core")["properties"]
    assert {verdict["status"] for verdict in verdicts} == {"proved"}
    assert any(verdict["property"].startswith("square") for verdict in verdicts)


def assert_old_driver_runs(old, new_path):
    anew, (on,) = manifest.load(new_path), old.curves
    with bus.connected(anew) as top, driver.running([driver.compiled(old)], top) as running:
        checks = DriverChecks(old, running, on, Random(1), None)
        for check in checks.all():
            if check.since <= old.driver_revision:
                checks.prepare()
                check.run()
        checks.prepare()
        assert running.call("multiply", b"\1", None) == (0, bytes([4, on.curve.gx, on.curve.gy]))


def test_the_first_driver_on_the_same_core_generated_anew(generate):
    old = manifest.load(FORMAT_1 / "bus_core")
    assert_old_driver_runs(old, generate(TOY, old.preset, bus=old.bus, **old.options))


def test_tinys_first_folder_and_its_driver_on_todays_rtl(generate):
    old = manifest.load(TINY)
    assert folder_state.inspect(TINY).is_untouched
    assert_verifies(TINY)
    assert_old_driver_runs(old, generate(old.curves[0].curve, "tiny", bus=old.bus, **old.options))
