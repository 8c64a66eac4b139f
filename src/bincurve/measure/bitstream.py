"""Puts a program into the block RAMs of an iCE40 design that is placed and routed only once.

The design is routed with random words in its store, so that icebram can find each bit of them.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random

from bincurve.formats.manifest import Folder
from bincurve.measure import pins
from bincurve.measure.route import ICE40, Route, tool
from bincurve.tools import cache, process, progress

# On the HX8K in its CT256 package; the clock is on a global input.
DEFAULT_PINS = "".join(
    f"set_io {signal} {ball}\n"
    for signal, ball in zip(
        pins.PINS, ("J3", "A1", "A2", "B3", "B4", "B5", "C3", "C4", "C5"), strict=True
    )
).encode()

_CONTENTS = re.compile(rb"  initial begin\n.*?\n  end\n", re.DOTALL)


def logic_of(rtl: cache.Files) -> dict[str, bytes]:
    """The RTL less its comments and its program, which a patch may change."""
    load = b'  initial $readmemh("placeholder.hex", words);\n'
    return {name: re.sub(rb"//.*", b"", _CONTENTS.sub(load, text)) for name, text in rtl.items()}


def _hex(words: Sequence[int]) -> bytes:
    return "".join(f"{word:04x}\n" for word in words).encode()


def patched(
    folder: Folder, store: Sequence[int], constraints: bytes, timeout: float
) -> dict[str, bytes]:
    """The files of the routed design, with these words as its whole store."""
    random = Random(0)
    harness = {"pins.sv": pins.source(folder.core, folder.ports).encode(), "pins.pcf": constraints}
    placeholder = _hex([random.getrandbits(16) for _ in store])
    inputs = logic_of(folder.rtl()) | harness | {"placeholder.hex": placeholder}
    route = Route(ICE40, None, 1, inputs)

    def place(work: Path, result: Path) -> None:
        route.run(work, timeout, "--pcf", "pins.pcf", "--asc", "result/routed.asc")

    def patch(work: Path, result: Path) -> None:
        progress.report("patching the bitstream")
        icebram = [*tool(ICE40, "icebram")[0], "placeholder.hex", "program.hex"]
        as_filter = ["sh", "-c", 'exec "$@" < routed.asc > result/bitstream.asc', "sh"]
        process.run([*as_filter, *icebram], "icebram", work)
        icepack = [*tool(ICE40, "icepack")[0], "result/bitstream.asc", "result/bitstream.bin"]
        process.run(icepack, "icepack", work)

    routed = (cache.entry("bitstreams", route.key, inputs, place) / "routed.asc").read_bytes()
    sources = {"routed.asc": routed, "placeholder.hex": placeholder, "program.hex": _hex(store)}
    done = cache.entry("bitstreams", route.tools, sources, patch)
    return harness | {path.name: path.read_bytes() for path in sorted(done.iterdir())}
