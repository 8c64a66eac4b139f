"""A request to a core and its answer, whether they pass through its ports or over a bus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bincurve.algebra.affine import Point
from bincurve.formats.manifest import CoreCurve, default_max_cycles
from bincurve.interface.ports import FAULT, IDLE_WITHIN, OK, STATUSES


class Result(NamedTuple):
    """x and y are None unless the status is "ok"."""

    status: str
    x: int | None
    y: int | None
    cycles: int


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

    def inputs(self) -> dict[str, int]:
        """By port, in the ports' basis."""
        x, y = map(self.on.to_ports, self.point)
        return {"curve_i": self.on.index, "k_i": self.k, "x_i": x, "y_i": y, **self.more}


@dataclass(frozen=True)
class Reply:
    """With neither a result nor a problem, a reset cut the request short."""

    result: Result | None = None
    problem: str | None = None


def patience(on: CoreCurve, max_cycles: int | None) -> int:
    """The cycles after which a request counts as hung."""
    if max_cycles:
        return max_cycles
    return 2 * (on.cycles + IDLE_WITHIN) if on.cycles else default_max_cycles(on.curve.m)


def decode(on: CoreCurve, outputs: Mapping[str, int], cycles: int) -> Reply:
    """From the values of the result ports."""
    code, x, y = outputs["status_o"], *(on.from_ports(outputs[p]) for p in ("x_o", "y_o"))
    if code == 0 and "z_o" in outputs:
        if outputs["z_o"] == 0:
            return Reply(problem="z_o is zero with status 0")
        x, y = on.curve._group.from_jacobian(x, y, on.from_ports(outputs["z_o"]))
    if code == 0:
        return Reply(Result(OK, x, y, cycles))
    if x or y or outputs.get("z_o"):
        return Reply(problem=f"the result ports are not zero with status {code}")
    # The reserved codes are failures too.
    status = STATUSES[code] if code < len(STATUSES) else FAULT
    return Reply(Result(status, None, None, cycles))
