"""Synthesis, placement and routing for Lattice's ECP5 and iCE40, with nextpnr."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from bincurve.errors import BadInput, CheckFailed, DoesNotFit, OutOfTime, ToolMissing, excerpt
from bincurve.formats.manifest import Folder
from bincurve.measure import pins
from bincurve.measure.netlist import Bit, Cell, Netlist
from bincurve.tools import cache, ecp5_rams, gated_clocks, process, progress, yosys


@dataclass(frozen=True)
class Family:
    name: str
    synthesis: str
    devices: Mapping[str, Sequence[str]]  # nextpnr's flags; the first is the default
    luts_in: Mapping[str, int]
    flip_flop: str
    block_ram: str

    def device(self, given: str | None) -> str:
        device = (given or next(iter(self.devices))).lower()
        if device not in self.devices:
            raise BadInput(
                f"there is no {self.name} device {excerpt(given)}; "
                f"there are {', '.join(self.devices)}"
            )
        return device


ECP5 = Family(
    "ecp5",
    "synth_ecp5 -nowidelut",
    {
        size: (f"--{size}", "--package", "CABGA381", "--speed", "8")
        for size in ("85k", "45k", "25k")
    },
    # As nextpnr counts them: a 16 x 4 RAM takes four LUTs, and two more to write.
    {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6},
    "TRELLIS_FF",
    "DP16KD",
)
ICE40 = Family(
    "ice40",
    "synth_ice40",
    {
        device: (f"--{device}", "--package", package)
        for device, package in (("hx8k", "ct256"), ("up5k", "sg48"), ("hx1k", "tq144"))
    },
    {"SB_LUT4": 1},
    "SB_DFF",
    "SB_RAM40",
)
FAMILIES = {family.name: family for family in (ECP5, ICE40)}


def tool(family: str, function: str) -> tuple[list[str], str]:
    """The command that runs one of the family's programs, and its version."""
    package = f"yowasp_nextpnr_{family}"
    try:
        version = metadata.version(package)
    except metadata.PackageNotFoundError as error:
        raise ToolMissing(
            f'nextpnr was not found; install it with `pip install ".[route]"` in a checkout, '
            f"or with `pip install {package.replace('_', '-')}`"
        ) from error
    runner = f"import sys, {package} as tools; sys.exit(tools.run_{function}(sys.argv[1:]))"
    return [sys.executable, "-P", "-c", runner], f"nextpnr {version}"


class Route:
    """One run's settings. Its files are named relative to the work folder, as WebAssembly needs."""

    def __init__(
        self,
        family: Family,
        device: str | None,
        seed: int,
        inputs: cache.Files,
        before_luts: Sequence[str] = (),
    ) -> None:
        """`before_luts` are Yosys commands to run just before the logic is mapped."""
        self.family, self.inputs = family, inputs
        self.device = family.device(device)
        self.command, version = tool(family.name, f"nextpnr_{family.name}")
        self.flags = [*family.devices[self.device], "--seed", str(seed), "--timing-allow-fail"]
        synthesis = f"{family.synthesis} -top {pins.TOP}"
        in_halves = [f"{synthesis} -run :map_luts", *before_luts, f"{synthesis} -run map_luts:"]
        steps = in_halves if before_luts else [synthesis]
        if ecp5_rams.WIRE_FILE in inputs:
            before = [f"hierarchy -top {pins.TOP}", *ecp5_rams.BEFORE_SYNTHESIS]
            steps = [*before, *steps, *ecp5_rams.AFTER_SYNTHESIS]
        self.script = [
            yosys.read(inputs),
            *steps,
            *yosys.FLATTEN_ALL,
            "write_json netlist.json",
        ]
        self.tools = f"{yosys.version()}, {version}"
        self.key = "\n".join([self.tools, *self.script, *self.flags])

    def synthesise(self, work: Path, timeout: float) -> dict[str, Any]:
        progress.report(f"synthesising for {self.family.name}")
        yosys.run(self.script, "synthesis", work, timeout)
        return self._area(Netlist(work / "netlist.json", pins.TOP))

    def run(self, work: Path, timeout: float, *more_flags: str) -> dict[str, Any]:
        deadline = process.Deadline(timeout)
        area = self.synthesise(work, deadline.left())
        progress.report(f"placing and routing on {self.device}")
        files = ["--json", "netlist.json", "--report", "report.json", *more_flags]
        try:
            status, log = process.attempt(
                [*self.command, *self.flags, *files], "place and route", work, deadline.left()
            )
        except OutOfTime as error:
            raise OutOfTime(f"{error}; the core has {area['luts']:,} LUT4s") from error
        if status != 0 and (missing := shortfall(log, self.device)):
            raise DoesNotFit(missing)
        if status != 0:
            raise CheckFailed(f"nextpnr failed:\n{process.gist(log)}")
        timing = _timing(json.loads((work / "report.json").read_text()))
        return {"device": self.device, **area, **timing, "tool": self.tools}

    def _area(self, netlist: Netlist) -> dict[str, int]:
        family = self.family
        kinds = [cell.kind for cell in netlist.cells if pins.CORE_INSTANCE in cell.name]

        def arcs(cell: Cell) -> Iterator[tuple[list[Bit], list[Bit], int]]:
            if cell.kind in family.luts_in and pins.CORE_INSTANCE in cell.name:
                inputs = cell.inputs.get("RAD") or [
                    b for bits in cell.inputs.values() for b in bits
                ]
                outputs = [bit for bits in cell.outputs.values() for bit in bits]
                yield inputs, outputs, int(cell.kind != "CCU2C")

        return {
            "luts": sum(family.luts_in.get(kind, 0) for kind in kinds),
            "ffs": sum(kind.startswith(family.flip_flop) for kind in kinds),
            "brams": sum(family.block_ram in kind for kind in kinds),
            "lut_levels": netlist.depth(arcs),
        }


def shortfall(log: str, device: str) -> str | None:
    # For an ECP5, the log first counts the same cells by other names.
    packed = log.rpartition("Device utilisation")[2]
    uses = re.findall(r"(\w+):\s+(\d+)/\s*(\d+)\s+\d+%", packed)
    over = dict.fromkeys(
        f"{used} {kind} where there are {room}, {int(used) - int(room)} too many"
        for kind, used, room in uses
        if int(used) > int(room)
    )
    return (
        f"it does not fit the {device}: with its harness it needs {'; '.join(over)}"
        if over
        else None
    )


def _timing(report: dict[str, Any]) -> dict[str, Any]:
    if not report.get("fmax"):
        raise CheckFailed("nextpnr found no clocked path in the design")
    clocked = next(p for p in report["critical_paths"] if "async" not in p["from"] + p["to"])
    steps = clocked["path"]
    nets = [step["net"] for step in steps if step.get("net")]
    routing = sum(step["delay"] for step in steps if step["type"] == "routing")
    return {
        "fmax_mhz": round(min(clock["achieved"] for clock in report["fmax"].values()), 2),
        "critical_path": {
            "from": _signal(nets[0]),
            "to": _signal(steps[-1]["to"]["cell"]),
            "logic_ns": round(sum(step["delay"] for step in steps) - routing, 2),
            "routing_ns": round(routing, 2),
        },
    }


def _signal(name: str) -> str:
    """The RTL's part of a name to which synthesis has added its cells."""
    return (
        re.split(r"_(?:TRELLIS_|SB_|LUT4|CCU2C)|\$", name)[0].removeprefix(f"{pins.CORE_INSTANCE}.")
        or name
    )


def measure(
    folder: Folder,
    family: Family,
    device: str | None,
    seed: int,
    timeout: float,
    *,
    plain_rams: bool = False,
) -> dict[str, Any]:
    """Of the top, which ships. A wrapped core's share is from a synthesis of its own."""
    deadline = process.Deadline(timeout)
    moves_registers = family is ECP5 and folder.interface.has_streams and not plain_rams
    more_inputs = {ecp5_rams.WIRE_FILE: ecp5_rams.WIRE.encode()} if moves_registers else {}

    rtl = gated_clocks.as_enables(folder.rtl())

    def on_pins(module: str) -> Route:
        harness = pins.source(*folder.shipped(module)).encode()
        return Route(family, device, seed, rtl | {"pins.sv": harness} | more_inputs)

    top = on_pins(folder.top)
    figures = cache.figures(family.name, top.key, top.inputs, partial(top.run, timeout=timeout))
    if folder.core and folder.bus:
        core = on_pins(folder.core)
        synthesise = partial(core.synthesise, timeout=deadline.left())
        share = cache.figures(family.name, f"area\n{core.key}", core.inputs, synthesise)
        figures |= {"core_luts": share["luts"], "core_ffs": share["ffs"]}
    if family is ECP5 and folder.interface.has_streams:
        figures["ram_registers"] = "in the block RAMs" if moves_registers else "flip-flops"
    return figures
