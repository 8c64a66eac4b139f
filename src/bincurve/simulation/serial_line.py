"""Reaches a top's registers over its serial line: on a board, or in a simulation."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import serial

from bincurve.errors import BadInput, CheckFailed
from bincurve.formats.manifest import Folder
from bincurve.interface import registers as regmap
from bincurve.interface import serial_frames as frames
from bincurve.interface.serial_frames import Frame
from bincurve.simulation import build
from bincurve.simulation.bus import ALL_STROBES, Bus, Response
from bincurve.simulation.register_model import RegisterModel
from bincurve.tools import process
from bincurve.tools.harness import Harness

# The core has given up a damaged frame by then, at any clock that is this quick.
_ANSWER_SECONDS = 1
_SLOWEST_CLOCK_HZ = 2_000_000


class LineError(CheckFailed):
    """An access may or may not have happened. The line is ready for the next."""


class Line(Protocol):
    def exchange(self, request: bytes) -> bytes:
        """What comes back: a whole answer, or less once the core must have recovered."""

    def pause(self, cycles: int) -> None: ...


class SimulatedLine:
    def __init__(self, bench: process.Dialogue) -> None:
        self._bench = bench
        self.bit_cycles = 8.0

    def exchange(self, request: bytes, patience: int = frames.RECOVERY_CYCLES) -> bytes:
        words = ("exchange", self.bit_cycles, frames.ANSWER_BYTES, patience, *request)
        return bytes(map(int, self._bench.ask(" ".join(map(str, words))).split()[1:]))

    def pause(self, cycles: int) -> None:
        self.exchange(b"", cycles)


class BoardLine:
    def __init__(self, port: serial.Serial) -> None:
        self._port = port

    def exchange(self, request: bytes) -> bytes:
        try:
            # What is waiting is noise, or an answer that came too late.
            self._port.read(self._port.in_waiting)
            self._port.write(request)
            return bytes(self._port.read(frames.ANSWER_BYTES))
        except OSError as error:
            raise LineError(f"the serial line failed: {error}") from error

    def pause(self, cycles: int) -> None:
        time.sleep(cycles / _SLOWEST_CLOCK_HZ)


class SerialBus(Bus):
    """It cannot reset the core, or count its cycles."""

    def __init__(self, line: Line) -> None:
        self._line, self._tag = line, secrets.randbits(16)

    def read(self, address: int) -> Response:
        return self._access(address, 0)

    def write(self, address: int, data: int, strobes: int = ALL_STROBES) -> Response:
        assert strobes == ALL_STROBES
        return self._access(address | frames.IS_WRITE, data)

    def idle(self, cycles: int) -> Response:
        self._line.pause(cycles)
        return Response(refused=False, data=0, irq=False, cycles=cycles)

    def reset(self) -> None:
        self.write(regmap.COMMAND.offset, regmap.COMMAND_ABORT.value)

    def _access(self, address_and_flags: int, data: int) -> Response:
        self._tag = (self._tag + 1) & 0xFFFF
        received = self._line.exchange(Frame(self._tag, address_and_flags, data).as_request())
        if not received:
            raise LineError("no answer came on the serial line; is the bitstream loaded?")
        answer, news = frames.answer_in(received), frames.IS_REFUSED | frames.HAS_INTERRUPT
        expected = self._tag, address_and_flags | frames.IS_ANSWER
        if answer is None or (answer.tag, answer.address_and_flags & ~news) != expected:
            raise LineError("an answer on the serial line was damaged, or was not to this request")
        flags = answer.address_and_flags
        return Response(
            bool(flags & frames.IS_REFUSED), answer.data, bool(flags & frames.HAS_INTERRUPT), 0
        )


@contextmanager
def simulated(folder: Folder) -> Iterator[SimulatedLine]:
    harness = Harness(*folder.shipped(folder.top))
    command = build.simulator(folder.rtl(), harness, "uart_bench.cpp")
    with process.dialogue(command, "the simulation of the serial line") as bench:
        yield SimulatedLine(bench)


@contextmanager
def on_board(folder: Folder, device: str) -> Iterator[SerialBus]:
    """Once the board has been found to hold this folder's core."""
    if not folder.serial_top:
        raise BadInput("a board needs a core with a serial line: generate with --bus uart")
    try:
        port = serial.Serial(device, frames.BAUD, timeout=_ANSWER_SECONDS, exclusive=True)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot open the serial port {device}: {error}") from error
    with port:
        port.write_timeout = _ANSWER_SECONDS
        bus = SerialBus(BoardLine(port))
        _require_this_core(folder, bus)
        yield bus


def _require_this_core(folder: Folder, bus: SerialBus) -> None:
    model = RegisterModel(folder)
    try:
        bus.read(regmap.ID.offset)
    except LineError:
        # Plugging a cable in, or opening the port, can look like the start of a frame.
        bus.read(regmap.ID.offset)
    for register, wanted in model.identity.items():
        if register in model.registers and (found := bus.read(register.offset).data) != wanted:
            raise CheckFailed(
                f"the board holds another core than {folder.path}: its {register.name} is "
                f"{found:#x}, not {wanted:#x}"
            )
