"""Proves the timing and the secrecy of a core that keeps its operands in RAM.

The engine runs over 0, 1 and X, with a model in place of the RAM's module. Each run begins with X
in every flip-flop, and so covers every state.
"""

from collections.abc import Generator, Iterator, Mapping

from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import registers as regmap
from bincurve.interface.operations import Operation
from bincurve.proofs import ternary
from bincurve.proofs.gates import TO_GATES, Gates
from bincurve.proofs.subject import FAILED, NOT_APPLICABLE, PROVED, Subject, Verdict
from bincurve.proofs.ternary import ANY_STATE, Ternary, bits
from bincurve.tools import progress, yosys

_RAM = "u_memory.u_ram"
_RAM_PORTS = ("write_i", "write_address_i", "word_i", "a_address_i", "a_o", "b_address_i", "b_o")
_DRIVEN = ("rst_i", "start_i", "entry_i", "shape_i", "address_i", "write_i")
_WATCHED = ("running_o", "word_o")
_WINDOW_BYTES = 4 * regmap.WINDOW_WORDS
_BUS_SLOT_BITS = 5

_RESET = "reset and abort end in time from any state, and clear every operand and result"
_TIME = "every command ends, and no operand influences when"
_HIDDEN = "only operands and results can be read, and nothing while the engine runs"
_KEPT = "no command changes the curve's constants"
_WIPED = "after a command, only its operands and its result are left in the RAM"


def module_of(folder: Folder) -> str:
    return f"{folder.name}_engine"


def verdicts(subject: Subject) -> Iterator[Verdict]:
    folder = subject.folder
    script = [
        *subject.elaborate(folder.top),
        f"hierarchy -top {module_of(folder)}",
        "blackbox *word_ram*",
        *yosys.FLATTEN_ALL,
        f"expose -evert c:{_RAM}",
        *TO_GATES,
    ]
    netlist = Gates(subject.run(script, ["gates.blif"]) / "gates.blif")
    needed = (*_DRIVEN, *_WATCHED, *(f"{_RAM}.{port}" for port in _RAM_PORTS))
    if missing := [port for port in needed if port not in netlist.ports]:
        yield Verdict(_TIME, FAILED, f"the engine has no {missing[0]}")
        return
    lanes, address, word, *reads = (netlist.ports[f"{_RAM}.{port}"] for port in _RAM_PORTS)
    ram = ternary.Ram(lanes, address, word, [(reads[0], reads[1]), (reads[2], reads[3])])
    with ternary.simulating(netlist, _DRIVEN, _WATCHED, [ram]) as circuit:
        problems = dict(reversed(list(_Engine(folder, netlist, circuit).problems())))
    for title in (_RESET, _TIME, _HIDDEN, _KEPT, _WIPED):
        if title == _WIPED and not folder.options.get("wipe"):
            yield Verdict(title, NOT_APPLICABLE, "`wipe` is off")
        else:
            yield Verdict(title, FAILED if title in problems else PROVED, problems.get(title, ""))


def _slots(*registers: regmap.Register) -> set[int]:
    return {address // _WINDOW_BYTES for each in registers for address in each.addresses}


class _Engine:
    def __init__(self, folder: Folder, netlist: Gates, circuit: Ternary) -> None:
        self._folder, self._interface, self._circuit = folder, folder.interface, circuit
        self._widths = {port: len(nets) for port, nets in netlist.ports.items()}
        self._index_bits = self._widths["address_i"] - _BUS_SLOT_BITS
        self._slot_cells = self._widths[f"{_RAM}.word_i"] << self._index_bits
        self._slot_count = 1 << self._widths[f"{_RAM}.write_address_i"] - self._index_bits
        windows = [register for register in regmap.present(folder.ports) if register.is_window]
        self._windows = _slots(*windows)
        self._readable = _slots(*(register for register in windows if register.access != "w"))

    def problems(self) -> Iterator[tuple[str, str]]:
        """The title of each property that fails, and how."""
        progress.report("proving the reset")
        yield from self._hidden_slots()
        start = self._circuit.run(ANY_STATE, {"rst_i": "1"}, 1, {}).state
        slots = yield from self._run(_RESET, start, self._interface.wipe_cycles, {}, "the wipe")
        never_wiped = {slot for slot, cells in enumerate(slots) if "X" in cells}
        if left := never_wiped & self._windows:
            yield _RESET, f"slot {min(left)} is not cleared"
        for on in self._folder.curves:
            for operation in self._folder.operations:
                progress.report(f"proving {operation.name} on {on.curve.name}")
                yield from self._command(on, operation, never_wiped)

    def _hidden_slots(self) -> Iterator[tuple[str, str]]:
        for slot in set(range(1 << _BUS_SLOT_BITS)) - self._readable:
            inputs, state = {"address_i": "X" * self._index_bits + bits(slot, 5)}, ANY_STATE
            for _ in range(3):
                _, watched, state = self._circuit.run(state, inputs, 1, {})
            if set(watched["word_o"]) != {"0"}:
                yield _HIDDEN, f"slot {slot} can be read"

    def _command(
        self, on: CoreCurve, operation: Operation, never_wiped: set[int]
    ) -> Iterator[tuple[str, str]]:
        constants = dict(self._interface.constants[on.index])
        shape = constants.pop(regmap.SHAPE_WINDOW)
        loaded = {offset // _WINDOW_BYTES: self._as_cells(v) for offset, v in constants.items()}
        # What the wipe leaves alone starts as zeros, so that it shows if a command writes there.
        blank = ("0" if slot in never_wiped else "X" for slot in range(self._slot_count))
        before = [loaded.get(slot, cell * self._slot_cells) for slot, cell in enumerate(blank)]
        held = {"shape_i": bits(shape, self._widths["shape_i"])}
        entry = bits(operation.command, self._widths["entry_i"])
        command = {**held, "rst_i": "0", "start_i": "1", "entry_i": entry}
        start = self._circuit.run(self._circuit.state_with("".join(before)), command, 1, {}).state
        what = f"{operation.name} on {on.curve.name}"
        after = yield from self._run(_TIME, start, on.latencies[operation] or 1, held, what)
        for slot, cells in enumerate(after):
            if slot in loaded and cells != loaded[slot]:
                yield _KEPT, f"{what} writes slot {slot}"
            if "X" in cells and slot not in loaded and slot not in self._readable:
                yield _WIPED, f"{what} leaves something in slot {slot}"

    def _run(
        self, title: str, state: int, cycles: int, held: Mapping[str, str], what: str
    ) -> Generator[tuple[str, str], None, list[str]]:
        """Meanwhile the host may do anything but start or stop it. Returns each slot's cells."""
        inputs = {**held, "rst_i": "0", "start_i": "0"}
        run = self._circuit.run(state, inputs, cycles, {"running_o": "1"})
        if set(run.watched["word_o"]) != {"0"}:
            yield _HIDDEN, f"the RAM shows in cycle {run.cycles} of {what}"
        no_write = {"write_i": "0" * self._widths["write_i"]}
        end = self._circuit.run(run.state, inputs | no_write, 1, {})
        if (run.cycles, run.watched["running_o"], end.watched["running_o"]) != (cycles, "1", "0"):
            yield title, f"{what} may not take the manifest's {cycles} cycles"
        cells, size = self._circuit.cells(end.state), self._slot_cells
        return [cells[at : at + size] for at in range(0, len(cells), size)]

    def _as_cells(self, value: int) -> str:
        """Any parity bit stays X: it may set the status, but not the time."""
        lanes = self._widths["write_i"]
        lane_bits = self._widths[f"{_RAM}.word_i"] // lanes
        octets = (value >> 8 * index & 0xFF for index in range(lanes << self._index_bits))
        return "".join(bits(octet, 8).ljust(lane_bits, "X") for octet in octets)
