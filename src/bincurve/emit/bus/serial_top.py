"""The module that ships with `--bus uart`: a serial line in front of the top for APB."""

from dataclasses import replace

from bincurve.emit.spec import Spec
from bincurve.hdl.module import Module

_SUMMARY = "The core's registers behind a serial line. The reset is synchronous and active high."
_WIDTHS = {"psel": 1, "penable": 1, "pwrite": 1, "paddr": 12, "pwdata": 32}
_ANSWER_WIDTHS = {"pready": 1, "prdata": 32, "pslverr": 1}


def modules(spec: Spec, apb_top: Module) -> list[Module]:
    inner = replace(apb_top, name=spec.inner_top.removeprefix(f"{spec.name}_"))
    top = Module(apb_top.name, _SUMMARY)
    top.add_ports(spec.top_ports)
    wires = {f"{name}_o": top.signal(f"s_apb_{name}", w) for name, w in _WIDTHS.items()}
    wires |= {f"{name}_i": top.signal(f"s_apb_{name}", w) for name, w in _ANSWER_WIDTHS.items()}
    pins = ("clk_i", "rst_i", "uart_rx_i", "uart_tx_o")
    top.instance("uart", "u_uart", {}, *pins, **wires, irq_i=top.signal("irq"))
    top.instantiate(inner, "u_apb_top", s_apb_pprot="3'd0", s_apb_pstrb="4'hf")
    return [inner, top]
