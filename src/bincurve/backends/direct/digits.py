"""When a table drives each digit's point. It moves on some cycles after it is asked to."""

from collections.abc import Sequence

from bincurve.errors import Unschedulable
from bincurve.machine.parts import TABLE_DELAY

_ASKED_AHEAD = TABLE_DELAY + 1
_NEVER = 1 << 30


class Digits:
    """On a timeline with one round, from `start` to `end`. Digits count from that round's first."""

    def __init__(self, start: int, end: int) -> None:
        self._start, self._end = start, end
        self._in_round = 0
        self._first_driven: list[int] = []
        self.asks: list[int] = []

    def place_round(self, first_uses: Sequence[int]) -> None:
        if not first_uses:
            return
        period = self._end - self._start
        # The round before must be the one that asks for the first.
        driven = [min(first_uses[0], self._start + TABLE_DELAY), *first_uses[1:]]
        self._in_round = len(driven)
        if driven != sorted(set(driven)) or driven[-1] >= driven[0] + period:
            raise Unschedulable("a round needs two points of its table in one cycle")
        # The last round asks as all others do, and a very short one asks several digits ahead.
        while (following := driven[-self._in_round] + period) - _ASKED_AHEAD < self._end:
            driven.append(following)
        self._first_driven = driven
        self.asks = [cycle - _ASKED_AHEAD for cycle in driven[1:]]

    def soonest(self, after_loop: int) -> int:
        """When that digit after the rounds' can first be driven."""
        digit, placed = self._in_round + after_loop, len(self._first_driven)
        if digit < placed:
            return self._first_driven[digit]
        return self._end + _ASKED_AHEAD + digit - placed

    def place_after(self, first_uses: Sequence[int]) -> None:
        """Each digit that is not yet asked for comes as late as it can, so that less is held."""
        unasked = first_uses[len(self._first_driven) - self._in_round :]
        driven: list[int] = []
        for use in reversed(unasked):
            driven.insert(0, min(use, driven[0] - 1) if driven else use)
        self._first_driven += driven
        self.asks += [cycle - _ASKED_AHEAD for cycle in driven]

    def live_range(self, digit: int, *, after_loop: bool) -> tuple[int, int]:
        """The first and the last cycle that drive it."""
        first, *later = self._first_driven[digit + self._in_round if after_loop else digit :]
        return first, later[0] - 1 if later else _NEVER
