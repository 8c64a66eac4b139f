"""Adds a generated core to a LiteX system. It needs `pip install bincurve[litex]`."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from bincurve.errors import BadInput, ToolMissing
from bincurve.formats import manifest
from bincurve.interface.buses import BUSES
from bincurve.interface.registers import ADDRESS_BITS

__all__ = ["Driver", "add_core"]


class Driver(NamedTuple):
    """What the firmware's build needs."""

    include: Path
    sources: list[Path]


def add_core(
    soc: Any, path: str | os.PathLike[str], *, origin: int | None = None, secret: Any = None
) -> Driver:
    """Gives the folder's top an uncached region, an interrupt if the CPU has them, and its sources.

    LiteX's headers then have NAME_BASE and NAME_INTERRUPT. Without `origin`, LiteX picks one.
    A core with key slots needs `secret`: a Migen signal or constant of 256 bits, for `secret_i`.
    """
    try:
        from litex.gen import LiteXModule
        from litex.soc.integration.soc import SoCRegion
        from migen import ClockSignal, Constant, Instance, Record, ResetSignal
    except ImportError as error:
        raise ToolMissing("LiteX was not found; install it with `pip install litex`") from error
    folder = manifest.load(Path(path))
    if folder.bus not in _CONNECTIONS:
        raise BadInput(f"{path} has no bus that LiteX has; generate it with --bus wishbone")
    if (secret is None) == bool(folder.interface.key_slots):
        raise BadInput("give `secret` if, and only if, the core has key slots")
    name = folder.name.lower()
    if hasattr(soc, name):
        raise BadInput(f"the system already has a part named {name}; generate with another --name")

    module = LiteXModule()
    # LiteX looks for ev.irq. The core has registers of its own to enable and to clear it.
    # Migen would name each signal after the caller's variable, and there may be none.
    module.ev = Record([("irq", 1)], name=f"{name}_ev")
    module.bus, signals = _CONNECTIONS[folder.bus](module, f"{name}_bus")
    ports = {"i_clk_i": ClockSignal(), "o_irq_o": module.ev.irq}
    ports |= {"i_rst_ni": ~ResetSignal()} if folder.asynchronous_top else {"i_rst_i": ResetSignal()}
    if folder.interface.holds_inputs:
        ports["i_test_enable_i"] = Constant(0, 1)
    for signal in BUSES[folder.bus].signals:
        ports[f"{signal.direction[0]}_{signal.name}"] = signals[signal.name]
    if secret is not None:
        ports["i_secret_i"] = Constant(secret, 256) if isinstance(secret, int) else secret
    module.specials += Instance(folder.asynchronous_top or folder.top, **ports)
    soc.add_module(name, module)
    soc.bus.add_slave(name, module.bus, SoCRegion(origin, 1 << ADDRESS_BITS, cached=False))
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
    for source in folder.sources:
        soc.platform.add_source(str(folder.locate(source)))
    driver = [folder.locate(file) for file in folder.driver() if file.endswith(".c")]
    return Driver(driver[0].parent, driver)


def _wishbone(module: Any, name: str) -> tuple[Any, dict[str, Any]]:
    from litex.soc.interconnect import wishbone
    from migen import Cat, Constant, Signal

    bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
    accepted = Signal(name=f"{name}_accepted")
    # Several of LiteX's CPUs wait for ACK alone. The driver reads the ERROR register.
    module.comb += bus.ack.eq(accepted | bus.err)
    return bus, {
        **{f"wb_{wire}_i": getattr(bus, wire) for wire in ("cyc", "stb", "we", "sel")},
        "wb_adr_i": Cat(Constant(0, 2), bus.adr[: ADDRESS_BITS - 2]),
        "wb_dat_i": bus.dat_w,
        "wb_dat_o": bus.dat_r,
        "wb_ack_o": accepted,
        "wb_err_o": bus.err,
    }


def _axi4_lite(module: Any, name: str) -> tuple[Any, dict[str, Any]]:
    from litex.soc.interconnect import axi
    from migen import Constant

    bus = axi.AXILiteInterface(data_width=32, address_width=32, name=name)
    signals = {}
    for signal in BUSES["axi4-lite"].signals:
        rest = signal.name.removeprefix("s_axi_")
        channel = rest[:2] if rest.startswith("a") else rest[0]
        part = rest.removeprefix(channel)
        wire = Constant(0, signal.width) if part == "prot" else getattr(getattr(bus, channel), part)
        signals[signal.name] = wire[:ADDRESS_BITS] if part == "addr" else wire
    return bus, signals


_CONNECTIONS = {"wishbone": _wishbone, "axi4-lite": _axi4_lite}
