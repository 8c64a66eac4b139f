"""The points that the tau-adic method adds, in two ways: with few products, or with little logic.

The entries are the eight sums of +-P, +-phi P, +-phi^2 P and phi^3 P. Each is built from
V = 1 - phi, which is a doubling without its squarings. V(P), plus N where that is needed, has odd
order, so no sum of entries meets the law's exception. The remainders put back what that left out:
bit 0 of k, and the part of order 2 or 4.
"""

from typing import NamedTuple

from bincurve.algorithms.digit_loop import assigned
from bincurve.algorithms.unified import XZST, Law, either

EVEN_TRACE = "even_trace"  # a flag, of P's x

Signed = tuple[XZST, bool]  # a point, and whether its negative is meant


class Points(NamedTuple):
    entries: list[Signed]
    remainders: list[XZST]  # what the last addition adds, by the lowest bits of k


def _of_odd_order(law: Law, v: XZST, mu: int) -> XZST:
    return either(EVEN_TRACE, v, law.plus_n(v)) if mu < 0 else v


def _remainders(law: Law, infinity: XZST, p: XZST, mu: int) -> list[XZST]:
    points = [infinity, p]
    if mu < 0:
        points += [either(EVEN_TRACE, q, law.plus_n(q)) for q in (law.infinity, p)]
    return points


def with_fewest_products(law: Law, p: XZST, mu: int) -> Points:
    v: dict[int, Signed] = {1: (_of_odd_order(law, law.before_squaring(p).named("v"), mu), mu < 0)}
    for power in range(2, 6):
        point, negated = v[power - 1]
        v[power] = law.before_squaring(point).named(f"v{power}"), negated != (mu < 0)

    def minus(signed: Signed) -> Signed:
        return signed[0], not signed[1]

    def plus_tau_squared(left: Signed, right: Signed) -> Signed:
        addend = law.addend(left[0])
        total = law.add(right[0].frobenius(2), addend if left[1] == right[1] else -addend)
        return total, right[1]

    # This one first, since V2 is not needed as it is after it. Then 16 words suffice.
    last = plus_tau_squared(v[2], minus(v[1]))
    entries = [
        v[3],
        minus(plus_tau_squared(v[1], v[2])),
        plus_tau_squared(v[1], minus(v[2])),
        minus(v[5]),
        v[1],
        v[2],
        minus(v[4]),
        last,
    ]
    return Points(entries, _remainders(law, law.infinity, p, mu))


class _Multiple(NamedTuple):
    """Of P: the integer plus so many times phi, where phi^2 = phi - 2."""

    integer: int
    phis: int

    def plus(self, other: "_Multiple", times: int = 1) -> "_Multiple":
        return _Multiple(self.integer + times * other.integer, self.phis + times * other.phis)

    def times_phi(self) -> "_Multiple":
        return _Multiple(-2 * self.phis, self.integer + self.phis)

    def times_v(self, mu: int) -> "_Multiple":
        """`before_squaring` gives mu V."""
        return _ZERO.plus(self, mu).plus(self.times_phi(), -mu)


_ZERO, _ONE = _Multiple(0, 0), _Multiple(1, 0)

# From the first entry, this passes through all the others and through infinity, in the fewest
# cycles. It applies V, starts again from infinity (0), or adds the first entry (+).
_WALK = "VVVV0++VV+++++"


def _multiple_in(entry: int) -> _Multiple:
    """A set bit of the entry's number is a minus."""
    total = _ONE
    for power in (2, 1, 0):
        total = total.times_phi().plus(_ONE, -1 if entry >> power & 1 else 1)
    return total


def in_place(law: Law, p: XZST, mu: int) -> tuple[Points, XZST]:
    """Builds the table on the main loop's adder, so it adds no logic.

    That doubles the multiplications, but on real curves it still ends before the recoder does.
    It also returns 2P, which it computes on the way.
    """
    p = assigned(p, "p")
    point = assigned(law.before_squaring(p).named("v"), "v")
    doubled = point.frobenius(1)
    if mu < 0:
        point = assigned(_of_odd_order(law, point, mu), "w")
    multiple = _ONE.times_v(mu)
    first, first_multiple = law.addend(point), multiple
    passed = {multiple: point}
    for step in _WALK:
        if step == "V":
            point, multiple = assigned(law.before_squaring(point)), multiple.times_v(mu)
        elif step == "+":
            point, multiple = assigned(law.add(point, first)), multiple.plus(first_multiple)
        else:
            point, multiple = assigned(law.infinity, after=point[:3]), _ZERO
        passed.setdefault(multiple, point)
    entries = [
        (passed[wanted], False) if wanted in passed else (passed[_ZERO.plus(wanted, -1)], True)
        for wanted in map(_multiple_in, range(8))
    ]
    return Points(entries, _remainders(law, passed[_ZERO], p, mu)), doubled
