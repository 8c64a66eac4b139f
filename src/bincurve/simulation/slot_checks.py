"""What `verify` asks of key slots, as software that owns the bus or the streams would ask it."""

from collections.abc import Callable, Iterator
from random import Random

from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import answers, keys
from bincurve.interface.keys import NEEDED_USE, Use
from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.interface.packets import Header, job_packet
from bincurve.interface.ports import INFINITY, OK, REFUSED, STATUSES
from bincurve.simulation import cases
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.key_ports import (
    BusKeyPort,
    KeyPort,
    StreamKeyPort,
    key_packet,
    stream_answer,
)
from bincurve.simulation.requests import patience
from bincurve.simulation.slot_model import KeyRequest, SlotModel
from bincurve.simulation.stream_checks import wrong_interval
from bincurve.simulation.streams import interval_of, reply_to

Check = tuple[str, Callable[[], None]]

_EVERY_USE = sum(Use)
# Below this, it may be seen that a share of a scalar is zero, as one is once in n times.
TOY_ORDER = 1 << 20


class SlotChecks:
    """Each check begins with a reset."""

    def __init__(self, folder: Folder, port: KeyPort, on: CoreCurve, random: Random) -> None:
        self._folder, self._port, self._on, self._random = folder, port, on, random
        self._jobs, self._last_slot = folder.interface.key_jobs, folder.interface.key_slots - 1
        self._model = SlotModel()

    def all(self) -> Iterator[Check]:
        yield "an imported key", self._imported_key
        yield "a derived key", self._derived_key
        yield "what a slot may not do", self._refusals
        yield "operands that are invalid", self._invalid_operands
        yield "a reset in mid-command", self._reset_in_a_job
        if isinstance(self._port, BusKeyPort):
            yield "an abort in mid-command", self._abort_in_a_job
            yield "another curve's constants", self._other_constants
        else:
            yield "malformed packets", self._malformed_packets
            yield "jobs on keys among others", self._mixed_jobs
            yield "full load", self._full_load

    def prepare(self) -> None:
        self._port.reset()
        self._model = SlotModel()

    def request(self, job: Operation, slot: int = 0, uses: int = 0, **given: int) -> KeyRequest:
        """With random operands that are valid, but for those that are given."""
        random, domain = self._random, self._on.domain
        operands = {"entropy_i": random.getrandbits(domain.m)}
        if job == keys.IMPORT:
            operands["k_i"] = random.randrange(1, domain.n)
        elif job == keys.ECDH:
            peer = domain.group.multiply(random.randrange(1, domain.n), domain.base)
            operands |= dict(zip(("x_i", "y_i"), peer or (), strict=True))
        elif job not in (keys.PUBLIC_KEY, keys.ERASE):
            operands["x_i"] = random.getrandbits(domain.m)
        return KeyRequest(job, self._on, slot, uses, operands | given)

    def ask(self, job: Operation, slot: int = 0, uses: int = 0, **given: int) -> None:
        if job in self._jobs:
            self._run(self.request(job, slot, uses, **given))

    def _run(self, asked: KeyRequest) -> None:
        found, cycles = self._port.run(asked)
        self._judge(asked, found)
        if found.status == OK and cycles != (latency := asked.on.key_latencies[asked.job]):
            raise Mismatch(f"{asked.job.name} took {cycles} cycles, not {latency}")

    def _judge(self, asked: KeyRequest, found: answers.Answer) -> None:
        wanted = self._model.answer(asked)
        is_unlucky = found.status == INFINITY and asked.on.curve.n < TOY_ORDER
        if found != wanted and not (is_unlucky and wanted.status == OK):
            gave = "a wrong result" if found.status == wanted.status else found.status
            raise Mismatch(f"{asked.job.name} gave {gave}, where {wanted.status} is right")

    @property
    def _quickest_use(self) -> Operation:
        using = (job for job in self._jobs if job.inputs)
        return min(using, key=self._on.key_latencies.__getitem__)

    def _imported_key(self) -> None:
        self.ask(keys.IMPORT, self._last_slot, _EVERY_USE)
        for job in (keys.ECDSA_SIGN, keys.ECDH, keys.PUBLIC_KEY):
            self.ask(job, self._last_slot)
        self.ask(keys.DSTU_SIGN, self._last_slot, x_i=0, entropy_i=0)

    def _derived_key(self) -> None:
        self.ask(keys.IMPORT, 0, Use.DSTU, k_i=self._on.curve.n - 1)
        self.ask(keys.DERIVE, self._last_slot, Use.ECDSA)
        self.ask(keys.PUBLIC_KEY, self._last_slot)
        self.ask(keys.DSTU_SIGN, 0)

    def _refusals(self) -> None:
        for job in (*NEEDED_USE, keys.PUBLIC_KEY):
            self.ask(job)
        for job, use in NEEDED_USE.items():
            self.ask(keys.IMPORT, 0, _EVERY_USE ^ use)
            self.ask(job, 0, _EVERY_USE)
        for job in (keys.IMPORT, keys.DERIVE):
            self.ask(job, 0, 0)
        for other in (on for on in self._folder.curves if on != self._on):
            self._run(KeyRequest(keys.PUBLIC_KEY, other, 0, 0, {"entropy_i": 1}))
        self.ask(keys.ERASE)
        self.ask(keys.PUBLIC_KEY)

    def _invalid_operands(self) -> None:
        """A key that is refused leaves the old one in its slot."""
        domain = self._on.domain
        self.ask(keys.IMPORT, 0, _EVERY_USE, k_i=1)
        for d in (0, domain.n, (1 << self._folder.m) - 1):
            self.ask(keys.IMPORT, 0, _EVERY_USE, k_i=d)
        x, y = domain.group.add(domain.base, domain.group.small_order_points()[2]) or (0, 0)
        self.ask(keys.ECDH, x_i=x, y_i=y)
        self.ask(self._quickest_use)

    def _moments(self, job: Operation) -> list[int]:
        """Cycles after its start. The vault's work comes first, so most are early."""
        latency = self._on.key_latencies[job]
        return [self._random.randrange(1, max(2, latency >> shift)) for shift in (0, 2, 4, 6)]

    def _reset_in_a_job(self) -> None:
        for cycles in self._moments(self._quickest_use):
            self.ask(keys.IMPORT, 0, _EVERY_USE)
            self._port.send(self.request(self._quickest_use))
            self._port.wait(cycles)
            self.prepare()
            self.ask(keys.PUBLIC_KEY)

    def _abort_in_a_job(self) -> None:
        """It leaves the key, and nothing that can be read."""
        assert isinstance(self._port, BusKeyPort)
        self.ask(keys.IMPORT, 0, _EVERY_USE)
        for cycles in self._moments(keys.DSTU_SIGN):
            self._port.send(self.request(keys.DSTU_SIGN))
            self._port.wait(cycles)
            self._port.host.abort()
            self._port.host.read_all()
        self.ask(keys.DSTU_SIGN)

    def _other_constants(self) -> None:
        """They do not reach a command on a key; and after one, a raw operation is right again."""
        assert isinstance(self._port, BusKeyPort)
        host, interface = self._port.host, self._folder.interface
        self.ask(keys.IMPORT, 0, _EVERY_USE)
        for window in interface.constants[self._on.index]:
            for index in range(interface.constant_words):
                host.write(window + 4 * index, self._random.getrandbits(32))
        self.ask(keys.DSTU_SIGN)
        case = cases.random_case("", self._on, self._random, MULTIPLY)
        if problem := cases.wrong_result(case, host.run(case.request)):
            raise Mismatch(f"multiply after it: {problem}")

    def _malformed_packets(self) -> None:
        """Each is refused, and changes no slot. One is a packet as the engines get it."""
        assert isinstance(self._port, StreamKeyPort)
        self.ask(keys.IMPORT, 0, _EVERY_USE)
        packets = []
        for job in keys.KEY_JOBS.values():
            whole = key_packet(self.request(job, 0, _EVERY_USE), 0)
            packets += [[*whole, 0], [whole[0] | (self._last_slot + 1) << 8, *whole[1:]]]
            packets += [whole[:1], whole[:-1]] if whole[1:] else []
            packets += [whole] if job not in self._jobs else []
        packets += [key_packet(self.request(keys.IMPORT, 0, uses), 0) for uses in (9, 1 << 31 | 1)]
        header, *entropy = key_packet(self.request(keys.PUBLIC_KEY), 0)
        packets.append([header, *entropy * 6])
        packets = [[header | tag << 16, *rest] for tag, (header, *rest) in enumerate(packets)]
        answered = self._port.streams.exchange(packets, patience(self._on, None))
        for packet, answer in zip(packets, answered, strict=True):
            code, _, tag = Header.of(packet[0])
            if not answer or answer.words != [Header(code, STATUSES.index(REFUSED), tag).word]:
                raise Mismatch(f"a packet of {len(packet)} words, code {code}, was not refused")
        self.ask(self._quickest_use)

    def simulated_latency(self, job: Operation) -> int:
        self.ask(keys.IMPORT, 0, _EVERY_USE)
        asked = self.request(job, 0, _EVERY_USE)
        found, cycles = self._port.run(asked)
        self._judge(asked, found)
        return cycles

    def simulated_interval(self, job: Operation) -> float:
        assert isinstance(self._port, StreamKeyPort)
        self.ask(keys.IMPORT, 0, _EVERY_USE)
        packet = key_packet(self.request(job, 0, _EVERY_USE), 0)
        return interval_of(self._port.streams, packet, 2 * self._on.key_latencies[job] + 1000)

    def _full_load(self) -> None:
        for job in (self._quickest_use, keys.IMPORT, keys.DERIVE, keys.ERASE):
            if problem := wrong_interval(self._folder, job, self.simulated_interval(job)):
                raise Mismatch(f"{job.name}: {problem}")

    def _mixed_jobs(self) -> None:
        """Back to back and with stalls. They take effect in the order in which they were sent."""
        assert isinstance(self._port, StreamKeyPort)
        streams, random, m = self._port.streams, self._random, self._on.curve.m
        jobs = [keys.IMPORT, *[self._quickest_use] * 3, keys.DERIVE, self._quickest_use, keys.ERASE]
        asked = [self.request(job, self._last_slot, _EVERY_USE) for job in jobs * 2]
        other = cases.random_case("", self._on, random, MULTIPLY)
        packets: list[list[int]] = []
        for each in asked:
            packets.append(key_packet(each, len(packets)))
            packets.append(job_packet(MULTIPLY, len(packets), other.request.inputs(), m))
        streams.pace(70, 50)
        try:
            answered = streams.exchange(packets, 2 * max(self._on.key_latencies.values()))
        finally:
            streams.pace()
        for each, answer, others in zip(asked, answered[::2], answered[1::2], strict=True):
            if not answer:
                raise Mismatch(f"{each.job.name} got no answer")
            self._judge(each, stream_answer(each, answer.words))
            if problem := cases.wrong_result(other, reply_to(other.request, others)):
                raise Mismatch(f"multiply among them: {problem}")
