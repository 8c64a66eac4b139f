"""The core's ports and the rules of their handshakes."""

from dataclasses import dataclass

IDLE_WITHIN = 32  # cycles after a reset or a taken result
ACCEPT_WITHIN = 8  # cycles for which an idle core may leave a request waiting

# By the value of status_o.
STATUSES = ("ok", "infinity", "invalid-point", "fault", "bad-signature", "refused")
OK, INFINITY, INVALID, FAULT, BAD_SIGNATURE, REFUSED = STATUSES


@dataclass(frozen=True)
class Port:
    name: str
    width: int
    meaning: str

    @property
    def direction(self) -> str:
        return "input" if self.name.endswith(("_i", "_ni")) else "output"


@dataclass(frozen=True)
class Signal:
    """A port of a top, whose name does not tell its direction."""

    direction: str
    name: str
    width: int


TEST_ENABLE = Signal("input", "test_enable_i", 1)
