"""The bus wrapper: one register block behind a thin adapter."""

from bincurve.emit.spec import Spec
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES
from bincurve.interface.operations import Kind


def _with_parity(spec: Spec) -> list[regmap.Register]:
    """A damaged point is off the curve, which the core sees. Nothing shows a damaged number."""
    takes_x_as_a_number = any(
        "x_i" in operation.inputs and operation.inputs.get("y_i") is not Kind.COORDINATE
        for operation in spec.commands
    )
    return [regmap.K, regmap.X, regmap.Y] if takes_x_as_a_number else [regmap.K]


def modules(spec: Spec, bus: str) -> dict[str, str]:
    checked = bool(spec.options["check-result"])
    values = {
        "spec": spec,
        "name": spec.name,
        "regmap": regmap,
        "windows": [register for register in spec.registers if register.is_window],
        "ports": {port.name: port for port in spec.core.ports},
        "operations": spec.commands,
        "bus": BUSES[bus],
        "checked": checked,
        "with_parity": _with_parity(spec) if checked else [],
    }
    registers = "registers_for_memory.sv" if spec.core.memory else "registers_for_ports.sv"
    return {
        "registers": verilog.render(__package__, registers, memory=spec.core.memory, **values),
        "top": verilog.render(__package__, "top.sv", **values),
    }
