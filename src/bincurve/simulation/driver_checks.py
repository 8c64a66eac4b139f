"""What `verify` asks of a folder's C driver, with answers from the affine reference."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from random import Random
from typing import NamedTuple

from bincurve.algebra.affine import Point
from bincurve.formats import sec1
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import answers
from bincurve.interface import registers as regmap
from bincurve.interface.calls import Returned
from bincurve.interface.ports import IDLE_WITHIN
from bincurve.simulation import cases
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.driver import Driver
from bincurve.simulation.requests import patience

_QUICKEST_SEEN_BUSY = 100  # cycles

Expected = bytes | Returned  # the output of a call that succeeds, or the code of one that fails


class Check(NamedTuple):
    title: str
    run: Callable[[], None]
    since: int = 0  # the first revision of the driver that promises this


def _spelled(expected: bytes | int) -> str:
    if isinstance(expected, bytes):
        return f"OK {expected.hex()}".strip()
    return next((code.name for code in Returned if code == expected), f"the code {expected}")


class DriverChecks:
    """Each check begins just after a reset and `init`."""

    def __init__(
        self, folder: Folder, driver: Driver, on: CoreCurve, random: Random, max_cycles: int | None
    ) -> None:
        self.folder, self.driver, self.on, self.random = folder, driver, on, random
        self.curve, self.group = on.curve, on.curve._group
        self._max_cycles = max_cycles

    def all(self) -> Iterator[Check]:
        yield Check("init", self.init)
        yield Check("multiply", self.multiply)
        yield Check("multiply by interrupt", self.multiply_by_interrupt)
        yield Check("a started multiplication is kept", self.started_work_is_kept, since=2)
        yield Check("public keys", self.public_keys)
        yield Check("decompression", self.decompression)
        yield Check("compression", self.compression, since=2)
        if self.on.domain.suits_protocols:
            yield Check("validation", self.validation)
            yield Check("key agreement", self.key_agreement)
        yield Check("abort and time-out", self.abort_and_time_out)
        yield Check("the hook for waiting", self.waiting, since=3)
        if regmap.ENTROPY.port in self.folder.ports:
            yield Check("a source that fails", self.failing_source)
        yield Check("no source", self.no_source, since=2)

    def prepare(self) -> None:
        self.driver.bus.reset()
        if returned := self.driver.init(self.on):
            raise Mismatch(f"init gave {_spelled(returned)}")

    def expect(self, call: str, *inputs: bytes | None, gives: Expected) -> None:
        returned, output = self.driver.call(call, *inputs)
        found = output if returned == Returned.OK else returned
        arguments = ", ".join("NULL" if given is None else given.hex() for given in inputs)
        if found != gives:
            raise Mismatch(f"{call}({arguments}) gave {_spelled(found)}, not {_spelled(gives)}")
        if returned != Returned.OK and any(output):
            raise Mismatch(f"{call}({arguments}) failed, but its output is not zero")
        if call != "multiply_start" and returned != Returned.BUSY:
            self._expect_wiped(call)

    def _expect_wiped(self, call: str) -> None:
        for register in (regmap.STATUS, regmap.X, regmap.RESULT_X):
            if self.driver.bus.read(register.offset).data:
                raise Mismatch(f"{register.name} is not zero after {call}")

    def scalar(self, value: int) -> bytes:
        return value.to_bytes((max(self.curve.m, value.bit_length()) + 7) // 8)

    def point(self, point: Point) -> bytes:
        return sec1.encode_point(point, self.curve.m)

    def product(self, k: int, point: Point) -> Expected:
        if point not in self.group:
            return Returned.INVALID_POINT
        result = self.group.multiply(k, point)
        return self.point(result) if result else Returned.INFINITY

    def private_key(self) -> int:
        return self.random.randrange(1, min(self.curve.n, 1 << self.curve.m))

    def waiting(self) -> None:
        """A hook that sleeps until the interrupt is called once, and one can give up."""
        request, driver = cases.finite_case(self.on, self.random).request, self.driver
        given, sleeps = (self.scalar(request.k), self.point(request.point)), []

        def sleep() -> bool:
            sleeps.append(driver.bus.wait_for_interrupt(patience(self.on, self._max_cycles)))
            return False

        driver.control("enable_interrupt", 1)
        driver.control("set_wait", 1)
        driver.wait = sleep
        self.expect("multiply", *given, gives=self.product(request.k, request.point))
        if len(sleeps) > 1 or not all(each.irq for each in sleeps):
            raise Mismatch(f"the hook was called {len(sleeps)} times, or no interrupt came")
        # A quick core on a small field may be done before the driver first looks.
        if (request.latency or 0) > _QUICKEST_SEEN_BUSY:
            driver.wait = lambda: True
            self.expect("multiply", *given, gives=Returned.TIMEOUT)

    def init(self) -> None:
        driver, size = self.driver, (self.curve.m + 7) // 8
        if (found := driver.control("field_bytes")) != size:
            raise Mismatch(f"field_bytes gave {found}, not {size}")
        unused = replace(self.on, index=len(self.folder.curves))
        if (returned := driver.init(unused)) != Returned.BAD_ARGUMENT:
            raise Mismatch(f"init for a curve that the core lacks gave {_spelled(returned)}")

    def multiply(self) -> None:
        base, m = self.curve._base_point, self.curve.m
        request = cases.finite_case(self.on, self.random).request
        for k, point in (
            (request.k, request.point),
            (0, base),
            (1, answers.off_curve(self.on.domain)),
        ):
            self.expect("multiply", self.scalar(k), self.point(point), gives=self.product(k, point))
        all_ones = (1 << m) - 1
        padded = bytes(5) + self.scalar(all_ones)
        self.expect("multiply", padded, None, gives=self.product(all_ones, base))
        self.expect("multiply", b"\3", None, gives=self.product(3, base))
        self.expect("multiply", self.scalar(1 << m), None, gives=Returned.BAD_ARGUMENT)
        for bad in (b"", b"\0", self.point(base)[:-1], b"\5" + self.point(base)[1:]):
            self.expect("multiply", b"\1", bad, gives=Returned.INVALID_POINT)

    def multiply_by_interrupt(self) -> None:
        driver, k = self.driver, self.private_key()
        self.expect("multiply_finish", gives=Returned.BAD_ARGUMENT)
        driver.control("enable_interrupt", 1)
        self.expect("multiply_start", self.scalar(k), None, gives=b"")
        longest = patience(self.on, self._max_cycles) + IDLE_WITHIN
        if not driver.bus.wait_for_interrupt(longest).irq:
            raise Mismatch("no interrupt came after multiply_start")
        self.expect("multiply_finish", gives=self.product(k, self.curve._base_point))
        if driver.bus.idle(1).irq:
            raise Mismatch("irq_o is still high after multiply_finish")

    def started_work_is_kept(self) -> None:
        """Another device can neither drop a waiting result nor take it."""
        driver, k = self.driver, self.private_key()
        driver.control("use_device", 1)
        driver.init(self.on)
        driver.control("use_device", 0)
        self.expect("multiply_start", self.scalar(k), None, gives=b"")
        driver.bus.idle(patience(self.on, self._max_cycles))
        driver.control("use_device", 1)
        refusals = [
            driver.call("multiply_start", b"\1", None)[0],
            driver.call("public_key", b"\1")[0],
            driver.call("multiply_finish")[0],
        ]
        driver.control("use_device", 0)
        if refusals != [Returned.BUSY, Returned.BUSY, Returned.BAD_ARGUMENT]:
            raise Mismatch(f"a second device got {', '.join(map(_spelled, refusals))}")
        self.expect("multiply_finish", gives=self.product(k, self.curve._base_point))

    def public_keys(self) -> None:
        d = self.private_key()
        q = self.group.multiply(d, self.curve._base_point)
        for call, key in (("public_key", q), ("public_key_dstu", q and (q[0], q[0] ^ q[1]))):
            self.expect(call, self.scalar(d), gives=self.point(key) if key else Returned.INFINITY)
            for bad in (0, self.curve.n):
                self.expect(call, self.scalar(bad), gives=Returned.BAD_ARGUMENT)

    def _keys(self) -> Iterator[tuple[Point, bool]]:
        """Public keys, and whether each is valid."""
        base, small = self.curve._base_point, self.group.small_order_points()
        outside = [self.group.add(base, point) for point in small.values()]
        for point in (base, small[2], *filter(None, outside)):
            yield point, self.group.multiply(self.curve.n, point) is None
        yield answers.off_curve(self.on.domain), False

    def validation(self) -> None:
        for key, valid in self._keys():
            gives = b"" if valid else Returned.INVALID_POINT
            self.expect("validate_public_key", self.point(key), gives=gives)

    def decompression(self) -> None:
        m = self.curve.m
        xs = [0, self.curve.gx, self.group.random_point(self.random)[0]]
        xs.append(next(x for x in count(1) if x >> m or self.group.lift(x) is None) % (1 << m))
        for x in xs:
            for bit in (0, 1):
                lifted = self.group.lift(x, bit)
                gives = self.point(lifted) if lifted else Returned.INVALID_POINT
                self.expect("decompress", bytes([2 + bit]) + self.scalar(x), gives=gives)

    def compression(self) -> None:
        for x in (0, self.curve.gx, self.group.random_point(self.random)[0]):
            for bit in (0, 1) if x else (0,):
                point = self.group.lift(x, bit)
                assert point
                self.expect("compress", self.point(point), gives=bytes([2 + bit]) + self.scalar(x))
        off_curve = self.point(answers.off_curve(self.on.domain))
        self.expect("compress", off_curve, gives=Returned.INVALID_POINT)

    def key_agreement(self) -> None:
        d = self.private_key()
        peer = self.group.multiply(self.private_key(), self.curve._base_point)
        peer = peer or self.curve._base_point
        invalid = [key for key, valid in self._keys() if not valid]
        for call, factor in (("ecdh", 1), ("ecdh_cofactor", self.curve.h)):
            shared = self.group.multiply(factor * d, peer)
            gives = self.scalar(shared[0]) if shared else Returned.INFINITY
            self.expect(call, self.scalar(d), self.point(peer), gives=gives)
            for bad in (self.point(invalid[0]), None):
                self.expect(call, self.scalar(d), bad, gives=Returned.INVALID_POINT)

    def abort_and_time_out(self) -> None:
        self.expect("multiply_start", b"\1", None, gives=b"")
        self.driver.control("abort")
        self._expect_wiped("abort")
        self.driver.control("set_timeout", 1)
        with self.driver.bus.prompt():
            self.expect("multiply", b"\1", None, gives=Returned.TIMEOUT)

    def failing_source(self) -> None:
        with self.driver.drawing([None]):
            self.expect("multiply", b"\1", None, gives=Returned.NO_ENTROPY)

    def no_source(self) -> None:
        """Masks then come from the scalar and the point alone."""
        self.driver.control("set_random", 0)
        self.expect("multiply", b"\1", None, gives=self.point(self.curve._base_point))
