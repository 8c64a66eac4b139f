"""Runs requests through the ports of a generated folder's core, or its bus or its streams."""

import os
import secrets
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from bincurve.algebra.affine import Point
from bincurve.algebra.curve import Curve
from bincurve.errors import BadInput, CheckFailed
from bincurve.formats import manifest, operands
from bincurve.interface.host import PortKind
from bincurve.interface.operations import MULTIPLY
from bincurve.interface.ports import ACCEPT_WITHIN, IDLE_WITHIN
from bincurve.simulation import build, bus, serial_line, streams
from bincurve.simulation.host import Host
from bincurve.simulation.polling import Polling
from bincurve.simulation.requests import Reply, Request, Result, decode, patience
from bincurve.tools import process
from bincurve.tools.harness import Harness


def request_line(harness: Harness, request: Request, max_cycles: int | None = None) -> str:
    """For core_bench.cpp."""
    limit = patience(request.on, max_cycles)
    timing = (request.gap, request.stall, request.reset_at, limit, int(request.eager))
    words = [harness.request.pack(request.inputs())]
    if change := request.change:
        words.append(harness.request.pack(change.inputs))
    moments = (change.first_cycle, change.last_cycle) if change else (0, 0)
    return " ".join([*map(str, (*timing, *moments)), *words])


class Simulation:
    """The RTL of a folder, as it was when `simulate` read it."""

    def __init__(
        self,
        folder: manifest.Folder,
        waves: Path | None = None,
        max_cycles: int | None = None,
        program: Sequence[int] = (),
        port: str | None = None,
    ) -> None:
        """A `program` is written through the program port before each run.

        With a serial `port`, the requests go to a board instead.
        """
        if port and (waves or program):
            raise BadInput("--waves and --program are for a simulation, not for --port")
        self._port = port
        self._folder, self._waves, self._program = folder, waves, program
        self._max_cycles = max_cycles
        self._harness = Harness(*folder.shipped(folder.measured_module))
        self._rtl = folder.rtl()

    def multiply(
        self, k: int, point: Point | None = None, *, curve: Curve | str | None = None
    ) -> Result:
        """kP, from the RTL. P defaults to the base point. `curve` picks one of several."""
        return self.run(MULTIPLY.name, k, point, curve=curve)

    def run(
        self,
        operation: str,
        k: int | None = None,
        point: Point | None = None,
        point2: Point | None = None,
        *,
        curve: Curve | str | None = None,
    ) -> Result:
        """Any operation that the core has. For arithmetic mod n, `point` is the integers (x, y)."""
        on, chosen = self._folder.choose(curve), self._folder.operation(operation)
        given = operands.complete(chosen, on.curve, k, point, point2)
        entropy = {"entropy_i": secrets.randbits(self._folder.m)}
        request = Request(on, given.k, given.point, entropy, operation=chosen, point2=given.point2)
        (reply,) = self._run([request])
        if reply.result is None:
            raise CheckFailed(f"the core failed: {reply.problem}")
        return reply.result._replace(y=None) if on.x_only else reply.result

    def _run(self, requests: Sequence[Request]) -> Iterator[Reply]:
        if self._port:
            return self._on_board(self._port, requests)
        match self._folder.interface.kind:
            case PortKind.SLOT:
                return self._on_bus(requests)
            case PortKind.STREAM:
                return self._on_streams(requests)
        return self._on_ports(requests)

    def _on_board(self, port: str, requests: Sequence[Request]) -> Iterator[Reply]:
        with serial_line.on_board(self._folder, port) as top:
            yield from map(Polling(self._folder, top, self._max_cycles).run, requests)

    def _on_streams(self, requests: Sequence[Request]) -> Iterator[Reply]:
        """A request with a gap finds the core idle. One with none follows the last at once."""
        starts = [index for index, request in enumerate(requests) if request.gap or index == 0]
        with streams.connected(self._folder, self._waves, self._rtl) as top:
            for first, end in pairwise([*starts, len(requests)]):
                yield from top.run(requests[first:end], self._max_cycles)

    def _on_bus(self, requests: Sequence[Request]) -> Iterator[Reply]:
        with bus.connected(self._folder, self._waves, self._rtl) as top:
            host = Host(self._folder, top, self._max_cycles)
            for request in requests:
                try:
                    yield host.run(request)
                except bus.Mismatch as mismatch:
                    yield Reply(problem=str(mismatch))
                    host.reset()

    def _on_ports(self, requests: Sequence[Request]) -> Iterator[Reply]:
        command = build.simulator(self._rtl, self._harness, "core_bench.cpp", self._waves)
        lines = [
            *self._program_lines(),
            *(request_line(self._harness, request, self._max_cycles) for request in requests),
        ]
        with process.fed(command, "the simulation", lines) as bench:
            for request in requests:
                yield self._reply(request, bench.answer())

    def _program_lines(self) -> Iterator[str]:
        for address, word in enumerate(self._program):
            inputs = {"program_address_i": address, "program_data_i": word}
            yield f"0 0 0 0 0 0 0 {self._harness.request.pack(inputs)}"

    def _reply(self, request: Request, answer: str) -> Reply:
        kind, _, rest = answer.partition(" ")
        if kind == "waves":
            raise BadInput(f"cannot write {self._waves}: {rest}")
        if kind == "reset":
            return Reply()
        if kind != "result":
            return Reply(problem=rest)
        cycles, wait, *words = rest.split()
        if self._folder.interface.holds_inputs:
            if int(wait) <= int(cycles):
                return Reply(problem="the request was taken before its result came")
        elif int(wait) > ACCEPT_WITHIN + max(0, IDLE_WITHIN - request.gap):
            return Reply(problem=f"the request was taken only after {wait} cycles")
        return decode(request, self._harness.response.unpack(words), int(cycles))


def simulate(path: str | os.PathLike[str]) -> Simulation:
    """Opens a generated folder. The first request builds a simulator, which is then cached."""
    return Simulation(manifest.load(Path(path)))
