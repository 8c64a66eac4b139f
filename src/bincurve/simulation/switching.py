"""Counts the register bits that change in each cycle of a request, by the registers' names."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bincurve.errors import CheckFailed
from bincurve.formats.manifest import Folder
from bincurve.interface import registers as regmap
from bincurve.interface.host import PortKind
from bincurve.interface.ports import IDLE_WITHIN
from bincurve.simulation import build
from bincurve.simulation.bus import Bus
from bincurve.simulation.core import request_line
from bincurve.simulation.host import Host
from bincurve.simulation.key_ports import BusKeyPort, StreamKeyPort
from bincurve.simulation.requests import Request, patience
from bincurve.simulation.slot_model import KeyRequest
from bincurve.simulation.streams import Streams, request_packet
from bincurve.tools import cache, gated_clocks, process, progress, yosys
from bincurve.tools.harness import Harness

# Of a larger RAM, only the registers at its ports are counted.
MOST_RAM_WORDS = 64
_BENCHES = {
    PortKind.WIDE: "core_bench.cpp",
    PortKind.SLOT: "bus_bench.cpp",
    PortKind.STREAM: "stream_bench.cpp",
}

# For each cycle and then each register, a 16-bit count in this machine's byte order.
Recorder = Callable[[Request], bytes]


def _flattened(folder: Folder, module: str) -> tuple[str, dict[str, int]]:
    """The module `flat`, in which every register is an output too; and their widths."""
    rtl = gated_clocks.as_enables(folder.rtl())
    script = [
        yosys.read(rtl),
        f"hierarchy -check -top {module}",
        "proc",
        *yosys.FLATTEN_ALL,
        "rename -top flat",
        "memory_collect",
        f"memory_map r:SIZE<={MOST_RAM_WORDS} r:WR_PORTS>0 %i",
        "select -set registers t:$dff %co:+[Q] w:* %i w:$* %d",
        "select -write registers.txt @registers",
        "expose @registers",
        "opt_expr -keepdc",
        "opt_clean -purge",
        "write_verilog -noattr flat.v",
    ]

    def make(work: Path, result: Path) -> None:
        progress.report("finding the registers")
        yosys.run(script, "reading the RTL", work)
        for name in ("flat.v", "registers.txt"):
            (work / name).rename(result / name)

    made = cache.entry("registers", "\n".join([yosys.version(), *script]), rtl, make)
    text = (made / "flat.v").read_text()
    outputs = re.findall(r"^  output (?:signed )?(?:\[(\d+):0\] )?\\?([^\s;]+)", text, re.MULTILINE)
    listed = {line.removeprefix("flat/") for line in (made / "registers.txt").read_text().split()}
    return text, {name: int(top or 0) + 1 for top, name in outputs if name in listed}


class Switching:
    """Of the core, or else the top. An array, or a repeated unit's register, counts as one."""

    def __init__(self, folder: Folder) -> None:
        self._folder, module = folder, folder.measured_module
        self._inputs, self._outputs = folder.ports_of(module)
        self._flat, self._widths = _flattened(folder, module)
        self._groups: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self._widths):
            self._groups[re.sub(r"\[\d+\]", "", name)].append(name)
        if not self._groups:
            raise CheckFailed(f"{module} has no registers")
        self.registers = list(self._groups)
        self.bits = sum(self._widths.values())

    def _probed(self) -> tuple[str, Harness]:
        ports = self._inputs | self._outputs
        wires = {n: n if n in ports else f"register{i}" for i, n in enumerate(self._widths)}
        groups = {f"probe{index}": names for index, names in enumerate(self._groups.values())}
        probes = {
            probe: sum(map(self._widths.__getitem__, names)) for probe, names in groups.items()
        }
        header = [f"input [{width - 1}:0] {port}" for port, width in self._inputs.items()]
        header += [f"output [{w - 1}:0] {port}" for port, w in (self._outputs | probes).items()]
        connections = {port: port for port in ports} | wires
        lines = [f"module probed ({', '.join(header)});"]
        lines += [
            f"wire [{self._widths[n] - 1}:0] {w};" for n, w in wires.items() if n not in ports
        ]
        lines.append(
            "flat core (" + ", ".join(f".\\{n} ({w})" for n, w in connections.items()) + ");"
        )
        lines += [
            f"assign {p} = {{{', '.join(wires[n] for n in names)}}};" for p, names in groups.items()
        ]
        harness = Harness("probed", self._inputs, self._outputs | probes)
        return "\n".join([self._flat, *lines, "endmodule\n"]), harness

    @contextmanager
    def _running(self) -> Iterator[tuple[process.Dialogue, Harness, Path]]:
        """After each of its answers, the bench leaves the counts in that file."""
        text, harness = self._probed()
        bench = _BENCHES[self._folder.interface.kind]
        program, _, *layout = build.simulator({"probed.sv": text.encode()}, harness, bench)
        with tempfile.TemporaryDirectory() as scratch:
            counts = Path(scratch, "counts")
            with process.dialogue([program, counts, *layout], "the simulation") as talk:
                yield talk, harness, counts

    @contextmanager
    def recording(self) -> Iterator[Recorder]:
        """A trace runs from the request to its result."""
        folder = self._folder
        with self._running() as (talk, harness, counts):
            host = Host(folder, Bus(talk)) if folder.interface.kind is PortKind.SLOT else None
            streams = Streams(folder, talk) if folder.interface.has_streams else None

            def record(request: Request) -> bytes:
                if streams:
                    return _as_a_lone_job(streams, request, counts)
                if host:
                    _over_the_bus(host, request)
                    return counts.read_bytes()
                _on_the_ports(talk, harness, replace(request, gap=IDLE_WITHIN))
                return counts.read_bytes()[2 * IDLE_WITHIN * len(self.registers) :]

            yield record

    @contextmanager
    def recording_key_jobs(self) -> Iterator[Callable[[KeyRequest], tuple[str, bytes]]]:
        """Each gives its status, and a trace of as many cycles as its latency."""
        folder = self._folder
        with self._running() as (talk, _, counts):
            port = (
                StreamKeyPort(Streams(folder, talk))
                if folder.interface.has_streams
                else BusKeyPort(Host(folder, Bus(talk)))
            )

            def record(asked: KeyRequest) -> tuple[str, bytes]:
                port.send(asked)
                port.wait(asked.on.key_latencies[asked.job])
                trace = counts.read_bytes()
                return port.receive(asked).answer.status, trace

            yield record


def bench_for_top(folder: Folder) -> str:
    return _BENCHES[PortKind.SLOT if folder.bus else folder.interface.kind]


def recorded_on_top(
    folder: Folder, talk: process.Dialogue, harness: Harness, counts: Path, request: Request
) -> bytes:
    """What the bench leaves in `counts` for one request. With streams, that is under full load."""
    if folder.bus:
        _over_the_bus(Host(folder, Bus(talk)), request)
    elif folder.interface.has_streams:
        streams, threads = Streams(folder, talk), folder.interface.threads
        for tag in range(threads):
            streams.queue(request_packet(request, tag))
        if not streams.collect(1, 2 * patience(request.on, None)):
            raise CheckFailed("the core failed: it gave no answer")
    else:
        _on_the_ports(talk, harness, replace(request, gap=0))
    return counts.read_bytes()


def _on_the_ports(talk: process.Dialogue, harness: Harness, request: Request) -> None:
    answer = talk.ask(request_line(harness, request))
    if not answer.startswith("result"):
        raise CheckFailed(f"the core failed: {answer.partition(' ')[2]}")


def _as_a_lone_job(streams: Streams, request: Request, counts: Path) -> bytes:
    """With no other job, nothing adds noise."""
    streams.queue(request_packet(request, 0))
    if not streams.collect(1, patience(request.on, None)):
        raise CheckFailed("the core failed: it gave no answer")
    trace = counts.read_bytes()
    streams.settle()
    return trace


def _over_the_bus(host: Host, request: Request) -> None:
    host.abort()
    host.put(regmap.IRQ_ENABLE, 1)
    host.load(request)
    host.start(request.operation)
    if not host.wait(request).irq:
        raise CheckFailed("the core failed: it gave no result")
