"""Sizes the multiplier modules for a field and a fabric."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import ceil

from bincurve.backends.protocol import AUTO, digit_bits
from bincurve.backends.scheduled.settings import ParallelSettings, SerialSettings
from bincurve.errors import BadInput
from bincurve.machine.parts import MultiplierUnit

# Partial products that one LUT sums. With no LUTs to fill, any grouping is as good.
_ROWS = {"lut6": 3, "lut4": 2, "gates": 2}

# With two stages, a Karatsuba tree is quickest when cut two levels below its root, since the
# reduction and the write path follow the cut. It has fewer bits there, too.
_LATE_JOINS = 2

# Each product takes two operand reads and an addend, however few digits it has.
_SHORTEST_INTERVAL = 3


def best_leaf(width: int, fabric: str) -> int:
    """The size at which one more Karatsuba split would cost more than it saves."""
    merged = {"lut6": 5, "lut4": 3, "gates": 1}[fabric]  # signals that one cell does away with

    @cache
    def cells(size: int) -> tuple[int, int]:
        whole = sum(
            ceil((2 * min(c + 1, 2 * size - 1 - c) - 1) / merged) for c in range(2 * size - 1)
        )
        if size < 8:
            return whole, size
        half, leaf = cells((size + 1) // 2)
        adders = size + size * ceil(3 / merged)
        return min((whole, size), (3 * half + adders, leaf))

    # Each split also deepens and tangles the logic, so small leaves are not worth their few cells.
    leaf = cells(width)[1]
    return 2 * leaf if leaf < (5 if fabric == "gates" else 13) else leaf


def _leaf(width: int, settings: ParallelSettings | SerialSettings, fabric: str) -> int:
    return best_leaf(width, fabric) if settings.leaf == AUTO else int(settings.leaf)


def parallel(m: int, settings: ParallelSettings, fabric: str) -> MultiplierUnit:
    karatsuba = settings.multiplier == "karatsuba"
    stages = settings.stages
    if settings.multiplier == "interleaved":
        if stages:
            raise BadInput("the interleaved multiplier has no pipeline, so it needs stages=0")
        return MultiplierUnit("mul_interleaved", {}, latency=0)
    parameters = {
        "KARATSUBA": karatsuba,
        "TILE": min(m, _leaf(m, settings, fabric) if karatsuba else settings.segment or m),
        "ROWS": _ROWS[fabric],
        "STAGES": stages,
        # A vendor's tools copy a register with too many readers; nextpnr does not.
        "REPLICAS": fabric == "lut4" and stages >= 2 and not karatsuba,
    }
    if karatsuba and stages == 2:
        parameters["LATE_JOINS"] = _LATE_JOINS
    # With three, the way from the operands to the tiles is the longest, and wants to be shorter.
    if karatsuba and stages == 3 and parameters["TILE"] < m:
        parameters["SPLITS_FIRST"] = True
    if settings.check_result:
        parameters["MARKED"] = True
    return MultiplierUnit("mul_parallel", parameters, latency=stages)


def without_last_stage(unit: MultiplierUnit) -> MultiplierUnit:
    """For a machine that has that register of its own."""
    stages = unit.latency - 1
    return replace(unit, parameters={**unit.parameters, "STAGES": stages}, latency=stages)


def serial(degrees: Sequence[int], settings: SerialSettings, fabric: str) -> list[MultiplierUnit]:
    """One multiplier, as each of these fields sees its timing."""
    m = max(degrees)
    digit = digit_bits(settings.digit, m)
    subwords = settings.subwords
    if settings.multiplier == "interleaved":
        raise BadInput("a serial multiplier is schoolbook or karatsuba; it interleaves anyway")
    if subwords > digit:
        raise BadInput(f"subwords is {subwords}, but a digit has only {digit} bits")
    part = ceil(digit / max(1, subwords))
    leaf = _leaf(part, settings, fabric)
    parameters = {
        "DIGIT": digit,
        "SUBWORDS": subwords,
        "KARATSUBA": settings.multiplier == "karatsuba" and leaf < part,
        "TILE": leaf,
        "ROWS": _ROWS[fabric],
        "CHECKED": settings.check_result,
    }
    return [
        MultiplierUnit(
            "mul_serial",
            parameters,
            latency=digits + (3 if subwords else 2),
            interval=max(digits, _SHORTEST_INTERVAL),
            serial=True,
        )
        for digits in (ceil(degree / digit) for degree in degrees)
    ]
