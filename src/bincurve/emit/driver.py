"""The C driver. Its logic is the same for every core; the headers carry what differs."""

from importlib.resources import files

from bincurve.emit.driver_tables import Tables
from bincurve.emit.spec import Spec
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap


def driver(spec: Spec) -> dict[str, str]:
    name = spec.name

    def renamed(text: str) -> str:
        # The prefix goes first, so that a name which contains it is not replaced again.
        return text.replace("bincurve", "\0").replace("BINCURVE", name.upper()).replace("\0", name)

    tables = Tables(spec)
    values = {"spec": spec, "name": name, "NAME": name.upper(), "regmap": regmap, "tables": tables}
    texts = {
        f"{name}_registers.h": verilog.render(__package__, "registers.h", **values),
        f"{name}_curves.h": verilog.render(__package__, "curves.h", **values),
    }
    for source in sorted((files("bincurve") / "driver").iterdir(), key=lambda item: item.name):
        if source.name.endswith((".c", ".h")):
            texts[renamed(source.name)] = renamed(source.read_text())
    return {f"driver/{path}": spec.banner + text for path, text in texts.items()}
