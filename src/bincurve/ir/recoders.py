"""How a scalar becomes a stream of digits, each of which picks a point of a table and its sign."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple


class Digit(NamedTuple):
    entry: int
    negated: bool


@dataclass(frozen=True)
class Comb:
    """Hamburg's signed comb ("Fast and compact elliptic-curve cryptography").

    Each key bit is a sign, and a digit takes `teeth` of them, a column apart.
    """

    m: int
    tables: int
    teeth: int

    name = "comb"
    cycles = 0  # before the first digit can be read

    @property
    def columns(self) -> int:
        return ceil(self.m / (self.tables * self.teeth))

    @property
    def count(self) -> int:
        return self.columns * self.tables

    @property
    def entries(self) -> int:
        return self.tables << self.teeth - 1

    def digits(self, k: int) -> list[Digit]:
        found = []
        for column in reversed(range(self.columns)):
            for table in range(self.tables):
                first = table * self.teeth * self.columns + column
                *lower, top = (k >> first + i * self.columns & 1 for i in range(self.teeth))
                entry = sum((bit == top) << i for i, bit in enumerate(lower))
                found.append(Digit(table << self.teeth - 1 | entry, not top))
        return found


@dataclass(frozen=True)
class TauAdic:
    """k less its bit 0, as signs of powers of phi, where phi^2 = phi - 2 and phi^m = mu.

    The reduction is Brumley and Jarvinen's ("Conversion Algorithms and Implementations for Koblitz
    Curve Cryptography"), and the digits without zeros are Okeya, Takagi and Vuillaume's ("Efficient
    Representations on Koblitz Curves with Resistance to Side Channel Attacks"). Four signs make a
    digit. The last digit is no such group: it is FIRST_REMAINDER plus the lowest bits of k.
    """

    m: int
    mu: int
    steps: int  # of the expansion, in each cycle
    negated_entries: int  # a bit for each that the table holds with the wrong sign

    name = "tau"
    FIRST_REMAINDER = 8

    @property
    def signs(self) -> int:
        return 4 * ceil((self.m + 5) / 4)

    @property
    def count(self) -> int:
        return self.signs // 4 + 1

    @property
    def remainders(self) -> int:
        """A point's part of small order has order 2 if mu is 1, and else up to 4."""
        return 2 if self.mu == 1 else 4

    @property
    def entries(self) -> int:
        return self.FIRST_REMAINDER + self.remainders

    @property
    def cycles(self) -> int:
        """As in tau_recoder.sv."""
        return ceil((self.m + 1) / self.steps) + 1 + ceil(self.signs / self.steps)

    def digits(self, k: int) -> list[Digit]:
        minus = self._minus_signs(k & ~1)
        found = []
        for low in reversed(range(0, self.signs, 4)):
            top = minus[low + 3]
            entry = sum((minus[low + i] ^ top) << i for i in range(3))
            found.append(Digit(entry, top != self.negated_entries >> entry & 1))
        return [*found, Digit(self.FIRST_REMAINDER + k % self.remainders, False)]

    def _minus_signs(self, k: int) -> list[int]:
        m, u, v, bits = self.m, k, 0, []
        for _ in range(m + self.signs + 1):
            bits.append(u & 1)
            u, v = (u >> 1) - v, u >> 1
        folded = [self.mu * bits[m + i] + (bits[i] if i < m else 0) for i in range(self.signs + 1)]
        if not bits[m]:
            # Adding phi^m - mu makes it odd.
            folded[0] -= self.mu
            folded[m] += 1
        p, q, minus = folded[0], 0, []
        for following in folded[1:]:
            minus.append(((p >> 1) - q + following + 1) % 2)
            carried = (p >> 1) + minus[-1]
            p, q = carried - q + following, carried
        minus[-1] ^= 1
        return minus


Recoder = Comb | TauAdic
