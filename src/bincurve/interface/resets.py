"""The two kinds of reset that a top can have."""

from collections.abc import Mapping
from typing import TypeVar

SYNCHRONOUS, ASYNCHRONOUS = RESETS = ("sync-high", "async-low")
PIN = {SYNCHRONOUS: "rst_i", ASYNCHRONOUS: "rst_ni"}
# The rising edges after rst_ni has risen at which the logic is still in reset.
RELEASE_CYCLES = 2

Value = TypeVar("Value")


def with_pin(ports: Mapping[str, Value], reset: str) -> dict[str, Value]:
    """The same ports, with the reset named as that kind has it."""
    return {PIN[reset] if name in PIN.values() else name: value for name, value in ports.items()}
