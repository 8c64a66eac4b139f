"""A request to a core and its answer, whether they pass through its ports or over a bus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bincurve.algebra.affine import Point
from bincurve.formats.manifest import CoreCurve, default_max_cycles
from bincurve.interface.answers import Operands
from bincurve.interface.operations import MULTIPLY, Kind, Operation
from bincurve.interface.ports import FAULT, IDLE_WITHIN, OK, STATUSES


class Result(NamedTuple):
    """x and y are None unless the status is "ok". With `x-only`, y always is."""

    status: str
    x: int | None
    y: int | None
    cycles: int | None  # None from a board


class Change(NamedTuple):
    """Other values on the inputs, while a request is offered."""

    first_cycle: int
    last_cycle: int  # 0 if they stay
    inputs: Mapping[str, int]


@dataclass(frozen=True)
class Request:
    on: CoreCurve
    k: int
    point: Point
    more: Mapping[str, int] = field(default_factory=dict)  # further inputs, by port
    gap: int = IDLE_WITHIN  # idle cycles before it
    stall: int = 0  # cycles for which its result is left waiting
    reset_at: int = 0  # the cycle in which a reset cuts it short
    eager: bool = False  # the next request is offered while this one runs
    operation: Operation = MULTIPLY
    point2: Point = (0, 0)
    change: Change | None = None

    @property
    def latency(self) -> int | None:
        return self.on.latencies[self.operation]

    def inputs(self) -> dict[str, int]:
        """By port, in the ports' basis."""
        given = Operands(self.k, self.point, self.point2)
        selectors = {"op_i": self.operation.code, "curve_i": self.on.index}
        return selectors | self.operation.at_ports(given, self.on.to_ports) | dict(self.more)


@dataclass(frozen=True)
class Reply:
    """With neither a result nor a problem, a reset cut the request short."""

    result: Result | None = None
    problem: str | None = None


def patience(on: CoreCurve, max_cycles: int | None) -> int:
    """The cycles after which a request counts as hung."""
    if max_cycles:
        return max_cycles
    longest = max(cycles or 0 for cycles in on.latencies.values())
    return 2 * (longest + IDLE_WITHIN) if longest else default_max_cycles(on.curve.m)


def decode(request: Request, outputs: Mapping[str, int], cycles: int | None) -> Reply:
    """From the values of the result ports."""
    on, code, x, y = request.on, outputs["status_o"], outputs["x_o"], outputs.get("y_o", 0)
    if request.operation.result is Kind.COORDINATE:
        x, y = on.from_ports(x), on.from_ports(y)
    if code == 0 and "z_o" in outputs:
        if outputs["z_o"] == 0:
            return Reply(problem="z_o is zero with status 0")
        x, y = on.domain.group.from_jacobian(x, y, on.from_ports(outputs["z_o"]))
    if code == 0:
        return Reply(Result(OK, x, y, cycles))
    if x or y or outputs.get("z_o"):
        return Reply(problem=f"the result ports are not zero with status {code}")
    # The reserved codes are failures too.
    status = STATUSES[code] if code < len(STATUSES) else FAULT
    return Reply(Result(status, None, None, cycles))
