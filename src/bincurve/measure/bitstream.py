"""Puts a program into the block RAMs of an iCE40 design that is placed and routed only once.

The design is routed with random words in its store, so that icebram can find each bit of them.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random

from bincurve.formats import text
from bincurve.formats.manifest import Folder
from bincurve.measure import pins
from bincurve.measure.route import ICE40, Route, tool
from bincurve.tools import cache, process, progress

# For each device's package, with the clock on a global input.
_DEFAULT_PINS = {
    "hx8k": ("J3", "A1", "A2", "B3", "B4", "B5", "C3", "C4", "C5"),
    "up5k": (35, 2, 3, 4, 6, 9, 10, 11, 12),
    "hx1k": (21, 1, 2, 3, 4, 7, 8, 9, 10),
}
_PINS_FILE, _DEVICE_FILE = "ice40/pins.pcf", "ice40/device.txt"

# On an iCE40 the registers are flip-flops behind multiplexers, which are half of the design. Four
# ways fit in two LUTs, where the mapper takes nearly three: the first passes the low select on.
_MUX4 = b"""
module \\$_MUX4_ (input A, B, C, D, S, T, output Y);
  wire low;
  SB_LUT4 #(.LUT_INIT(16'hf0ca)) first (.I0(A), .I1(B), .I2(S), .I3(T), .O(low));
  SB_LUT4 #(.LUT_INIT(16'hcaf0)) second (.I0(C), .I1(D), .I2(low), .I3(T), .O(Y));
endmodule
"""
_PACK_MULTIPLEXERS = ("muxcover -mux4 -nodecode -nopartial", "techmap -map mux4.v")

_CURVE_ID = re.compile(rb"CURVE_ID: .*")
_CONTENTS = re.compile(rb"  initial begin\n.*?\n  end\n", re.DOTALL)


def logic_of(rtl: cache.Files) -> dict[str, bytes]:
    """The RTL less its comments and its program, which a patch may change."""
    load = b'  initial $readmemh("placeholder.hex", words);\n'
    # A bus wrapper is no part of the bitstream, so the curve that it names may change too.
    texts = {name: _CURVE_ID.sub(b"", _CONTENTS.sub(load, source)) for name, source in rtl.items()}
    return {name: re.sub(rb"//.*", b"", source) for name, source in texts.items()}


def _board(folder: Folder, device: str | None, pcf: Path | None) -> tuple[str, bytes]:
    """The device and its pins: as given, or else as in the folder's last patch, or the default."""
    was_patched = (folder.path / _PINS_FILE).is_file()
    before = next(iter(ICE40.devices))
    if (folder.path / _DEVICE_FILE).is_file():
        before = text.decode(folder.read(_DEVICE_FILE)).strip()
    chosen = ICE40.device(device or before)
    if pcf or (was_patched and chosen == before):
        data = text.read_bytes(pcf) if pcf else folder.read(_PINS_FILE)
        return chosen, text.decode(data).encode()
    places = zip(pins.PINS, _DEFAULT_PINS[chosen], strict=True)
    return chosen, "".join(f"set_io {signal} {pin}\n" for signal, pin in places).encode()


def _hex(words: Sequence[int]) -> bytes:
    return "".join(f"{word:04x}\n" for word in words).encode()


def patched(
    folder: Folder, store: Sequence[int], device: str | None, pcf: Path | None, timeout: float
) -> dict[str, bytes]:
    """The files of the routed design, with these words as its whole store."""
    random = Random(0)
    device, constraints = _board(folder, device, pcf)
    assert folder.core
    top_level = pins.source(folder.core, *folder.ports_of(folder.core))
    harness = {"pins.sv": top_level.encode(), "pins.pcf": constraints}
    placeholder = _hex([random.getrandbits(16) for _ in store])
    inputs = logic_of(folder.rtl()) | harness | {"placeholder.hex": placeholder, "mux4.v": _MUX4}
    route = Route(ICE40, device, 1, inputs, _PACK_MULTIPLEXERS)

    def place(work: Path, result: Path) -> None:
        route.run(work, timeout, "--pcf", "pins.pcf", "--asc", "result/routed.asc")

    def patch(work: Path, result: Path) -> None:
        progress.report("patching the bitstream")
        icebram = [*tool(ICE40.name, "icebram")[0], "placeholder.hex", "program.hex"]
        as_filter = ["sh", "-c", 'exec "$@" < routed.asc > result/bitstream.asc', "sh"]
        process.run([*as_filter, *icebram], "icebram", work)
        icepack = [*tool(ICE40.name, "icepack")[0], "result/bitstream.asc", "result/bitstream.bin"]
        process.run(icepack, "icepack", work)

    routed = (cache.entry("bitstreams", route.key, inputs, place) / "routed.asc").read_bytes()
    sources = {"routed.asc": routed, "placeholder.hex": placeholder, "program.hex": _hex(store)}
    done = cache.entry("bitstreams", route.tools, sources, patch)
    files = harness | {path.name: path.read_bytes() for path in sorted(done.iterdir())}
    named = {f"ice40/{name}": data for name, data in files.items()}
    return named | {_DEVICE_FILE: f"{device}\n".encode()}
