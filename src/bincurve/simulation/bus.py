"""Reaches a folder's top through its bus, one access at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bincurve.errors import BadInput, CheckFailed
from bincurve.formats.manifest import Folder
from bincurve.simulation import build
from bincurve.tools import cache, process
from bincurve.tools.harness import Harness

ALL_STROBES = 0xF


class Mismatch(CheckFailed):
    """The top or its driver did not do what it promises. The simulation can go on."""


@dataclass(frozen=True)
class Response:
    refused: bool
    data: int
    irq: bool  # in the last cycle
    cycles: int


class Bus:
    """Unless it is `prompt`, the requester pauses and stalls at random, and between accesses
    leaves noise on every line that may carry it."""

    def __init__(self, bench: process.Dialogue) -> None:
        self._bench = bench

    def read(self, address: int) -> Response:
        return self._do(f"read {address}")

    def write(self, address: int, data: int, strobes: int = ALL_STROBES) -> Response:
        return self._do(f"write {address} {data} {strobes}")

    def idle(self, cycles: int) -> Response:
        return self._do(f"idle {cycles}")

    def wait_for_interrupt(self, most_cycles: int) -> Response:
        return self._do(f"wait {most_cycles}")

    def reset(self) -> None:
        self._bench.ask("reset")

    def reset_during_write(self, address: int, data: int, cycle: int) -> None:
        """If the write is over by that cycle, the reset follows it."""
        self._do(f"cut {cycle}")
        if self._bench.ask(f"write {address} {data} {ALL_STROBES}") != "reset":
            self.reset()

    @contextmanager
    def prompt(self) -> Iterator[None]:
        self._do("prompt 1")
        try:
            yield
        finally:
            self._do("prompt 0")

    def _do(self, command: str) -> Response:
        kind, _, rest = self._bench.ask(command).partition(" ")
        if kind == "waves":
            raise BadInput(f"cannot write the waves: {rest}")
        if kind != "done":
            raise Mismatch(rest)
        refused, data, irq, cycles = map(int, rest.split())
        return Response(bool(refused), data, bool(irq), cycles)


@contextmanager
def connected(
    folder: Folder, waves: Path | None = None, rtl: cache.Files | None = None
) -> Iterator[Bus]:
    """The top, just after one cycle of reset."""
    inside_the_line = folder.top, *folder.ports_of(folder.top)
    harness = Harness(*(inside_the_line if folder.serial_top else folder.shipped(folder.top)))
    command = build.simulator(rtl or folder.rtl(), harness, "bus_bench.cpp", waves)
    with process.dialogue(command, "the simulation of the top") as bench:
        yield Bus(bench)
