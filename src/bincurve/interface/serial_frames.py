"""The frames in which `--bus uart` carries one access to a register, and its answer."""

import struct
import zlib
from typing import NamedTuple

from bincurve.interface.ports import Signal

UART = "uart"
SERIAL_PORTS = (
    *(Signal("input", name, 1) for name in ("clk_i", "rst_i", "uart_rx_i")),
    Signal("output", "uart_tx_o", 1),
)
BAUD = 115_200  # what the commands use; the core learns the rate from each request
RECOVERY_CYCLES = 1 << 20  # after which the core gives up a frame that has begun

IS_WRITE, IS_REFUSED, HAS_INTERRUPT, IS_ANSWER = (1 << bit for bit in range(12, 16))
ANSWER_BYTES = 12
_SYNC = b"\x80"
_FIELDS, _CHECKSUM = struct.Struct("<HHI"), struct.Struct("<I")


class Frame(NamedTuple):
    tag: int
    address_and_flags: int
    data: int

    def as_request(self) -> bytes:
        fields = _FIELDS.pack(*self)
        return _SYNC + fields + _CHECKSUM.pack(zlib.crc32(fields))


def answer_in(received: bytes) -> Frame | None:
    """None unless it is whole, and has its checksum."""
    fields, checksum = received[: _FIELDS.size], received[_FIELDS.size :]
    return (
        Frame(*_FIELDS.unpack(fields)) if checksum == _CHECKSUM.pack(zlib.crc32(fields)) else None
    )
