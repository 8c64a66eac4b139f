"""Runs a request through the registers alone, as over a serial line: no interrupt, and no clock."""

from math import ceil

from bincurve.formats.manifest import Folder
from bincurve.interface import registers as regmap
from bincurve.interface.registers import Register
from bincurve.simulation.bus import Bus, Mismatch
from bincurve.simulation.register_model import RegisterModel
from bincurve.simulation.requests import Reply, Request, decode, patience

_CYCLES_BETWEEN_POLLS = 4096


class Polling:
    def __init__(self, folder: Folder, bus: Bus, max_cycles: int | None = None) -> None:
        self._folder, self._bus, self._max_cycles = folder, bus, max_cycles
        self._registers = RegisterModel(folder).registers

    def run(self, request: Request) -> Reply:
        """The result has no cycles. The core is wiped afterwards."""
        try:
            self._abort()
            self._load(request)
            self._put(regmap.COMMAND.offset, request.operation.command)
            status = self._await(patience(request.on, self._max_cycles))
            results = {r.port: self._get(r) for r in self._registers if r.port.endswith("_o")}
            # A reset in the meantime would have turned the rest of the result to zeros.
            is_whole = self._bus.read(regmap.STATUS.offset).data == status
            self._abort()
        except Mismatch as mismatch:
            self._bus.reset()
            return Reply(problem=str(mismatch))
        if not (is_whole and status & regmap.STATUS_DONE):
            return Reply(problem="the core lost the request")
        return decode(
            request, results | {"status_o": status >> regmap.STATUS_RESULT_SHIFT & 7}, None
        )

    def _addresses(self, register: Register) -> range:
        return register.addresses[: ceil(self._folder.m / 32)]

    def _put(self, address: int, value: int, words: int = 1) -> None:
        for index in range(words):
            if self._bus.write(address + 4 * index, value >> 32 * index & 0xFFFFFFFF).refused:
                raise Mismatch(f"a write to {address + 4 * index:#x} was refused")

    def _get(self, register: Register) -> int:
        words = (self._bus.read(address).data for address in self._addresses(register))
        return sum(word << 32 * index for index, word in enumerate(words))

    def _load(self, request: Request) -> None:
        interface, inputs = self._folder.interface, request.inputs()
        constants = interface.constants[request.on.index] if interface.constants else {}
        for window, value in constants.items():
            self._put(window, value, interface.constant_words)
        for register in self._registers:
            if register.port in inputs and register.access != "r":
                value = inputs[register.port] % (1 << self._folder.ports[register.port])
                self._put(register.offset, value, len(self._addresses(register)))

    def _abort(self) -> None:
        self._put(regmap.COMMAND.offset, regmap.COMMAND_ABORT.value)
        self._await(self._folder.interface.wipe_cycles)

    def _await(self, most_cycles: int) -> int:
        """STATUS, once the core is not busy."""
        for _ in range(2 + most_cycles // _CYCLES_BETWEEN_POLLS):
            if not (status := self._bus.read(regmap.STATUS.offset).data) & regmap.STATUS_BUSY:
                return status
            self._bus.idle(_CYCLES_BETWEEN_POLLS)
        raise Mismatch(f"no result after {most_cycles} cycles")
