"""The register map, from which come the RTL's addresses, the C header and the datasheet's table.

It is a permanent promise: add to it, but never move or redefine anything.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bincurve.algebra.curve import Curve
from bincurve.interface.keys import KEY_JOBS
from bincurve.interface.operations import OPERATIONS as ALL_OPERATIONS
from bincurve.interface.operations import Operation

ADDRESS_BITS = 12
IDENTITY = 0x42435256  # "BCRV"
MAP_VERSION = 1  # released drivers demand this value, so additions count in REVISION
# Revision 1 adds CURVE_ID, and takes a write with no strobe for a write of nothing.
# Revision 2 adds OWNER, and lets the holes among the first registers be read.
REVISION = 2
# A bus of more than 32 bits reads a register's neighbours with it. So below this offset, a word
# with no register reads as zero.
READABLE_HOLES_END = 0x040
WINDOW_WORDS = 32

STATUS_BUSY, STATUS_DONE, STATUS_RESULT_SHIFT = 1, 2, 4


class Field(NamedTuple):
    name: str
    low: int
    width: int
    on_write: str = ""  # in SystemRDL's words, if a write does not simply store it


@dataclass(frozen=True)
class Register:
    name: str
    offset: int
    access: str
    meaning: str
    port: str = ""  # it is reserved on a core without this port
    since: int = 0  # the revision that added it
    windows: int = 1  # in a row
    is_constant: bool = False  # of a curve: neither a command nor an abort clears it
    fields: tuple[Field, ...] = (Field("VALUE", 0, 32),)

    @property
    def is_window(self) -> bool:
        """For one operand or result."""
        return self.offset >= 0x100 and not self.is_constant

    @property
    def addresses(self) -> range:
        words = WINDOW_WORDS * self.windows if self.offset >= 0x100 else 1
        return range(self.offset, self.offset + 4 * words, 4)


@dataclass(frozen=True)
class Code:
    name: str
    value: int
    meaning: str


def command_code(operation: Operation) -> Code:
    return Code(f"COMMAND_{operation.label}", operation.command, operation.summary)


REGISTERS = (
    ID := Register("ID", 0x000, "r", f"0x{IDENTITY:08X}"),
    VERSION := Register("VERSION", 0x004, "r", f"of this map: {MAP_VERSION}"),
    FIELD := Register(
        "FIELD",
        0x008,
        "r",
        "bits 15:0 the operands' width m; 23:16 the choices of CURVE; 31:24 the key slots",
        fields=(Field("M", 0, 16), Field("CURVES", 16, 8), Field("SLOTS", 24, 8)),
    ),
    FEATURES := Register("FEATURES", 0x00C, "r", "the FEATURE bits"),
    COMMAND := Register(
        "COMMAND", 0x010, "w", "a COMMAND code; an operation drops any result, and starts"
    ),
    STATUS := Register(
        "STATUS",
        0x014,
        "r",
        "bit 0 busy; bit 1 done; when done, 6:4 are the core's status",
        fields=(Field("BUSY", 0, 1), Field("DONE", 1, 1), Field("RESULT", STATUS_RESULT_SHIFT, 3)),
    ),
    ERROR := Register(
        "ERROR",
        0x018,
        "rw",
        "why an access was last refused; a write or a command clears it",
        fields=(Field("CAUSE", 0, 2, "wclr"),),
    ),
    IRQ_ENABLE := Register(
        "IRQ_ENABLE",
        0x01C,
        "rw",
        "bit 0 lets IRQ_STATUS drive `irq_o`",
        fields=(Field("RESULT", 0, 1),),
    ),
    IRQ_STATUS := Register(
        "IRQ_STATUS",
        0x020,
        "rw",
        "bit 0: a result came; writing 1, or a command, clears it",
        fields=(Field("RESULT", 0, 1, "woclr"),),
    ),
    CURVE := Register("CURVE", 0x024, "rw", "the curve's number", "curve_i"),
    PROGRAM := Register(
        "PROGRAM",
        0x028,
        "w",
        "bits 27:16 an address, 15:0 its word",
        "program_write_i",
        fields=(Field("WORD", 0, 16), Field("ADDRESS", 16, 12)),
    ),
    CURVE_ID := Register(
        "CURVE_ID",
        0x02C,
        "r",
        "a digest of the curves' numbers, or of the layout of CONSTANTS",
        since=1,
    ),
    OPERATIONS := Register(
        "OPERATIONS", 0x030, "r", "bit N is set if the core has the operation of code N", "op_i"
    ),
    OWNER := Register(
        "OWNER",
        0x034,
        "rw",
        "bits 15:0 are software's own, to mark its request; a reset or an abort clears them",
        since=2,
        fields=(Field("MARK", 0, 16),),
    ),
    KEY := Register(
        "KEY",
        0x038,
        "w",
        "for a command on a key: bits 7:0 the slot, 10:8 a new key's uses, 23:16 the curve",
        "keys",
        fields=(Field("SLOT", 0, 8), Field("USES", 8, 3), Field("CURVE", 16, 8)),
    ),
    K := Register("K", 0x100, "w", "the scalar; cleared as the core takes it", "k_i"),
    X := Register("X", 0x200, "rw", "x of P", "x_i"),
    Y := Register("Y", 0x300, "rw", "y of P", "y_i"),
    ENTROPY := Register(
        "ENTROPY", 0x400, "w", "random bits; cleared as the core takes them", "entropy_i"
    ),
    RESULT_X := Register(
        "RESULT_X", 0x500, "r", "x of the result; zero unless done with status 0", "x_o"
    ),
    RESULT_Y := Register("RESULT_Y", 0x600, "r", "y of the result; likewise", "y_o"),
    RESULT_Z := Register("RESULT_Z", 0x700, "r", "z of a Jacobian kP; likewise", "z_o"),
    COFACTOR := Register(
        "COFACTOR", 0x780, "w", "h, of the loaded curve", "group", is_constant=True
    ),
    X2 := Register("X2", 0x800, "rw", "x of P2", "x2_i"),
    BASE_X := Register("BASE_X", 0x880, "w", "x of its G", "group", is_constant=True),
    Y2 := Register("Y2", 0x900, "rw", "y of P2", "y2_i"),
    BASE_Y := Register("BASE_Y", 0x980, "w", "y of its G", "group", is_constant=True),
    CONSTANTS := Register(
        "CONSTANTS",
        0xA00,
        "w",
        "twelve windows, which the driver fills with a curve",
        "constants",
        windows=12,
        is_constant=True,
    ),
)

GROUP = (BASE_X, BASE_Y, COFACTOR)
SHAPE_WINDOW = CONSTANTS.addresses[-WINDOW_WORDS]
# In the order in which a manifest and a driver list a curve's constants.
CONSTANT_WINDOWS = (*CONSTANTS.addresses[::WINDOW_WORDS], *(each.offset for each in GROUP))

CODES = (
    *(command_code(each) for each in (*ALL_OPERATIONS.values(), *KEY_JOBS.values())),
    COMMAND_ABORT := Code(
        "COMMAND_ABORT", 0xFF, "stop, and wipe the operands and the result; taken at any time"
    ),
    ERROR_BUSY := Code("ERROR_BUSY", 1, "an operand write or a start while busy"),
    ERROR_RANGE := Code(
        "ERROR_RANGE", 2, "a set bit above m, or a value that the register does not take"
    ),
    ERROR_UNMAPPED := Code(
        "ERROR_UNMAPPED", 3, "no such register here, or a write to a read-only one"
    ),
    FEATURE_NORMAL_BASIS := Code("FEATURE_NORMAL_BASIS", 1 << 0, "operands are in a normal basis"),
    FEATURE_CURVE := Code("FEATURE_CURVE", 1 << 1, "CURVE is there"),
    FEATURE_ENTROPY := Code("FEATURE_ENTROPY", 1 << 2, "ENTROPY is there"),
    FEATURE_RESULT_Z := Code("FEATURE_RESULT_Z", 1 << 3, "RESULT_Z is there"),
    FEATURE_PROGRAM := Code("FEATURE_PROGRAM", 1 << 4, "PROGRAM is there"),
    FEATURE_CONSTANT_TIME := Code(
        "FEATURE_CONSTANT_TIME", 1 << 5, "the latency does not depend on the operands"
    ),
    FEATURE_CONSTANTS := Code("FEATURE_CONSTANTS", 1 << 6, "CONSTANTS is there"),
    FEATURE_GROUP := Code("FEATURE_GROUP", 1 << 7, "BASE_X, BASE_Y and COFACTOR are there"),
    FEATURE_KEYS := Code("FEATURE_KEYS", 1 << 8, "KEY is there, and so are the commands on a key"),
)


def present(ports: Collection[str], revision: int = REVISION) -> list[Register]:
    return [r for r in REGISTERS if r.since <= revision and (not r.port or r.port in ports)]


def curve_id(curves: Sequence[Curve], ports: Collection[str]) -> int:
    """On a core with PROGRAM, another curve is only another program, so the field alone counts."""
    numbers: list[object] = [(curve.m, curve.poly, curve.gnb_type) for curve in curves]
    if PROGRAM.port not in ports:
        numbers += [(curve.a, curve.b, curve.gx, curve.gy, curve.n, curve.h) for curve in curves]
    return int.from_bytes(hashlib.sha256(json.dumps(numbers).encode()).digest()[:4])


def features(ports: Collection[str], *, normal_basis: bool, constant_time: bool) -> int:
    holds = {
        FEATURE_NORMAL_BASIS: normal_basis,
        FEATURE_CURVE: CURVE.port in ports,
        FEATURE_ENTROPY: ENTROPY.port in ports,
        FEATURE_RESULT_Z: RESULT_Z.port in ports,
        FEATURE_PROGRAM: PROGRAM.port in ports,
        FEATURE_CONSTANT_TIME: constant_time,
        FEATURE_CONSTANTS: CONSTANTS.port in ports,
        FEATURE_GROUP: COFACTOR.port in ports,
        FEATURE_KEYS: KEY.port in ports,
    }
    return sum(feature.value for feature in holds if holds[feature])
