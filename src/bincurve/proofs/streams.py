"""Proves the reset, the timing and the wipe of an engine behind two streams.

The engine runs over 0, 1 and X, with a model in place of each RAM's module. Every thread gets a job
whose operands are X, so whatever stays known holds for all operands. The fault checks compare such
values with their copies, which X cannot show to be equal; so the proof takes them as silent.
"""

from collections.abc import Iterator, Mapping

from bincurve.formats.manifest import Folder
from bincurve.interface.operations import Operation
from bincurve.interface.packets import THREADS, engine_ports, words_in
from bincurve.proofs import ternary
from bincurve.proofs.gates import TO_SHARED_GATES, Gates
from bincurve.proofs.subject import FAILED, NOT_APPLICABLE, PROVED, Subject, Verdict
from bincurve.proofs.ternary import ANY_STATE, CURRENT, Ternary, bits
from bincurve.tools import progress, yosys

_FAULT_SEEN = "u_alarm.fault_seen_q"
_DRIVEN = ("rst_i", "job_valid_i", "job_data_i", "job_last_i", "answer_ready_i", _FAULT_SEEN)
_WATCHED = ("job_ready_o", "answer_valid_o")
_AT_REST = {"rst_i": "0", "job_valid_i": "0", "answer_ready_i": "1", _FAULT_SEEN: "0"}
_ARBITER_CYCLES = 2  # that a job's latency gains where there are several engines
_GATE_CYCLES = 1  # and where there are key slots

_RESET = "a reset ends in time from any state, and clears all that a job can write"
_TIME = "with every thread busy, each job is answered, and no operand influences when"
_WIPED = "after its jobs, nothing in an engine depends on their operands"


def verdicts(subject: Subject, instances: Mapping[str, str]) -> Iterator[Verdict]:
    folder = subject.folder
    engines = {module for path, module in instances.items() if f"{path}.u_alarm" in instances}
    if len(engines) != 1:
        yield Verdict(_TIME, FAILED, f"{folder.top} holds {len(engines)} kinds of engine")
        return
    script = [
        *subject.elaborate(folder.top),
        f"hierarchy -top {engines.pop()}",
        "blackbox *_block_ram*",
        *yosys.FLATTEN_ALL,
        "expose -evert t:*_block_ram*",
        f"expose -input w:{_FAULT_SEEN}",
        *TO_SHARED_GATES,
    ]
    netlist = Gates(subject.run(script, ["gates.blif"]) / "gates.blif")
    if missing := [port for port in (*_DRIVEN, *_WATCHED) if port not in netlist.ports]:
        yield Verdict(_TIME, FAILED, f"the engine has no {missing[0]}")
        return
    with ternary.simulating(netlist, _DRIVEN, _WATCHED, _rams(netlist)) as circuit:
        problems = dict(reversed(list(_Engine(folder, circuit).problems())))
    for title in (_RESET, _TIME, _WIPED):
        if title == _WIPED and not folder.options.get("wipe"):
            yield Verdict(title, NOT_APPLICABLE, "`wipe` is off")
        else:
            yield Verdict(title, FAILED if title in problems else PROVED, problems.get(title, ""))


def _rams(netlist: Gates) -> list[ternary.Ram]:
    """Each has a register after it, which the model lacks."""
    rams, suffix = [], ".read_address_i"
    for instance in [port.removesuffix(suffix) for port in netlist.ports if port.endswith(suffix)]:
        write, address, word, read_address, read_word = (
            netlist.ports[f"{instance}.{port}"]
            for port in ("write_i", "write_address_i", "word_i", "read_address_i", "word_o")
        )
        reads = [(read_address, netlist.add_register_before(read_word))]
        rams.append(ternary.Ram(write, address, word, reads))
    return rams


class _Engine:
    def __init__(self, folder: Folder, circuit: Ternary) -> None:
        self._folder, self._circuit = folder, circuit
        self._now = 0
        self._answered: list[int] = []  # the cycles in which answer_valid_o was surely high
        self._is_uncertain = False  # whether job_ready_o was X

    def problems(self) -> Iterator[tuple[str, str]]:
        """The title of each property that fails, and how."""
        progress.report("proving the reset")
        self._reset()
        if self._answered or self._is_uncertain:
            yield _RESET, "a handshake may be high after it"
        after_reset = self._circuit.cells(CURRENT)
        in_engines = (job for job in self._folder.interface.key_jobs if job.inputs)
        for operation in (*self._folder.operations, *in_engines):
            progress.report(f"proving {operation.name}")
            yield from self._jobs(operation, after_reset)

    def _reset(self) -> None:
        self._circuit.run(ANY_STATE, {"rst_i": "1"}, 1, {})
        self._answered, self._is_uncertain = [], False
        self._rest(self._folder.interface.wipe_cycles)

    def _jobs(self, operation: Operation, after_reset: str) -> Iterator[tuple[str, str]]:
        # What a reset leaves alone starts as zeros, so that it shows if a job writes there.
        self._reset()
        self._circuit.put(after_reset.replace("X", "0"))
        self._rest(THREADS)
        if self._circuit.unknown_flip_flops(CURRENT):
            yield _RESET, "some flip-flop keeps what it had"
        self._circuit.tainted_cells()  # those of the unknown state before the reset
        on, began = self._folder.curves[0], self._now
        latency = {**on.latencies, **on.key_latencies}[operation] or 1
        words = len(engine_ports(operation)) * words_in(self._folder.m)
        packet = [bits(operation.code, 32), *["X" * 32] * words]
        if not all(self._send(packet, latency) for _ in range(THREADS)):
            yield _TIME, f"a packet of {operation.name} may not be taken"
            return
        if self._folder.interface.threads > THREADS:
            latency -= _ARBITER_CYCLES
        if self._folder.interface.key_slots:
            latency -= _GATE_CYCLES
        while len(self._answered) < THREADS and self._now - began < 3 * latency:
            self._rest(THREADS)
        self._rest(self._folder.interface.wipe_cycles)
        # A result's words come only with status 0, so only a header is sure to be offered.
        # The latency of a job on a key has the vault's time in it, which is outside the engine.
        if len(self._answered) != THREADS or (
            self._answered[0] - began != latency and not operation.is_on_a_key
        ):
            yield _TIME, f"{operation.name} may not take the manifest's cycles"
        written = zip(self._circuit.tainted_cells(), after_reset, strict=True)
        if ("X", "X") in written:
            yield _RESET, f"{operation.name} writes a word that it does not clear"
        if "X" in self._circuit.cells(CURRENT) or self._circuit.unknown_flip_flops(CURRENT):
            yield _WIPED, f"{operation.name} leaves something behind"

    def _send(self, packet: list[str], patience: int) -> bool:
        for index, word in enumerate(packet, 1):
            offer = {
                "job_valid_i": "1",
                "job_data_i": word,
                "job_last_i": str(int(index == len(packet))),
            }
            deadline = self._now + patience
            while self._run(offer, patience) != "1":
                if self._is_uncertain or self._now > deadline:
                    return False
        return True

    def _rest(self, cycles: int) -> None:
        end = self._now + cycles
        while self._now < end:
            self._run({}, end - self._now)

    def _run(self, inputs: Mapping[str, str], limit: int) -> str:
        """Up to the first cycle in which a handshake may be high. Returns job_ready_o."""
        run = self._circuit.run(CURRENT, {**_AT_REST, **inputs}, limit, {})
        self._now += run.cycles
        self._is_uncertain |= run.watched["job_ready_o"] == "X"
        if run.watched["answer_valid_o"] == "1":
            self._answered.append(self._now - 1)
        return run.watched["job_ready_o"]
