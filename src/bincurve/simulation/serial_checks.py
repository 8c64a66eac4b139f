"""What `verify` asks of a simulated serial line: damage has no effect, and it recovers."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from bincurve.interface import registers as regmap
from bincurve.interface import serial_frames as frames
from bincurve.interface.serial_frames import Frame
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.serial_line import LineError, SerialBus, SimulatedLine

_MARK, _OTHER_MARK = 0x1234, 0x4321
_ANSWER_CYCLES = 4000  # more than one takes at 8 cycles a bit


class SerialChecks:
    def __init__(self, line: SimulatedLine, random: Random) -> None:
        self._line, self._bus, self._random = line, SerialBus(line), random
        self._request = Frame(1, regmap.OWNER.offset | frames.IS_WRITE, _OTHER_MARK).as_request()

    def all(self) -> Iterator[tuple[str, Callable[[], None]]]:
        random, request = self._random, self._request
        lost = random.randrange(len(request))
        yield "several rates", self._rates
        yield "a flip of any bit", self._flips
        yield "a lost byte", partial(self._damage, request[:lost] + request[lost + 1 :])
        yield "noise", partial(self._damage, random.randbytes(40))
        echo = Frame(1, regmap.OWNER.offset | frames.IS_WRITE | frames.IS_ANSWER, _OTHER_MARK)
        yield "an answer that comes back", partial(self._damage, echo.as_request(), _ANSWER_CYCLES)

    def _expect_mark(self) -> None:
        try:
            found = self._bus.read(regmap.OWNER.offset).data
        except LineError as error:
            raise Mismatch(f"afterwards, {error}") from error
        if found != _MARK:
            raise Mismatch(f"afterwards, OWNER is {found:#x}, not {_MARK:#x}")

    def _mark(self) -> None:
        try:
            response = self._bus.write(regmap.OWNER.offset, _MARK)
        except LineError as error:
            raise Mismatch(str(error)) from error
        if response.data or response.refused:
            raise Mismatch("a write was refused, or its answer has data")

    def _rates(self) -> None:
        for self._line.bit_cycles in (12.5, 104.17, 868.06, 8):
            self._mark()
            self._expect_mark()

    def _flips(self) -> None:
        for bit in range(8, 8 * len(self._request)):
            flipped = int.from_bytes(self._request, "little") ^ 1 << bit
            self._damage(flipped.to_bytes(len(self._request), "little"), _ANSWER_CYCLES)

    def _damage(self, sent: bytes, quiet_cycles: int = frames.RECOVERY_CYCLES) -> None:
        self._mark()
        if self._line.exchange(sent, quiet_cycles):
            raise Mismatch("it was answered")
        self._expect_mark()
