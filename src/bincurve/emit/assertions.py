"""The rules of the ports and the bus, as SystemVerilog assertions for the integrator."""

from bincurve.emit.spec import Spec
from bincurve.hdl import verilog
from bincurve.interface.buses import BUSES
from bincurve.interface.ports import ACCEPT_WITHIN, IDLE_WITHIN

_CONTROLS = ("clk_i", "rst_i", "in_valid_i", "in_ready_o", "out_valid_o", "out_ready_i", "status_o")


def assertions(spec: Spec) -> str:
    ports = [port for port in spec.core.ports if not port.name.startswith("program_")]
    data = [port for port in ports if port.name not in _CONTROLS]
    return verilog.render(
        __package__,
        "assertions.sv",
        spec=spec,
        name=spec.name,
        bus=BUSES[spec.bus] if spec.bus else None,
        core_ports=ports,
        operands=[port.name for port in data if port.direction == "input"],
        results=[port.name for port in data if port.direction == "output"],
        idle_within=IDLE_WITHIN,
        accept_within=ACCEPT_WITHIN,
    )
