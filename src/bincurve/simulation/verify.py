"""Runs edge cases, random cases and NIST's vectors through a folder's core, top and driver."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

from bincurve.errors import CheckFailed
from bincurve.formats import cavp
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import registers as regmap
from bincurve.simulation import (
    bus,
    cases,
    driver,
    input_changes,
    packer,
    serial_line,
    streams,
    vectors,
)
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.bus_checks import BusChecks
from bincurve.simulation.cases import Case
from bincurve.simulation.core import Simulation
from bincurve.simulation.driver_checks import DriverChecks
from bincurve.simulation.host import Host
from bincurve.simulation.key_ports import BusKeyPort, KeyPort, StreamKeyPort
from bincurve.simulation.packer_checks import PackerChecks
from bincurve.simulation.polling import Polling
from bincurve.simulation.protocol_checks import ProtocolChecks
from bincurve.simulation.serial_checks import SerialChecks
from bincurve.simulation.slot_checks import SlotChecks
from bincurve.simulation.slot_driver_checks import (
    Caller,
    SlotDriverChecks,
    over_a_bus,
    through_packets,
)
from bincurve.simulation.stream_checks import StreamChecks
from bincurve.tools import progress

DEFAULT_RANDOM_CASES = 8
MAX_RANDOM_CASES = 100_000
_VECTORS_AT_ONCE = 100


@dataclass
class Summary:
    passed: int = 0
    skipped: int = 0
    failures: list[str] = field(default_factory=list)

    def record(self, title: str, problem: str | None) -> None:
        if problem:
            self.failures.append(f"{title}: {problem}")
        else:
            self.passed += 1


def verify(
    folder: Folder,
    curves: Sequence[CoreCurve] = (),
    vector_files: Sequence[Path] = (),
    random_cases: int = DEFAULT_RANDOM_CASES,
    seed: int = 0,
    max_cycles: int | None = None,
    program: Sequence[int] = (),
    port: str | None = None,
) -> Summary:
    """With no `curves`, on all of the core's. A `program` is loaded first.

    On the board at a serial `port`, it checks results and the driver, but nothing that takes a
    reset or a count of cycles.
    """
    verifier = _Verifier(folder, curves or folder.curves, Random(seed), max_cycles, program, port)
    for path in vector_files:
        progress.report(f"reading {path.name}")
        found, others = vectors.for_curves(path, verifier.curves)
        vectors.require_driver(path, [vector for vector, _ in found], folder)
        verifier.vectors += found
        verifier.summary.skipped += others
    if port:
        with serial_line.on_board(folder, port) as board:
            verifier.check_by_polling(board, verifier.result_cases(random_cases))
            verifier.check_driver_on_a_board(board)
        verifier.check_vectors()
    else:
        _in_simulation(verifier, verifier.result_cases(random_cases))
    for index, (vector, _) in enumerate(verifier.vectors):
        verifier.summary.record(vector.place, verifier.vector_problems.get(index))
    return verifier.summary


def _in_simulation(verifier: "_Verifier", results: list[Case]) -> None:
    folder = verifier.folder
    if folder.interface.has_wide_ports:
        verifier.check_core(results)
    if folder.interface.holds_inputs and folder.options.get("check-result"):
        verifier.check_input_changes()
    if folder.interface.has_streams:
        verifier.check_streams(results)
    verifier.check_vectors()
    if folder.bus:
        with bus.connected(folder) as top:
            verifier.check_top(Host(folder, top, verifier.max_cycles), results)
    if folder.serial_top:
        verifier.check_serial_line(results[:2])


def _attempt(*steps: Callable[[], None]) -> str | None:
    try:
        for step in steps:
            step()
    except Mismatch as mismatch:
        return str(mismatch)
    return None


class _Verifier:
    def __init__(
        self,
        folder: Folder,
        curves: Sequence[CoreCurve],
        random: Random,
        max_cycles: int | None,
        program: Sequence[int],
        port: str | None,
    ) -> None:
        self.folder, self.curves, self.random = folder, curves, random
        self.max_cycles, self.program = max_cycles, program
        self.simulation = Simulation(folder, None, max_cycles, program, port)
        self.summary = Summary()
        self.vectors: list[tuple[cavp.Vector, CoreCurve]] = []
        self.vector_problems: dict[int, str] = {}  # the first of each, by its index

    def result_cases(self, random_cases: int) -> list[Case]:
        progress.report("working out the expected answers")
        planned = [case for on in self.curves for case in cases.edge_cases(on, self.random)]
        planned += cases.too_wide_cases(self.folder, self.curves, self.random)
        for index in range(random_cases):
            progress.report(f"answer {index + 1} of {random_cases}")
            title = f"random case {index}"
            for on, operation in product(self.curves, self.folder.operations):
                planned.append(cases.random_case(title, on, self.random, operation))
        return planned

    def _on_ports(self, planned: Sequence[Case]) -> Iterator[str | None]:
        if self.folder.interface.has_streams:
            # All at once, which is sixteen times as quick. Their latency has its own check.
            requests = [case.changed(gap=0).request for case in planned]
            yield from map(cases.wrong_result, planned, self.simulation._run(requests))
            return
        replies = self.simulation._run([case.request for case in planned])
        for case, reply in zip(planned, replies, strict=True):
            yield cases.judge(case, reply, constant_time=self.folder.constant_time)

    def check_core(self, results: list[Case]) -> None:
        planned = list(results)
        for on in self.curves:
            planned += cases.protocol_cases(on, self.random)
            if len(self.folder.operations) > 1:
                planned += cases.mixed_cases(on, self.random)
        if len(self.folder.curves) > 1:
            planned += cases.selector_cases(self.folder, self.curves, self.random)
        for index, problem in enumerate(self._on_ports(planned)):
            progress.report(f"case {index + 1} of {len(planned)}")
            self.summary.record(planned[index].title, problem)

    def check_input_changes(self) -> None:
        progress.report("changing inputs in mid-run")
        planned = list(input_changes.planned(self.curves[0], self.random))
        replies = self.simulation._run([before.request for before, _ in planned])
        for (before, after), reply in zip(planned, replies, strict=True):
            self.summary.record(before.title, input_changes.judge(before, after, reply))

    def check_by_polling(self, top: bus.Bus, planned: Sequence[Case]) -> None:
        polling = Polling(self.folder, top, self.max_cycles)
        for index, case in enumerate(planned):
            progress.report(f"case {index + 1} of {len(planned)}, over the serial line")
            problem = cases.wrong_result(case, polling.run(case.request))
            self.summary.record(f"over the serial line, {case.title}", problem)

    def check_serial_line(self, planned: Sequence[Case]) -> None:
        with serial_line.simulated(self.folder) as line:
            try:
                self.check_by_polling(serial_line.SerialBus(line), planned)
            except serial_line.LineError as error:
                self.summary.record("the serial line", str(error))
                return
            for title, check in SerialChecks(line, self.random).all():
                self.summary.record(f"the serial line, {title}", _attempt(check))

    def check_driver_on_a_board(self, board: bus.Bus) -> None:
        with driver.running([driver.compiled(self.folder)], board, self.max_cycles) as running:
            progress.report("running the driver")
            for on in self.curves:
                checks = DriverChecks(self.folder, running, on, self.random, self.max_cycles)
                for check in ProtocolChecks(checks).all():
                    problem = _attempt(checks.prepare, check.run)
                    self.summary.record(f"the driver, {on.curve.name}, {check.title}", problem)
                self._vectors_by_driver(checks)

    def check_streams(self, results: list[Case]) -> None:
        with streams.connected(self.folder) as top:
            checks = StreamChecks(self.folder, top, results, self.random, self.max_cycles)
            for title, problem in checks.findings():
                self.summary.record(title, problem)
            self._check_slots(StreamKeyPort(top))
            with packer.running(self.folder) as packing:
                progress.report("running the driver")
                for title, problem in PackerChecks(packing, top, self.random).findings(results):
                    self.summary.record(f"the driver, {title}", problem)
                self._check_slot_calls(self.curves[0], through_packets(packing, top), top.reset)

    def check_vectors(self) -> None:
        for first in range(0, len(self.vectors), _VECTORS_AT_ONCE):
            self._vectors_on_ports(range(first, min(first + _VECTORS_AT_ONCE, len(self.vectors))))

    def _vectors_on_ports(self, indices: range) -> None:
        planned: list[tuple[int, Case]] = []
        for index in indices:
            found = vectors.as_cases(*self.vectors[index])
            if isinstance(found, str):
                self.vector_problems[index] = found
            else:
                planned += [(index, case) for case in found]
        problems = self._on_ports([case for _, case in planned])
        for (index, _), problem in zip(planned, problems, strict=True):
            progress.report(f"vector {index + 1} of {len(self.vectors)}")
            if problem:
                self.vector_problems.setdefault(index, problem)

    def check_top(self, host: Host, results: list[Case]) -> None:
        if problem := _attempt(partial(host.load_program, self.program)):
            self.summary.record("over the bus, loading the program", problem)
        for index, case in enumerate(results):
            progress.report(f"case {index + 1} of {len(results)}, over the bus")
            # Every third command comes with the last result still waiting.
            self._case_on_bus(host, case.changed(gap=0) if index % 3 == 2 else case)
        # The last curve has the number that a reset does not leave in CURVE.
        checks = BusChecks(host, self.curves[-1], self.random)
        progress.report("checking the registers")
        for title, check in checks.all():
            self.summary.record(f"over the bus, {title}", _attempt(host.reset, check))
        self._check_slots(BusKeyPort(host))
        try:
            self._check_driver(host.bus)
        except CheckFailed as error:
            self.summary.record("the driver", str(error))
        if regmap.PROGRAM.port in self.folder.ports:
            problem = _attempt(host.reset, checks.loaded_program)
            self.summary.record("over the bus, a loaded program", problem)

    def _check_slots(self, port: KeyPort) -> None:
        for on in self.curves if self.folder.interface.key_slots else ():
            checks = SlotChecks(self.folder, port, on, self.random)
            for title, check in checks.all():
                progress.report(f"checking the key slots: {title}")
                problem = _attempt(checks.prepare, check)
                self.summary.record(f"key slots, {on.curve.name}, {title}", problem)

    def _case_on_bus(self, host: Host, case: Case) -> None:
        try:
            reply = host.run(case.request)
            problem = cases.judge(case, reply, constant_time=self.folder.constant_time)
        except Mismatch as mismatch:
            problem = str(mismatch)
            host.reset()
        self.summary.record(f"over the bus, {case.title}", problem)

    def _check_driver(self, top: bus.Bus) -> None:
        with driver.running([driver.compiled(self.folder)], top, self.max_cycles) as running:
            progress.report("running the driver")
            for on in self.curves:
                checks = DriverChecks(self.folder, running, on, self.random, self.max_cycles)
                for check in (*checks.all(), *ProtocolChecks(checks).all()):
                    if check.since <= self.folder.driver_revision:
                        problem = _attempt(checks.prepare, check.run)
                        self.summary.record(f"the driver, {on.curve.name}, {check.title}", problem)
                self._check_slot_calls(on, over_a_bus(running), checks.prepare)
                self._vectors_by_driver(checks)

    def _check_slot_calls(self, on: CoreCurve, caller: Caller, reset: Callable[[], None]) -> None:
        if self.folder.interface.key_slots:
            problem = _attempt(reset, SlotDriverChecks(self.folder, on, caller, self.random).run)
            self.summary.record(f"the driver, {on.curve.name}, key slots", problem)

    def _vectors_by_driver(self, checks: DriverChecks) -> None:
        for index, (vector, on) in enumerate(self.vectors):
            if on is checks.on and index not in self.vector_problems:
                progress.report(f"vector {index + 1} of {len(self.vectors)}, by the driver")
                check = partial(vectors.through_driver, vector, checks)
                if problem := _attempt(checks.prepare, check):
                    self.vector_problems[index] = f"the driver's {problem}"
