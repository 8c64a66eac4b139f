"""Prunes the candidates, measures the rest, and keeps each result as it comes."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bincurve._version import VERSION
from bincurve.algebra import catalogue
from bincurve.algebra.curve import Curve
from bincurve.catalogue import space
from bincurve.catalogue.options import Settings, spell
from bincurve.design import specify
from bincurve.emit import folder
from bincurve.emit.spec import Spec
from bincurve.errors import BadInput
from bincurve.explore.store import Store
from bincurve.formats import text
from bincurve.measure import sweep
from bincurve.measure.asic import MAX_LIBERTY_BYTES
from bincurve.measure.report import FABRIC_FOR, Target
from bincurve.measure.sweep import Figures
from bincurve.tools import progress

# The estimate is rough, so it prunes only what is out by a wide margin.
_MARGIN = 0.6


@dataclass(frozen=True)
class Limits:
    area: int | None
    cycles: int | None


@dataclass
class Candidate:
    preset: str
    options: Settings
    spec: Spec | None = None
    estimate: int = 0
    status: str = ""  # "measured", "failed", "pruned" or "refused"
    reason: str = ""
    figures: Figures = field(default_factory=dict)

    @property
    def label(self) -> str:
        return " ".join([self.preset, *(f"{k}={spell(v)}" for k, v in self.options.items())])

    @property
    def cycles(self) -> int:
        return int(self.figures.get("cycles") or (self.spec and self.spec.core.cycles()) or 0)

    @property
    def area(self) -> int:
        return int(self.figures["luts"] or self.figures["gate_equivalents"])

    @property
    def time(self) -> float:
        """Microseconds where the clock rate is known, and else cycles."""
        return float(self.figures.get("microseconds", self.cycles))

    def fits(self, limits: Limits) -> bool:
        in_time = self.cycles <= (limits.cycles or self.cycles)
        return self.status == "measured" and in_time and self.area <= (limits.area or self.area)


def _build(curve: Curve, fabric: str) -> list[Candidate]:
    found = [Candidate(preset, options) for preset, options in space.candidates(curve.m)]
    for index, candidate in enumerate(found, 1):
        progress.report(f"scheduling design {index} of {len(found)}")
        try:
            candidate.spec = specify([curve], candidate.preset, candidate.options, fabric)
        except BadInput as error:
            candidate.status, candidate.reason = "refused", str(error)
        else:
            candidate.estimate = space.estimated_area(candidate.spec.core)
    return found


def _prune(found: Sequence[Candidate], limits: Limits) -> None:
    built = [candidate for candidate in found if candidate.spec]
    for candidate in built:
        least = _MARGIN * candidate.estimate
        better = [c for c in built if c.cycles <= candidate.cycles and c.estimate < least]
        if limits.cycles and candidate.cycles > limits.cycles:
            candidate.reason = "too many cycles"
        elif limits.area and least > limits.area:
            candidate.reason = "estimated far over the area limit"
        elif better:
            candidate.reason = f"{better[0].label} is as quick, and estimated far smaller"
        candidate.status = "pruned" if candidate.reason else ""


def search(
    curve: Curve,
    target: Target,
    limits: Limits,
    path: Path,
    scheduler: str | None,
    workers: int | None,
) -> list[Candidate]:
    liberty = text.read_bytes(target.liberty, MAX_LIBERTY_BYTES) if target.liberty else None
    library = liberty and hashlib.sha256(liberty).hexdigest()
    about = {"curve": catalogue.to_row(curve), "target": target.name}
    store = Store(path, about | {"device": target.device, "seed": target.seed, "liberty": library})
    found = _build(curve, FABRIC_FOR[target.name])
    _prune(found, limits)

    def key(candidate: Candidate) -> str:
        assert candidate.spec
        return json.dumps([VERSION, candidate.preset, candidate.spec.options])

    waiting = {}
    for candidate in (c for c in found if c.spec):
        # What an earlier run measured stays, whatever the limits. Its failures get a retry.
        if (figures := store.get(key(candidate))) and "error" not in figures:
            candidate.status, candidate.reason, candidate.figures = "measured", "", figures
        elif not candidate.status:
            waiting[candidate.label] = candidate
    in_order = sorted(waiting.values(), key=lambda candidate: candidate.estimate)
    jobs = {c.label: partial(folder.contents, c.spec) for c in in_order if c.spec}
    results = (
        sweep.on_cluster(jobs, target, liberty, scheduler)
        if scheduler
        else sweep.locally(jobs, target, liberty, workers)
    )
    for done, (label, figures) in enumerate(results, 1):
        progress.report(f"measured {done} of {len(jobs)} designs")
        candidate = waiting[label]
        store.put(key(candidate), figures)
        candidate.reason, candidate.figures = figures.get("error", ""), figures
        candidate.status = "failed" if candidate.reason else "measured"
    return found


def best_fit(found: Sequence[Candidate], limits: Limits) -> Candidate | None:
    """Quickest under an area limit, smallest under a cycle limit, else least area x time."""

    def cost(candidate: Candidate) -> tuple[float, float]:
        if bool(limits.area) == bool(limits.cycles):
            return candidate.area * candidate.time, candidate.area
        return (candidate.time, candidate.area) if limits.area else (candidate.area, candidate.time)

    return min((c for c in found if c.fits(limits)), key=cost, default=None)
