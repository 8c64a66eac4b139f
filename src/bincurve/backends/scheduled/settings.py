"""The options of the scheduled back ends, as typed records. catalogue/options.py explains each."""

from dataclasses import dataclass

from bincurve.algebra.chains import LinkCost
from bincurve.algebra.domain import Domain
from bincurve.algorithms.context import Context, Method
from bincurve.backends.protocol import AUTO
from bincurve.backends.scheduled.core import Hardening


@dataclass(frozen=True, kw_only=True)
class _Common:
    multiplier: str
    leaf: int | str
    check_result: bool
    wipe: bool
    randomize: bool
    method: str = "ladder"
    table: int | str = AUTO
    powers: int = 0
    combined: bool = True
    affine: bool = True

    def context(self, domain: Domain, link_cost: LinkCost, usual_table: int) -> Context:
        return Context(
            domain,
            link_cost,
            self.check_result,
            self.randomize,
            Method[self.method.upper()],
            table_points=usual_table if self.table == AUTO else int(self.table),
        )

    @property
    def hardening(self) -> Hardening:
        return Hardening(self.check_result, self.wipe, self.randomize)


@dataclass(frozen=True, kw_only=True)
class ParallelSettings(_Common):
    """The defaults are those of `pdpa`, which has no such options."""

    multipliers: int = 32  # as many as a round can use
    stages: int = 0
    segment: int | None = None


@dataclass(frozen=True, kw_only=True)
class SerialSettings(_Common):
    digit: int | str
    subwords: int
    words: int
    multipliers: int = 1
