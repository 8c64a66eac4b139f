"""The fault check second-run.

Nothing checks this machine's registers but the algebra of a point. A fault in a scalar would give a
wrong signature, and that can give the key away. So a job on a key runs twice, each time from the
inbox, which is checked, and the two runs must agree.
"""

from collections.abc import Sequence

from bincurve.backends.barrel import isa
from bincurve.backends.barrel.isa import BarrelOpcode, Formula
from bincurve.backends.programmed.code import (
    Instruction,
    Opcode,
    Place,
    Probe,
    Question,
    named,
)

_PART = "second run"


def run_twice(code: Sequence[Instruction]) -> list[Instruction]:
    """For code whose registers are chosen. The first run keeps its results in further ones."""
    unused = 1 + max(each.d for each in code if isinstance(each.d, int) and each.d < isa.SCRATCH)
    kept: dict[Place | None, int] = {
        place: register for register, place in enumerate(isa.RESULTS.values(), unused)
    }
    first = [
        _sum(kept[each.d], isa.ZERO, each.reads[0]) if each.d in kept else each
        for each in code
        if each.opcode is not Opcode.HALT
    ]
    second = []
    for each in named(code, f"{_PART} of "):
        if each.d in kept:
            second += [
                _sum(isa.SCRATCH, kept[each.d], each.reads[0]),
                Instruction(Opcode.TEST, argument=Question(Probe.ZERO, holds=False), part=_PART),
                Instruction(Opcode.RAISE, argument="fault", part=_PART),
            ]
        second.append(each)
    return [*first, *second]


def _sum(d: Place, a: Place, c: Place) -> Instruction:
    b = isa.ZERO if a == isa.ZERO else isa.ONE
    return Instruction(BarrelOpcode.COMPUTE, d, (a, b, c) * 2, Formula(), part=_PART)
