"""The folder `sim`, which builds the RTL into a library, in `verify`'s own harness."""

from importlib.resources import files

from bincurve.emit.spec import Spec
from bincurve.hdl import verilog
from bincurve.interface.buses import widths_of
from bincurve.tools.harness import Harness

_NATIVE = files("bincurve") / "simulation/native"
_SHARED = ("device.h", "requesters.h", "model.h", "model.cpp")


def simulator(spec: Spec, sources: list[str]) -> dict[str, str]:
    ports = spec.interface.top_ports(spec.bus)
    harness = Harness(spec.inner_top, widths_of(ports, "input"), widths_of(ports, "output"))
    values = {"name": spec.name, "harness": harness, "sources": sources}
    texts = {name: (_NATIVE / name).read_text() for name in _SHARED}
    texts["harness.sv"] = harness.source()
    texts["access.cpp"] = verilog.render(__package__, "sim_access.cpp", **values)
    found = {f"sim/{name}": spec.banner + text for name, text in texts.items()}
    return found | {"sim/Makefile": verilog.render(__package__, "sim_makefile", **values)}
