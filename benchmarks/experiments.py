"""Measurements other than `report`'s. Each gives rows for a table, cached by the RTL it ran on."""

import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bincurve
from benchmarks import faults, mutants, schedules
from benchmarks.jobs import Job, curve_for
from bincurve.backends.processor.model import Model
from bincurve.emit import folder
from bincurve.emit.spec import Spec
from bincurve.emit.write import write_folder
from bincurve.interface.buses import BUSES
from bincurve.tools import cache

Row = list[Any]

FAULT_RUNS = 10_000
FAULT_CURVE = "sect113r1"
MUTANTS = 50
MUTATED = {
    **{f"`{preset}`": (preset, 7, {}) for preset in ("fast", "balanced", "fastest", "microcoded")},
    # Only with this many digits has `small` the datapath that it has at full size.
    "`small digit=1`": ("small", 9, {"digit": 1}),
    **{f"the {bus} wrapper": ("fastest", 7, {"bus": bus}) for bus in BUSES},
}


def on_core(kind: str, spec: Spec, measure: Callable[[Path], Any]) -> Any:
    files = {name: data for name, data in folder.contents(spec).items() if name.startswith("rtl/")}

    def make(work: Path) -> dict[str, Any]:
        write_folder(work / "core", folder.contents(spec), force=False)
        return {"value": measure(work / "core")}

    return cache.figures("benchmarks", kind, files, make)["value"]


def simulated_cycles(spec: Spec, k: int) -> int:
    def measure(path: Path) -> int:
        curve, result = spec.curves[0], bincurve.simulate(path).multiply(k)
        assert (result.x, result.y) == curve._group.multiply(k, curve._base_point)
        return result.cycles

    return on_core(f"cycles {k}", spec, measure)


def half_weight(m: int) -> int:
    return (2 << m) // 3


def ladder_schedules() -> list[Row]:
    return [
        [
            title,
            spec.core.plan.entries[0].program.cycles_per_bit,
            papers,
            simulated_cycles(spec, half_weight(163)),
        ]
        for title, papers, spec in schedules.table_2()
    ]


def instruction_profile(program: str, m: int) -> Row:
    """Cycles by instruction from the model, whose total must be the RTL's."""
    spec = Job("microcoded", m, f"program={program}").design()._spec
    core = spec.core
    model = Model(core.hardware, core.image.words, half_weight(m), spec.request.domains[0].base)
    for _ in model.run(10**8):
        pass
    assert model.cycles == simulated_cycles(spec, half_weight(m))
    counts = [model.profile[name] for name in ("NOP", "XOR", "MUL", "ROTL", "TFR", "SHFR")]
    counts.append(sum(model.profile[name] for name in ("JKZ", "JCZ", "JMP")))
    return [*counts, model.cycles - sum(counts), model.cycles]


def fault_rows(preset: str) -> list[Row]:
    rows = []
    for check in ("false", "true"):
        spec = Job(preset, FAULT_CURVE, f"check-result={check}").design()._spec
        tallies = on_core(
            f"faults {FAULT_RUNS}", spec, lambda path: faults.campaign(path, FAULT_RUNS)
        )
        for kind, title in (("flip", "flip a bit"), ("zero", "zero a register")):
            counts = [tallies[kind].get(outcome, 0) for outcome in faults.OUTCOMES]
            rows.append([f"`{preset}`", check, title, *counts])
    return rows


def mutant_row(title: str) -> tuple[Row, list[str]]:
    preset, degree, options = MUTATED[title]
    spec = bincurve.Design(curve_for(degree), preset, **options)._spec
    caught, survivors = on_core(
        f"mutants {MUTANTS}", spec, lambda path: mutants.campaign(path, MUTANTS)
    )
    counts = [*(caught.get(kind, 0) for kind in ("verify", "prove", "harmless")), len(survivors)]
    return [title, sum(counts), *counts], survivors


def command_times() -> list[Row]:
    """Wall-clock seconds of whole commands, from an empty cache."""
    with tempfile.TemporaryDirectory() as scratch:

        def timed(title: str, arguments: str, simulator: str = "verilator") -> Row:
            settings = [f"BINCURVE_CACHE={scratch}/cache", f"BINCURVE_SIMULATOR={simulator}"]
            command = ["env", *settings, sys.executable, "-m", "bincurve", *arguments.split()]
            start = time.monotonic()
            subprocess.run(command, cwd=scratch, check=True, capture_output=True)
            return [title, f"{time.monotonic() - start:.1f}"]

        return [
            timed("`generate`, B-163 `fast`", "generate --curve B-163 -o a"),
            timed("`generate`, B-571 `fast`", "generate --curve B-571 -o b"),
            timed("`generate`, B-233 `pdpa`", "generate --curve B-233 --preset pdpa -o b"),
            timed(
                "`generate`, B-571 `microcoded`", "generate --curve B-571 --preset microcoded -o b"
            ),
            timed("first `mul`, B-163 `fast`, CXXRTL", "mul a --scalar 5", "cxxrtl"),
            timed("first `mul`, B-163 `fast`, Verilator", "mul a --scalar 5"),
            timed("later `mul`", "mul a --scalar 7"),
            timed("`prove`, B-163 `fast`", "prove a"),
            timed(
                "`generate`, B-163 `bit-serial`", "generate --curve B-163 --preset bit-serial -o b"
            ),
            timed("`prove`, B-163 `bit-serial`", "prove b"),
        ]


def openssl_microseconds() -> float:
    command = ["openssl", "speed", "-seconds", "1", "ecdhb163"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return 1e6 / float(text.split()[-1])


def processor_name() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.machine()
