"""Prunes the candidates, measures the rest, and keeps each result as it comes."""

import hashlib
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bincurve._version import VERSION
from bincurve.algebra import catalogue
from bincurve.algebra.curve import Curve
from bincurve.backends.protocol import Setting
from bincurve.catalogue import space
from bincurve.catalogue.options import (
    OPERATIONS_OPTION,
    OPTIONS,
    PROTECTIONS,
    Settings,
    parse_operations,
    spell,
)
from bincurve.catalogue.presets import DEFAULT, PRESETS, Preset, option_name
from bincurve.design import specify
from bincurve.emit import folder
from bincurve.emit.spec import Spec
from bincurve.errors import BadInput, excerpt
from bincurve.explore.store import Store
from bincurve.formats import text
from bincurve.interface.buses import BUSES
from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.measure import sweep
from bincurve.measure.asic import MAX_LIBERTY_BYTES
from bincurve.measure.report import FABRIC_FOR, Target, area_of
from bincurve.measure.sweep import Figures
from bincurve.tools import progress

# The estimate is rough, so it prunes only what is out by a wide margin.
_MARGIN = 0.6


@dataclass(frozen=True)
class Limits:
    area: int | None
    cycles: int | None
    flip_flops: int | None = None


@dataclass(frozen=True)
class Wanted:
    """What every candidate has, so that like is compared with like."""

    operation: Operation = MULTIPLY  # by whose time they are ranked
    options: Mapping[str, str] = field(default_factory=dict)
    bus: str | None = None

    def options_for(self, preset: Preset) -> dict[str, Setting]:
        """Those that differ from its defaults. Only an option of an architecture may be lacking."""
        options: dict[str, Setting] = dict.fromkeys(PROTECTIONS, True)
        for spelled, value in self.options.items():
            name = option_name(spelled)
            if name not in OPTIONS:
                raise BadInput(f"there is no option {excerpt(spelled)}; see `bincurve presets`")
            if name == OPERATIONS_OPTION:
                parse_operations(value)
                options[name] = value
                continue
            setting = OPTIONS[name].parse(value)
            if name in (*preset.defaults, *preset.optional):
                options[name] = setting
        if self.operation != MULTIPLY:
            options[OPERATIONS_OPTION] = (
                f"{options.get(OPERATIONS_OPTION, '')},{self.operation.name}".lstrip(",")
            )
        # A bus turns every protection on, unless it is set.
        return {
            name: v for name, v in options.items() if preset.defaults.get(name) != v or v is False
        }


@dataclass
class Candidate:
    preset: str
    options: Settings  # its own
    shared: Settings = field(default_factory=dict)  # from `Wanted`
    operation: Operation = MULTIPLY
    spec: Spec | None = None
    estimate: int = 0
    status: str = ""  # "measured", "failed", "pruned", "refused" or "kept"
    reason: str = ""
    figures: Figures = field(default_factory=dict)
    is_included: bool = False  # a user's folder, whose path stands in place of the preset

    @property
    def spelled_options(self) -> str:
        return " ".join(f"{name}={spell(value)}" for name, value in self.options.items())

    @property
    def label(self) -> str:
        return f"{self.preset} {self.spelled_options}" if self.options else self.preset

    @property
    def cycles(self) -> int:
        """For a result. Where jobs overlap, that is from one answer to the next."""
        by_operation = self.figures.get("intervals") or self.figures.get("operations", {})
        measured, planned = by_operation.get(self.operation.name), None
        if self.spec:
            interval = self.spec.interface.intervals.get(self.operation)
            planned = interval or self.spec.core.cycles(self.operation)
        return int(measured or self.figures.get("cycles") or planned or 0)

    @property
    def area(self) -> int:
        """With the bus wrapper, which the figures for xc7 give apart."""
        return area_of(self.figures) + int(self.figures.get("bus_luts", 0))

    @property
    def flip_flops(self) -> int:
        return int(self.figures["ffs"] + self.figures.get("bus_ffs", 0))

    @property
    def time(self) -> float:
        """Microseconds where the clock rate is known, and else cycles."""
        return float(self.cycles / self.figures.get("fmax_mhz", 1))

    @property
    def latency(self) -> int:
        """What a limit on cycles applies to."""
        if self.spec and self.spec.interface.has_streams:
            return self.spec.core.cycles(self.operation) or 0
        if "intervals" in self.figures:
            by_operation = self.figures.get("operations", {})
            return int(by_operation.get(self.operation.name, self.figures["cycles"]))
        return self.cycles

    def fits(self, limits: Limits) -> bool:
        if self.status != "measured":
            return False
        pairs = (
            (self.latency, limits.cycles),
            (self.area, limits.area),
            (self.flip_flops, limits.flip_flops),
        )
        return all(limit is None or figure <= limit for figure, limit in pairs)


def _build(curve: Curve, fabric: str, wanted: Wanted) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for preset, options in space.candidates(curve.m, wanted.operation):
        shared = wanted.options_for(PRESETS[preset])
        fixed = set(map(option_name, wanted.options))
        own = {name: value for name, value in options.items() if name not in fixed}
        candidate = Candidate(preset, own, shared, wanted.operation)
        found[candidate.label] = candidate
    for index, candidate in enumerate(found.values(), 1):
        progress.report(f"scheduling design {index} of {len(found)}")
        asked = {**candidate.options, **candidate.shared}
        try:
            spec = specify([curve], candidate.preset, asked, fabric, bus=wanted.bus)
            if wanted.operation not in spec.core.operations:
                raise BadInput(f"it cannot have the operation {wanted.operation.name}")
        except BadInput as error:
            candidate.status, candidate.reason = "refused", str(error)
        else:
            candidate.spec, candidate.estimate = spec, space.estimated_area(spec.core)
    return list(found.values())


def _prune(found: Sequence[Candidate], limits: Limits, fabric: str) -> None:
    built = [candidate for candidate in found if candidate.spec]
    for candidate in built:
        least = _MARGIN * candidate.estimate
        better = [c for c in built if c.cycles <= candidate.cycles and c.estimate < least]
        # The estimate counts logic alone, and a design with less of it may have more storage.
        better = [c for c in better if c.spec and c.spec.interface.has_wide_ports]
        if limits.flip_flops or fabric == "gates":
            better = []
        if limits.cycles and candidate.latency > limits.cycles:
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
    wanted: Wanted,
) -> list[Candidate]:
    liberty = text.read_bytes(target.liberty, MAX_LIBERTY_BYTES) if target.liberty else None
    library = liberty and hashlib.sha256(liberty).hexdigest()
    about = {"curve": catalogue.to_row(curve), "target": target.name}
    if wanted.bus not in (None, *BUSES):
        raise BadInput(f"there is no bus {excerpt(wanted.bus)}; there are {', '.join(BUSES)}")
    wanted.options_for(PRESETS[DEFAULT])
    store = Store(path, about | {"device": target.device, "seed": target.seed, "liberty": library})
    found = _build(curve, FABRIC_FOR[target.name], wanted)
    _prune(found, limits, FABRIC_FOR[target.name])

    def key(candidate: Candidate) -> str:
        assert candidate.spec
        bus = [candidate.spec.bus] if candidate.spec.bus else []
        return json.dumps([VERSION, candidate.preset, candidate.spec.options, *bus])

    measured = {_identity(stored): figures for stored, figures in store.everything()}
    waiting = {}
    for candidate in (c for c in found if c.spec):
        # What an earlier run measured stays, whatever the limits. Its failures get a retry.
        if figures := measured.get(_identity(key(candidate))):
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
    return found + list(_kept(store, {_identity(key(c)) for c in found if c.spec}))


def _identity(key: str) -> str:
    """The same for two keys of one design: an option that a key lacks is off."""
    version, preset, options, *bus = json.loads(key)
    turned_on = {name: value for name, value in options.items() if value is not False}
    return json.dumps([version, preset, turned_on, *bus], sort_keys=True)


def _kept(store: Store, current: Collection[str]) -> Iterator[Candidate]:
    """What the folder has from runs with other settings. It is listed, but not ranked."""
    for key, figures in store.everything():
        if _identity(key) not in current:
            version, preset, options, *bus = json.loads(key)
            reason = f"measured by bincurve {version} with other settings"
            settings = options | {"bus": bus[0]} if bus else options
            yield Candidate(preset, settings, status="kept", reason=reason, figures=figures)


def best_fit(found: Sequence[Candidate], limits: Limits) -> Candidate | None:
    """Quickest under an area limit, smallest under a cycle limit, else least area x time."""

    def cost(candidate: Candidate) -> tuple[float, float]:
        if bool(limits.area) == bool(limits.cycles):
            return candidate.area * candidate.time, candidate.area
        return (candidate.time, candidate.area) if limits.area else (candidate.area, candidate.time)

    generated = (c for c in found if not c.is_included)
    return min((c for c in generated if c.fits(limits)), key=cost, default=None)
