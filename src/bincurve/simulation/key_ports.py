"""Runs jobs on a key through a top's own ports, with no driver."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bincurve.formats.manifest import Folder
from bincurve.interface import registers as regmap
from bincurve.interface.answers import Answer
from bincurve.interface.packets import LAYOUTS, as_numbers, job_packet, words_in
from bincurve.interface.ports import OK, STATUSES
from bincurve.simulation import bus, streams
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.host import Host
from bincurve.simulation.slot_model import KeyRequest
from bincurve.simulation.streams import Answer as StreamAnswer
from bincurve.simulation.streams import Streams

_SPARE_CYCLES = 1000


class KeyReply(NamedTuple):
    answer: Answer
    cycles: int


def _answer(status: int, x: int, y: int) -> Answer:
    if status >= len(STATUSES):
        raise Mismatch(f"the status {status} means nothing")
    return Answer(OK, (x, y)) if status == 0 else Answer(STATUSES[status])


def _patience(asked: KeyRequest) -> int:
    return 2 * max(asked.on.key_latencies.values()) + _SPARE_CYCLES


class KeyPort(ABC):
    @abstractmethod
    def send(self, asked: KeyRequest) -> None:
        """The job is under way from the next cycle that passes."""

    @abstractmethod
    def receive(self, asked: KeyRequest) -> KeyReply: ...

    @abstractmethod
    def wait(self, cycles: int) -> None: ...

    @abstractmethod
    def reset(self) -> None:
        """And waits until the core is idle."""

    def run(self, asked: KeyRequest) -> KeyReply:
        self.send(asked)
        return self.receive(asked)


class BusKeyPort(KeyPort):
    def __init__(self, host: Host) -> None:
        self.host = host

    def load(self, asked: KeyRequest) -> None:
        host = self.host
        host.put(regmap.IRQ_ENABLE, 1)
        host.put(regmap.KEY, asked.on.index << 16 | asked.uses << 8 | asked.slot)
        for register in host.model.registers:
            if register.port in asked.operands:
                host.put(register, asked.operands[register.port])

    def send(self, asked: KeyRequest) -> None:
        self.load(asked)
        self.host.start(asked.job)

    def receive(self, asked: KeyRequest) -> KeyReply:
        waited = self.host.bus.wait_for_interrupt(_patience(asked))
        if not waited.irq:
            raise Mismatch(f"no interrupt after {waited.cycles} cycles")
        outputs = self.host.read_result()
        answer = _answer(outputs["status_o"], outputs["x_o"], outputs["y_o"])
        if answer.status != OK and (outputs["x_o"] or outputs["y_o"]):
            raise Mismatch(f"a result can be read with the status {answer.status}")
        return KeyReply(answer, waited.cycles)

    def wait(self, cycles: int) -> None:
        self.host.bus.idle(cycles)

    def reset(self) -> None:
        self.host.reset()


def key_packet(asked: KeyRequest, tag: int) -> list[int]:
    by_port = {"slot": asked.slot, "uses": asked.uses, **asked.operands}
    return job_packet(asked.job, tag, by_port, asked.on.curve.m)


def stream_answer(asked: KeyRequest, words: list[int]) -> Answer:
    status, m = words[0] >> 8 & 0xFF, asked.on.curve.m
    wanted = 0 if status else len(LAYOUTS[asked.job].results) * words_in(m)
    if words[0] & 0xFF != asked.job.code or len(words) != 1 + wanted:
        raise Mismatch(f"its answer has the header {words[0]:#x}, and {len(words)} words")
    x, y, *_ = *as_numbers(words[1:], m), 0, 0
    return _answer(status, x, y)


class StreamKeyPort(KeyPort):
    def __init__(self, streams: Streams) -> None:
        self.streams = streams
        self._early: list[StreamAnswer] = []  # that came during a `wait`

    def send(self, asked: KeyRequest) -> None:
        self.streams.offered, self._early = [], []
        self.streams.queue(key_packet(asked, 0))

    def receive(self, asked: KeyRequest) -> KeyReply:
        answers = self._early or self.streams.collect(1, _patience(asked))
        if not answers:
            raise Mismatch("no answer came")
        cycles = answers[0].cycle - self.streams.offered[0]
        self.streams.settle()
        return KeyReply(stream_answer(asked, answers[0].words), cycles)

    def wait(self, cycles: int) -> None:
        self._early += self.streams.wait(cycles)

    def reset(self) -> None:
        self.streams.reset()
        self.streams.settle()


@contextmanager
def connected(folder: Folder) -> Iterator[KeyPort]:
    """The top, once it is idle after a reset."""
    if folder.interface.has_streams:
        with streams.connected(folder) as of_streams:
            yield StreamKeyPort(of_streams)
    else:
        with bus.connected(folder) as of_bus:
            yield BusKeyPort(Host(folder, of_bus))
