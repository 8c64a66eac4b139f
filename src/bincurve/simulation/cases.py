"""The requests that `verify` makes, with answers from the affine reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from bincurve.algebra.affine import Point
from bincurve.algebra.curve import Curve
from bincurve.algebra.field import MAX_DEGREE
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface.ports import IDLE_WITHIN, INFINITY, INVALID, OK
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
    x, y = case.point
    if (result.x, result.y) == (x, y) or (case.either_sign and (result.x, result.y) == (x, x ^ y)):
        return None
    return f"expected ({x:x}, {y:x}), got ({result.x:x}, {result.y:x})"


def judge(case: Case, reply: Reply, *, constant_time: bool) -> str | None:
    """What is wrong with the result or its latency, if anything."""
    latency = case.request.on.cycles
    if (problem := wrong_result(case, reply)) or reply.result is None or latency is None:
        return problem
    # A request that comes early may have to wait for the core to be idle.
    longest = latency + max(0, IDLE_WITHIN - case.request.gap)
    shortest = latency if constant_time and case.status != INVALID else 1
    if not shortest <= reply.result.cycles <= longest:
        return f"took {reply.result.cycles} cycles, but the manifest says {latency}"
    return None


def off_curve(curve: Curve) -> Point:
    """Of the three values for y, at most two belong to G's x."""
    return next(p for bit in (1, 2) if (p := (curve.gx, curve.gy ^ bit)) not in curve._group)


def by_reference(title: str, on: CoreCurve, k: int, point: Point) -> Case:
    group = on.curve._group
    request, title = Request(on, k, point), f"{on.curve.name}, {title}"
    if point not in group:
        return Case(title, request, INVALID)
    answer = group.multiply(k, point)
    return Case(title, request, OK if answer else INFINITY, answer)


def edge_cases(on: CoreCurve, random: Random) -> Iterator[Case]:
    curve = on.curve
    group, base, n, m = curve._group, curve._base_point, curve.n, curve.m
    scalars = {
        "1": 1,
        "0": 0,
        "2": 2,
        "3": 3,
        "n - 1": n - 1,
        "n": n,
        "n + 1": n + 1,
        "n + 2": n + 2,
        "2n + 1": 2 * n + 1,
        "2n + 4": 2 * n + 4,
        "2^(m-1)": 1 << m - 1,
        "2^m - 1": (1 << m) - 1,
        "a value with leading zeros": random.getrandbits(m // 2),
    }
    for name, k in scalars.items():
        if k >> m == 0:
            yield by_reference(f"k = {name}", on, k, base)
    for order, point in group.small_order_points().items():
        for k in (*range(1, order + 2), random.getrandbits(m)):
            yield by_reference(f"P of order {order}, k = {k:#x}", on, k, point)
    if outside := group.add(base, group.small_order_points()[2]):
        for k in (n - 1, n, 2 * n - 1, 2 * n):
            if k >> m == 0:
                yield by_reference(f"P outside the subgroup, k = {k:#x}", on, k, outside)
    ones = (1 << m) - 1
    for k, point in ((1, (base[0], base[1] ^ 1)), (0, (0, 0)), (ones, (ones, ones))):
        yield by_reference(f"P = ({point[0]:#x}, {point[1]:#x})", on, k, point)
    yield by_reference("a valid request after an invalid one", on, random.getrandbits(m), base)


def random_case(title: str, on: CoreCurve, random: Random) -> Case:
    point = on.curve._group.random_point(random)
    case = by_reference(title, on, random.getrandbits(on.curve.m), point)
    return case.changed(more={"entropy_i": random.getrandbits(MAX_DEGREE)})


def finite_case(on: CoreCurve, random: Random) -> Case:
    """A random case whose result is not infinity, and so shows every operand's effect."""
    while (case := random_case("", on, random)).status != OK:
        pass
    return case


def protocol_cases(on: CoreCurve, random: Random) -> Iterator[Case]:
    yield random_case("a stalled result", on, random).changed(stall=40)
    for k in (0, (1 << on.curve.m) - 1):
        after = by_reference(f"k = {k:#x} after a stalled result", on, k, on.curve._base_point)
        yield after.changed(stall=1)
    yield random_case("the first of three back to back", on, random).changed(eager=True, stall=3)
    second = by_reference("k = 0 straight after another request", on, 0, on.curve._base_point)
    yield second.changed(gap=0, eager=True)
    yield random_case("the last of three back to back", on, random).changed(gap=0)

    latency = on.cycles or on.curve.m
    # Before the request is taken, in mid-flight, near the end, and with the result waiting.
    moments = [2, *(random.randint(1, latency) for _ in range(2)), latency, latency + 3]
    for index, moment in enumerate(moments):
        doomed = by_reference(f"a reset in cycle {moment}", on, 3, on.curve._base_point)
        yield doomed.changed(reset_at=moment, stall=8)
        after = random_case(f"the request after a reset in cycle {moment}", on, random)
        yield after.changed(gap=0) if index % 2 else after


def too_wide_cases(folder: Folder, curves: Sequence[CoreCurve]) -> Iterator[Case]:
    """For a core with several curves."""
    for on in curves:
        (x, y), excess = on.curve._base_point, folder.m - on.curve.m
        for bit in (1 << on.curve.m, 1 << folder.m - 1) if excess else ():
            for k, point in ((1 | bit, (x, y)), (1, (x | bit, y)), (1, (x, y | bit))):
                yield Case(f"{on.curve.name}, an operand too wide", Request(on, k, point), INVALID)


def selector_cases(folder: Folder, curves: Sequence[CoreCurve], random: Random) -> Iterator[Case]:
    """For a core with several curves."""
    for index in range(len(folder.curves), 1 << folder.ports["curve_i"]):
        unused = replace(folder.curves[0], index=index, cycles=folder.cycles)
        yield Case(f"curve_i = {index}", Request(unused, 1, unused.curve._base_point), INVALID)
    turns = [*curves, *curves]
    for turn, on in enumerate(turns):
        case = random_case("back to back with another curve", on, random)
        yield case.changed(gap=0, eager=turn + 1 < len(turns))
