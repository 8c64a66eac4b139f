"""Runs a mapped netlist under the same benches as the RTL, and counts each net's changes."""

import json
import re
import tempfile
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

from bincurve.errors import CheckFailed
from bincurve.formats.manifest import Folder
from bincurve.interface.keys import SECRET_PORT, SIMULATED_SECRET
from bincurve.simulation import build
from bincurve.tools import process
from bincurve.tools.harness import Harness, Vector

Cell = Mapping[str, Any]  # as in Yosys's JSON

_ZERO, _ONE = 0, 1
# Bit a + 2b of each is the output. These are all the gates into which Yosys reads a library's cell.
_TABLES = {"$_BUF_": 0b1010, "$_NOT_": 0b0101, "$_AND_": 0b1000, "$_OR_": 0b1110, "$_XOR_": 0b0110}
_TABLES |= {"$_ANDNOT_": 0b0010, "$_ORNOT_": 0b1011}
_READ_PORT = 16


class Activity(NamedTuple):
    """Of one request. All but `cycles` are means over those cycles."""

    cycles: int
    changes: Mapping[str, float]  # at the outputs of each of the library's cells, by its instance
    # Of each flip-flop, likewise: the changes at its data input, and the pulses of its clock.
    data_changes: Mapping[str, float]
    clock_pulses: Mapping[str, float]


def _listed(items: Sequence[object]) -> str:
    return " ".join(map(str, (len(items), *items)))


class GateLevel:
    """From a flat netlist in which each cell's gates, and its pins, still bear its name."""

    def __init__(self, folder: Folder, netlist: Path, output_pins: Mapping[str, list[str]]) -> None:
        top, inputs, outputs = folder.shipped(folder.top)
        self._harness = Harness(top, inputs, outputs)
        module = json.loads(netlist.read_text())["modules"][top]
        self._ports = {name: _nets(port["bits"]) for name, port in module["ports"].items()}
        named = {name: _nets(net["bits"]) for name, net in module["netnames"].items()}
        self._net_count = 1 + max(net for nets in named.values() for net in nets)
        self._outputs_of = {
            instance: [net for pin in pins for net in named.get(f"{instance}.{pin}", ())]
            for instance, pins in output_pins.items()
        }
        self._gates: dict[int, tuple[int, int, int]] = {}  # a table and two inputs, by output
        self._needs: dict[int, Sequence[int]] = {}
        self._flip_flops: list[str] = []
        self._rams: list[str] = []
        self._read_ports: list[str] = []
        self._write_ports: list[str] = []
        # The net that is high in a cycle at whose end a clock pulses, by that clock.
        self._enables = {self._ports["clk_i"][0]: _ONE}
        self._pulse_counters: dict[int, int] = {}  # each changes with every pulse, by the enable
        self._inputs_of: dict[str, tuple[int, int]] = {}  # each flip-flop's data and pulse counter
        self._read(module["cells"])

    def _read(self, cells: Mapping[str, Cell]) -> None:
        clocked = []
        for name, cell in cells.items():
            kind, pins = cell["type"], {p: _nets(bits) for p, bits in cell["connections"].items()}
            if kind in _TABLES:
                self._gate(_TABLES[kind], pins["A"][0], pins.get("B", [_ZERO])[0], pins["Y"][0])
            elif kind.endswith("_clock_gate"):
                self._enables[pins["clk_o"][0]] = pins["enable_i"][0]
            elif kind == "$mem_v2":
                self._add_ram(cell["parameters"], pins)
            elif kind != "$scopeinfo":
                instance = name.removeprefix("$flatten\\").partition(".")[0]
                clocked.append((instance, kind, {pin: nets[0] for pin, nets in pins.items()}))
        for instance, kind, pin in clocked:
            self._add_flip_flop(instance, kind, pin)

    def _new_net(self) -> int:
        self._net_count += 1
        return self._net_count - 1

    def _gate(self, table: int, a: int, b: int, output: int | None = None) -> int:
        output = self._new_net() if output is None else output
        self._gates[output], self._needs[output] = (table, a, b), (a, b)
        return output

    def _enable_of(self, clock: int) -> int:
        """The clock may come through buffers, or through pairs of inverters."""
        while clock not in self._enables:
            if clock not in self._gates:
                raise CheckFailed("the netlist has a clock that does not come from clk_i")
            clock = self._gates[clock][1]
        return self._enables[clock]

    def _add_flip_flop(self, instance: str, kind: str, pin: Mapping[str, int]) -> None:
        def active(net: int, polarity: str) -> int:
            return net if polarity == "P" else self._gate(_TABLES["$_NOT_"], net, _ZERO)

        forced, value = _ZERO, _ZERO
        if found := re.fullmatch(r"\$_DFF_[PN]([PN])([01])_", kind):
            forced, value = active(pin["R"], found[1]), int(found[2])
        elif found := re.fullmatch(r"\$_DFFSR_[PN]([PN])([PN])_", kind):
            sets, resets = active(pin["S"], found[1]), active(pin["R"], found[2])
            forced = self._gate(_TABLES["$_OR_"], sets, resets)
            value = self._gate(_TABLES["$_ANDNOT_"], sets, resets)
        elif kind not in ("$_DFF_P_", "$_DFF_N_"):
            raise CheckFailed(f"the netlist holds a {kind}, which cannot be simulated")
        enable = self._enable_of(pin["C"])
        self._flip_flops.append(f"{pin['D']} {pin['Q']} {enable} {forced} {value}")
        if enable not in self._pulse_counters:
            counter = self._pulse_counters[enable] = self._new_net()
            inverted = self._gate(_TABLES["$_NOT_"], counter, _ZERO)
            self._flip_flops.append(f"{inverted} {counter} {enable} {_ZERO} {_ZERO}")
        self._inputs_of[instance] = pin["D"], self._pulse_counters[enable]

    def _add_ram(self, parameters: Mapping[str, str], pins: Mapping[str, list[int]]) -> None:
        first, words, width, address_bits = (
            int(parameters[name], 2) for name in ("OFFSET", "SIZE", "WIDTH", "ABITS")
        )
        for side, ports in (("RD", self._read_ports), ("WR", self._write_ports)):
            for index in range(int(parameters[f"{side}_PORTS"], 2)):
                address = pins[f"{side}_ADDR"][index * address_bits :][:address_bits]
                data = pins[f"{side}_DATA"][index * width :][:width]
                enables = pins["WR_EN"][index * width :][:width] if side == "WR" else []
                if side == "RD":
                    port = self._gate(_READ_PORT, len(ports), _ZERO)
                    self._needs |= {port: address} | dict.fromkeys(data, (port,))
                ports.append(
                    " ".join([str(len(self._rams)), *map(_listed, (address, data, enables))])
                )
        self._rams.append(f"{first} {words} {width}")

    def _nets_of(self, vector: Vector) -> list[int]:
        nets = [_ZERO] * 32 * vector.words
        for port, width in vector.widths.items():
            first = 32 * vector.first_word[port]
            nets[first : first + width] = self._ports[port]
        return nets

    def _text(self) -> str:
        """As native/netlist_model.cpp reads it."""
        secret = self._ports.get(SECRET_PORT.name, ())
        gates = [
            f"{_TABLES['$_BUF_']} {SIMULATED_SECRET >> n & 1} 0 {net}"
            for n, net in enumerate(secret)
        ]
        for net in TopologicalSorter(self._needs).static_order():
            if net in self._gates:
                gates.append(" ".join(map(str, (*self._gates[net], net))))

        lists = (self._nets_of(self._harness.request), self._nets_of(self._harness.response), gates)
        storage = (self._flip_flops, self._rams, self._read_ports, self._write_ports)
        return "\n".join([str(self._net_count), *(_listed(each) for each in (*lists, *storage))])

    @contextmanager
    def running(self, bench: str) -> Iterator[tuple[process.Dialogue, Harness, Path]]:
        """After each of its answers, the bench leaves in that file what `activity` reads."""
        program = build.netlist_simulator(self._harness, bench)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "netlist")
            path.write_text(self._text())
            command: process.Command = [program, path, *self._harness.layout()]
            with process.dialogue(command, "the simulation of the netlist") as talk:
                yield talk, self._harness, path.with_suffix(".counts")

    def activity(self, counted: bytes) -> Activity:
        cycles, *counts = array("I", counted)
        changes = {
            instance: sum(counts[net] for net in nets) / cycles / max(1, len(nets))
            for instance, nets in self._outputs_of.items()
        }
        data = {instance: counts[net] / cycles for instance, (net, _) in self._inputs_of.items()}
        pulses = {instance: counts[net] / cycles for instance, (_, net) in self._inputs_of.items()}
        return Activity(cycles, changes, data, pulses)


def _nets(bits: Sequence[int | str]) -> list[int]:
    """Yosys numbers nets from 2. An undefined bit is taken for zero."""
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in bits]
