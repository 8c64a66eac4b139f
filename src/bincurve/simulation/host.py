"""Software's view of a top: registers and whole requests, with every access held to the model."""

from collections.abc import Sequence
from math import ceil

from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import registers as regmap
from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.interface.ports import IDLE_WITHIN
from bincurve.interface.registers import Register
from bincurve.simulation.bus import ALL_STROBES, Bus, Mismatch, Response
from bincurve.simulation.register_model import RegisterModel
from bincurve.simulation.requests import Reply, Request, decode, patience


class Host:
    def __init__(self, folder: Folder, bus: Bus, max_cycles: int | None = None) -> None:
        self.folder, self.bus, self.model = folder, bus, RegisterModel(folder)
        self.words = ceil(folder.m / 32)
        self._max_cycles = max_cycles
        self.await_wipe()

    def reset(self) -> None:
        self.bus.reset()
        self.model.reset()
        self.await_wipe()

    def await_wipe(self) -> None:
        """After an abort or a reset, a core with its operands in RAM is busy for a while."""
        if cycles := self.folder.interface.wipe_cycles:
            self.bus.idle(cycles)
            self.model.end_wipe()

    def read(self, address: int) -> None:
        what = f"a read of {self.model.name_of(address)}"
        response, expected = self.bus.read(address), self.model.read(address)
        self._check(what, response, accepted=expected is not None)
        if response.data != (expected or 0):
            raise Mismatch(f"{what} gave {response.data:#x}, not {expected or 0:#x}")

    def write(self, address: int, data: int, strobes: int = ALL_STROBES) -> None:
        what = f"a write of {data:#x} to {self.model.name_of(address)}"
        if strobes != ALL_STROBES:
            what += f" with the strobes {strobes:04b}"
        response = self.bus.write(address, data, strobes)
        self._check(what, response, accepted=self.model.write(address, data, strobes))

    def _check(self, what: str, response: Response, *, accepted: bool) -> None:
        if response.refused == accepted:
            raise Mismatch(f"{what} was {'refused' if response.refused else 'not refused'}")
        # While the core is busy, a result may come at any moment.
        if not self.model.busy and response.irq != self.model.irq:
            raise Mismatch(f"irq_o is {'high' if response.irq else 'low'} after {what}")

    def load_curve(self, on: CoreCurve) -> None:
        """Unless the model shows that it is there, or it is built in."""
        interface = self.folder.interface
        for window, value in interface.constants[on.index].items() if interface.constants else ():
            for index in range(interface.constant_words):
                address, word = window + 4 * index, value >> 32 * index & 0xFFFFFFFF
                if self.model.written.get(address) != word:
                    self.write(address, word)

    def put(self, register: Register, value: int) -> None:
        for index, address in enumerate(register.addresses[: self.words]):
            self.write(address, value >> 32 * index & 0xFFFFFFFF)

    def read_all(self) -> None:
        """Every word in use, of every register."""
        for register in self.model.registers:
            for address in register.addresses[: self.words]:
                self.read(address)

    def load_program(self, words: Sequence[int], first_address: int = 0) -> None:
        for address, word in enumerate(words, first_address):
            self.put(regmap.PROGRAM, address << 16 | word)

    def load(self, request: Request, *, but: Register | None = None) -> None:
        self.load_curve(request.on)
        inputs = request.inputs()
        for register in self.model.registers:
            is_operand = register.port in inputs and register.access != "r"
            if is_operand and register is not but:
                self.put(register, inputs[register.port] % (1 << self.folder.ports[register.port]))

    def start(self, operation: Operation = MULTIPLY) -> None:
        with self.bus.prompt():
            self.put(regmap.COMMAND, operation.command)

    def abort(self) -> None:
        self.put(regmap.COMMAND, regmap.COMMAND_ABORT.value)
        self.await_wipe()

    def wait(self, request: Request) -> Response:
        """Until the interrupt, or for as long as the request may take."""
        return self.bus.wait_for_interrupt(patience(request.on, self._max_cycles) + IDLE_WITHIN)

    def finish(self, request: Request) -> Reply:
        """Waits for the interrupt, which must be enabled, and reads the result."""
        waited = self.wait(request)
        if not waited.irq:
            raise Mismatch(f"no interrupt after {waited.cycles} cycles")
        # IRQ_STATUS is set by the edge after the one that raises a core's out_valid_o.
        return self.collect(
            request, waited.cycles - (1 if self.folder.interface.has_wide_ports else 0)
        )

    def collect(self, request: Request, cycles: int) -> Reply:
        return decode(request, self.read_result(), cycles)

    def read_result(self) -> dict[str, int]:
        """By port. It is read once to learn it; from then on the model holds the top to it."""
        status = self.bus.read(regmap.STATUS.offset).data
        outputs = {"status_o": status >> regmap.STATUS_RESULT_SHIFT & 7}
        for register in self.model.registers:
            if register.port.endswith("_o"):
                words = [self.bus.read(a).data for a in register.addresses[: self.words]]
                outputs[register.port] = sum(word << 32 * i for i, word in enumerate(words))
        self.model.finish(outputs)
        self.read_all()
        return outputs

    def run(self, request: Request) -> Reply:
        """With a gap, the last result is dropped first, so that the core is idle at the start."""
        self.put(regmap.IRQ_ENABLE, 1)
        if request.gap:
            self.abort()
            self.bus.idle(request.gap)
        self.load(request)
        self.start(request.operation)
        return self.finish(request)
