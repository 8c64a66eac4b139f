"""What was asked for, and the ports that follow from it."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bincurve._version import VERSION
from bincurve.algebra import catalogue
from bincurve.algebra.basis import Conversion
from bincurve.algebra.curve import Curve
from bincurve.arch.core import Core
from bincurve.arch.options import Setting, spell
from bincurve.arch.presets import Preset
from bincurve.arch.processor import Processor
from bincurve.emit.verilog import bits
from bincurve.interface import registers as regmap
from bincurve.interface.ports import Port

DEFAULT_NAME = "bincurve"
PROGRAM_SOURCE = "program.s"


@dataclass(frozen=True)
class Spec:
    curves: tuple[Curve, ...]
    port_curves: tuple[Curve, ...]  # the same, in the basis of the ports
    conversions: tuple[Conversion | None, ...]
    preset: Preset
    settings: Mapping[str, Setting]
    fabric: str
    bus: str | None
    name: str
    core: Core | Processor
    inputs: tuple[Path, ...]  # the files that the request named

    @property
    def m(self) -> int:
        return max(curve.m for curve in self.curves)

    @property
    def latencies(self) -> list[int | None]:
        if isinstance(self.core, Processor):
            return [self.core.cycles]
        return [program.cycles for program in self.core.programs]

    @property
    def cycles(self) -> int | None:
        return max(filter(None, self.latencies), default=None)

    @property
    def longest(self) -> int | None:
        """The latency of the slowest request."""
        return self.cycles

    @property
    def processor(self) -> Processor | None:
        return self.core if isinstance(self.core, Processor) else None

    @property
    def constant_time(self) -> bool:
        return self.processor is None or self.processor.constant_time

    @property
    def options(self) -> dict[str, Setting]:
        """The settings, with a user's program at its place in the folder."""
        own_program = self.processor and not self.processor.source.built_in
        return {**self.settings, **({"program": PROGRAM_SOURCE} if own_program else {})}

    @property
    def top(self) -> str:
        return f"{self.name}_top" if self.bus else f"{self.name}_core"

    @property
    def jacobian(self) -> bool:
        return not self.settings.get("affine", True)

    @property
    def ports(self) -> list[Port]:
        m = self.m
        return [
            Port("clk_i", 1, "clock, rising edge"),
            Port("rst_i", 1, "synchronous reset, active high; one cycle suffices, at any moment"),
            Port("in_valid_i", 1, "a request is offered; hold it until `in_ready_o` is high"),
            Port("in_ready_o", 1, "the request is taken; it waits for `in_valid_i`"),
            *self._curve_port,
            Port("k_i", m, "the scalar, of any value"),
            Port("x_i", m, "x of the point P"),
            Port("y_i", m, "y of the point P"),
            *[Port("entropy_i", m, "fresh random bits with each request; any value is safe")]
            * bool(self.settings.get("randomize")),
            Port("out_valid_o", 1, "a result is offered, and held until `out_ready_i` is high"),
            Port("out_ready_i", 1, "the result is taken"),
            Port("x_o", m, "x of kP; zero unless a result with status 0 is offered"),
            Port("y_o", m, "y of kP; likewise"),
            *[Port("z_o", m, "the result is Jacobian: kP = (x_o / z_o^2, y_o / z_o^3)")]
            * self.jacobian,
            Port("status_o", 3, "0 ok, 1 infinity, 2 invalid input, 3 fault detected"),
            *self._program_ports,
        ]

    @property
    def _curve_port(self) -> list[Port]:
        meaning = "the curve; an unused value, or an operand too wide for it, gives status 2"
        return [Port("curve_i", bits(len(self.curves)), meaning)] if len(self.curves) > 1 else []

    @property
    def _program_ports(self) -> list[Port]:
        if not (self.processor and self.settings["loadable"]):
            return []
        return [
            Port("program_write_i", 1, "stores a word of the program; use it only while idle"),
            Port("program_address_i", bits(self.processor.hardware.store), "that word's address"),
            Port("program_data_i", 16, "the word"),
        ]

    @property
    def registers(self) -> list[regmap.Register]:
        return regmap.present([port.name for port in self.ports])

    @property
    def features(self) -> int:
        return regmap.features(
            [port.name for port in self.ports],
            normal_basis=self.port_curves[0].poly is None,
            constant_time=self.constant_time,
        )

    @property
    def curve_id(self) -> int:
        return regmap.curve_id(self.curves, [port.name for port in self.ports])

    def basis_file(self, index: int) -> str | None:
        return f"basis{index}.json" if self.conversions[index] else None

    def curve_file(self, index: int) -> str | None:
        """Where the folder keeps a curve that is not built in."""
        curve = self.curves[index]
        return None if catalogue.find(curve.name) == curve else f"curve{index}.json"

    @property
    def command(self) -> list[str]:
        """The arguments that make this core again, a line for each."""
        curves = [self.curve_file(index) or curve.name for index, curve in enumerate(self.curves)]
        return [
            *(f"--curve {shlex.quote(curve)}" for curve in curves),
            f"--preset {self.preset.name}",
            *(f"--set {name}={shlex.quote(spell(v))}" for name, v in self.options.items()),
            f"--fabric {self.fabric}",
            *[f"--bus {self.bus}"] * bool(self.bus),
            f"--name {self.name}",
        ]

    @property
    def banner(self) -> str:
        return (
            "// SPDX-License-Identifier: Apache-2.0\n"
            f"// Generated by bincurve {VERSION}; datasheet.md has the command.\n\n"
        )
