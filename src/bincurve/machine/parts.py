"""A machine is a netlist of m-bit nodes. Each node takes at most one setting a cycle."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar

HOLD = "hold"
CHECKSUM = "checksum"
TABLE_DELAY = 2
COLUMN_BITS = 3  # a PointTable's setting is the digit's number, above these


@dataclass(frozen=True)
class Node:
    name: str
    sources: tuple[str, ...] = ()


N = TypeVar("N", bound=Node)


@dataclass(frozen=True)
class Input(Node):
    """A request port, valid until the request is accepted. "entropy" is never zero."""


@dataclass(frozen=True)
class Constant(Node):
    """Drives the number that is its setting; without one, its `number`."""

    number: int = 0


@dataclass(frozen=True)
class Select(Node):
    """Drives the source that its setting names. Without one it is zero if gated, else unknown."""

    gated: bool = False
    taps: tuple[str, ...] = ()  # bypasses: used only for a value that passes there anyway
    inside: bool = False  # the serial multiplier that it feeds makes the choice itself


@dataclass(frozen=True)
class Sum(Node):
    """The XOR of its sources."""


@dataclass(frozen=True)
class IfZero(Node):
    """Its first source if all from the third on are zero, else its second."""


@dataclass(frozen=True)
class Power(Node):
    """x^(2^shift)."""

    shift: int = 1


@dataclass(frozen=True)
class Register(Node):
    """Loads when set to 1, and keeps its value when set to HOLD; `idle` is what it does otherwise.

    On an FPGA, clearing is a free AND gate.
    """

    idle: Literal["hold", "clear"] = "hold"


@dataclass(frozen=True)
class MultiplierUnit:
    """A kind of multiplier: its RTL module and its timing, counted from its first operand."""

    module: str
    parameters: Mapping[str, int]
    latency: int
    interval: int = 1  # cycles between products
    serial: bool = False  # takes its second operand a cycle late; drives zero between products


@dataclass(frozen=True)
class Multiplier(Node):
    """Starts a product of its two sources when set."""

    unit: MultiplierUnit = field(kw_only=True)


@dataclass(frozen=True)
class ReadPort(Node):
    """Drives the register-file word that its setting addresses."""


@dataclass(frozen=True)
class WritePort(Node):
    """Stores its source at the address that is its setting."""

    shares_address: str | None = None  # the read port of a single-port file


@dataclass(frozen=True)
class PointTable(Node):
    """Points, from which the recoder of the same name picks one for each digit of the scalar.

    It drives the word that its setting asks for, TABLE_DELAY cycles later. If `stepwise`, its
    Columns drive a whole point instead, and a setting moves them on to the next digit, a cycle
    later than that.
    """

    digits: int = 1
    stepwise: bool = False

    @property
    def fields(self) -> dict[str, int]:
        if self.stepwise:
            return {f"{self.name}_next": 1}
        digit_bits = max(1, (self.digits - 1).bit_length())
        return {f"{self.name}_digit": digit_bits, f"{self.name}_column": COLUMN_BITS}


@dataclass(frozen=True)
class Column(Node):
    column: str = ""


@dataclass(frozen=True)
class TableWrite(Node):
    """Stores its source in its column, at the entry that is its setting.

    With no column of its own, the setting is four times the entry, plus the column's number.
    """

    table: str = ""
    column: str = ""

    @property
    def address_width(self) -> int:
        return 4 if self.column else 6


@dataclass(frozen=True)
class Test(Node):
    """Records something of its source, in the flag that its setting names."""


@dataclass(frozen=True)
class ParityTest(Test):
    """Whether those bits of its source that the flag's mask selects have even parity."""


@dataclass(frozen=True)
class ZeroTest(Test):
    """Whether its source is zero.

    With `of_operand` its source is a serial multiplier, which has seen every digit of the first
    operand by the time that it drives the product; that operand is what is tested.
    """

    of_operand: bool = False


@dataclass(frozen=True)
class Checksum(Node):
    """When set, it adds its source to the checksum, which the offered result must match.

    Each result is checksummed before the checks have read it, so none can change unseen after them.
    """


@dataclass(frozen=True)
class Machine:
    nodes: Mapping[str, Node]
    outputs: Mapping[str, str]  # the node behind each result port
    words: int = 0  # of the register file
    lut_edges: tuple[str, ...] = ()  # nodes at which synthesis should end a LUT
    blocks: Mapping[str, str] = field(default_factory=dict)  # the module of each node in one
    formulas: Mapping[str, str] = field(default_factory=dict)  # one value that a node drives
    # If it has squarers on an operand's path: the shifts that an operand can take.
    operand_shifts: tuple[int, ...] = ()
    dispatch_cycles: int = 0  # before a program begins, if there are several to choose from

    def extends(self, other: "Machine") -> bool:
        """Whether it has every path of the other, and so runs the other's programs."""
        return all(
            name in self.nodes and set(node.sources) <= set(self.nodes[name].sources)
            for name, node in other.nodes.items()
        )

    def of_kind(self, kind: type[N]) -> list[N]:
        return [node for node in self.nodes.values() if isinstance(node, kind)]


def netlist(nodes: Iterable[Node]) -> dict[str, Node]:
    return {node.name: node for node in nodes}
