"""Measures a folder's RTL on a target."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from bincurve.errors import BadInput, CheckFailed, excerpt
from bincurve.formats.manifest import Folder
from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.measure import asic, route, xc7
from bincurve.simulation import key_ports, streams
from bincurve.simulation.core import Simulation
from bincurve.simulation.key_ports import StreamKeyPort
from bincurve.simulation.requests import Request
from bincurve.simulation.slot_checks import SlotChecks
from bincurve.tools import process

FABRIC_FOR = {"xc7": "lut6", "ecp5": "lut4", "ice40": "lut4", "asic": "gates"}


@dataclass(frozen=True)
class Target:
    name: str
    device: str | None = None
    seed: int = 1
    liberty: Path | None = None
    timeout: float = process.DEFAULT_TIMEOUT
    plain_rams: bool = False  # without the step of tools/ecp5_rams.py

    def __post_init__(self) -> None:
        if self.name not in FABRIC_FOR:
            raise BadInput(
                f"there is no target {excerpt(self.name)}; there are {', '.join(FABRIC_FOR)}"
            )
        if self.device and self.name not in route.FAMILIES:
            raise BadInput(f"--device is for {' and '.join(route.FAMILIES)}, not for {self.name}")
        if (self.liberty is None) == (self.name == "asic"):
            raise BadInput("the target asic, and no other, needs a cell library: --liberty FILE")
        if not 0 < self.timeout < 1e7:
            raise BadInput("--timeout must be above 0 and below 10,000,000 seconds")


def _typical_requests(folder: Folder) -> list[Request]:
    """With a scalar of full length and half weight."""
    return [
        Request(on, (2 << on.curve.m) // 3, on.domain.base, operation=each, point2=on.domain.base)
        for on in folder.curves
        for each in folder.operations
    ]


def simulated_intervals(folder: Folder) -> Mapping[Operation, float]:
    with streams.connected(folder) as top:
        found = {
            request.operation: streams.simulated_interval(top, request)
            for request in _typical_requests(folder)
        }
        slots = SlotChecks(folder, StreamKeyPort(top), folder.curves[0], Random(1))
        found |= {job: slots.simulated_interval(job) for job in folder.interface.key_jobs}
    return {operation: round(interval, 1) for operation, interval in found.items()}


def simulated_key_cycles(folder: Folder) -> dict[Operation, int]:
    """The latencies of the jobs on a key, on the slowest curve."""
    jobs = folder.interface.key_jobs
    if not jobs:
        return {}
    with key_ports.connected(folder) as port:
        by_curve = [SlotChecks(folder, port, on, Random(1)) for on in folder.curves]
        return {job: max(slots.simulated_latency(job) for slots in by_curve) for job in jobs}


def simulated_cycles(folder: Folder) -> dict[Operation, int]:
    """The latencies that the RTL shows."""
    requests = _typical_requests(folder)
    latencies = dict.fromkeys(folder.operations, 0)
    for request, reply in zip(requests, Simulation(folder)._run(requests), strict=True):
        if reply.result is None:
            raise CheckFailed(f"the core failed: {reply.problem}")
        latencies[request.operation] = max(latencies[request.operation], reply.result.cycles or 0)
    return latencies


def area_of(figures: Mapping[str, Any]) -> int:
    """To rank designs by. A bit of a RAM macro, with its periphery, counts as a gate equivalent."""
    return int(figures["luts"] or figures["gate_equivalents"] + figures.get("ram_bits", 0))


def report(folder: Folder, target: Target, *, by_unit: bool = False) -> dict[str, Any]:
    if target.liberty:
        figures = asic.measure(folder, target.liberty, target.timeout)
    elif family := route.FAMILIES.get(target.name):
        figures = route.measure(
            folder, family, target.device, target.seed, target.timeout, plain_rams=target.plain_rams
        )
    else:
        deadline = process.Deadline(target.timeout)
        figures = xc7.measure(folder, folder.measured_module, deadline.left())
        if folder.core and folder.bus:
            with_bus = xc7.measure(folder, folder.top, deadline.left())
            figures["bus_luts"] = with_bus["luts"] - figures["luts"]
            figures["bus_ffs"] = with_bus["ffs"] - figures["ffs"]
        if by_unit:
            figures["units"] = xc7.luts_by_unit(folder, deadline.left())
    latencies = simulated_cycles(folder) | simulated_key_cycles(folder)
    cycles = latencies[MULTIPLY]
    if len(latencies) > 1:
        figures["operations"] = {operation.name: each for operation, each in latencies.items()}
    # Where jobs overlap, a result costs only the cycles from one answer to the next.
    intervals = simulated_intervals(folder) if folder.interface.has_streams else latencies
    if folder.interface.has_streams:
        figures["intervals"] = {operation.name: each for operation, each in intervals.items()}
    if megahertz := figures.get("fmax_mhz"):
        figures["microseconds"] = round(cycles / megahertz, 3)
        figures["results_per_second"] = round(1e6 * megahertz / intervals[MULTIPLY])
        figures["area_time"] = round(area_of(figures) * round(intervals[MULTIPLY] / megahertz, 3))
    if "energy_per_cycle_nj" in figures:
        figures["energy_nj"] = round(intervals[MULTIPLY] * figures.pop("energy_per_cycle_nj"), 1)
    return {"target": target.name, "cycles": cycles, **figures}
