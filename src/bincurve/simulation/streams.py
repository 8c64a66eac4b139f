"""Reaches a folder's top through its two streams."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bincurve.errors import BadInput
from bincurve.formats.manifest import Folder
from bincurve.interface.packets import LAYOUTS, Header, as_numbers, job_packet, words_in
from bincurve.simulation import build
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.requests import Reply, Request, decode, patience
from bincurve.tools import cache, process, progress
from bincurve.tools.harness import Harness

_TAGS = 1 << 16
_AT_A_TIME = 50  # answers, between reports of progress


class Answer(NamedTuple):
    cycle: int  # in which it was first offered
    words: list[int]

    @property
    def header(self) -> Header:
        return Header.of(self.words[0])


def request_packet(request: Request, tag: int) -> list[int]:
    return job_packet(request.operation, tag, request.inputs(), request.on.curve.m)


def reply_to(request: Request, answer: Answer | None, cycles: int = 0) -> Reply:
    if answer is None:
        return Reply(problem="no result came")
    (code, status, _), m = answer.header, request.on.curve.m
    wanted = 0 if status else len(LAYOUTS[request.operation].results) * words_in(m)
    if code != request.operation.code:
        return Reply(problem=f"its answer has the code {code}")
    if len(answer.words) != 1 + wanted:
        return Reply(problem=f"its answer has {len(answer.words)} words with status {status}")
    x, y, *_ = *as_numbers(answer.words[1:], m), 0, 0
    return decode(request, {"status_o": status, "x_o": x, "y_o": y}, cycles)


class Streams:
    """A breach of the handshake raises Mismatch, and resets the top."""

    def __init__(self, folder: Folder, bench: process.Dialogue) -> None:
        self.folder, self._bench = folder, bench
        self.offered: list[int] = []  # the cycle of each packet's first offer, since `settle`
        self.settle()

    def queue(self, words: Sequence[int]) -> None:
        self._bench.send(f"queue {len(words)} " + " ".join(f"{word:x}" for word in words))

    def pace(self, offers: int = 100, takes: int = 100) -> None:
        """In how many of a hundred cycles a new word is offered, and one can be taken."""
        self._do(f"pace {offers} {takes}")

    def hold(self, port: str, value: int) -> None:
        self._do(f"hold {port} {value}")

    def collect(self, count: int, most_quiet_cycles: int) -> list[Answer]:
        """Sends what is queued meanwhile. It gives fewer if the rest do not come in time."""
        return self._do(f"run {count} {most_quiet_cycles}")

    def wait(self, cycles: int) -> list[Answer]:
        return self._do(f"wait {cycles}")

    def reset(self) -> None:
        self._do("reset")

    def settle(self) -> list[Answer]:
        """Waits until every thread that has answered is free again."""
        answers, self.offered = self.wait(self.folder.interface.wipe_cycles), []
        return answers

    def exchange(
        self, packets: Sequence[Sequence[int]], most_quiet_cycles: int
    ) -> list[Answer | None]:
        """The answer to each, by its tag. The core is idle afterwards."""
        for packet in packets:
            self.queue(packet)
        answers: list[Answer] = []
        while len(answers) < len(packets):
            progress.report(f"job {len(answers) + 1} of {len(packets)}")
            if not (
                more := self.collect(
                    min(len(packets) - len(answers), _AT_A_TIME), most_quiet_cycles
                )
            ):
                break
            answers += more
        offered = self.offered
        answers += self.settle()
        self.offered = offered
        return matched(packets, answers)

    def run(self, requests: Sequence[Request], max_cycles: int | None = None) -> list[Reply]:
        """Back to back. The cycles of each include those for which it waited."""
        packets = [request_packet(request, index % _TAGS) for index, request in enumerate(requests)]
        self.offered = []
        try:
            answers = self.exchange(packets, patience(requests[0].on, max_cycles))
        except Mismatch as mismatch:
            self.settle()
            return [Reply(problem=str(mismatch))] * len(requests)
        starts = iter(self.offered)
        replies = [
            reply_to(request, answer, (answer.cycle if answer else 0) - next(starts, 0))
            for request, answer in zip(requests, answers, strict=True)
        ]
        if None in answers:
            self.reset()
            self.settle()
        return replies

    def _do(self, command: str) -> list[Answer]:
        reply, *events = self._bench.ask(command).split(";")
        kind, _, rest = reply.partition(" ")
        if kind == "waves":
            raise BadInput(f"cannot write the waves: {rest}")
        if kind != "done":
            raise Mismatch(rest)
        answers = []
        for kind, cycle, *words in map(str.split, events):
            if kind == "job":
                self.offered.append(int(cycle))
            else:
                answers.append(Answer(int(cycle), [int(word, 16) for word in words]))
        return answers


def matched(packets: Sequence[Sequence[int]], answers: Sequence[Answer]) -> list[Answer | None]:
    """Jobs with one tag are far apart, so they are answered in their order."""
    waiting: dict[int, deque[int]] = defaultdict(deque)
    for index, packet in enumerate(packets):
        waiting[Header.of(packet[0]).tag].append(index)
    found: list[Answer | None] = [None] * len(packets)
    for answer in answers:
        if not waiting[answer.header.tag]:
            raise Mismatch(f"an answer came with the tag {answer.header.tag}, which no job awaits")
        found[waiting[answer.header.tag].popleft()] = answer
    return found


def simulated_interval(top: Streams, request: Request, max_cycles: int | None = None) -> float:
    return interval_of(top, request_packet(request, 0), patience(request.on, max_cycles))


def interval_of(top: Streams, packet: Sequence[int], most_quiet_cycles: int) -> float:
    """The cycles from one answer to the next, while every thread has this job.

    The first jobs all start at once, and so queue for the port. The time is taken after that.
    """
    threads = top.folder.interface.threads
    packets = [[packet[0] | tag << 16, *packet[1:]] for tag in range(3 * threads)]
    answers = top.exchange(packets, most_quiet_cycles)
    if None in answers:
        raise Mismatch("under full load, a job got no answer")
    cycles = sorted(answer.cycle for answer in answers if answer)
    return (sum(cycles[2 * threads :]) - sum(cycles[threads : 2 * threads])) / threads**2


@contextmanager
def connected(
    folder: Folder,
    waves: Path | None = None,
    rtl: cache.Files | None = None,
    more_inputs: dict[str, int] | None = None,
) -> Iterator[Streams]:
    """The top, once it is idle after a reset."""
    module, inputs, outputs = folder.shipped(folder.top)
    harness = Harness(module, inputs | (more_inputs or {}), outputs)
    command = build.simulator(rtl or folder.rtl(), harness, "stream_bench.cpp", waves)
    with process.dialogue(command, "the simulation of the top") as bench:
        yield Streams(folder, bench)
