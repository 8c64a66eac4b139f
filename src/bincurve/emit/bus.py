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
        "operations": spec.core.operations,
        "bus": BUSES[bus],
    }
    return {
        part: verilog.render(__package__, f"{part}.sv", **values) for part in ("registers", "top")
    }
