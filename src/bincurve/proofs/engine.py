"""Proves the timing and the secrecy of a core that keeps its operands in RAM.

The engine runs over 0, 1 and X, with a model in place of the RAM's module. Each run begins with X
in every flip-flop, and so covers every state.

With key slots, the keys and the hash's RAM are X too. The vault's fault checks compare such values,
so the proof takes them as silent. A command on a key, and a read, begin where a wipe has ended.
"""

from collections.abc import Collection, Generator, Iterator, Mapping
from typing import NamedTuple

from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import keys
from bincurve.interface import registers as regmap
from bincurve.interface.operations import Operation
from bincurve.proofs import ternary
from bincurve.proofs.gates import TO_SHARED_GATES, Gates
from bincurve.proofs.subject import FAILED, NOT_APPLICABLE, PROVED, Subject, Verdict
from bincurve.proofs.ternary import ANY_STATE, Ternary, bits
from bincurve.tools import progress, yosys

_RAM = "u_memory.u_ram"
_RAM_PORTS = ("write_i", "write_address_i", "word_i", "a_address_i", "a_o", "b_address_i", "b_o")
_DRIVEN = ("rst_i", "start_i", "entry_i", "shape_i", "address_i", "write_i", "read_i")
_WATCHED = ("running_o", "word_o")
# With key slots. These three are cut from their logic, and driven by the proof.
_FAILED, _PERMITTED, _IN_RANGE = (
    f"u_vault.{n}" for n in ("failed_q", "is_permitted", "is_in_range")
)
_VAULT_BUSY = "vault_busy"
_SOUND = {_FAILED: "0", "forgets_i": "0"}
_RUNS = {"running_o": "1"}
_WINDOW_BYTES = 4 * regmap.WINDOW_WORDS
_BUS_SLOT_BITS = 5

_RESET = "reset and abort end in time from any state, and clear every operand and result"
_TIME = "every command ends, and no operand influences when"
_HIDDEN = "only operands and results can be read, and nothing while the engine runs"
_KEPT = "no command changes the curve's constants"
_WIPED = "after a command, only its operands and its result are left in the RAM"
_HANDED = "the vault writes what comes of a key only to slots that cannot be read"
_BUILT_IN = "a command on a key runs on a built-in curve, whatever software has loaded"
_APART = "no other command, and none that is refused, gets anything from the vault"


def module_of(folder: Folder) -> str:
    return f"{folder.name}_engine"


def verdicts(subject: Subject) -> Iterator[Verdict]:
    folder = subject.folder
    has_keys = bool(folder.interface.key_slots)
    cut = (_FAILED, _PERMITTED, _IN_RANGE) if has_keys else ()
    driven = (*_DRIVEN, *cut, "forgets_i", "curve_i") if has_keys else _DRIVEN
    watched = (*_WATCHED, _VAULT_BUSY) if has_keys else _WATCHED
    for_keys = ["expose -evert t:*vault_ram*", f"expose w:{_VAULT_BUSY}"] if has_keys else []
    script = [
        *subject.elaborate(folder.top),
        f"hierarchy -top {module_of(folder)}",
        "blackbox *word_ram* *vault_ram*" if has_keys else "blackbox *word_ram*",
        *yosys.FLATTEN_ALL,
        f"expose -evert c:{_RAM}",
        *for_keys,
        *(f"expose -input w:{wire}" for wire in cut),
        *TO_SHARED_GATES,
    ]
    netlist = Gates(subject.run(script, ["gates.blif"]) / "gates.blif")
    needed = (*driven, *watched, *(f"{_RAM}.{port}" for port in _RAM_PORTS))
    if missing := [port for port in needed if port not in netlist.ports]:
        yield Verdict(_TIME, FAILED, f"the engine has no {missing[0]}")
        return
    lanes, address, word, *reads = (netlist.ports[f"{_RAM}.{port}"] for port in _RAM_PORTS)
    ram = ternary.Ram(lanes, address, word, [(reads[0], reads[1]), (reads[2], reads[3])])
    with ternary.simulating(netlist, driven, watched, [ram]) as circuit:
        problems = dict(reversed(list(_Engine(folder, netlist, circuit).problems())))
    of_keys = (_HANDED, _BUILT_IN, _APART) if has_keys else ()
    for title in (_RESET, _TIME, _HIDDEN, _KEPT, _WIPED, *of_keys):
        if title == _WIPED and not folder.options.get("wipe"):
            yield Verdict(title, NOT_APPLICABLE, "`wipe` is off")
        else:
            yield Verdict(title, FAILED if title in problems else PROVED, problems.get(title, ""))


def _slots(*registers: regmap.Register) -> set[int]:
    return {address // _WINDOW_BYTES for each in registers for address in each.addresses}


Problem = tuple[str, str]


class _Run(NamedTuple):
    state: int
    slots: list[str]  # the cells of each, at its end
    vault_cycles: int
    # The slots to which each has written an X.
    from_vault: set[int]
    from_processor: set[int]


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
        self._results = _slots(regmap.RESULT_X, regmap.RESULT_Y)
        self._slot_octets = self._widths["write_i"] << self._index_bits
        self._never_wiped: set[int] = set()
        self._idle = ANY_STATE
        imports = (on.key_latencies.get(keys.IMPORT, 0) for on in folder.curves)
        self._longest_refusal = 2 * max(imports)
        self._no_access = {"write_i": "0" * self._widths["write_i"], "read_i": "0"}

    def problems(self) -> Iterator[Problem]:
        """The title of each property that fails, and how."""
        progress.report("proving the reset")
        start = self._circuit.run(ANY_STATE, {"rst_i": "1"}, 1, {}).state
        cycles = self._interface.wipe_cycles
        run = yield from self._run(_RESET, start, cycles, _SOUND, "the wipe")
        self._never_wiped = {slot for slot, cells in enumerate(run.slots) if "X" in cells}
        self._idle = run.state if self._interface.key_slots else ANY_STATE
        yield from self._hidden_slots()
        if left := self._never_wiped & self._windows:
            yield _RESET, f"slot {min(left)} is not cleared"
        for on in self._folder.curves:
            for operation in self._folder.operations:
                progress.report(f"proving {operation.name} on {on.curve.name}")
                yield from self._command(on, operation)
            for job in self._interface.key_jobs:
                progress.report(f"proving {job.name} on {on.curve.name}")
                yield from self._command_on_a_key(on, job)

    def _hidden_slots(self) -> Iterator[Problem]:
        for slot in set(range(1 << _BUS_SLOT_BITS)) - self._readable:
            inputs = {"address_i": "X" * self._index_bits + bits(slot, 5)}
            if self._interface.key_slots:
                inputs |= {**_SOUND, "rst_i": "0", "start_i": "0"}
            state = self._circuit.state_with("X" * self._slot_cells * self._slot_count, self._idle)
            for _ in range(3):
                _, watched, state = self._circuit.run(state, inputs, 1, {})
            if set(watched["word_o"]) != {"0"}:
                yield _HIDDEN, f"slot {slot} can be read"

    def _constants(self, on: CoreCurve) -> dict[int, str]:
        """The cells of each one's slot."""
        by_window = self._interface.constants[on.index].items()
        in_ram = ((offset, v) for offset, v in by_window if offset != regmap.SHAPE_WINDOW)
        return {offset // _WINDOW_BYTES: self._as_cells(value) for offset, value in in_ram}

    def _started(
        self, operation: Operation, loaded: Mapping[int, str], held: Mapping[str, str]
    ) -> int:
        # What the wipe leaves alone starts as zeros, so that it shows if a command writes there.
        blank = ("0" if slot in self._never_wiped else "X" for slot in range(self._slot_count))
        before = [loaded.get(slot, cell * self._slot_cells) for slot, cell in enumerate(blank)]
        entry = bits(operation.command, self._widths["entry_i"])
        command = {**held, "rst_i": "0", "start_i": "1", "entry_i": entry}
        flip_flops_of = self._idle if operation.is_on_a_key else ANY_STATE
        if operation.is_on_a_key:
            command |= self._no_access  # the bus is busy with the write to COMMAND
        state = self._circuit.state_with("".join(before), flip_flops_of)
        state = self._circuit.run(state, command, 1, {}).state
        self._circuit.tainted_cells()
        return state

    def _command(self, on: CoreCurve, operation: Operation) -> Iterator[Problem]:
        loaded, what = self._constants(on), f"{operation.name} on {on.curve.name}"
        shape = self._interface.constants[on.index][regmap.SHAPE_WINDOW]
        held = {**_SOUND, "shape_i": bits(shape, self._widths["shape_i"])}
        start = self._started(operation, loaded, held)
        run = yield from self._run(_TIME, start, on.latencies[operation] or 1, held, what)
        if run.vault_cycles:
            yield _APART, f"the vault is at work in {what}"
        for slot, cells in loaded.items():
            if run.slots[slot] != cells:
                yield _KEPT, f"{what} writes slot {slot}"
        yield from self._left_behind(run, loaded.keys(), what)

    def _command_on_a_key(self, on: CoreCurve, job: Operation) -> Iterator[Problem]:
        constants, what = self._constants(on), f"{job.name} on {on.curve.name}"
        unknown, cycles = dict.fromkeys(constants, "X" * self._slot_cells), on.key_latencies[job]
        held = {**_SOUND, "curve_i": bits(on.index, self._widths["curve_i"])}
        # The processor's entry follows from whether a new key is in range, so X will not do there.
        allowed = {**held, _PERMITTED: "1", _IN_RANGE: "1" if job == keys.IMPORT else "X"}
        run = yield from self._run(
            _TIME, self._started(job, unknown, allowed), cycles, allowed, what
        )
        if shown := run.from_vault & (self._readable | constants.keys()):
            yield _HANDED, f"{what} writes slot {min(shown)}"
        if shown := run.from_processor & (self._readable - self._results):
            yield _HANDED, f"the program of {what} writes slot {min(shown)}"
        if job.result is None and any("X" in run.slots[slot] for slot in self._results):
            yield _HANDED, f"{what} leaves a result"
        # A number takes as many words as the polynomial does.
        used = (on.curve.m // 8 + 1) * self._slot_cells // self._slot_octets
        for slot, cells in constants.items() if job.result else ():
            pairs = zip(cells[:used], run.slots[slot], strict=False)
            if any(wanted not in ("X", found) for wanted, found in pairs):
                yield _BUILT_IN, f"{what} does not fill slot {slot}"
        yield from self._left_behind(run, constants.keys(), what)

        refusals = [{**held, _PERMITTED: "0"}]
        if job == keys.IMPORT:
            refusals.append({**allowed, _IN_RANGE: "0"})
        for inputs in refusals:
            start = self._started(job, unknown, inputs)
            run = yield from self._run(_TIME, start, None, inputs, f"a refusal of {what}")
            if run.from_vault:
                yield _APART, f"a refusal of {what} writes slot {min(run.from_vault)}"
            yield from self._left_behind(run, constants.keys() | self._results, what)

    def _left_behind(self, run: _Run, constants: Collection[int], what: str) -> Iterator[Problem]:
        for slot, cells in enumerate(run.slots):
            if "X" in cells and slot not in constants and slot not in self._readable:
                yield _WIPED, f"{what} leaves something in slot {slot}"
        if kept := (run.from_vault | run.from_processor) & self._never_wiped:
            yield _RESET, f"{what} writes slot {min(kept)}, which an abort does not clear"

    def _run(
        self, title: str, state: int, cycles: int | None, held: Mapping[str, str], what: str
    ) -> Generator[Problem, None, _Run]:
        """Meanwhile the host may do anything but start or stop it.

        With no `cycles`, it must end at some fixed time, within twice that of an import.
        """
        inputs = {**held, "rst_i": "0", "start_i": "0"}
        limit, vault_cycles, from_vault = cycles or self._longest_refusal, 0, set[int]()
        if _VAULT_BUSY in self._widths:
            vault_cycles = self._length(state, inputs, limit, {_VAULT_BUSY: "1"})
            if vault_cycles:
                state = self._circuit.run(
                    state, inputs, vault_cycles, {_VAULT_BUSY: "1", **_RUNS}
                ).state
            from_vault = self._tainted_slots()
        rest = limit - vault_cycles if cycles else self._length(state, inputs, limit, {})
        run = self._circuit.run(state, inputs, rest, _RUNS)
        if set(run.watched["word_o"]) != {"0"}:
            yield _HIDDEN, f"the RAM shows in cycle {vault_cycles + run.cycles} of {what}"
        end = self._circuit.run(run.state, inputs | self._no_access, 1, {})
        if (run.cycles, run.watched["running_o"], end.watched["running_o"]) != (rest, "1", "0"):
            wanted = f"the manifest's {cycles} cycles" if cycles else "a fixed time"
            yield title, f"{what} may not take {wanted}"
        slots = self._by_slot(self._circuit.cells(end.state))
        return _Run(end.state, slots, vault_cycles, from_vault, self._tainted_slots())

    def _length(
        self, state: int, inputs: Mapping[str, str], limit: int, quiet: Mapping[str, str]
    ) -> int:
        """The cycles for which it surely runs with nothing shown, and is as `quiet` says."""
        cycles = self._circuit.run(state, inputs, limit, {**_RUNS, **quiet}).cycles - 1
        self._circuit.tainted_cells()
        return cycles

    def _by_slot(self, cells: str) -> list[str]:
        return [cells[at : at + self._slot_cells] for at in range(0, len(cells), self._slot_cells)]

    def _tainted_slots(self) -> set[int]:
        """Those to which an X was written since this was last asked."""
        by_slot = self._by_slot(self._circuit.tainted_cells())
        return {slot for slot, cells in enumerate(by_slot) if "X" in cells}

    def _as_cells(self, value: int) -> str:
        """Any parity bit stays X: it may set the status, but not the time."""
        lanes = self._widths["write_i"]
        lane_bits = self._widths[f"{_RAM}.word_i"] // lanes
        octets = (value >> 8 * index & 0xFF for index in range(self._slot_octets))
        return "".join(bits(octet, 8).ljust(lane_bits, "X") for octet in octets)
