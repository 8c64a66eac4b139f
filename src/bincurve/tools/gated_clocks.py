"""Turns gated clocks into enables, for the tools that know only one clock and no latch.

Each gated register has both forms in its RTL, and they hold the same value after every clock edge.
"""

from bincurve.tools import cache

_CHOICE = b"if (GATED) begin : g_gated"
_CLOCK_GATE = b"_clock_gate "


def as_enables(rtl: cache.Files) -> dict[str, bytes]:
    """It changes only a module with a clock gate in it: others may use the same words."""
    never = _CHOICE.replace(b"GATED", b"1'b0")
    return {
        name: text.replace(_CHOICE, never) if _CLOCK_GATE in text else text
        for name, text in rtl.items()
    }
