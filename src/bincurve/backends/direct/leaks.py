"""Holds the products of each multiplier to the rule of scheduled/leaks.py."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from bincurve.backends.direct.needs import Product
from bincurve.backends.direct.timing import Timing
from bincurve.backends.scheduled.leaks import Succession, Taken, shows_key


def leak_count(products: Sequence[Product]) -> int:
    """How many pairs of products show the key. All are of one algorithm, and routed."""
    timing = products[0].router.timing
    if timing.latency == 0:
        return 0  # such a multiplier has no register
    graph, updates = timing.algorithm.graph, timing.algorithm.updates
    carried = {update: graph.carried(name) for name, update in updates.items()}
    final = {update: graph.final(name) for name, update in updates.items()}
    count = 0
    for multiplier in dict.fromkeys(product.multiplier for product in products):
        own = sorted((p for p in products if p.multiplier is multiplier), key=lambda p: p.cycle)
        of_round = [product for product in own if timing.in_round(product.cycle)]
        after_loop = [product for product in own if product.cycle >= timing.end]
        cyclic = [*((product, 0) for product in of_round), *((p, 1) for p in of_round[:1])]
        ending = [(product, 0) for product in (*of_round[-1:], *after_loop[:1])]
        count += sum(shows_key(each, carried) for each in _successions(timing, cyclic))
        count += sum(shows_key(each, final) for each in _successions(timing, ending))
    return count


def _successions(timing: Timing, in_order: Sequence[tuple[Product, int]]) -> Iterator[Succession]:
    """Each product comes with its round. An idle cycle parts two on a pipelined multiplier."""
    unit, period = timing.resources.unit, timing.end - timing.start
    for (first, first_round), (second, second_round) in pairwise(in_order):
        gap = second.cycle - first.cycle + (second_round - first_round) * period
        if unit.serial or gap == 1:
            yield Succession(
                [Taken(factor, first_round) for factor in first.factors],
                [Taken(factor, second_round) for factor in second.factors],
                compares_places=timing.registers_operands,
                counts_shared=not unit.serial,
            )
