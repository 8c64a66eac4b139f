"""Measurements other than `report`'s. Each takes the job that names its core, and gives figures."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bincurve
from benchmarks import faults, key_faults, mutants, schedules, software
from benchmarks.jobs import Job, curve_for
from bincurve.backends.processor.model import Model
from bincurve.emit import folder
from bincurve.emit.spec import Spec
from bincurve.emit.write import write_folder
from bincurve.formats.manifest import Folder
from bincurve.interface import keys
from bincurve.interface.operations import Operation
from bincurve.leakage.assessment import assess
from bincurve.leakage.stored_key import assess_key
from bincurve.measure import report
from examples.soc.run import exchange

Row = list[Any]
Figures = dict[str, Any]

FAULT_RUNS = 10_000
MUTANTS = 50
TRACES = 3000
KEY_TRACES, FEW_KEY_TRACES = 10_000, 1000
KEY_FAULT_RUNS = 2000


def simulated_cycles(spec: Spec, k: int) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        write_folder(Path(scratch, "core"), folder.contents(spec), force=False)
        result = bincurve.simulate(Path(scratch, "core")).multiply(k)
    curve = spec.curves[0]
    assert (result.x, result.y) == curve._group.multiply(k, curve._base_point)
    return result.cycles


def half_weight(m: int) -> int:
    return (2 << m) // 3


def ladder_schedules(job: Job) -> Figures:
    rows = [
        [
            title,
            spec.core.plan.entries[0].program.cycles_per_bit,
            papers,
            simulated_cycles(spec, half_weight(163)),
        ]
        for title, papers, spec in schedules.table_2()
    ]
    return {"rows": rows}


def instruction_profile(job: Job) -> Figures:
    """Cycles by instruction from the model, whose total must be the RTL's."""
    spec = job.design()._spec
    core, k = spec.core, half_weight(spec.m)
    model = Model(core.hardware, core.image.words, k, spec.request.domains[0].base)
    for _ in model.run(10**8):
        pass
    assert model.cycles == simulated_cycles(spec, k)
    counts = [model.profile[name] for name in ("NOP", "XOR", "MUL", "ROTL", "TFR", "SHFR")]
    counts.append(sum(model.profile[name] for name in ("JKZ", "JCZ", "JMP")))
    return {"rows": [[*counts, model.cycles - sum(counts), model.cycles]]}


def _tallied(campaign: faults.Campaign) -> Figures:
    return {
        kind: {**{name: tally.outcomes[name] for name in faults.OUTCOMES}, "causes": tally.causes}
        for kind, tally in campaign.items()
    }


def core_faults(job: Job) -> Figures:
    """By operation: those that the job adds, or else `multiply`."""
    with job.generated() as core:
        return {
            f"`{operation.name}`": _tallied(faults.on_operation(core, FAULT_RUNS, operation))
            for operation in core.operations[1:] or core.operations
        }


def stream_faults(job: Job) -> Figures:
    with job.generated() as core:
        return {"16 jobs at once": _tallied(faults.on_streams(core, FAULT_RUNS, core.operations))}


def stream_jobs(job: Job) -> Figures:
    """Each job's latency and interval, as the RTL shows them."""
    with job.generated() as core:
        latencies = report.simulated_cycles(core) | report.simulated_key_cycles(core)
        intervals = report.simulated_intervals(core)
    return {
        "rows": [[f"`{each.name}`", latencies[each], round(intervals[each])] for each in latencies]
    }


def software_rates(job: Job) -> Figures:
    rates = software.rates(curve_for(str(job.curves)))
    return {"rows": [[name, round(rate)] for name, rate in rates.items()], "cpu": processor_name()}


def wrapper_faults(job: Job) -> Figures:
    with job.generated() as core:
        return {"the wrapper alone": _tallied(faults.on_wrapper(core, FAULT_RUNS))}


def signature_faults(job: Job) -> Figures:
    with job.generated() as core:
        return {"a whole signature": _tallied(faults.on_signature(core, FAULT_RUNS))}


def mutant_outcomes(job: Job) -> Figures:
    with job.generated() as core:
        caught, survivors = mutants.campaign(core.path, MUTANTS)
    counts = [*(caught[kind] for kind in ("verify", "prove", "harmless")), len(survivors)]
    return {"rows": [[sum(counts), *counts]], "survivors": survivors}


def leakage(job: Job) -> Figures:
    with job.generated() as core:
        return assess(core, core.curves[0], TRACES).figures()


def _key_leakage(job: Job, use: Operation, traces: int) -> Figures:
    with job.generated() as core:
        return assess_key(core, core.curves[0], traces, use).figures()


def dstu_key_leakage(job: Job) -> Figures:
    return _key_leakage(job, keys.DSTU_SIGN, KEY_TRACES)


def ecdsa_key_leakage(job: Job) -> Figures:
    return _key_leakage(job, keys.ECDSA_SIGN, KEY_TRACES)


def ecdh_key_leakage(job: Job) -> Figures:
    return _key_leakage(job, keys.ECDH, FEW_KEY_TRACES)


def take_out_the_refresh(core: Folder) -> None:
    source = core.path / "rtl" / f"{core.name}_vault.sv"
    with_refresh = source.read_text()
    source.write_text(with_refresh.replace("(puts && (takes_entropy || ", "(puts && ("))
    assert source.read_text() != with_refresh


def unrefreshed_key_leakage(job: Job) -> Figures:
    with job.generated() as core:
        take_out_the_refresh(core)
        return assess_key(core, core.curves[0], FEW_KEY_TRACES, keys.DSTU_SIGN).figures()


def slot_faults(job: Job) -> Figures:
    with job.generated() as core:
        return _tallied(key_faults.campaign(core, KEY_FAULT_RUNS))


def system_calls(job: Job) -> Figures:
    """The example system's CPU cycles for each call of the driver."""
    with tempfile.TemporaryDirectory() as scratch:
        return exchange(Path(scratch), str(job.curves), job.preset, **job.settings)


def machine(job: Job) -> Figures:
    return {
        "rows": command_times(),
        "openssl": 1e6 / software.openssl_rate("ecdhb163"),
        "cpu": processor_name(),
        "cores": os.cpu_count(),
    }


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


def processor_name() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.machine()
