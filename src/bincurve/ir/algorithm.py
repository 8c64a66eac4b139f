"""A kernel's algorithm: straight-line code around at most one counted loop, with no branch."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from bincurve.ir.graph import KEY_CONDITIONS, Graph, Op, Value, ancestry
from bincurve.ir.recoders import Recoder

T = TypeVar("T")

# The flag settings under which a status holds; any one mapping suffices.
Cases = tuple[Mapping[str, bool], ...]

STATUS_PRIORITY = ("invalid", "fault", "infinity")


class Mask(NamedTuple):
    name: str
    bits: int


@dataclass(frozen=True)
class Loop:
    """One round for each of the key's lowest `rounds` bits, the highest first."""

    rounds: int
    initial: Mapping[str, Value]  # by variable
    updates: Mapping[str, Value]
    constant_key: int | None = None  # in place of k_i
    digits: int = 0  # that each round takes, if it reads those and no key bit
    key_offset: int = 0  # is added to k_i first
    hides_key: bool = False  # its values are random, and its schedule should show no choice


# Of a point in a table. The last is not stored: it is s + t.
COLUMNS = ("x", "z", "s", "t", "opposite_s")
LOOKUPS = (Op.LOOKUP, Op.ROUND_LOOKUP)


@dataclass(frozen=True)
class Table:
    """Points, from which the scalar's digits pick. They are constants, or else computed first."""

    recoder: Recoder
    rows: tuple[tuple[int, int], ...] = ()  # t and s
    cells: Mapping[tuple[int, str], Value] = field(default_factory=dict)  # by entry and column


@dataclass(frozen=True)
class Algorithm:
    """With no loop, the key conditions are bit 0 of k_i."""

    graph: Graph
    results: Mapping[str, Value]  # by output port
    flags: Mapping[str, Value]  # each is set when its value is zero
    status: Mapping[str, Cases]  # by the names in STATUS_PRIORITY
    loop: Loop | None = None
    # A flag with a mask here is set when the parity of those bits of its value is zero.
    parities: Mapping[str, Mask] = field(default_factory=dict)
    table: Table | None = None

    @property
    def is_checked(self) -> bool:
        return "fault" in self.status

    @property
    def hides_key(self) -> bool:
        return self.loop is not None and self.loop.hides_key

    @property
    def initial(self) -> Mapping[str, Value]:
        return self.loop.initial if self.loop else {}

    @property
    def updates(self) -> Mapping[str, Value]:
        return self.loop.updates if self.loop else {}

    def with_flag_prefix(self, prefix: str) -> "Algorithm":
        """The same, for a machine on which operations cannot share a flag. It alters the graph."""
        for value in (value for section in self.sections() for value in section):
            if value.op is Op.CHOICE and value.label in self.flags:
                value.label = prefix + value.label

        def renamed(by_flag: Mapping[str, T]) -> dict[str, T]:
            return {prefix + flag: item for flag, item in by_flag.items()}

        status = {name: tuple(map(renamed, cases)) for name, cases in self.status.items()}
        return replace(
            self, flags=renamed(self.flags), parities=renamed(self.parities), status=status
        )

    def needs(self, value: Value) -> tuple[Value, ...]:
        """What must be known first: the arguments, the value behind a flag, or a table's cells."""
        if value.op is Op.CHOICE and value.label in self.flags:
            return (*value.args, self.flags[value.label])
        if value.op in LOOKUPS and self.table:
            return tuple(self.table.cells.values())
        return value.args

    def sections(self) -> tuple[list[Value], list[Value], list[Value]]:
        """The values to compute before, in and after the loop, each in the order written."""
        cone = ancestry(self.updates.values(), self.needs)
        varying: set[Value] = set()
        for value in cone:
            keyed = value.op is Op.CHOICE and value.label in KEY_CONDITIONS
            changes = keyed or value.op in (Op.CARRIED, Op.ROUND_LOOKUP)
            if changes or varying.intersection(self.needs(value)):
                varying.add(value)
        rest = ancestry([*self.results.values(), *self.flags.values()], self.needs)
        inputs = [value for value in rest if value.op is Op.INPUT]
        before = ancestry([*(set(cone) - varying), *self.initial.values(), *inputs], self.needs)
        earlier = varying.union(before)
        return before, [v for v in cone if v in varying], [v for v in rest if v not in earlier]
