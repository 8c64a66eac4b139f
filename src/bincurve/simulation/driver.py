"""Compiles a folder's own C driver, and runs it against the RTL of the top.

The driver is a program of its own, and each of its accesses passes through here to the bus.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random

from bincurve.errors import CheckFailed
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import registers as regmap
from bincurve.interface.calls import CALLS, Output
from bincurve.simulation import build
from bincurve.simulation.bus import Bus, Mismatch
from bincurve.simulation.requests import patience
from bincurve.tools import cache, compiler, process, progress

# Between two polls of STATUS, this share of the longest wait passes.
_POLLS_PER_WAIT = 32
_MOST_ACCESSES = 100_000  # in one call


def _host_calls(folder: Folder) -> bytes:
    name = folder.name
    lines = [f'#include "driver/{name}.h"', f"#define NAMED(suffix) {name}_##suffix"]
    lines.append(f"#define DRIVER_REVISION {folder.driver_revision}")
    lines.append("#define DECLARED_CALLS \\")
    for call, shape in CALLS.items():
        if shape.since > folder.driver_revision:
            continue
        numbers = ("number & 0xFF", "number >> 8")[: shape.numbers]
        arguments = ["device", *numbers, *(f"INPUT({index})" for index in range(shape.inputs))]
        if shape.output is not Output.NONE:
            arguments.append("output->octets")
        if shape.output is Output.DER:
            arguments.append("&output->size")
        lines.append(f'  if (IS("{call}")) return (long){name}_{call}({", ".join(arguments)}); \\')
    return "\n".join([*lines, "", ""]).encode()


def compiled(folder: Folder, flags: Sequence[str] = ()) -> Path:
    """`flags` go to the compiler and the linker."""
    return with_host(folder, "driver_host.c", _host_calls(folder), flags)


def with_host(folder: Folder, host: str, host_calls: bytes, flags: Sequence[str] = ()) -> Path:
    """The folder's driver as a program, whose `main` is a file of the folder `native`."""
    inputs = folder.driver() | build.native_files(host, "host_input.h")
    inputs["host_calls.h"] = host_calls
    cxx = compiler.find()
    options = ["-std=c99", "-O1", f"-D{folder.name.upper()}_CUSTOM_IO", *flags]

    def make(work: Path, result: Path) -> None:
        progress.report("compiling the driver")
        # A C++ compiler takes each file for C++ unless it is told otherwise.
        units = [word for name in inputs if name.endswith(".c") for word in ("-x", "c", name)]
        command = [cxx, *options, *units, "-o", str(result / compiler.PROGRAM)]
        process.run(command, "compiling the driver", work)

    tools = " ".join([compiler.version(cxx), *options])
    return cache.entry("drivers", tools, inputs, make) / compiler.PROGRAM


def as_buffers(inputs: Sequence[bytes | None]) -> str:
    """For host_input.h, after their number."""
    buffers = ["-1" if given is None else f"{len(given)} {given.hex()}" for given in inputs]
    return " ".join([str(len(inputs)), *buffers])


class Driver:
    def __init__(self, program: process.Dialogue, bus: Bus, max_cycles: int | None) -> None:
        self._program, self.bus, self._max_cycles = program, bus, max_cycles
        self._on: CoreCurve | None = None
        # What `device.random` gives for a size; None if it fails.
        self.entropy: Callable[[int], bytes | None] = Random(0).randbytes
        # What `device.wait` does, once it is set; it returns whether to give up.
        self.wait: Callable[[], bool] = lambda: False

    def init(self, on: CoreCurve) -> int:
        self._on = on
        returned = self.control("init", on.index)
        self.control("set_random", 1)
        return returned

    @contextmanager
    def drawing(self, first: Iterable[bytes | None]) -> Iterator[None]:
        """Meanwhile `device.random` gives these, and then what it would have given."""
        source, prepared = self.entropy, iter(first)
        self.entropy = lambda size: next(prepared, source(size))
        try:
            yield
        finally:
            self.entropy = source

    def control(self, call: str, number: int = 0, *inputs: bytes) -> int:
        """A call that has no output, or a change to the device."""
        return self._call(call, number, 0, inputs)[0]

    def call(self, call: str, *inputs: bytes | None, number: int = 0) -> tuple[int, bytes]:
        """What it returns, and its output. None is a null pointer."""
        assert self._on
        return self._call(call, number, CALLS[call].output.size(self._on.curve), inputs)

    def _call(
        self, call: str, number: int, output_size: int, inputs: Sequence[bytes | None]
    ) -> tuple[int, bytes]:
        line = f"{call} {number} {output_size} {as_buffers(inputs)}"
        for _ in range(_MOST_ACCESSES):
            kind, *words = self._program.ask(line).split()
            if kind == "returned":
                return int(words[0]), bytes.fromhex("".join(words[1:]))
            try:
                line = self._serve(kind, [int(word) for word in words])
            except Mismatch as mismatch:
                # The driver is in mid-call, so nothing more can be asked of it.
                raise CheckFailed(f"in the driver's {call}: {mismatch}") from mismatch
        raise CheckFailed(f"the driver's {call} had not returned after {_MOST_ACCESSES} accesses")

    def _serve(self, kind: str, numbers: list[int]) -> str:
        if kind == "random":
            octets = self.entropy(numbers[0])
            return "1" if octets is None else f"0 {octets.hex()}"
        if kind == "wait":
            return str(int(self.wait()))
        address = numbers[0]
        if address % 4 or not 0 <= address < 1 << regmap.ADDRESS_BITS:
            raise Mismatch(f"the offset {address:#x} is no word of the register map")
        if kind == "write":
            self.bus.write(address, numbers[1])
            return "0"
        data = self.bus.read(address).data
        if address == regmap.STATUS.offset and data & regmap.STATUS_BUSY:
            assert self._on
            longest = patience(self._on, self._max_cycles)
            self.bus.idle(min(longest // _POLLS_PER_WAIT, 1000))
        return str(data)


@contextmanager
def running(command: process.Command, bus: Bus, max_cycles: int | None = None) -> Iterator[Driver]:
    """`command` runs a program from `compiled`."""
    with process.dialogue(command, "the driver") as program:
        yield Driver(program, bus, max_cycles)
