"""A core, with all else that goes into its folder."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bincurve._version import VERSION
from bincurve.algebra import catalogue
from bincurve.algebra.curve import Curve
from bincurve.backends.protocol import Core, CoreRequest, Setting
from bincurve.catalogue.options import OPERATIONS_OPTION, spell
from bincurve.interface import registers as regmap
from bincurve.interface.fault_checks import FaultCheck
from bincurve.interface.host import HostInterface
from bincurve.interface.keys import NEEDED_USE
from bincurve.interface.operations import Operation
from bincurve.interface.ports import Port, Signal
from bincurve.interface.resets import ASYNCHRONOUS, PIN, SYNCHRONOUS
from bincurve.interface.serial_frames import SERIAL_PORTS, UART

DEFAULT_NAME = "bincurve"


@dataclass(frozen=True)
class Spec:
    core: Core
    bus: str | None
    inputs: tuple[Path, ...] = ()  # the files that the request named
    reset: str = SYNCHRONOUS
    is_serial: bool = False  # a serial line drives the bus, which is then APB

    @property
    def request(self) -> CoreRequest:
        return self.core.request

    @property
    def curves(self) -> tuple[Curve, ...]:
        return self.request.curves

    @property
    def name(self) -> str:
        return self.request.name

    @property
    def m(self) -> int:
        return self.core.m

    @property
    def interface(self) -> HostInterface:
        return self.core.interface

    @property
    def options(self) -> dict[str, Setting]:
        """`all` is spelled out, since it may mean more in a later release."""
        options = dict(self.core.stored_options)
        added = self.interface.commands[1:]
        if self.interface.has_streams:
            added += tuple(job for job in self.interface.key_jobs if job in NEEDED_USE)
        if added:
            options.setdefault(OPERATIONS_OPTION, ",".join(operation.name for operation in added))
        return options

    @property
    def top(self) -> str:
        is_bare_core = self.interface.has_wide_ports and not self.bus
        return f"{self.name}_core" if is_bare_core else f"{self.name}_top"

    @property
    def has_asynchronous_reset(self) -> bool:
        return self.reset == ASYNCHRONOUS

    @property
    def synchronous_top(self) -> str:
        """The outermost module that has rst_i."""
        kind = self.top.removeprefix(f"{self.name}_")
        return f"{self.name}_synchronous_{kind}" if self.has_asynchronous_reset else self.top

    @property
    def inner_top(self) -> str:
        """The module that has rst_i, and the bus, the streams or the core's own ports."""
        return f"{self.name}_apb_top" if self.is_serial else self.synchronous_top

    @property
    def named_bus(self) -> str | None:
        return UART if self.is_serial else self.bus

    @property
    def shipped_ports(self) -> Sequence[Port | Signal]:
        """Those of the top."""
        pin = PIN[self.reset]
        return [replace(p, name=pin) if p.name == "rst_i" else p for p in self.top_ports]

    @property
    def top_ports(self) -> Sequence[Port | Signal]:
        """Those of the synchronous top."""
        if self.is_serial:
            return [*SERIAL_PORTS, *self.interface.further_inputs]
        if self.bus or self.interface.has_streams:
            return self.interface.top_ports(self.bus)
        return self.core.ports

    @property
    def port_names(self) -> list[str]:
        return [*(port.name for port in self.core.ports), *self.interface.further_registers]

    @property
    def fault_checks(self) -> list[FaultCheck]:
        """The core's, and those of the registers before it."""
        found = set(self.core.fault_checks)
        if found and self.bus and self.interface.has_wide_ports:
            found |= {FaultCheck.SHADOW_REGISTERS, FaultCheck.OPERAND_PARITY}
        return [check for check in FaultCheck if check in found]

    @property
    def checks_only_the_result(self) -> bool:
        """Then a fault in the key can pass, so the driver asks for a secret multiple twice."""
        return list(self.core.fault_checks) == [FaultCheck.RESULT_ALGEBRA]

    @property
    def registers(self) -> list[regmap.Register]:
        return regmap.present(self.port_names)

    @property
    def features(self) -> int:
        normal_basis = self.request.port_curves[0].poly is None
        return regmap.features(
            self.port_names, normal_basis=normal_basis, constant_time=self.core.constant_time
        )

    def operation_bits(self, operations: Iterable[Operation]) -> int:
        return sum(1 << operation.code for operation in operations)

    @property
    def codes(self) -> list[regmap.Code]:
        """The commands that it takes, and its errors."""
        errors = (code for code in regmap.CODES if code.name.startswith("ERROR_"))
        commands = (*self.interface.commands, *self.interface.key_jobs)
        return [*map(regmap.command_code, commands), regmap.COMMAND_ABORT, *errors]

    @property
    def constant_registers(self) -> dict[regmap.Register, int]:
        values = {
            regmap.ID: regmap.IDENTITY,
            regmap.VERSION: regmap.MAP_VERSION,
            regmap.FIELD: self.interface.field_register(self.m),
            regmap.FEATURES: self.features,
            regmap.CURVE_ID: self.interface.curve_id,
            regmap.OPERATIONS: self.operation_bits(self.interface.commands),
        }
        return {register: value for register, value in values.items() if register in self.registers}

    def basis_file(self, index: int) -> str | None:
        return f"basis{index}.json" if self.request.conversions[index] else None

    def curve_file(self, index: int) -> str | None:
        """Where the folder keeps a curve that is not built in."""
        curve = self.curves[index]
        return None if catalogue.find(curve.name) == curve else f"curve{index}.json"

    @property
    def command(self) -> list[str]:
        """The arguments that make this core again, a line for each."""
        curves = [self.curve_file(index) or curve.name for index, curve in enumerate(self.curves)]
        lines = [f"--curve {shlex.quote(curve)}" for curve in curves]
        lines.append(f"--preset {self.request.preset}")
        lines += [f"--set {name}={shlex.quote(spell(v))}" for name, v in self.options.items()]
        lines.append(f"--fabric {self.request.fabric}")
        if self.bus:
            lines.append(f"--bus {self.named_bus}")
        if self.has_asynchronous_reset:
            lines.append(f"--reset {self.reset}")
        return [*lines, f"--name {self.name}"]

    @property
    def banner(self) -> str:
        return (
            "// SPDX-License-Identifier: Apache-2.0\n"
            f"// Generated by bincurve {VERSION}; datasheet.md has the command.\n\n"
        )
