"""Drives ternary.cpp. Values are strings of 0, 1 and X, least significant bit first."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bincurve.proofs.gates import KINDS, Gates
from bincurve.tools import compiler, process

ANY_STATE = 0
CURRENT = -1  # where the last run ended; a run from here keeps no state, and so takes no memory


class Ram(NamedTuple):
    """The nets of one that was cut out of the netlist. It answers a cycle after its address."""

    lanes: Sequence[int]
    write_address: Sequence[int]
    word: Sequence[int]
    reads: Sequence[tuple[Sequence[int], Sequence[int]]]  # each port's address and word


def _listed(nets: Sequence[int]) -> str:
    return " ".join(map(str, (len(nets), *nets)))


class Run(NamedTuple):
    cycles: int
    watched: dict[str, str]  # in the last cycle
    state: int


def bits(value: int, width: int) -> str:
    return f"{value:0{width}b}"[::-1]


class Ternary:
    def __init__(
        self,
        talk: process.Dialogue,
        netlist: Gates,
        driven: Sequence[str],
        watched: Sequence[str],
        rams: Sequence[Ram],
    ) -> None:
        self._talk = talk
        self._driven = {port: len(netlist.ports[port]) for port in driven}
        self._watched = {port: len(netlist.ports[port]) for port in watched}
        lines = [f"{netlist.net_count} {len(netlist.gates)} {len(netlist.flip_flops)}"]
        for kind, output, inputs in netlist.gates:
            lines.append(" ".join(map(str, (KINDS.index(kind), output, *(*inputs, 0, 0)[:3]))))
        lines += [f"{q} {d}" for q, d in netlist.flip_flops.items()]
        for ports in (driven, watched):
            lines.append(_listed([net for port in ports for net in netlist.ports[port]]))
        lines.append(str(len(rams)))
        for *writing, reads in rams:
            lines += [*map(_listed, writing), str(len(reads))]
            lines += [_listed(nets) for port in reads for nets in port]
        talk.send("\n".join(lines))

    def state_with(self, cells: str, flip_flops_of: int = ANY_STATE) -> int:
        """With this in the RAM, word by word."""
        return int(self._talk.ask(f"fill {flip_flops_of} {cells}"))

    def put(self, cells: str) -> None:
        """Into the RAM of the current state."""
        self._talk.ask(f"put {cells}")

    def cells(self, state: int) -> str:
        return self._talk.ask(f"show {state}").split()[0]

    def unknown_flip_flops(self, state: int) -> int:
        return int(self._talk.ask(f"show {state}").split()[-1])

    def tainted_cells(self) -> str:
        """An X for each to which an X was written since this was last asked."""
        return self._talk.ask("tainted 0")

    def run(
        self, state: int, inputs: Mapping[str, str], limit: int, quiet: Mapping[str, str]
    ) -> Run:
        """Stops early after a cycle in which a watched port is neither as `quiet` says, nor 0.

        An input that is not given is X.
        """
        driven = "".join(inputs.get(port, "X" * width) for port, width in self._driven.items())
        usual = "".join(quiet.get(port, "0" * width) for port, width in self._watched.items())
        cycles, seen, after = self._talk.ask(f"{state} {limit} {driven} {usual}").split()
        watched = {}
        for port, width in self._watched.items():
            watched[port], seen = seen[:width], seen[width:]
        return Run(int(cycles), watched, int(after))


@contextmanager
def simulating(
    netlist: Gates, driven: Sequence[str], watched: Sequence[str], rams: Sequence[Ram] = ()
) -> Iterator[Ternary]:
    source = compiler.package_files(__package__, "ternary.cpp")
    program = compiler.shared_build(source, ["-O2"], compiler.PROGRAM, "building the prover")
    with process.dialogue([program], "the prover") as talk:
        yield Ternary(talk, netlist, driven, watched, rams)
