"""The designs that `explore` considers, and a rough area by which to prune them."""

from collections.abc import Iterator
from math import ceil

from bincurve.backends.protocol import Core
from bincurve.catalogue.options import Settings
from bincurve.catalogue.presets import PRESETS
from bincurve.interface.operations import BASE, MULTIPLY, Operation

_CELLS_PER_LUT6 = {"lut6": 1.0, "lut4": 1.5, "gates": 7.0}


def candidates(m: int, operation: Operation) -> Iterator[tuple[str, Settings]]:
    """Each preset, and the options that trade its area for cycles."""
    yield from ((name, {}) for name in PRESETS)
    if operation == MULTIPLY:
        yield from ((name, {"method": "tau"}) for name in ("small", "balanced", "fast", "fastest"))
    if operation == BASE:
        yield from (("fast", {"table": points}) for points in (32, 64, 128, 256))
        yield from (("small", {"table": points}) for points in (8, 32))
    yield from (("tiny", {"width": width}) for width in (8, 32))
    yield from (("tag", {"digit": digit}) for digit in (1, 2, 8) if digit <= m)
    # The narrowest digit for each number of passes wastes nothing.
    for digit in sorted({1, 2, 3, *(ceil(m / passes) for passes in (21, 15, 11, 8))} - {5}):
        yield "small", {"digit": digit}
    for digit in sorted({ceil(m / passes) for passes in (6, 5, 4)}):
        yield "balanced", {"digit": digit}
    yield from (("fast", {"stages": stages}) for stages in (1, 3))
    yield "fastest", {"powers": 0}
    yield from (("fastest", {"multipliers": 2, "stages": n, "powers": 0}) for n in (1, 2))
    yield "fewest-cycles", {"powers": 0}
    yield from (("microcoded", {"ways": ways}) for ways in (4, 16) if ways <= m)


def estimated_area(core: Core) -> int:
    """Of the logic alone, in the fabric's LUTs or gate equivalents. It is never printed."""
    return round(_CELLS_PER_LUT6[core.request.fabric] * core.estimated_luts())
