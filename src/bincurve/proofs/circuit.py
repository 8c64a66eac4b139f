"""Runs a netlist for a cycle, on values that each stand for many inputs at once."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from bincurve.proofs import gates
from bincurve.proofs.gates import Gates

V = TypeVar("V")


class Circuit(ABC, Generic[V]):
    """A state is the value of each flip-flop, in the netlist's order."""

    zero: V
    one: V
    unknown: V

    def __init__(self, netlist: Gates) -> None:
        self.netlist = netlist
        self._outputs = {port: netlist.ports[port] for port in netlist.outputs}
        self._uses = Counter(net for gate in netlist.gates for net in gate.inputs)
        self._uses.update(netlist.flip_flops.values())
        self._uses.update(net for nets in self._outputs.values() for net in nets)

    @abstractmethod
    def gate(self, kind: str, inputs: Sequence[V]) -> V: ...

    def constant(self, value: int, width: int = 1) -> list[V]:
        return [self.one if value >> bit & 1 else self.zero for bit in range(width)]

    def any_state(self) -> tuple[V, ...]:
        return (self.unknown,) * len(self.netlist.flip_flops)

    def cycle(
        self, state: Sequence[V], inputs: Mapping[str, Sequence[V]]
    ) -> tuple[dict[str, list[V]], tuple[V, ...]]:
        """The outputs in this cycle, and the next state. An input that is not given is unknown."""
        netlist, unknown = self.netlist, self.unknown
        values = {gates.ZERO: self.zero, gates.ONE: self.one}
        values.update(zip(netlist.flip_flops, state, strict=True))
        for port, given in inputs.items():
            values.update(zip(netlist.ports.get(port, ()), given, strict=False))
        uses_left = dict(self._uses)
        for kind, result, sources in netlist.gates:
            values[result] = self.gate(kind, [values.get(net, unknown) for net in sources])
            for net in sources:
                # At m = 571 a value can be 40 kB, so each is dropped after its last use.
                uses_left[net] -= 1
                if uses_left[net] == 0:
                    values.pop(net, None)
        outputs = {
            port: [values.get(net, unknown) for net in nets] for port, nets in self._outputs.items()
        }
        return outputs, tuple(values.get(d, unknown) for d in netlist.flip_flops.values())
