"""The C drivers. Their logic is the same for every core; the headers carry what differs."""

from collections.abc import Iterable
from importlib.resources import files
from importlib.resources.abc import Traversable

from bincurve.emit.driver_tables import Tables
from bincurve.emit.spec import Spec
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.packets import LAYOUTS

_SOURCES = files("bincurve") / "driver"
# What the driver for packets takes from the one for a bus.
_SHARED = [f"bincurve_{part}.h" for part in ("result", "uses", "words", "numbers", "xof", "ascon")]


def driver(spec: Spec) -> dict[str, str]:
    """For a core on a bus."""
    return _files(spec, _SOURCES.iterdir(), ("registers.h", "curves.h"))


def packet_driver(spec: Spec) -> dict[str, str]:
    sources = [*(_SOURCES / "stream").iterdir(), *(_SOURCES / name for name in _SHARED)]
    return _files(spec, sources, ("jobs.h", "curve.h"))


def _files(spec: Spec, sources: Iterable[Traversable], headers: Iterable[str]) -> dict[str, str]:
    name = spec.name

    def renamed(text: str) -> str:
        # The prefix goes first, so that a name which contains it is not replaced again.
        return text.replace("bincurve", "\0").replace("BINCURVE", name.upper()).replace("\0", name)

    values = {"spec": spec, "name": name, "NAME": name.upper(), "tables": Tables(spec)}
    values |= {"regmap": regmap, "layouts": LAYOUTS}
    texts = {f"{name}_{each}": verilog.render(__package__, each, **values) for each in headers}
    for source in sorted(sources, key=lambda item: item.name):
        if source.name.endswith((".c", ".h")):
            texts[renamed(source.name)] = renamed(source.read_text())
    return {f"driver/{path}": spec.banner + text for path, text in texts.items()}
