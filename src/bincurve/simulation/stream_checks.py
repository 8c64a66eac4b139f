"""What `verify` tries on a top with streams: mixed loads, bad packets, back-pressure and resets."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from bincurve.formats.manifest import Folder
from bincurve.interface.operations import Operation
from bincurve.interface.packets import LAYOUTS, THREADS, Header, words_in
from bincurve.interface.ports import INVALID, OK, REFUSED, STATUSES
from bincurve.simulation import cases
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.cases import Case
from bincurve.simulation.requests import patience
from bincurve.simulation.streams import (
    Answer,
    Streams,
    matched,
    reply_to,
    request_packet,
    simulated_interval,
)
from bincurve.tools import progress

Finding = tuple[str, str | None]  # what was tried, and what is wrong

# The manifest's interval leaves out the waits for a port, which depend on how jobs fall.
_INTERVAL_TOLERANCE = 0.03


def wrong_interval(folder: Folder, operation: Operation, found: float) -> str | None:
    promised = folder.interface.intervals[operation]
    if abs(found - promised) <= _INTERVAL_TOLERANCE * promised + 1:
        return None
    return f"an answer comes every {found:.1f} cycles, but the manifest says {promised}"


class StreamChecks:
    def __init__(
        self,
        folder: Folder,
        top: Streams,
        results: Sequence[Case],
        random: Random,
        max_cycles: int | None,
    ) -> None:
        self._folder, self._top, self._random = folder, top, random
        self._results, self._max_cycles = results, max_cycles
        self._m, self._patience = folder.m, patience(folder.curves[0], max_cycles)
        quickest = min(folder.operations, key=folder.interface.intervals.__getitem__)
        self._quick = self._of(quickest)

    def findings(self) -> Iterator[Finding]:
        checks: dict[str, Callable[[], Iterator[Finding]]] = {
            "jobs of all kinds at once": self._mixed,
            "lone jobs": self._lone,
            "bad packets among good ones": self._bad_packets,
            "operands that are too wide": self._too_wide,
            "a full core whose answers are not taken": self._back_pressure,
            "resets": self._resets,
            "full load": self._full_load,
        }
        for title, check in checks.items():
            progress.report(title)
            try:
                yield from check()
            except Mismatch as mismatch:
                yield title, str(mismatch)
            self._top.pace()
            self._top.reset()
            self._top.settle()

    def _of(self, operation: Operation) -> list[Case]:
        return [case for case in self._results if case.request.operation == operation]

    def _packets(self, planned: Sequence[Case], first_tag: int = 0) -> list[list[int]]:
        return [request_packet(case.request, tag) for tag, case in enumerate(planned, first_tag)]

    def _problems(
        self, planned: Sequence[Case], answers: Sequence[Answer | None]
    ) -> Iterator[str | None]:
        for case, answer in zip(planned, answers, strict=True):
            yield cases.wrong_result(case, reply_to(case.request, answer))

    def _first_problem(
        self, planned: Sequence[Case], answers: Sequence[Answer | None]
    ) -> str | None:
        return next(filter(None, self._problems(planned, answers)), None)

    def _mixed(self) -> Iterator[Finding]:
        planned = self._random.sample(self._results, len(self._results))
        self._top.pace(offers=60, takes=40)
        answers = self._top.exchange(self._packets(planned), self._patience)
        yield from zip(
            (case.title for case in planned), self._problems(planned, answers), strict=True
        )

    def _lone(self) -> Iterator[Finding]:
        """A good one and one that is not, at different turns of the threads."""
        for operation in self._folder.operations:
            by_outcome = {case.status == OK: case for case in self._of(operation)}
            for case in by_outcome.values():
                self._top.wait(self._random.randrange(THREADS))
                (reply,) = self._top.run([case.request], self._max_cycles)
                problem, latency = cases.wrong_result(case, reply), case.request.latency
                if reply.result and reply.result.cycles != latency:
                    problem = f"took {reply.result.cycles} cycles, but the manifest says {latency}"
                yield f"{case.title}, alone", problem

    def _malformed(self) -> Iterator[tuple[str, list[int]]]:
        noise = self._random.getrandbits
        for operation in self._folder.operations:
            whole = request_packet(self._of(operation)[0].request, 0)
            for length in sorted({1, 2, 1 + words_in(self._m), len(whole) - 1}):
                yield f"{operation.name} cut to {length} words", whole[:length]
            for more in (1, 3 * len(whole)):
                yield (
                    f"{operation.name} with {more} more",
                    [*whole, *(noise(32) for _ in range(more))],
                )
        known = {operation.code for operation in self._folder.interface.intervals}
        for code in sorted({1, 2, 16, 17, 18, 0x80, 0xFF} - known):
            yield f"the code {code} alone", [code]
            yield f"the code {code} with operands", [code, *whole[1:]]

    def _bad_packets(self) -> Iterator[Finding]:
        titles, bad = zip(*self._malformed(), strict=True)
        good = self._random.choices(self._quick, k=len(bad))
        tagged = [[tag << 16 | packet[0], *packet[1:]] for tag, packet in enumerate(bad, len(bad))]
        packets = [each for pair in zip(tagged, self._packets(good), strict=True) for each in pair]
        self._top.pace(offers=80)
        answers = self._top.exchange(packets, self._patience)
        for title, packet, answer in zip(titles, tagged, answers[::2], strict=True):
            wanted = Header.of(packet[0])._replace(middle=STATUSES.index(REFUSED))
            yield title, None if answer and answer.words == [wanted.word] else "it was not refused"
        yield "good jobs among bad packets", self._first_problem(good, answers[1::2])

    def _too_wide(self) -> Iterator[Finding]:
        planned, top_bit = [], 32 * words_in(self._m) - 1
        for operation in self._folder.operations:
            case = self._of(operation)[0]
            for name, port in LAYOUTS[operation].operands.items():
                for bit in {self._m, top_bit} if top_bit >= self._m else ():
                    wide = case.changed(more={port: case.request.inputs().get(port, 0) | 1 << bit})
                    title = f"{operation.name}, bit {bit} of {name}"
                    outcome = (case.status, case.point) if port == "entropy_i" else (INVALID, None)
                    planned.append(Case(title, wide.request, *outcome))
        answers = self._top.exchange(self._packets(planned), self._patience)
        yield from zip(
            (case.title for case in planned), self._problems(planned, answers), strict=True
        )

    def _back_pressure(self) -> Iterator[Finding]:
        planned = self._random.choices(self._quick, k=self._folder.interface.threads + 4)
        packets = self._packets(planned)
        self._top.pace(takes=0)
        for packet in packets:
            self._top.queue(packet)
        self._top.wait(2 * (planned[0].request.latency or 0))
        self._top.pace(takes=70)
        answers = matched(packets, self._top.collect(len(packets), self._patience))
        yield "jobs behind a stalled answer", self._first_problem(planned, answers)

    def _resets(self) -> Iterator[Finding]:
        """In a packet, in the work, and while an answer waits. New jobs follow at once."""
        latency = self._quick[0].request.latency or 1
        for moment in (7, self._random.randrange(latency), latency + 3):
            doomed, later = (self._random.choices(self._quick, k=3) for _ in range(2))
            self._top.pace(takes=0)
            for packet in self._packets(doomed):
                self._top.queue(packet)
            self._top.wait(moment)
            self._top.reset()
            self._top.pace()
            answers = self._top.exchange(self._packets(later, len(doomed)), self._patience)
            yield f"jobs after a reset in cycle {moment}", self._first_problem(later, answers)

    def _full_load(self) -> Iterator[Finding]:
        for operation in self._folder.operations:
            found = simulated_interval(self._top, self._of(operation)[0].request, self._max_cycles)
            yield (
                f"{operation.name} under full load",
                wrong_interval(self._folder, operation, found),
            )
