"""Changes an input of a core that copies none, in mid-run. No wrong result may pass for good."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from bincurve.formats.manifest import CoreCurve
from bincurve.interface.ports import FAULT, INVALID
from bincurve.simulation import cases
from bincurve.simulation.cases import Case
from bincurve.simulation.requests import Change, Reply, Request

# The result check lets a random wrong value through about twice in 2^m runs.
_SMALLEST_DEGREE = 32
_LAST_PART = 16  # the result is formed and checked in about this fraction of the run


def other_inputs(request: Request, random: Random) -> Iterator[tuple[str, Request]]:
    on, (x, y), m = request.on, request.point, request.on.curve.m
    for bit in (0, random.randrange(m), m - 1):
        yield f"bit {bit} of k", replace(request, k=request.k ^ 1 << bit)
    yield "x", replace(request, point=(x ^ 1 << random.randrange(m), y))
    yield "P, to -P", replace(request, point=(x, x ^ y))
    yield "P, to another point", replace(request, point=on.domain.group.random_point(random))
    yield "the entropy", replace(request, more={"entropy_i": random.getrandbits(m)})


def planned(on: CoreCurve, random: Random) -> Iterator[tuple[Case, Case]]:
    """Each case with its change, and the case that the changed inputs would be."""
    if on.curve.m < _SMALLEST_DEGREE:
        return
    case, latency = cases.finite_case(on, random), on.cycles or 0
    for what, other in other_inputs(case.request, random):
        anywhere = random.randint(2, latency)
        late = random.randint(latency - latency // _LAST_PART, latency)
        for first, last in (
            (anywhere, 0),
            (late, 0),
            (anywhere, random.randint(anywhere, latency)),
        ):
            title = f"{what} changes in cycle {first}" + (
                f", and back after {last}" if last else ""
            )
            changed = case.changed(change=Change(first, last, other.inputs()))
            yield replace(changed, title=title), cases.by_reference("", on, other.k, other.point)


def judge(before: Case, after: Case, reply: Reply) -> str | None:
    if reply.result and reply.result.status in (FAULT, INVALID):
        return None
    return cases.wrong_result(after, reply) and cases.wrong_result(before, reply)
