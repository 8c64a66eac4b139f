"""What `verify` does to a top besides plain requests. The host checks each access as it goes."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from bincurve.formats.manifest import CoreCurve
from bincurve.interface import isa
from bincurve.interface import registers as regmap
from bincurve.interface.operations import MULTIPLY
from bincurve.interface.ports import IDLE_WITHIN, INVALID, OK
from bincurve.simulation import cases
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.cases import Case
from bincurve.simulation.host import Host
from bincurve.simulation.register_model import strobed_bits
from bincurve.simulation.requests import Reply

_EVERY_ADDRESS = range(0, 1 << regmap.ADDRESS_BITS, 4)
_LONGEST_WRITE = 6  # cycles, with the requester's delays


class BusChecks:
    """Each check begins just after a reset."""

    def __init__(self, host: Host, on: CoreCurve, random: Random) -> None:
        self.host, self.on, self.random = host, on, random
        self.case = cases.finite_case(on, random)
        self.inputs = [r for r in host.model.registers if r.is_window and r.access != "r"]

    def all(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "the registers after a reset", self.host.read_all
        yield "byte strobes", self.byte_strobes
        yield "every address", self.every_address
        if self.host.folder.register_revision > 0:
            yield "writes of nothing", self.writes_of_nothing
        if regmap.OWNER in self.host.model.registers:
            yield "OWNER", self.owner
        yield "values out of range", self.values_out_of_range
        yield "accesses while busy", self.accesses_while_busy
        yield "words near ABORT while busy", self.words_near_abort
        yield "the interrupt", self.interrupt
        yield "the scalar is cleared as it is taken", self.scalar_is_cleared
        yield "abort", lambda: self.interruptions(self.host.abort)
        yield "reset", lambda: self.interruptions(self.host.reset)
        yield "reset during a write", self.reset_during_write
        if not self.host.folder.interface.has_wide_ports:
            yield "accesses during the wipe", self.accesses_during_wipe
            yield "a command before any curve", self.command_without_curve

    def _expect(self, reply: Reply, case: Case) -> None:
        if problem := cases.wrong_result(case, reply):
            raise Mismatch(problem)

    def _run(self) -> None:
        self._expect(self.host.run(self.case.request), self.case)

    def _begin(self) -> None:
        self.host.put(regmap.IRQ_ENABLE, 1)
        self.host.load(self.case.request)
        self.host.start()

    def _finish(self, case: Case) -> None:
        self._expect(self.host.finish(case.request), case)

    def byte_strobes(self) -> None:
        """Then a request is written a byte at a time, since K cannot be read back."""
        host, random = self.host, self.random
        for register in self.inputs:
            for index, address in enumerate(register.addresses[: host.words]):
                fitting = (1 << host.folder.m) - 1 >> 32 * index
                for strobes in range(1, 16):
                    # A lane with no strobe may hold anything, even bits above m.
                    free = (fitting | ~strobed_bits(strobes)) & 0xFFFFFFFF
                    data = random.getrandbits(32) & free
                    for word in (data, data ^ free):
                        host.write(address, word, strobes)
                        host.read(address)
            host.read_all()
        host.put(regmap.IRQ_ENABLE, 1)
        host.load(self.case.request, but=regmap.K)
        for byte in range(4 * host.words):
            lane = 0xFF << 8 * (byte % 4)
            word = self.case.request.k >> 32 * (byte // 4) & lane | random.getrandbits(32) & ~lane
            host.write(regmap.K.offset + byte - byte % 4, word, 1 << byte % 4)
        host.start()
        self._finish(self.case)

    def every_address(self) -> None:
        """With a result and a new request in place: nothing shows elsewhere, or is changed."""
        host = self.host
        self._run()
        host.load(self.case.request)
        writable = {a for r in host.model.registers if r.access != "r" for a in r.addresses}
        for address in _EVERY_ADDRESS:
            host.read(address)
            host.read(regmap.ERROR.offset)
            if address not in writable:
                host.put(regmap.ERROR, 0)
                for data in (regmap.COMMAND_ABORT.value, self.random.getrandbits(32)):
                    host.write(address, data)
                host.read(regmap.ERROR.offset)
                host.put(regmap.ERROR, self.random.getrandbits(32))
        host.read_all()
        host.start()
        self._finish(self.case)

    def writes_of_nothing(self) -> None:
        """With no strobe: none is refused, and none changes anything, ERROR included."""
        host = self.host
        self._run()
        host.load(self.case.request)
        host.write(regmap.ID.offset, 0)
        for address in _EVERY_ADDRESS:
            host.write(address, self.random.choice([1, regmap.COMMAND_ABORT.value, 0xFFFFFFFF]), 0)
        host.read_all()
        host.start()
        with host.bus.prompt():
            host.write(regmap.X.offset, 1, 0)
        self._finish(self.case)

    def owner(self) -> None:
        """It keeps its value through a request, and no longer than to a reset or an abort."""
        host = self.host
        for interrupt in (host.abort, host.reset):
            for strobes in range(1, 16):
                host.write(regmap.OWNER.offset, self.random.getrandbits(32), strobes)
                host.read(regmap.OWNER.offset)
            host.put(regmap.OWNER, 0xFFFF)
            self._begin()
            self._finish(self.case)
            interrupt()
            host.read_all()

    def values_out_of_range(self) -> None:
        host, folder = self.host, self.host.folder
        self._run()
        host.load(self.case.request)
        for address, data, strobes in self._out_of_range():
            host.put(regmap.ERROR, 0)
            host.write(address, data, strobes)
            host.read(regmap.ERROR.offset)
        for register in self.inputs:
            # Zeros above m are no error: software may write a whole window.
            for address in register.addresses[(folder.m + 31) // 32 :]:
                host.write(address, 0)
        host.read_all()
        host.start()
        self._finish(self.case)

    def _out_of_range(self) -> Iterator[tuple[int, int, int]]:
        host, folder = self.host, self.host.folder
        high_bits = [1 << bit for bit in range(8, 32)]
        known = [*host.model.commands, regmap.COMMAND_ABORT.value]
        refused = {
            regmap.COMMAND: [
                *(code for code in range(256) if code not in known),
                *(code | bit for code in known for bit in high_bits),
            ],
            regmap.IRQ_ENABLE: [1 << bit for bit in range(1, 32)],
            regmap.CURVE: [*range(len(folder.curves), 256), *high_bits],
        }
        for register in host.model.registers:
            yield from ((register.offset, value, 0xF) for value in refused.get(register, ()))
        if regmap.PROGRAM in host.model.registers:
            for bit in range(16 + folder.ports["program_address_i"], 32):
                yield regmap.PROGRAM.offset, 1 << bit | isa.TRAP, 0xF
            yield from ((regmap.PROGRAM.offset, isa.TRAP, strobes) for strobes in range(1, 15))
        for register in self.inputs:
            for bit in range(folder.m, 32 * regmap.WINDOW_WORDS):
                if bit < 32 * host.words or self.random.randrange(8) == 0:
                    yield register.addresses[bit // 32], 1 << bit % 32 | 1, 0xF
            # In a word wholly above m, bit 0 would be reason enough to refuse, so each goes alone.
            above_m = register.addresses[host.words : regmap.WINDOW_WORDS]
            for bit, address in zip(range(32), itertools.cycle(above_m), strict=False):
                yield address, 1 << bit, 0xF

    def accesses_while_busy(self) -> None:
        """One access to a request, since the quickest core is busy for little longer."""
        host = self.host
        for register in host.model.registers:
            address = self.random.choice(register.addresses[: host.words])
            if register.access == "r" or register is regmap.IRQ_STATUS:
                if register.port or register.name.endswith("STATUS"):
                    self._while_busy(address, None)
            elif register is regmap.COMMAND:
                self._while_busy(address, MULTIPLY.command)
            elif register.port:
                self._while_busy(address, isa.TRAP if register is regmap.PROGRAM else 1)

    def _while_busy(self, address: int, data: int | None) -> None:
        self._begin()
        with self.host.bus.prompt():
            if data is None:
                self.host.read(address)
            else:
                self.host.write(address, data)
        self._finish(self.case)

    def words_near_abort(self) -> None:
        """A busy core refuses every command but that one, with the same error."""
        host = self.host
        for bit in range(32):
            self._begin()
            with host.bus.prompt():
                host.put(regmap.COMMAND, regmap.COMMAND_ABORT.value ^ 1 << bit)
            host.read(regmap.ERROR.offset)
            host.abort()

    def interrupt(self) -> None:
        host, request = self.host, self.case.request
        host.load(request)
        host.start()
        if host.wait(request).irq:
            raise Mismatch("irq_o rose, though it is not enabled")
        self._expect(host.collect(request, 0), self.case)
        steps = [(regmap.IRQ_ENABLE, 1, 0xF), (regmap.IRQ_ENABLE, 0, 0xE)]
        steps += [(regmap.IRQ_ENABLE, 0, 0xF), (regmap.IRQ_ENABLE, 1, 0x1)]
        steps += [(regmap.IRQ_STATUS, 0xFFFFFFFE, 0xF), (regmap.IRQ_STATUS, 1, 0xE)]
        steps += [(regmap.ERROR, 1, 0xF), (regmap.IRQ_STATUS, 1, 0xF)]
        for register, data, strobes in steps:
            host.write(register.offset, data, strobes)
            host.read_all()
        # A command clears it too, and the result that follows raises it again.
        for _ in range(2):
            self._begin()
            if host.bus.idle(1).irq:
                raise Mismatch("irq_o is still high after a command")
            self._finish(self.case)

    def _without_scalar(self) -> None:
        """K cannot be read, but if it is clear then the product is infinity."""
        host = self.host
        host.put(regmap.IRQ_ENABLE, 1)
        host.load(self.case.request, but=regmap.K)
        host.start()
        try:
            self._finish(cases.by_reference("", self.on, 0, self.case.request.point))
        except Mismatch as mismatch:
            raise Mismatch(f"with K not written again: {mismatch}") from mismatch

    def scalar_is_cleared(self) -> None:
        self._run()
        self._without_scalar()

    def interruptions(self, interrupt: Callable[[], None]) -> None:
        """Before the start, before the core takes the request, later, and with a result waiting."""
        host, latency = self.host, self.on.cycles or self.on.curve.m
        moments = [None, 0, self.random.randint(1, latency), latency - 2, latency + 2 * IDLE_WITHIN]
        for moment in moments:
            host.put(regmap.IRQ_ENABLE, 1)
            host.load(self.case.request)
            if moment is not None:
                host.start()
                host.bus.idle(moment)
            host.write(regmap.ID.offset, 0)
            with host.bus.prompt():
                interrupt()
                host.read_all()
            self._without_scalar()
        self._begin()
        interrupt()
        host.put(regmap.IRQ_ENABLE, 1)
        if host.wait(self.case.request).irq:
            raise Mismatch("the interrupted request still gave a result")
        self._run()

    def reset_during_write(self) -> None:
        host = self.host
        for cycle in range(1, _LONGEST_WRITE + 1):
            for register in (regmap.X, regmap.COMMAND, regmap.IRQ_ENABLE):
                host.load(self.case.request)
                host.bus.reset_during_write(register.offset, 1, cycle)
                host.model.reset()
                host.await_wipe()
                host.read_all()
        self._run()

    def accesses_during_wipe(self) -> None:
        """One to a wipe, since the shortest lasts little longer."""
        host = self.host
        for register in (regmap.STATUS, regmap.X, regmap.RESULT_X, regmap.CONSTANTS, regmap.K):
            host.load(self.case.request)
            if register is regmap.RESULT_X:
                self._run()
            with host.bus.prompt():
                host.put(regmap.COMMAND, regmap.COMMAND_ABORT.value)
                host.read(register.offset)
                host.write(register.offset, 1)
            host.await_wipe()
            host.read_all()
        self._without_scalar()

    def command_without_curve(self) -> None:
        self.host.put(regmap.IRQ_ENABLE, 1)
        self.host.start()
        self._finish(replace(self.case, status=INVALID, point=None))

    def loaded_program(self) -> None:
        """It jumps to an address with each bit set, and gives -P. The old program is lost."""
        host, (x, y) = self.host, self.case.request.point
        stops = [0, *(1 << bit for bit in range(host.folder.ports["program_address_i"]))]
        for address, target in zip(stops, [*stops[1:], stops[-1] + 1], strict=True):
            host.load_program([isa.encode(isa.Opcode.JMP, target)], address)
        negate = isa.encode(isa.Opcode.XOR, isa.Y, isa.X, isa.Y)
        host.load_program([negate, isa.encode(isa.Opcode.OUT, isa.X, isa.Y)], stops[-1] + 1)
        self._expect(host.run(self.case.request), replace(self.case, status=OK, point=(x, x ^ y)))
