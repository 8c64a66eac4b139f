"""Gives each temporary a slot, by linear scan."""

from collections.abc import Sequence
from dataclasses import replace

from bincurve.backends.programmed.code import Instruction, Opcode, Place, Temporary, addresses
from bincurve.errors import Unschedulable


def _live_ranges(instructions: Sequence[Instruction]) -> dict[Temporary, tuple[int, int]]:
    """The first and the last instruction of each, in the order in which they begin."""
    ranges: dict[Temporary, tuple[int, int]] = {}
    labels = addresses(instructions)
    for address, each in enumerate(instructions):
        for place in (*each.reads, each.d):
            if isinstance(place, Temporary):
                first, _ = ranges.get(place, (address, address))
                ranges[place] = first, address
        if each.opcode is Opcode.LOOP:
            # What a loop takes in, it needs again in the next round.
            top = labels[each.target]
            ranges |= {
                t: (first, address) for t, (first, last) in ranges.items() if first < top <= last
            }
    return ranges


def allocated(instructions: Sequence[Instruction], free: Sequence[int]) -> list[Instruction]:
    """A result may take the slot of an operand that dies with it."""
    busy_until = dict.fromkeys(free, 0)
    chosen: dict[Place | None, int] = {}
    for temporary, (first, last) in _live_ranges(instructions).items():
        slot = next((slot for slot in free if busy_until[slot] <= first), None)
        if slot is None:
            raise Unschedulable(f"it needs more than {len(free)} slots for temporaries")
        chosen[temporary], busy_until[slot] = slot, last

    def with_slots(each: Instruction) -> Instruction:
        name = each.d.name if isinstance(each.d, Temporary) else ""
        reads = tuple(chosen.get(place, place) for place in each.reads)
        return replace(
            each, d=chosen.get(each.d, each.d), reads=reads, comment=each.comment or name
        )

    return list(map(with_slots, instructions))
