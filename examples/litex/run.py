"""A LiteX system with a generated core, on which firmware signs. OpenSSL checks the signature.

Usage: python -m examples.litex.run DIR [BUS]
"""

import hashlib
import logging
import sys
from pathlib import Path

from litex.build.generic_platform import GenericPlatform, Pins
from litex.soc.integration import export
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import ClockDomain

import bincurve
from bincurve.litex import Driver, add_core
from examples.soc import system
from examples.soc.openssl import Key

HERE = Path(__file__).resolve().parent
CURVE, DIGEST = "sect163k1", hashlib.sha256(b"Signed on LiteX.").digest()
PINS = {"clk_i": 1, "rst_i": 1, "console_o": 8, "console_valid_o": 1, "halted_o": 1}


def build_system(folder: Path, firmware: bytes, **interconnect: object) -> tuple[SoCCore, Driver]:
    platform = GenericPlatform("", [(name, 0, Pins(width)) for name, width in PINS.items()])
    soc = SoCCore(
        platform,
        clk_freq=50_000_000,
        cpu_type="picorv32",
        cpu_reset_address=0,
        integrated_sram_size=0,
        with_uart=False,
        with_timer=False,
        **interconnect,
    )
    image, size = firmware.ljust(system.RAM_BYTES, b"\0"), soc.bus.data_width // 8
    words = [int.from_bytes(image[at : at + size], "little") for at in range(0, len(image), size)]
    soc.add_ram("program", 0, system.RAM_BYTES, contents=words)
    driver = add_core(soc, folder / "core")
    _add_pins(soc)
    soc.finalize()
    return soc, driver


def _add_pins(soc: SoCCore) -> None:
    """Those of the example system's bench: a clock, a reset and a console."""
    pins = {name: soc.platform.request(name) for name in PINS}
    soc.cd_sys = ClockDomain("sys")
    console = wishbone.Interface(data_width=32, address_width=32, addressing="word")
    soc.bus.add_slave("console", console, SoCRegion(size=4, cached=False))
    soc.comb += [
        soc.cd_sys.clk.eq(pins["clk_i"]),
        soc.cd_sys.rst.eq(pins["rst_i"]),
        console.ack.eq(console.cyc & console.stb),
        pins["console_o"].eq(console.dat_w),
        pins["console_valid_o"].eq(console.ack),
        pins["halted_o"].eq(soc.cpu.trap),
    ]


def main(folder: Path, bus: str = "wishbone", **interconnect: object) -> None:
    """`interconnect` goes to LiteX, as `bus_standard="axi-lite", bus_data_width=64`."""
    logging.disable(logging.INFO)
    core = bincurve.Design(
        CURVE, "balanced", bus=bus, name="ecc", operations="scalar-mac,scalar-divide"
    )
    core.write(folder / "core", force=True)
    key = Key(folder / "key.pem", CURVE)

    # Once for the addresses, and once more with the firmware in its RAM.
    soc, driver = build_system(folder, b"", **interconnect)
    (folder / "generated").mkdir(exist_ok=True)
    (folder / "generated/mem.h").write_text(export.get_mem_header(soc.mem_regions))
    (folder / "generated/soc.h").write_text(export.get_soc_header(soc.constants))
    system.write_inputs(folder, {"private_key": key.private(), "digest": DIGEST})
    target = ("-march=rv32i", "-O2", "-T", system.HERE / "link.ld")
    firmware = system.compile_firmware(folder, *target, HERE / "firmware.c", driver=driver)
    soc, _ = build_system(folder, firmware, **interconnect)

    verilog = soc.platform.get_verilog(soc, name="soc")
    for name, text in {"soc.v": verilog.main_source, **verilog.data_files}.items():
        (folder / name).write_text(text)
    system.build_model(folder, "soc.v", *(source for source, *_ in soc.platform.sources))
    shown = system.require(system.run_model(folder))
    key.verify(DIGEST, shown["signature"])
    if (shown["key"], int.from_bytes(shown["interrupt"])) != (key.public(), 1):
        sys.exit("error: the interrupt did not come, or the public key is not OpenSSL's")
    print(
        f"The core is at {soc.bus.regions['ecc'].origin:#x}, with interrupt {soc.irq.locs['ecc']}."
    )
    print(f"It signs in {int.from_bytes(shown['sign']):,} CPU cycles, and OpenSSL agrees.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
