"""The C driver's calls on octet strings, and what they return."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from bincurve.algebra.curve import Curve

# Revision 1 adds the protocols. Revision 2 hedges the nonces, and keeps a started request safe.
# Revision 3 adds the calls on key slots, and the hook `wait`.
DRIVER_REVISION = 3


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
    BAD_SIGNATURE = 13
    UNSUPPORTED = 14
    REFUSED = 15


class Output(Enum):
    NONE = auto()
    COORDINATE = auto()
    COMPRESSED = auto()
    POINT = auto()
    SCALAR = auto()
    SIGNATURE = auto()
    DER = auto()  # at most this long; the call also gives its size

    def size(self, curve: Curve) -> int:
        field_bytes, scalar_bytes = (curve.m + 7) // 8, (curve.n.bit_length() + 7) // 8
        return {
            Output.NONE: 0,
            Output.COORDINATE: field_bytes,
            Output.COMPRESSED: 1 + field_bytes,
            Output.POINT: 1 + 2 * field_bytes,
            Output.SCALAR: scalar_bytes,
            Output.SIGNATURE: 2 * scalar_bytes,
            Output.DER: 2 * scalar_bytes + 12,
        }[self]


@dataclass(frozen=True)
class Call:
    """It takes the device, any numbers, each input as a pointer and a size, and any output."""

    inputs: int
    output: Output
    since: int = 0  # the first revision of the driver that has it in this form
    numbers: int = 0  # the slot, and then the uses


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
    "add": Call(2, Output.POINT, since=1),
    "ecdsa_sign": Call(2, Output.SIGNATURE, since=1),
    "ecdsa_sign_with_nonce": Call(3, Output.SIGNATURE, since=1),
    "ecdsa_verify": Call(3, Output.NONE, since=1),
    "ecdsa_to_der": Call(1, Output.DER, since=1),
    "ecdsa_from_der": Call(1, Output.SIGNATURE, since=1),
    "dstu_sign": Call(2, Output.SIGNATURE, since=1),
    "dstu_sign_with_nonce": Call(3, Output.SIGNATURE, since=1),
    "dstu_verify": Call(3, Output.NONE, since=1),
    "dstu_compress": Call(1, Output.COORDINATE, since=1),
    "dstu_decompress": Call(1, Output.POINT, since=1),
    "mqv": Call(5, Output.COORDINATE, since=1),
    "ecqv_public_key": Call(3, Output.POINT, since=1),
    "ecqv_private_key": Call(5, Output.SCALAR, since=2),
    "generate_key": Call(0, Output.SCALAR, since=2),
    "compress": Call(1, Output.COMPRESSED, since=2),
    "slot_import": Call(1, Output.NONE, since=3, numbers=2),
    "slot_derive": Call(1, Output.NONE, since=3, numbers=2),
    "slot_erase": Call(0, Output.NONE, since=3, numbers=1),
    "slot_public_key": Call(0, Output.POINT, since=3, numbers=1),
    "slot_ecdsa_sign": Call(1, Output.SIGNATURE, since=3, numbers=1),
    "slot_dstu_sign": Call(1, Output.SIGNATURE, since=3, numbers=1),
    "slot_ecdh": Call(1, Output.COORDINATE, since=3, numbers=1),
    # These two return a size.
    "field_bytes": Call(0, Output.NONE),
    "scalar_bytes": Call(0, Output.NONE, since=1),
}
