"""The module that ships with `--reset async-low`. It holds the synchronous design, unchanged."""

from dataclasses import replace

from bincurve.emit.spec import Spec
from bincurve.hdl.module import Module

_SUMMARY = """\
{inner} behind an asynchronous reset, active low. Every output is zero from the moment that rst_ni \
falls until the second rising edge of clk_i after it has risen."""


def modules(spec: Spec, top: Module) -> list[Module]:
    """The top under a new name, and the wrapper that takes its place."""
    inner = replace(top, name=spec.synchronous_top.removeprefix(f"{spec.name}_"))
    wrapper = Module(top.name, _SUMMARY.format(inner=spec.synchronous_top))
    wrapper.add_ports(spec.shipped_ports)
    reset = wrapper.signal("rst")
    wrapper.instance("reset_synchroniser", "u_reset", {}, "clk_i", "rst_ni", rst_o=reset)
    outputs = {
        port.name: wrapper.signal(f"{port.name.removesuffix('_o')}_inside", port.width)
        for port in spec.top_ports
        if port.direction == "output"
    }
    wrapper.instantiate(inner, "u_synchronous", **outputs)
    for port, inside in outputs.items():
        wrapper.assign(port, f"{reset} ? '0 : {inside}")
    return [inner, wrapper]
