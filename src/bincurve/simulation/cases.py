"""The requests that `verify` makes, with answers from the affine reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product
from random import Random
from typing import Any

from bincurve.algebra.affine import Point
from bincurve.algebra.field import MAX_DEGREE
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface.answers import Operands
from bincurve.interface.operations import CODE_BITS, MULTIPLY, Kind, Operation
from bincurve.interface.ports import IDLE_WITHIN, INVALID, OK
from bincurve.simulation.requests import Reply, Request


@dataclass(frozen=True)
class Case:
    title: str
    request: Request
    status: str
    point: Point | None = None
    either_sign: bool = False  # only x is known

    def changed(self, **fields: Any) -> "Case":
        return replace(self, request=replace(self.request, **fields))


def wrong_result(case: Case, reply: Reply) -> str | None:
    result = reply.result
    if result is None:
        return reply.problem
    if result.status != case.status:
        return f"expected the status {case.status}, got {result.status}"
    if case.point is None:
        return None
    x, y = case.point[0], 0 if case.request.on.x_only else case.point[1]
    if (result.x, result.y) == (x, y) or (case.either_sign and (result.x, result.y) == (x, x ^ y)):
        return None
    return f"expected ({x:x}, {y:x}), got ({result.x:x}, {result.y:x})"


def judge(case: Case, reply: Reply, *, constant_time: bool) -> str | None:
    """What is wrong with the result or its latency, if anything."""
    latency = case.request.latency
    if (problem := wrong_result(case, reply)) or reply.result is None or latency is None:
        return problem
    if reply.result.cycles is None:
        return None
    # A request that comes early may have to wait for the core to be idle.
    longest = latency + max(0, IDLE_WITHIN - case.request.gap)
    shortest = latency if constant_time and case.status != INVALID else 1
    if not shortest <= reply.result.cycles <= longest:
        return f"took {reply.result.cycles} cycles, but the manifest says {latency}"
    return None


def case_of(title: str, on: CoreCurve, operation: Operation, given: Operands) -> Case:
    request = Request(on, given.k, given.point, operation=operation, point2=given.point2)
    named = title if operation == MULTIPLY else f"{operation.name}, {title}"
    return Case(
        f"{on.curve.name}, {named}", request, *on.meaning(operation).answer(on.domain, given)
    )


def by_reference(title: str, on: CoreCurve, k: int, point: Point) -> Case:
    return case_of(title, on, MULTIPLY, Operands(k, point))


def edge_cases(on: CoreCurve, random: Random) -> Iterator[Case]:
    for operation in on.latencies:
        for title, given in on.meaning(operation).edge_cases(on.domain, random):
            yield case_of(title, on, operation, given)


def random_case(title: str, on: CoreCurve, random: Random, operation: Operation = MULTIPLY) -> Case:
    case = case_of(title, on, operation, operation.random_operands(on.domain, random))
    return case.changed(more={"entropy_i": random.getrandbits(MAX_DEGREE)})


def finite_case(on: CoreCurve, random: Random) -> Case:
    """A random case whose result is not infinity, and so shows every operand's effect."""
    while (case := random_case("", on, random)).status != OK:
        pass
    return case


def protocol_cases(on: CoreCurve, random: Random) -> Iterator[Case]:
    yield random_case("a stalled result", on, random).changed(stall=40)
    for k in (0, (1 << on.curve.m) - 1):
        after = by_reference(f"k = {k:#x} after a stalled result", on, k, on.domain.base)
        yield after.changed(stall=1)
    yield random_case("the first of three back to back", on, random).changed(eager=True, stall=3)
    second = by_reference("k = 0 straight after another request", on, 0, on.domain.base)
    yield second.changed(gap=0, eager=True)
    yield random_case("the last of three back to back", on, random).changed(gap=0)

    latency = on.cycles or on.curve.m
    # Before the request is taken, in mid-flight, near the end, and with the result waiting.
    moments = [2, *(random.randint(1, latency) for _ in range(2)), latency, latency + 3]
    for index, moment in enumerate(moments):
        doomed = by_reference(f"a reset in cycle {moment}", on, 3, on.domain.base)
        yield doomed.changed(reset_at=moment, stall=8)
        after = random_case(f"the request after a reset in cycle {moment}", on, random)
        yield after.changed(gap=0) if index % 2 else after


def mixed_cases(on: CoreCurve, random: Random) -> Iterator[Case]:
    """For a core with several operations."""
    pairs = [each for pair in permutations(on.latencies, 2) for each in pair]
    for index, operation in enumerate(pairs):
        case = random_case("back to back with another operation", on, random, operation)
        yield case.changed(gap=0, eager=index + 1 < len(pairs))
    for operation, latency in on.latencies.items():
        moment = random.randint(1, latency or 1)
        yield random_case("cut short", on, random, operation).changed(reset_at=moment, stall=8)
        yield random_case(f"after a reset in cycle {moment}", on, random, operation)
    for code in set(range(1 << CODE_BITS)) - {operation.code for operation in on.latencies}:
        yield Case(f"op_i = {code}", Request(on, 1, on.domain.base, {"op_i": code}), INVALID)


def too_wide_cases(folder: Folder, curves: Sequence[CoreCurve], random: Random) -> Iterator[Case]:
    """On a curve that is narrower than the ports, the operands that are taken must fit it."""
    for on, operation in product([on for on in curves if on.curve.m < folder.m], folder.operations):
        bits = {1 << on.curve.m, 1 << folder.m - 1}
        case = random_case("", on, random, operation)
        inputs = {p: v for p, v in case.request.inputs().items() if p in Operands().by_port()}
        for port, bit in product(sorted(inputs.keys() & folder.ports.keys()), sorted(bits)):
            wide = case.changed(more={port: inputs[port] | bit})
            title = f"{on.curve.name}, {operation.name}, {port} too wide"
            if operation.inputs.get(port) in (Kind.COORDINATE, Kind.INTEGER):
                yield Case(title, wide.request, INVALID)
            else:
                yield replace(wide, title=title)


def selector_cases(folder: Folder, curves: Sequence[CoreCurve], random: Random) -> Iterator[Case]:
    """For a core with several curves."""
    for index in range(len(folder.curves), 1 << folder.ports["curve_i"]):
        unused = replace(folder.curves[0], index=index, latencies={MULTIPLY: folder.cycles})
        yield Case(f"curve_i = {index}", Request(unused, 1, unused.domain.base), INVALID)
    turns = [*curves, *curves]
    for turn, on in enumerate(turns):
        case = random_case("back to back with another curve", on, random)
        yield case.changed(gap=0, eager=turn + 1 < len(turns))
