"""The buses that a core can sit on, and their signals."""

from collections.abc import Iterable
from dataclasses import dataclass

from bincurve.interface.ports import Signal
from bincurve.interface.registers import ADDRESS_BITS


@dataclass(frozen=True)
class Bus:
    module: str  # its adapter, in the package's `rtl` folder
    signals: tuple[Signal, ...]
    write_address: str
    write_data: str

    @property
    def top_ports(self) -> list[Signal]:
        return [*_inputs("", clk_i=1, rst_i=1), *self.signals, *_outputs("", irq_o=1)]


def widths_of(signals: Iterable[Signal], direction: str) -> dict[str, int]:
    return {each.name: each.width for each in signals if each.direction == direction}


def _inputs(prefix: str, **widths: int) -> tuple[Signal, ...]:
    return tuple(Signal("input", prefix + name, width) for name, width in widths.items())


def _outputs(prefix: str, **widths: int) -> tuple[Signal, ...]:
    return tuple(Signal("output", prefix + name, width) for name, width in widths.items())


DEFAULT_BUS = "apb"  # for a core that cannot do without one

BUSES = {
    "axi4-lite": Bus(
        "axi4_lite",
        (
            *_inputs("s_axi_", awaddr=ADDRESS_BITS, awprot=3, awvalid=1),
            *_outputs("s_axi_", awready=1),
            *_inputs("s_axi_", wdata=32, wstrb=4, wvalid=1),
            *_outputs("s_axi_", wready=1, bresp=2, bvalid=1),
            *_inputs("s_axi_", bready=1, araddr=ADDRESS_BITS, arprot=3, arvalid=1),
            *_outputs("s_axi_", arready=1, rdata=32, rresp=2, rvalid=1),
            *_inputs("s_axi_", rready=1),
        ),
        write_address="s_axi_awaddr",
        write_data="s_axi_wdata",
    ),
    "apb": Bus(
        "apb",
        (
            *_inputs("s_apb_", psel=1, penable=1, pwrite=1, paddr=ADDRESS_BITS, pprot=3),
            *_inputs("s_apb_", pwdata=32, pstrb=4),
            *_outputs("s_apb_", pready=1, prdata=32, pslverr=1),
        ),
        write_address="s_apb_paddr",
        write_data="s_apb_pwdata",
    ),
    "wishbone": Bus(
        "wishbone",
        (
            *_inputs("wb_", cyc_i=1, stb_i=1, we_i=1, adr_i=ADDRESS_BITS, dat_i=32, sel_i=4),
            *_outputs("wb_", dat_o=32, ack_o=1, err_o=1),
        ),
        write_address="wb_adr_i",
        write_data="wb_dat_i",
    ),
}
