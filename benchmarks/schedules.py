"""The slower ladder schedules of Ansari and Hasan's Table 2, on the word-serial datapath."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import bincurve
from bincurve.algorithms.context import Context
from bincurve.algorithms.ladder import ladder
from bincurve.backends.register_file import machines
from bincurve.backends.register_file.layout import LoopLayout
from bincurve.backends.register_file.loop import LoopSearch, Round
from bincurve.backends.register_file.plan import StoragePlan
from bincurve.backends.scheduled import multipliers
from bincurve.backends.scheduled.core import assemble
from bincurve.backends.scheduled.entry import Entry
from bincurve.backends.scheduled.settings import SerialSettings
from bincurve.emit.spec import Spec
from bincurve.interface.operations import MULTIPLY
from bincurve.machine import powers

# Each value is overwritten only after its last reader.
_ORDER = ("A", "S", "(c*Z + X)^2", "Zd'", "Xd'", "Za'", "AB", "Xa'")
_NO_OVERLAP = 1000


def _without_overlap(spec: Spec, *, pipelined: bool, one_at_a_time: bool) -> Spec:
    """Each round ends before the next begins."""
    request, settings = spec.request, spec.request.settings(SerialSettings)
    (unit,) = multipliers.serial([spec.m], settings, request.fabric)
    unit = unit if pipelined else replace(unit, interval=unit.latency)
    cost = powers.link_cost((1,), unit.latency)
    algorithm = ladder(Context(request.domains[0], cost, one_addend=True))
    machine = machines.staged(unit, 16, ports=2, few_words=False)
    search = LoopSearch(StoragePlan(algorithm, machine))
    router = search._router(_NO_OVERLAP, search.plan.stored)
    roots = sorted(search.roots, key=lambda root: _ORDER.index(str(root)))
    for root in roots:
        ready = max(router.written.get(value, 0) for value in search.plan.reads(root))
        cycle = next(
            t for at in count(ready + 1) for t in search._drafts(router, root, range(at, at + 1))
        )
        search._record(router, root, cycle)
        router.floor = cycle + 1 if one_at_a_time else 0
    written = {root: router.written[root] for root in roots}
    period = max(written.values()) + 1
    found = Round(
        period, list(router.claims.values()), list(router.products.values()), written, period - 1
    )
    entry = Entry(MULTIPLY, 0, algorithm, LoopLayout(search, found, in_order=False).program())
    core = assemble(request, [machine], [entry], settings.hardening, spec.core.description)
    return replace(spec, core=core)


def table_2() -> Iterator[tuple[str, int, Spec]]:
    """Each schedule, the paper's cycles a bit, and our core."""
    spec = bincurve.Design("B-163", "word-serial")._spec
    yield "one operation at a time", 66, _without_overlap(spec, pipelined=False, one_at_a_time=True)
    yield (
        "additions and squarings in parallel",
        45,
        _without_overlap(spec, pipelined=False, one_at_a_time=False),
    )
    yield (
        "multiplier not idle within a round",
        30,
        _without_overlap(spec, pipelined=True, one_at_a_time=False),
    )
    yield "multiplier never idle", 24, spec
