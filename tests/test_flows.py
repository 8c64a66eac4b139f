"""`report` on the routed and ASIC targets, and `explore`."""

import csv
import json
import shlex
import signal
import subprocess
import sys
import time

import pytest
from distributed import LocalCluster
from matplotlib.figure import Figure
from support import TOY, cli, cli_json, in_ci, prime_order_curve, slow

import bincurve
from benchmarks.jobs import LIBERTY, Job
from bincurve.algebra import catalogue
from bincurve.explore import labels
from bincurve.explore.present import Mark, pareto_front
from bincurve.formats import manifest
from bincurve.interface.operations import BASE
from bincurve.measure import sta
from bincurve.measure import sweep as cluster_jobs
from bincurve.measure.report import Target
from bincurve.proofs.subject import Subject
from bincurve.tools import yosys

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "worker_dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
}


@pytest.mark.parametrize("target", [in_ci("ecp5"), slow("ice40")])
def test_place_and_route(target, generate):
    path = generate(TOY, "small", fabric="lut4")
    figures = cli_json("report", path, "--target", target, "--seed", "2")
    assert 20 < figures["fmax_mhz"] < 500
    path_ns = figures["critical_path"]["logic_ns"] + figures["critical_path"]["routing_ns"]
    assert path_ns == pytest.approx(1000 / figures["fmax_mhz"], rel=0.1)
    microseconds = figures["cycles"] / figures["fmax_mhz"]
    assert figures["area_time"] == pytest.approx(figures["luts"] * microseconds, rel=0.01)
    assert figures["ffs"] > 11 * TOY.m
    assert "synthesising" not in cli("report", path, "--target", target, "--seed", "2").stderr


@pytest.mark.slow
def test_a_design_that_does_not_fit_says_by_how_much(generate):
    path = generate("sect113r1", "bit-serial", fabric="lut4")
    done = cli("report", path, "--target", "ice40", "--device", "hx1k", status=1)
    assert "where there are 1280" in done.stderr
    assert (
        "time limit" in cli("report", path, "--target", "xc7", "--timeout", "0.01", status=1).stderr
    )
    assert (
        "no ecp5 device"
        in cli("report", path, "--target", "ecp5", "--device", "x", status=2).stderr
    )


def test_asic(generate):
    path = generate(TOY, "small", fabric="gates")
    figures = cli_json("report", path, "--target", "asic", "--liberty", LIBERTY)
    # In this library a NAND gate has the area 24, and a flip-flop 96.
    assert figures["gate_equivalents"] == round(figures["area"] / 24) > 4 * figures["ffs"] > 0
    assert 0.5 < figures["critical_path_ns"] < 10
    assert figures["energy_nj"] > 0
    assert "--liberty" in cli("report", path, "--target", "asic", status=2).stderr
    wrong = ("--liberty", path / "datasheet.md")
    assert "not a Liberty file" in cli("report", path, "--target", "asic", *wrong, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "fewest_bits"), [("tiny", 1000), ("stream", 1000), ("small", 0)]
)
def test_rams_are_counted_in_bits_beside_the_logic(preset, fewest_bits, generate):
    path = generate(TOY, preset, fabric="gates")
    figures = cli_json("report", path, "--target", "asic", "--liberty", LIBERTY)
    assert figures["ram_bits"] > fewest_bits if fewest_bits else figures["ram_bits"] == 0
    assert figures["energy_nj"] > 0


def test_the_energy_and_the_paths_of_a_circuit_worked_out_on_paper(tmp_path):
    (tmp_path / "cells.lib").write_bytes(LIBERTY.read_bytes())
    (tmp_path / "netlist.v").write_text(
        "module one (clk_i, d, q); input clk_i, d; output q;\n"
        "DFFPOSX1 flop (.CLK(clk_i), .D(d), .Q(q)); endmodule\n"
    )
    period, cells, _ = sta.analyse(tmp_path, "netlist.v", "one", 60)
    # The library's pJ for CLK to rise and to fall, and then the mean of D's and the mean of Q's.
    assert 1000 * cells["flop"].idle == pytest.approx(0.006865 + 0.11034, rel=0.1)
    assert 1000 * cells["flop"].internal == pytest.approx((0.0454 + 0.0884) / 2 + 0.02, rel=0.25)
    # Its only paths begin or end at a port.
    assert 0.1 < period < 0.4


@pytest.mark.slow
def test_with_a_bus_it_routes_the_top(generate):
    figures = cli_json(
        "report", generate(TOY, "bit-serial", fabric="lut4", bus="apb"), "--target", "ice40"
    )
    assert figures["luts"] > figures["core_luts"] + 50
    assert figures["ffs"] > figures["core_ffs"] + 3 * TOY.m


def test_pareto_front():
    points = [Mark("a", 1, 9), Mark("b", 2, 9), Mark("c", 2, 5), Mark("d", 3, 6), Mark("e", 4, 1)]
    assert [mark.label for mark in pareto_front(points)] == ["a", "c", "e"]


def test_the_labels_of_close_points_stay_apart():
    figure = Figure()
    axes = figure.subplots()
    axes.set(xlim=(0, 100), ylim=(0, 100))
    labels.place(figure, axes, [labels.Label("a long name", (x, 50), "C0", True) for x in (50, 52)])
    first, second = (text.get_window_extent() for text in axes.texts)
    assert not first.overlaps(second)


@pytest.mark.slow
def test_a_benchmark_that_ran_out_of_time_is_repeated_only_with_more():
    job = Job("bit-serial", 7, "words=9")
    first = job.measure(0.02)
    assert "stopped at the limit" in first["error"]
    assert job.measure(0.01) == first
    assert job.measure(600)["luts"] > 0
    assert job.measure(0.01)["luts"] > 0


@pytest.fixture
def sweep(tmp_path):
    (tmp_path / "toy.json").write_text(json.dumps(catalogue.to_row(TOY)))
    limit = str(bincurve.Design(TOY, "fewest-cycles", powers=0).cycles)
    where = ("--curve", tmp_path / "toy.json", "--target", "xc7", "-o", tmp_path / "sweep")
    return ("explore", *where, "--max-cycles", limit)


@pytest.mark.slow
def test_explore_resumes_after_a_kill(sweep, tmp_path):
    results = tmp_path / "sweep/results"
    with subprocess.Popen([sys.executable, "-m", "bincurve", *sweep, "--jobs", "1"]) as first:
        while not list(results.glob("*.json")):
            assert first.poll() is None
            time.sleep(0.02)
        first.send_signal(signal.SIGKILL)
    kept = {path: path.stat().st_mtime_ns for path in results.glob("*.json")}
    summary = cli_json(*sweep)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    with (tmp_path / "sweep/results.csv").open() as table:
        rows = list(csv.DictReader(table))
    measured = [row for row in rows if row["status"] == "measured"]
    assert 1 < len(measured) == summary["measured"] < len(rows)
    assert summary["area"] == min(int(row["luts"]) for row in measured)
    assert (tmp_path / "sweep/plot.png").read_bytes().startswith(b"\x89PNG")
    again = cli(*shlex.split(summary["command"])[1:], "--json", cwd=tmp_path)
    assert json.loads(again.stdout)["cycles"] == summary["cycles"]
    assert "another target" in cli(*sweep, "--target", "ecp5", status=2).stderr


@pytest.mark.slow
def test_explore_ranks_like_with_like_by_the_operation_that_is_needed(tmp_path):
    curve = prime_order_curve((7, 1, 0), 1, 9)
    (tmp_path / "c.json").write_text(json.dumps(catalogue.to_row(curve)))
    quickest = bincurve.Design(curve, "fewest-cycles", powers=0, operations="base")._spec.core
    where = ("--curve", tmp_path / "c.json", "--target", "xc7", "-o", tmp_path / "sweep")
    asked = ("explore", *where, "--operation", "base", "--bus", "apb", "--set", "randomize=true")
    asked += ("--set", "powers=0", "--max-cycles", quickest.cycles(BASE) + 3)
    summary = cli_json(*asked)
    made = json.loads(cli(*shlex.split(summary["command"])[1:], "--json", cwd=tmp_path).stdout)
    assert made["operations"]["base"] == summary["cycles"]
    folder = manifest.load(tmp_path / "core")
    assert (folder.bus, folder.options["randomize"], folder.options["wipe"]) == ("apb", True, True)
    assert "no measured design fits" in cli(*asked, "--max-ffs", "50", status=1).stderr
    assert "there is no option" in cli(*asked, "--set", "colour=red", status=2).stderr


@pytest.mark.slow
def test_explore_on_a_cluster_outlives_failed_jobs(sweep, tmp_path, monkeypatch):
    monkeypatch.setenv("BINCURVE_CACHE", str(tmp_path / "workers"))
    with LocalCluster(n_workers=1, threads_per_worker=2, scheduler_port=0, **LOOPBACK) as cluster:
        # The client can run no tool and has no cache, so every figure comes from the workers.
        monkeypatch.setenv("BINCURVE_CACHE", "/dev/null/none")
        remote = (*sweep, "--scheduler", cluster.scheduler_address)
        assert cli_json(*remote, "--timeout", "0.01", status=1)["failed"] > 1
        summary = cli_json(*remote)
    assert summary["measured"] > 1
    assert "failed" not in summary


def test_explore_refuses_a_cluster_with_no_workers_or_another_version(monkeypatch):
    monkeypatch.setattr(cluster_jobs, "_CONNECT_SECONDS", 2)
    with LocalCluster(n_workers=0, scheduler_port=0, **LOOPBACK) as cluster:
        arguments = ({"job": dict}, Target("xc7"), None, cluster.scheduler_address)
        with pytest.raises(bincurve.BincurveError, match="has no workers"):
            next(cluster_jobs.on_cluster(*arguments))
        cluster.scale(1)
        cluster.wait_for_workers(1)
        monkeypatch.setattr(cluster_jobs, "VERSION", "99")
        with pytest.raises(bincurve.BincurveError, match="needs bincurve 99, but it has"):
            next(cluster_jobs.on_cluster(*arguments))


@pytest.mark.parametrize(
    ("synthesis", "cell"), [("synth_ice40", "SB_RAM40_4K"), ("synth_ecp5", "TRELLIS_DPR16X4")]
)
def test_the_register_file_infers_ram(synthesis, cell, generate):
    folder = manifest.load(generate("sect113r1", "bit-serial", fabric="lut4"))
    # Up to the mapping of memories only.
    script = [yosys.read(folder.rtl()), f"{synthesis} -top {folder.core} -run :map_ffram"]
    Subject(folder).run([*script, f"select -assert-min 8 t:{cell}"], [])
