"""What every back end is given, and what it gives. Nothing above this asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar

from bincurve.algebra.basis import Conversion
from bincurve.algebra.curve import Curve
from bincurve.algebra.domain import Domain
from bincurve.errors import Unsupported
from bincurve.hdl.module import Module
from bincurve.interface.core_ports import Extras, core_ports
from bincurve.interface.fault_checks import FaultCheck
from bincurve.interface.host import HostInterface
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
class CoreRequest:
    """What a user asked for."""

    curves: tuple[Curve, ...]
    port_curves: tuple[Curve, ...]  # the same, in the back end's basis
    conversions: tuple[Conversion | None, ...]
    preset: str
    options: Mapping[str, Setting]
    added: tuple[Operation, ...]  # beside `multiply`
    where_possible: bool  # an added operation that cannot be built is left out
    fabric: str
    name: str
    key_jobs: tuple[Operation, ...] = ()  # those that `operations` names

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

    def wide_interface(self, operations: Sequence[Operation], extras: Extras) -> HostInterface:
        ports = [port.name for port in core_ports(self.m, len(self.curves), operations, extras)]
        return HostInterface.of_wide_ports(self.curves, ports, operations)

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


def digit_bits(asked: int | str, m: int) -> int:
    """From the option `digit`, which is a number or a share like "m/3"."""
    return -(-m // int(asked.removeprefix("m/"))) if isinstance(asked, str) else min(m, asked)


@dataclass(frozen=True, kw_only=True)
class Core(ABC):
    request: CoreRequest
    # For each operation, its latency on each curve; None where it is up to the user's program.
    latencies: Mapping[Operation, tuple[int | None, ...]]
    key_latencies: Mapping[Operation, tuple[int, ...]] = field(default_factory=dict)  # likewise
    constant_time: bool = True
    interface: HostInterface
    fault_checks: Sequence[FaultCheck]
    extras: Extras
    # With `randomize`: one trace still shows which points `base` takes from its table; and this
    # many of the lowest bits of the scalar of `multiply`.
    base_shows_scalar: bool = False
    low_bits_shown: int = 0

    @property
    def operations(self) -> list[Operation]:
        return list(self.latencies)

    def cycles(self, operation: Operation = MULTIPLY) -> int | None:
        """On the slowest curve."""
        latencies = self.key_latencies if operation.is_on_a_key else self.latencies
        return max(filter(None, latencies[operation]), default=None)

    @property
    def longest(self) -> int | None:
        return max(filter(None, map(self.cycles, self.operations)), default=None)

    @property
    def m(self) -> int:
        """The width of an operand."""
        return self.request.m

    @property
    def wait_states(self) -> int:
        """Of a bus access."""
        return 1

    @property
    def ports(self) -> list[Port]:
        """Or without wide ports, those that its registers stand for."""
        interface = self.interface
        return list(core_ports(self.m, interface.built_in_curves, interface.commands, self.extras))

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
    def modules(self) -> list[Module]:
        """In compile order. The last has the ports of the interface's kind."""

    @abstractmethod
    def units(self) -> list[tuple[str, str]]:
        """The instance and the kind of each arithmetic unit, so that `prove` can miss none."""

    @abstractmethod
    def datasheet_section(self) -> str:
        """How it works, and where its cycles go."""

    @abstractmethod
    def estimated_luts(self) -> float:
        """Of six inputs. It is rough, and serves only to prune a sweep."""


class Backend(Protocol):
    basis: str  # the one that it works in

    def build(self, request: CoreRequest) -> Core: ...
