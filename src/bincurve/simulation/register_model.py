"""What the datasheet says that the registers do, as a model to hold the RTL to.

It knows nothing of time or of curves: its user says when a result has come, and what it is.
"""

from collections.abc import Mapping

from bincurve.formats.manifest import Folder
from bincurve.interface import registers as regmap
from bincurve.interface.registers import Code, Register


def strobed_bits(strobes: int) -> int:
    return sum(0xFF << 8 * lane for lane in range(4) if strobes >> lane & 1)


class RegisterModel:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.registers = regmap.present(folder.ports, folder.register_revision)
        self._by_address = {address: r for r in self.registers for address in r.addresses}
        interface = folder.interface
        self.identity = {
            regmap.ID: regmap.IDENTITY,
            regmap.VERSION: regmap.MAP_VERSION,
            regmap.FIELD: interface.field_register(folder.m),
            regmap.CURVE_ID: interface.curve_id,
            regmap.OPERATIONS: sum(1 << operation.code for operation in folder.interface.commands),
            regmap.FEATURES: regmap.features(
                folder.ports, normal_basis=folder.normal_basis, constant_time=folder.constant_time
            ),
        }
        self.commands = [each.command for each in (*interface.commands, *interface.key_jobs)]
        self.values: dict[Register, int] = {}
        self.reset()

    @property
    def busy(self) -> bool:
        return self.values[regmap.STATUS] == regmap.STATUS_BUSY

    @property
    def irq(self) -> bool:
        return bool(self.values[regmap.IRQ_ENABLE] and self.values[regmap.IRQ_STATUS])

    def name_of(self, address: int) -> str:
        register = self._by_address.get(address & ~3)
        if register is None:
            return f"{address:#05x}"
        word = (address - register.offset) // 4
        return f"word {word} of {register.name}" if register.is_window else register.name

    def reset(self) -> None:
        self.values = dict.fromkeys(self.registers, 0) | self.identity
        self.written: dict[int, int] = {}  # since the reset: the last whole word for each address
        self._begin_wipe()

    def _begin_wipe(self) -> None:
        self.values[regmap.STATUS] = regmap.STATUS_BUSY if self._folder.interface.wipe_cycles else 0

    def end_wipe(self) -> None:
        self.values[regmap.STATUS] = 0

    def finish(self, outputs: Mapping[str, int]) -> None:
        """The core has put these values on its result ports."""
        self.values |= {r: outputs[r.port] for r in self.registers if r.port in outputs}
        status = outputs["status_o"] << regmap.STATUS_RESULT_SHIFT
        self.values |= {regmap.STATUS: status | regmap.STATUS_DONE, regmap.IRQ_STATUS: 1}

    def read(self, address: int) -> int | None:
        """None if the access is refused."""
        register = self._by_address.get(address & ~3)
        if register is None:
            if address < regmap.READABLE_HOLES_END and self._folder.register_revision >= 2:
                return 0
            self.values[regmap.ERROR] = regmap.ERROR_UNMAPPED.value
            return None
        # A RAM's ports are the core's while it is busy.
        is_in_ram = register.is_window and not self._folder.interface.has_wide_ports
        if register.access == "w" or (is_in_ram and self.busy):
            return 0
        return self.values[register] >> 8 * (address - register.offset & ~3) & 0xFFFFFFFF

    def write(self, address: int, data: int, strobes: int) -> bool:
        """Whether the access is accepted."""
        if strobes == 0 and self._folder.register_revision > 0:
            return True
        register = self._by_address.get(address & ~3)
        if register is None or register.access == "r":
            self.values[regmap.ERROR] = regmap.ERROR_UNMAPPED.value
            return False
        lanes = strobed_bits(strobes)
        shift = 8 * (address - register.offset & ~3)
        value, mask = (data & lanes) << shift, lanes << shift
        if cause := self._objection(register, value, mask):
            self.values[regmap.ERROR] = cause.value
            return False
        self.written[address] = data if strobes == 0xF else -1
        if register is regmap.COMMAND:
            self._obey(value)
        elif register is regmap.ERROR:
            self.values[register] = 0
        elif register is regmap.IRQ_STATUS:
            self.values[register] &= ~value
        else:
            kept = 0xFFFF if register is regmap.OWNER else mask
            self.values[register] = self.values[register] & ~mask | value & kept
        return True

    def _objection(self, register: Register, value: int, mask: int) -> Code | None:
        if register is regmap.COMMAND and value == regmap.COMMAND_ABORT.value:
            return None
        if self.busy and (register.port or register is regmap.COMMAND):
            return regmap.ERROR_BUSY
        return None if self._takes(register, value, mask) else regmap.ERROR_RANGE

    def _takes(self, register: Register, value: int, mask: int) -> bool:
        folder = self._folder
        if register is regmap.COMMAND:
            return value in self.commands
        if register is regmap.IRQ_ENABLE:
            return value <= 1
        if register is regmap.CURVE:
            return value < len(folder.curves)
        if register is regmap.KEY:
            is_there = value & 0xFF < folder.interface.key_slots and value >> 16 < len(
                folder.curves
            )
            return mask == 0xFFFFFFFF and is_there and not value & 0xF800
        if register is regmap.PROGRAM:
            return mask == 0xFFFFFFFF and value >> 16 + folder.ports["program_address_i"] == 0
        return not register.is_window or value >> folder.m == 0

    def _obey(self, command: int) -> None:
        """Abort clears every window. A start drops the result, and the core takes the secrets."""
        aborts = command == regmap.COMMAND_ABORT.value
        for register in self.registers:
            if register.is_window and (aborts or register.access != "rw"):
                self.values[register] = 0
        self.values |= {regmap.ERROR: 0, regmap.IRQ_STATUS: 0}
        self.values[regmap.STATUS] = regmap.STATUS_BUSY
        if any(command == job.command for job in self._folder.interface.key_jobs):
            self.written = {}  # the curve is no longer loaded
        if aborts:
            self.values[regmap.OWNER] = 0
            self._begin_wipe()
