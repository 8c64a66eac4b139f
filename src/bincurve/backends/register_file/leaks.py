"""Finds where a schedule would show a key bit in one trace, however random the values are.

The key chooses between two stored values. If a register takes the chosen one just before or after
one of the two candidates, then for one choice it takes the same value twice, and nothing switches.
Likewise, two products in a row that share a factor switch a few bits fewer in a pipelined
multiplier than two that do not, since the lowest and highest bits of a product have few terms.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from bincurve.backends.register_file.router import Claim, Router
from bincurve.ir.graph import KEY_CONDITIONS, Op, Value
from bincurve.machine import parts

# What some registers take in one step: each value, and the round that it belongs to.
Load = Sequence[tuple[Value, int] | None]


def shows_key(router: Router, variables: Mapping[Value, Value], *, is_complete: bool) -> bool:
    """`variables` gives, for each update, the value that stands for it once its round is over.

    Until a round `is_complete`, a further product may yet come between two of a serial multiplier.
    """
    pairs = list(_register_loads(router))
    if not router.multiplier.unit.serial:
        pairs += _pipelined_products(router)
    elif is_complete:
        pairs += _serial_products(router)
    counts_shared = not router.multiplier.unit.serial
    return any(
        _repeats(first, second, variables, 0, counts_shared)
        != _repeats(first, second, variables, 1, counts_shared)
        for first, second in pairs
    )


def _is_chosen(value: Value) -> bool:
    return value.op is Op.CHOICE and value.label in KEY_CONDITIONS


def _repeats(
    first: Load, second: Load, variables: Mapping[Value, Value], arm: int, counts_shared: bool
) -> tuple[list[bool], int]:
    """If the key takes this arm: which registers keep their value, and how many values recur."""

    def meaning(taken: tuple[Value, int] | None) -> object:
        if taken is None:
            return object()
        value, round_ = taken
        if _is_chosen(value):
            return value.args[arm], round_
        if value in variables:
            return variables[value], _round_after(variables[value], round_)
        return value, round_

    before, after = [*map(meaning, first)], [*map(meaning, second)]
    kept = [old == new for old, new in zip(before, after, strict=True)]
    return kept, len(set(before) & set(after)) if counts_shared else 0


def _round_after(variable: Value, round_: int) -> int:
    """After the loop there are no rounds to count."""
    return round_ + 1 if variable.op is Op.CARRIED else round_


def _taken(router: Router, node: str, cycle: int) -> tuple[Value, int] | None:
    claim = router.claims.get(router.slot(node, cycle))
    if claim is None or claim.value is None:
        return None
    return claim.value, (cycle - claim.cycle) // router.period if router.period else 0


def _chosen_claims(router: Router) -> Iterator[Claim]:
    """After the loop, only those of the final values: its own rounds were checked on their own."""
    for claim in router.claims.values():
        if claim.value and _is_chosen(claim.value):
            is_final = claim.value.args[0].op is Op.FINAL
            if router.period or is_final:
                yield claim


def _register_loads(router: Router) -> Iterator[tuple[Load, Load]]:
    for node, cycle, *_ in _chosen_claims(router):
        if isinstance(router.machine.nodes[node], parts.Register):
            for neighbour in (cycle - 1, cycle + 1):
                yield [_taken(router, node, cycle)], [_taken(router, node, neighbour)]


def _pipelined_products(router: Router) -> Iterator[tuple[Load, Load]]:
    def factors(cycle: int) -> Load:
        # Left alone, an operand passes on whatever its read port shows.
        operands = (router.machine.nodes[name] for name in router.multiplier.sources)
        return [
            _taken(router, operand.name, cycle) or _taken(router, operand.sources[0], cycle)
            for operand in operands
        ]

    for node, cycle, *_ in _chosen_claims(router):
        if node in router.multiplier.sources:
            yield from ((factors(cycle), factors(cycle + step)) for step in (-1, 1))


def _serial_products(router: Router) -> Iterator[tuple[Load, Load]]:
    """Its registers hold their factors until the next product. The second comes a cycle late."""
    multiplier, period = router.multiplier, router.period
    first, second = multiplier.sources
    starts = [shown - multiplier.unit.latency for shown in router.products.values()]
    if period:
        starts = [start % period for start in starts]
        starts.append(min(starts) + period)
    loads = [[_taken(router, first, s), _taken(router, second, s + 1)] for s in sorted(starts)]
    chosen = {claim.value for claim in _chosen_claims(router)}
    for pair in pairwise(loads):
        if any(taken and taken[0] in chosen for load in pair for taken in load):
            yield pair
