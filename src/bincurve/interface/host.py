"""How a host reaches a core. The generator and the tools that read a folder share this record."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from bincurve.algebra.curve import Curve
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES
from bincurve.interface.keys import SECRET_PORT
from bincurve.interface.operations import Operation
from bincurve.interface.packets import STREAM_PORTS
from bincurve.interface.ports import TEST_ENABLE, Signal


class PortKind(Enum):
    WIDE = auto()  # m-bit ports with a handshake; a bus needs registers in front of them
    SLOT = auto()  # a port into the core's RAM, where each operand has a slot; it needs a bus
    STREAM = auto()  # two AXI4-Stream ports, with many jobs under way; it takes no bus


@dataclass(frozen=True)
class HostInterface:
    kind: PortKind
    commands: tuple[Operation, ...]  # those that the RTL has, of which a curve may not have all
    curve_id: int
    built_in_curves: int = 0
    wipe_cycles: int = 0  # for which it is busy after an abort or a reset
    # For a core that takes its curve at run time: by curve, the value for each window's offset.
    constants: tuple[Mapping[int, int], ...] = ()
    constant_words: int = 0  # 32-bit words in each
    # For streams: the jobs that can be under way, and under full load the cycles between answers.
    threads: int = 0
    intervals: Mapping[Operation, int] = field(default_factory=dict)
    holds_inputs: bool = False  # the caller does, until the result comes; it has test_enable_i too
    key_slots: int = 0
    key_jobs: tuple[Operation, ...] = ()  # these are not among the `commands`

    @classmethod
    def of_wide_ports(
        cls, curves: Sequence[Curve], ports: Collection[str], operations: Sequence[Operation]
    ) -> "HostInterface":
        return cls(PortKind.WIDE, tuple(operations), regmap.curve_id(curves, ports), len(curves))

    @property
    def has_wide_ports(self) -> bool:
        return self.kind is PortKind.WIDE

    @property
    def has_streams(self) -> bool:
        return self.kind is PortKind.STREAM

    @property
    def further_registers(self) -> list[str]:
        """What `Register.port` says of those that stand for no port of a core."""
        offsets = self.constants[0] if self.constants else {}
        loaded = [each.port for each in regmap.REGISTERS if each.offset in offsets]
        return [*loaded, regmap.KEY.port] if self.key_slots else loaded

    def top_ports(self, bus: str | None) -> list[Signal]:
        """Of a core with streams or a bus."""
        ports = BUSES[bus].top_ports if bus else list(STREAM_PORTS)
        return [*ports, *self.further_inputs]

    @property
    def further_inputs(self) -> list[Signal]:
        """Of such a top, beside its bus or its streams."""
        wanted = {SECRET_PORT: self.key_slots > 0, TEST_ENABLE: self.holds_inputs}
        return [port for port in wanted if wanted[port]]

    def field_register(self, m: int) -> int:
        return self.key_slots << 24 | self.built_in_curves << 16 | m
