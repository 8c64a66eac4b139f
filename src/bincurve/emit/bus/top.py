"""The module that ships when there is a bus: an adapter in front of the register block."""

from bincurve.emit.bus import register_block
from bincurve.emit.spec import Spec
from bincurve.hdl.module import Module
from bincurve.interface.buses import BUSES


def modules(spec: Spec, bus_name: str, core: Module) -> list[Module]:
    """`core` is the back end's outermost module, with the ports of its kind."""
    bus, block = BUSES[bus_name], register_block.module(spec, core)
    top = Module(
        "top",
        f"The core on a 32-bit {bus_name} bus, in 4 KiB of address space. The reset is synchronous "
        "and active high; irq_o is a level, active high.",
    )
    top.add_ports(spec.interface.top_ports(bus_name))
    requests = {
        f"{name}_o": top.signal(name, width) for name, width in register_block.REQUEST.items()
    }
    answers = {
        f"{name}_i": top.signal(name, width) for name, width in register_block.ANSWER.items()
    }
    pins = (signal.name for signal in bus.signals)
    top.instance(bus.module, "u_adapter", {}, "clk_i", "rst_i", *pins, **requests, **answers)
    top.instantiate(block, "u_block", irq_o="irq_o")
    return [block, top]
