"""Fault campaigns: in each run, one bit is flipped or one register zeroed, at a random cycle."""

import math
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from benchmarks import injection
from benchmarks.injection import KINDS, Fault, Victim
from bincurve.algebra.protocols import Protocols
from bincurve.formats import sec1
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import registers as regmap
from bincurve.interface.calls import Returned
from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.interface.ports import INFINITY, OK
from bincurve.simulation import bus, cases, driver, streams
from bincurve.simulation.core import Simulation
from bincurve.simulation.host import Host
from bincurve.simulation.requests import Reply, decode, patience

OUTCOMES = RIGHT, FLAGGED, HUNG, WRONG = ("right", "flagged", "hung", "wrong")

_RANDOM_REQUESTS = 50
_EDGE_SHARE = 0.2  # of the runs; those have invalid inputs, and infinity
_MOST_POLLS = 100


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)  # of the hung and the wrong, by register

    def add(self, fault: Fault, outcome: str) -> None:
        self.outcomes[outcome] += 1
        if outcome in (HUNG, WRONG):
            self.causes[re.sub(r"\\| |\[\d+\]", "", fault.victim.name)] += 1


Run = tuple[cases.Case, Fault]
Campaign = dict[str, Tally]  # by the kind of fault


def upper_bound(count: int, runs: int) -> float:
    """The rate below which the true one lies with 95% confidence (Clopper and Pearson)."""
    log_ways = [math.log(math.comb(runs, n)) for n in range(count + 1)]

    def chance_of_no_more(rate: float) -> float:
        return sum(
            math.exp(ways + n * math.log(rate) + (runs - n) * math.log1p(-rate))
            for n, ways in enumerate(log_ways)
        )

    low, high = 0.0, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if chance_of_no_more(middle) > 0.05 else (low, middle)
    return high


def _requests(on: CoreCurve, operation: Operation, random: Random) -> Callable[[], cases.Case]:
    usual = [cases.random_case("", on, random, operation) for _ in range(_RANDOM_REQUESTS)]
    edges = [case for case in cases.edge_cases(on, random) if case.request.operation == operation]
    return lambda: random.choice(edges if random.random() < _EDGE_SHARE else usual)


def _outcome(case: cases.Case, reply: Reply) -> str:
    if reply.result is None:
        return HUNG if "no result" in (reply.problem or "") else WRONG
    if cases.wrong_result(case, reply) is None:
        return RIGHT
    return WRONG if reply.result.status in (OK, INFINITY) else FLAGGED


def on_operation(folder: Folder, runs: int, operation: Operation = MULTIPLY) -> Campaign:
    """From the cycle in which the request is first seen to that in which the result is offered."""
    if folder.interface.has_streams:
        return on_streams(folder, runs, [operation])
    campaign = _at_ports if folder.interface.has_wide_ports else _over_the_bus
    return campaign(folder, runs, operation)


def on_streams(
    folder: Folder,
    runs: int,
    operations: Sequence[Operation],
    is_hit: Callable[[Victim], bool] = lambda _: True,
) -> Campaign:
    """Every thread has a job, and a run counts as the worst that befalls any of them."""
    (on,), random = folder.curves, Random(1)
    sources = [_requests(on, operation, random) for operation in operations]
    tallies, threads = {kind: Tally() for kind in KINDS}, folder.interface.threads
    # The jobs start one after the other, and their answers leave so.
    cycles = max(on.latencies[operation] for operation in operations) + 64 * threads
    with tempfile.TemporaryDirectory() as scratch:
        faulty, victims = injection.faulty_streams(folder, Path(scratch))
        victims = list(filter(is_hit, victims))
        with streams.connected(faulty, more_inputs=injection.STREAM_ORDER_PORTS) as top:
            for kind, tally in tallies.items():
                for _ in range(runs):
                    fault = injection.draw(kind, victims, cycles, random)
                    planned = [random.choice(sources)() for _ in range(threads)]
                    tally.add(fault, run_with_fault(top, planned, fault))
    return tallies


def order_on_streams(top: streams.Streams, fault: Fault) -> None:
    for port, value in (*fault.port_values().items(), ("fault_order_i", 1)):
        top.hold(port, value)
    top.wait(1)
    top.hold("fault_order_i", 0)


def run_with_fault(top: streams.Streams, planned: Sequence[cases.Case], fault: Fault) -> str:
    order_on_streams(top, fault)
    replies = top.run([case.request for case in planned])
    # An answer of the wrong length is the core's way to withdraw one that it has begun.
    outcomes = [
        FLAGGED if "words with status 0" in (reply.problem or "") else _outcome(case, reply)
        for case, reply in zip(planned, replies, strict=True)
    ]
    top.reset()
    top.settle()
    return max(outcomes, key=OUTCOMES.index)


@contextmanager
def faulty_ports(folder: Folder) -> Iterator[tuple[Callable[[Sequence[Run]], Tally], list[Victim]]]:
    """A function that makes runs on a core with ports, and the registers that it can fault."""
    with tempfile.TemporaryDirectory() as scratch:
        faulty, victims = injection.faulty_core(folder, Path(scratch))

        def make_runs(runs: Sequence[Run]) -> Tally:
            sent, tally = [], Tally()
            for case, fault in runs:
                request = replace(case.request, more={**case.request.more, **fault.port_values()})
                # A reset follows each run, so that no fault outlives its own.
                sent += [request, replace(request, gap=0, reset_at=1)]
            replies = list(Simulation(faulty)._run(sent))[::2]
            for (case, fault), reply in zip(runs, replies, strict=True):
                tally.add(fault, _outcome(case, reply))
            return tally

        yield make_runs, victims


def _at_ports(folder: Folder, runs: int, operation: Operation) -> Campaign:
    (on,), random = folder.curves, Random(1)
    next_case = _requests(on, operation, random)
    with faulty_ports(folder) as (make_runs, victims):

        def draw(kind: str) -> Run:
            case = next_case()
            return case, injection.draw(kind, victims, case.request.latency, random)

        return {kind: make_runs([draw(kind) for _ in range(runs)]) for kind in KINDS}


@contextmanager
def faulty_bus(folder: Folder) -> Iterator[tuple[bus.Bus, list[Victim]]]:
    with tempfile.TemporaryDirectory() as scratch:
        faulty, victims = injection.faulty_top(folder, Path(scratch))
        with bus.connected(faulty) as top, top.prompt():
            yield top, victims


def order(top: bus.Bus, fault: Fault) -> None:
    for address, value in fault.bus_writes():
        top.write(address, value)


def _over_the_bus(folder: Folder, runs: int, operation: Operation) -> Campaign:
    (on,), random = folder.curves, Random(1)
    next_case, tallies = _requests(on, operation, random), {kind: Tally() for kind in KINDS}
    with faulty_bus(folder) as (top, victims):
        host = Host(folder, top)
        for kind, tally in tallies.items():
            for _ in range(runs):
                case = next_case()
                fault = injection.draw(kind, victims, case.request.latency, random)
                host.reset()
                host.load(case.request)
                order(top, fault)
                try:
                    tally.add(fault, _command(host, case))
                except bus.Mismatch:
                    tally.add(fault, FLAGGED)
    return tallies


def _command(host: Host, case: cases.Case) -> str:
    """As the driver does it, by polling. A breach of the bus's protocol raises Mismatch."""
    top, request = host.bus, case.request
    top.write(regmap.COMMAND.offset, request.operation.command)
    for cycles in (request.latency + 2, patience(request.on, None)):
        top.idle(cycles)
        if not top.read(regmap.STATUS.offset).data & regmap.STATUS_BUSY:
            break
    else:
        return HUNG
    outputs = {}
    for register in (regmap.RESULT_X, regmap.RESULT_Y):
        words = [top.read(address).data for address in register.addresses[: host.words]]
        outputs[register.port] = sum(word << 32 * index for index, word in enumerate(words))
    status = top.read(regmap.STATUS.offset).data
    code = status >> regmap.STATUS_RESULT_SHIFT & 7
    if not status & regmap.STATUS_DONE:
        return FLAGGED
    shown = dict.fromkeys(outputs, 0) if code else outputs
    return _outcome(case, decode(request, {**shown, "status_o": code}, 0))


@dataclass(frozen=True)
class _Call:
    name: str
    inputs: Sequence[bytes]
    output: bytes


def on_wrapper(folder: Folder, runs: int) -> Campaign:
    """Faults outside the core, during the driver's `multiply`."""
    curve, random = folder.curves[0].curve, Random(1)
    calls = []
    for _ in range(_RANDOM_REQUESTS):
        k, point = random.randrange(1, curve.n), curve._base_point
        encoded = [sec1.encode_point(p, curve.m) for p in (point, curve._group.multiply(k, point))]
        calls.append(_Call("multiply", [_octets(k, curve.n), encoded[0]], encoded[1]))
    return _on_calls(folder, runs, calls, lambda victim: "u_core." not in victim.name)


def on_signature(folder: Folder, runs: int) -> Campaign:
    """Faults anywhere in the top, while the driver signs by ECDSA."""
    domain, random = folder.curves[0].domain, Random(1)
    calls = []
    for _ in range(_RANDOM_REQUESTS):
        d, nonce = (random.randrange(1, domain.n) for _ in range(2))
        digest = random.randbytes(32)
        signature = Protocols(domain).ecdsa_sign(d, digest, nonce)
        inputs = [_octets(d, domain.n), digest, _octets(nonce, domain.n)]
        output = b"".join(_octets(half, domain.n) for half in signature)
        calls.append(_Call("ecdsa_sign_with_nonce", inputs, output))
    return _on_calls(folder, runs, calls, lambda _: True)


def _octets(value: int, n: int) -> bytes:
    return value.to_bytes((n.bit_length() + 7) // 8)


def _on_calls(
    folder: Folder, runs: int, calls: Sequence[_Call], is_hit: Callable[[Victim], bool]
) -> Campaign:
    random, tallies = Random(1), {kind: Tally() for kind in KINDS}
    program = driver.compiled(folder)
    with faulty_bus(folder) as (top, victims):
        victims, patient = list(filter(is_hit, victims)), PatientBus(top)
        with driver.running([program], patient) as device:
            device.init(folder.curves[0])
            device.control("set_timeout", _MOST_POLLS)
            started = patient.cycles
            assert device.call(calls[0].name, *calls[0].inputs) == (Returned.OK, calls[0].output)
            cycles = patient.cycles - started
            for kind, tally in tallies.items():
                for _ in range(runs):
                    call, fault = (
                        random.choice(calls),
                        injection.draw(kind, victims, cycles, random),
                    )
                    top.reset()
                    top.idle(folder.interface.wipe_cycles or 1)
                    order(top, fault)
                    returned, output = device.call(call.name, *call.inputs)
                    tally.add(fault, _call_outcome(call, returned, output))
    return tallies


def _call_outcome(call: _Call, returned: int, output: bytes) -> str:
    if returned == Returned.OK:
        return RIGHT if output == call.output else WRONG
    return {Returned.TIMEOUT: HUNG, Returned.INFINITY: WRONG}.get(returned, FLAGGED)


class PatientBus(bus.Bus):
    """It counts cycles. Where a fault breaks the bus's protocol, the bench resets the top, as a
    system's watchdog would, and the access reads as zero."""

    def __init__(self, top: bus.Bus) -> None:
        self._top, self.cycles = top, 0

    def _do(self, command: str) -> bus.Response:
        try:
            response = self._top._do(command)
        except bus.Mismatch:
            return bus.Response(refused=True, data=0, irq=False, cycles=0)
        self.cycles += response.cycles
        return response
