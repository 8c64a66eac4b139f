"""The rules of the ports and the bus, as SystemVerilog assertions for the integrator."""

from bincurve.emit.spec import Spec
from bincurve.hdl import verilog
from bincurve.interface.buses import BUSES, Bus
from bincurve.interface.ports import ACCEPT_WITHIN, IDLE_WITHIN

_CONTROLS = (
    "clk_i",
    "rst_i",
    "in_valid_i",
    "in_ready_o",
    "out_valid_o",
    "out_ready_i",
    "status_o",
    "test_enable_i",
)


def _of_the_core(spec: Spec) -> str:
    ports = [port for port in spec.core.ports if not port.name.startswith("program_")]
    data = [port for port in ports if port.name not in _CONTROLS]
    return verilog.render(
        __package__,
        "assertions/core.sv",
        name=spec.name,
        module=f"{spec.name}_core" if spec.bus else spec.inner_top,
        holds_inputs=spec.interface.holds_inputs,
        core_ports=ports,
        operands=[port.name for port in data if port.direction == "input"],
        results=[port.name for port in data if port.direction == "output"],
        idle_within=IDLE_WITHIN,
        accept_within=ACCEPT_WITHIN,
        longest=spec.core.longest,
    )


def _of_the_top(spec: Spec, bus: Bus) -> str:
    values = {"name": spec.name, "bus": bus, "wait_states": spec.core.wait_states}
    return verilog.render(__package__, "assertions/top.sv", module=spec.inner_top, **values)


def assertions(spec: Spec) -> str:
    modules = {}
    if spec.interface.has_wide_ports:
        modules["the core's handshakes"] = _of_the_core(spec)
    if spec.bus:
        modules["the bus"] = _of_the_top(spec, BUSES[spec.bus])
    if spec.interface.has_streams:
        values = {"name": spec.name, "ports": spec.top_ports, "threads": spec.interface.threads}
        values["module"] = spec.inner_top
        modules["the two streams"] = verilog.render(__package__, "assertions/streams.sv", **values)
    heading = (
        f"// The rules of {' and of '.join(modules)}.\n"
        "// Compile this file after the RTL, and it binds itself to every instance.\n"
        "// A rule named caller_ is for the logic around the core to keep.\n"
    )
    return heading + "".join(modules.values())
