"""Checks that a curve's n and h are what they claim to be, without counting its points.

A subgroup test rests on both numbers. If n is only a multiple of G's order, or h is not the true
cofactor, then points outside the subgroup pass it.
"""

from collections.abc import Iterator
from functools import cache
from math import gcd
from random import Random

from bincurve.algebra.affine import Group, Point

_PRIMALITY_ROUNDS = 24
_TRIAL_DIVISORS = 1 << 12
_RHO_STEPS = 1 << 16  # finds most factors of up to 32 bits
_LARGEST_COUNTED_M = 8  # above this, points of the curve and of its twist determine the count


@cache
def is_prime(n: int) -> bool:
    """By Miller and Rabin's test. The bases come from n, so no n can be built to fool them."""
    if n < 5:
        return n in (2, 3)
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd_part, random = (n - 1) >> twos, Random(n)
    for _ in range(_PRIMALITY_ROUNDS):
        power = pow(random.randrange(2, n - 1), odd_part, n)
        squares = (pow(power, 1 << times, n) for times in range(twos))
        if power != 1 and n - 1 not in squares:
            return False
    return True


def _some_divisor(n: int) -> int | None:
    """A proper divisor of a composite n, if trial division or Pollard's rho finds one soon."""
    for divisor in range(2, min(n, _TRIAL_DIVISORS)):
        if n % divisor == 0:
            return divisor
    slow = fast = 2
    for _ in range(_RHO_STEPS):
        slow = (slow * slow + 1) % n
        fast = ((fast * fast + 1) ** 2 + 1) % n
        if (divisor := gcd(slow - fast, n)) > 1:
            return divisor if divisor < n else None
    return None


def _factors(n: int) -> Iterator[int]:
    """Numbers whose product is n: its primes, and any part that was too hard to split."""
    divisor = None if is_prime(n) else _some_divisor(n)
    if divisor is None:
        yield n
    else:
        yield from _factors(divisor)
        yield from _factors(n // divisor)


def needless_factor(group: Group, point: Point, n: int) -> int | None:
    """A factor of n that the point's order lacks, given that n times the point is infinity."""
    factors = sorted(set(_factors(n)))
    return next((factor for factor in factors if group.multiply(n // factor, point) is None), None)


def has_point_count(group: Group, count: int) -> bool:
    """Whether the curve has this many points, for a count within Hasse's interval.

    The count must be a multiple of every point's order. So must that of the quadratic twist, which
    has the rest of 2q + 2 points. No second count fits both (Mestre; Cremona and Sutherland).
    """
    field, size = group.field, 1 << group.field.m
    if field.m <= _LARGEST_COUNTED_M:
        # Infinity, the one point with x = 0, and two points above every other x that has any.
        return count == 2 + 2 * sum(group.lift(x) is not None for x in range(1, size))
    twist = Group(field, group.a ^ field.element_of_trace_one, group.b)
    # In a large field one point nearly always shows a wrong count, and each takes long to multiply.
    random, samples = Random(0), max(2, 512 // field.m)
    return all(
        curve.multiply(points, curve.random_point(random)) is None
        for curve, points in ((group, count), (twist, 2 * size + 2 - count))
        for _ in range(samples)
    )
