"""The C driver's calls on octet strings, and what they return."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from bincurve.algebra.curve import Curve


class Returned(IntEnum):
    OK = 0
    INFINITY = 1
    INVALID_POINT = 2
    FAULT = 3
    BUSY = 8
    TIMEOUT = 9
    BAD_ARGUMENT = 10
    WRONG_DEVICE = 11
    NO_ENTROPY = 12


class Output(Enum):
    NONE = auto()
    COORDINATE = auto()
    POINT = auto()

    def size(self, curve: Curve) -> int:
        field_bytes = (curve.m + 7) // 8
        sizes = {Output.NONE: 0, Output.COORDINATE: field_bytes, Output.POINT: 1 + 2 * field_bytes}
        return sizes[self]


@dataclass(frozen=True)
class Call:
    """It takes the device, then each input as a pointer and a size, then any output."""

    inputs: int
    output: Output


CALLS = {
    "multiply": Call(2, Output.POINT),
    "multiply_start": Call(2, Output.NONE),
    "multiply_finish": Call(0, Output.POINT),
    "public_key": Call(1, Output.POINT),
    "public_key_dstu": Call(1, Output.POINT),
    "validate_public_key": Call(1, Output.NONE),
    "decompress": Call(1, Output.POINT),
    "ecdh": Call(2, Output.COORDINATE),
    "ecdh_cofactor": Call(2, Output.COORDINATE),
}
