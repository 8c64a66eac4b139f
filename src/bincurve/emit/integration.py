"""The top, for the tools that systems are built with: constraints, scripts, VHDL and SystemRDL."""

import re
from collections.abc import Iterable
from math import ceil

from bincurve.emit.spec import Spec
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.tools import ecp5_rams


def _vhdl_identifier(name: str) -> str:
    """VHDL takes two underscores in a row only in an extended identifier."""
    return f"\\{name}\\" if "__" in name else name


def _register_description(spec: Spec) -> str:
    constants = spec.constant_registers
    wiping = {regmap.STATUS: regmap.STATUS_BUSY} if spec.interface.wipe_cycles else {}

    def words(register: regmap.Register) -> int:
        return ceil(spec.m / 32) if register.is_window else len(register.addresses)

    values = {"constants": constants, "after_reset": constants | wiping, "words": words}
    return verilog.render(__package__, "registers.rdl", spec=spec, **values)


def integration_files(spec: Spec, sources: Iterable[str]) -> dict[str, str]:
    def render(template: str, comment: str, **more: object) -> str:
        text = verilog.render(__package__, template, spec=spec, ports=spec.shipped_ports, **more)
        return re.sub("^//", comment, spec.banner, flags=re.MULTILINE) + text

    files = {
        f"{spec.name}.sdc": render("timing.sdc", "#", for_vivado=False),
        f"{spec.name}.xdc": render("timing.sdc", "#", for_vivado=True),
        f"{spec.name}_vivado.tcl": render("vivado.tcl", "#", sources=sources),
        f"{spec.name}.vhd": render("package.vhd", "--", identifier=_vhdl_identifier),
    }
    if spec.bus:
        files[f"{spec.name}.rdl"] = spec.banner + _register_description(spec)
    if spec.interface.has_streams:
        files |= ecp5_rams.folder_files(spec.top, sources)
    return files
