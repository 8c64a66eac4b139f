"""What every back end is given, and what it gives. Nothing above this asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar

from bincurve.algebra.basis import Conversion
from bincurve.algebra.curve import Curve
from bincurve.algebra.domain import Domain
from bincurve.errors import Unsupported
from bincurve.interface.core_ports import Extras, core_ports
from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.interface.ports import Port

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Setting = int | str | bool
Record = TypeVar("Record", bound="DataclassInstance")

AUTO = "auto"


def as_record(record: type[Record], options: Mapping[str, Setting]) -> Record:
    return record(**{name.replace("-", "_"): value for name, value in options.items()})


@dataclass(frozen=True)
class Request:
    curves: tuple[Curve, ...]
    port_curves: tuple[Curve, ...]  # the same, in the back end's basis
    conversions: tuple[Conversion | None, ...]
    preset: str
    options: Mapping[str, Setting]
    added: tuple[Operation, ...]  # beside `multiply`
    where_possible: bool  # an added operation that cannot be built is left out
    fabric: str
    name: str

    @property
    def m(self) -> int:
        return max(curve.m for curve in self.curves)

    @cached_property
    def domains(self) -> tuple[Domain, ...]:
        """In the back end's basis."""
        return tuple(map(Domain.of, self.port_curves, self.conversions))

    def settings(self, record: type[Record]) -> Record:
        """The options, as a back end's typed record."""
        return as_record(record, self.options)

    def cannot_have(self, operation: Operation, reason: object) -> None:
        if not self.where_possible:
            raise Unsupported(f"this core cannot have the operation {operation.name}: {reason}")

    def cannot_protect(self, options: Sequence[str], reason: str) -> None:
        """Refuses the request if it has any of these protections on, as it has with a bus."""
        if wanted := [option for option in options if self.options[option]]:
            turned_off = " and ".join(f"{option}=false" for option in wanted)
            raise Unsupported(
                f"this core cannot have {' or '.join(wanted)}: {reason}. "
                f"To do without, set {turned_off}"
            )


@dataclass(frozen=True)
class Memory:
    """Of a core with no ports: the bus reaches its RAM, where software also puts the curve."""

    m: int  # the largest that it takes
    word_bits: int
    slot_words: int
    shape_bits: int  # of the last constant, which is kept in flip-flops
    operations: tuple[Operation, ...]  # with those that one of the curves cannot have
    identity: int  # of the way in which it wants its constants
    constants: tuple[tuple[int, ...], ...]  # by curve, one for each window of CONSTANTS
    constant_words: int  # 32-bit words in each
    wipe_cycles: int  # after an abort or a reset

    @property
    def wait_states(self) -> int:
        """Of a bus access: one for each word, and two for the RAM's answer."""
        return 32 // self.word_bits + 2


@dataclass(frozen=True, kw_only=True)
class Core(ABC):
    request: Request
    # For each operation, its latency on each curve; None where it is up to the user's program.
    latencies: Mapping[Operation, tuple[int | None, ...]]
    constant_time: bool = True
    checks_key_and_flow: bool = True  # if it has `check-result`, and not only the result's algebra
    extras: Extras
    # With `randomize`: one trace still shows which points `base` takes from its table; and this
    # many of the lowest bits of the scalar of `multiply`.
    base_shows_scalar: bool = False
    low_bits_shown: int = 0
    memory: Memory | None = None

    @property
    def operations(self) -> list[Operation]:
        return list(self.latencies)

    def cycles(self, operation: Operation = MULTIPLY) -> int | None:
        """On the slowest curve."""
        return max(filter(None, self.latencies[operation]), default=None)

    @property
    def longest(self) -> int | None:
        return max(filter(None, map(self.cycles, self.operations)), default=None)

    @property
    def ports(self) -> list[Port]:
        """Or with a `memory`, those that its registers stand for."""
        request, memory = self.request, self.memory
        if memory:
            return list(core_ports(memory.m, 1, memory.operations, self.extras))
        return list(core_ports(request.m, len(request.curves), self.operations, self.extras))

    @property
    def stored_options(self) -> Mapping[str, Setting]:
        """The options by which the folder makes this core again."""
        return self.request.options

    @property
    def program_words(self) -> int:
        """The size of the store that a user's program goes into."""
        return 0

    def key_offset(self, curve: int) -> int:
        """What `multiply` adds to k on this curve, to hide its length."""
        return 0

    def leaks(self) -> list[str]:
        """What one trace still shows although the core has `randomize`, a sentence or two each."""
        return []

    def files(self) -> dict[str, str]:
        """Those that it adds to the folder, beside its RTL."""
        return {}

    @abstractmethod
    def modules(self) -> dict[str, str]:
        """The text of each generated module, by its name less the prefix, in compile order."""

    @abstractmethod
    def units(self) -> list[tuple[str, str]]:
        """The instance and the kind of each arithmetic unit, so that `prove` can miss none."""

    @abstractmethod
    def datasheet_section(self) -> str:
        """How it works, and where its cycles go."""

    @abstractmethod
    def result_check(self) -> str:
        """What `check-result` does here, for the datasheet."""

    @abstractmethod
    def estimated_luts(self) -> float:
        """Of six inputs. Good to perhaps a third, and no figure to quote."""


class Backend(Protocol):
    basis: str  # the one that it works in

    def build(self, request: Request) -> Core: ...
