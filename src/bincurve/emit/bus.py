"""The bus wrapper: one register block behind a thin adapter."""

from bincurve.emit.spec import Spec
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES


def modules(spec: Spec, bus: str) -> dict[str, str]:
    values = {
        "spec": spec,
        "name": spec.name,
        "regmap": regmap,
        "windows": [register for register in spec.registers if register.is_window],
        "ports": {port.name: port for port in spec.core.ports},
        "operations": spec.commands,
        "bus": BUSES[bus],
    }
    registers = "registers_for_memory.sv" if spec.core.memory else "registers_for_ports.sv"
    return {
        "registers": verilog.render(__package__, registers, memory=spec.core.memory, **values),
        "top": verilog.render(__package__, "top.sv", **values),
    }
