"""Powers 2^s: how many passes one takes, and which of them a power unit should offer."""

from functools import lru_cache

from bincurve.algebra.chains import LinkCost, addition_chain

SQUARERS = (1, 2)


@lru_cache(maxsize=64)
def _known_passes(shifts: tuple[int, ...]) -> list[tuple[int, ...]]:
    return [()]


def passes(shift: int, shifts: tuple[int, ...]) -> tuple[int, ...]:
    """The fewest passes through the power unit that add up to this shift."""
    best = _known_passes(shifts)
    for total in range(len(best), shift + 1):
        best.append(min(((*best[total - s], s) for s in shifts[::-1] if s <= total), key=len))
    return best[shift]


def link_cost(shifts: tuple[int, ...], product_cycles: int) -> LinkCost:
    return lambda link: product_cycles + len(passes(link, shifts))


def choose_shifts(m: int, matrices: int, product_cycles: int) -> tuple[int, ...]:
    """The squarers, and the dense matrices that shorten the inversion most."""

    def cycles(extra: tuple[int, ...]) -> tuple[int, int]:
        cost = link_cost(tuple(sorted({*SQUARERS, *extra})), product_cycles)
        # On a tie, smaller shifts: their matrices are sparser.
        return sum(map(cost, addition_chain(m - 1, cost))), sum(extra)

    divisors = [d for d in range(1, m) if (m - 1) % d == 0]
    links = {d * ((m - 1) // d >> drop) for d in divisors for drop in range(1, m.bit_length())}
    candidates = sorted({*links, *range(3, 7)} & set(range(3, m)))
    chosen: tuple[int, ...] = ()
    for _ in range(matrices):
        grown = min(((*chosen, s) for s in candidates), key=cycles)
        # The best pair need not hold the best single one, so each is reconsidered.
        for index in range(len(grown)):
            grown = min(((*grown[:index], s, *grown[index + 1 :]) for s in candidates), key=cycles)
        if cycles(grown)[0] < cycles(chosen)[0]:
            chosen = grown
    return tuple(sorted({*SQUARERS, *chosen}))
