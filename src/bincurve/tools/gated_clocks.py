"""Turns gated clocks into enables, for the tools that know only one clock and no latch.

Each gated register has both forms in its RTL, and they hold the same value after every clock edge.
"""

from bincurve.tools import cache

_CHOICE = b"if (GATED) begin : g_gated"


def as_enables(rtl: cache.Files) -> dict[str, bytes]:
    never = _CHOICE.replace(b"GATED", b"1'b0")
    return {name: text.replace(_CHOICE, never) for name, text in rtl.items()}
