"""Holds a register-file machine's claims to the rule of scheduled/leaks.py."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import pairwise

from bincurve.backends.register_file.router import Claim, Router
from bincurve.backends.scheduled.leaks import Load, Succession, Taken, is_chosen, shows_key
from bincurve.ir.graph import Op, Value
from bincurve.machine import parts


class Progress(Enum):
    DRAFT = auto()  # a serial product's factors may still change places
    PARTIAL = auto()  # more products may come between those that are placed
    COMPLETE = auto()


def claims_show_key(router: Router, variables: Mapping[Value, Value], progress: Progress) -> bool:
    successions = list(_register_loads(router))
    if not router.multiplier.unit.serial:
        successions += _pipelined_products(router)
    elif progress is not Progress.DRAFT:
        successions += _serial_products(router, is_complete=progress is Progress.COMPLETE)
    return any(shows_key(each, variables) for each in successions)


def _taken(router: Router, node: str, cycle: int) -> Taken | None:
    claim = router.claims.get(router.slot(node, cycle))
    if claim is None or claim.value is None:
        return None
    return Taken(claim.value, (cycle - claim.cycle) // router.period if router.period else 0)


def _chosen_claims(router: Router) -> Iterator[Claim]:
    """After the loop, only those of the final values: its rounds were checked on their own."""
    for claim in router.claims.values():
        if claim.value and is_chosen(claim.value):
            is_final = claim.value.args[0].op is Op.FINAL
            if router.period or is_final:
                yield claim


def _register_loads(router: Router) -> Iterator[Succession]:
    for node, cycle, *_ in _chosen_claims(router):
        if isinstance(router.machine.nodes[node], parts.Register):
            for neighbour in (cycle - 1, cycle + 1):
                yield Succession([_taken(router, node, cycle)], [_taken(router, node, neighbour)])


def _pipelined_products(router: Router) -> Iterator[Succession]:
    def factors(cycle: int) -> Load:
        # Left alone, an operand passes on whatever its read port drives.
        operands = (router.machine.nodes[name] for name in router.multiplier.sources)
        return [
            _taken(router, operand.name, cycle) or _taken(router, operand.sources[0], cycle)
            for operand in operands
        ]

    for node, cycle, *_ in _chosen_claims(router):
        if node in router.multiplier.sources:
            for neighbour in (cycle - 1, cycle + 1):
                yield Succession(factors(cycle), factors(neighbour), counts_shared=True)


def _serial_products(router: Router, *, is_complete: bool) -> Iterator[Succession]:
    """Its registers hold their factors until the next product. The second comes a cycle late."""
    multiplier, period = router.multiplier, router.period
    first, second = multiplier.sources
    starts = [driven - multiplier.unit.latency for driven in router.products.values()]
    if period and starts:
        starts = [start % period for start in starts]
        starts.append(min(starts) + period)
    chosen = {claim.value for claim in _chosen_claims(router)}
    for neighbours in pairwise(sorted(starts)):
        has_room_between = neighbours[1] - neighbours[0] >= 2 * multiplier.unit.interval
        if has_room_between and not is_complete:
            continue
        earlier, later = (
            [_taken(router, first, start), _taken(router, second, start + 1)]
            for start in neighbours
        )
        if any(taken and taken.value in chosen for taken in (*earlier, *later)):
            yield Succession(earlier, later)
