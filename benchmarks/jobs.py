"""One measurement: a core, generated afresh, on a target. `report` caches it by content."""

import json
import math
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache as remembered
from pathlib import Path
from typing import Any

import bincurve
from benchmarks import circuit
from bincurve.algebra.affine import Group
from bincurve.algebra.polynomial import PolynomialField
from bincurve.errors import DoesNotFit, OutOfTime
from bincurve.explore.store import write_whole
from bincurve.formats import manifest
from bincurve.measure import route
from bincurve.measure.report import FABRIC_FOR, Target, report
from bincurve.tools import cache, yosys

LIBERTY = Path(os.environ.get("LIBERTY", "/usr/share/qflow/tech/osu018/osu018_stdcells.lib"))

# Test curves for the papers' field sizes: a = 1, and 2^m + 1 - t points, twice a prime.
# The polynomial, b and t; the points were counted with PARI's ellcard, or by baby and giant steps.
_TEST_CURVES = {
    7: ((7, 1, 0), 3, -13),
    9: ((9, 1, 0), 2, 31),
    41: ((41, 3, 0), 9, 572539),
    79: ((79, 9, 0), 0x20, -1066865670145),
    113: ((113, 9, 0), 0x57, 92018004341741339),
    155: ((155, 62, 0), 0x24, -19677672916499628077057),
    173: ((173, 8, 5, 2, 0), 0x57, 57322271870614330380398411),
    281: ((281, 93, 0), 0x13E, -1822570300610641862318501673964412439292033),
    371: ((371, 8, 3, 2, 0), 0xA, -26471952678771511878629716928941752639871500383577038849),
    473: (
        (473, 200, 0),
        0x2F,
        137031284287614940614433651129109085736813943966691517846699315861216315,
    ),
}


BARE = "check-result=false wipe=false randomize=false"

KOBLITZ_23, KOBLITZ_41 = "K-23", "K-41"  # a = 0, and four times a prime


@remembered
def curve_for(name: str | int) -> bincurve.Curve:
    """A built-in curve by its name, or a test curve by its degree."""
    if name == KOBLITZ_23:
        return _test_curve(name, (23, 5, 0), a=0, b=1, trace=5197)
    if name == KOBLITZ_41:
        return _test_curve(name, _TEST_CURVES[41][0], a=0, b=1, trace=-2308219)
    if isinstance(name, str):
        return bincurve.curve(name)
    poly, b, trace = _TEST_CURVES[name]
    return _test_curve(f"test{name}", poly, a=1, b=b, trace=trace)


def _test_curve(name: str, poly: tuple[int, ...], a: int, b: int, trace: int) -> bincurve.Curve:
    group, h = Group(PolynomialField(poly), a, b), 2 if a else 4
    gx, gy = group.multiply(h, next(filter(None, map(group.lift, range(2, 99)))))
    n = ((1 << poly[0]) + 1 - trace) // h
    return bincurve.Curve(name=name, poly=poly, a=a, b=b, gx=gx, gy=gy, n=n, h=h)


@dataclass(frozen=True)
class Job:
    preset: str
    curves: str | int | tuple[str, ...] = "B-163"
    options: str = ""  # as `a=1 b=2`
    target: str = "xc7"
    plain_rams: bool = False
    seeds: int = 1  # how many placements; the one with the median clock rate counts

    def __str__(self) -> str:
        curves = "+".join(map(str, self._curve_names))
        flags = ["--plain-rams"] if self.plain_rams else []
        flags += [f"(median of {self.seeds})"] if self.seeds > 1 else []
        return " ".join([self.target, self.preset, curves, *self.options.split(), *flags])

    def bare(self) -> "Job":
        """With no protection, as the papers' designs are."""
        return replace(self, options=f"{self.options} {BARE}".strip())

    @property
    def _curve_names(self) -> tuple[str | int, ...]:
        return self.curves if isinstance(self.curves, tuple) else (self.curves,)

    @property
    def settings(self) -> dict[str, str]:
        return dict(pair.split("=") for pair in self.options.split())

    def design(self) -> bincurve.Design:
        curves, fabric = list(map(curve_for, self._curve_names)), FABRIC_FOR[self.target]
        return bincurve.Design(curves, self.preset, fabric=fabric, **self.settings)

    @contextmanager
    def generated(self) -> Iterator[manifest.Folder]:
        with tempfile.TemporaryDirectory() as scratch:
            self.design().write(Path(scratch, "core"))
            yield manifest.load(Path(scratch, "core"))

    def circuit(self) -> str:
        return _circuit(self)

    def measure(self, timeout: float) -> dict[str, Any]:
        """The figures, or else an `error` that says why there are none."""
        liberty = LIBERTY if self.target == "asic" else None
        target = Target(self.target, liberty=liberty, timeout=timeout, plain_rams=self.plain_rams)
        runs = []
        with self.generated() as folder:
            for seed in range(1, self.seeds + 1):
                runs.append(_attempt(folder, replace(target, seed=seed)))
                if "error" in runs[-1] or self.seeds == 1:
                    return runs[-1]
        return with_the_median_clock(runs)


def with_the_median_clock(runs: list[dict[str, Any]]) -> dict[str, Any]:
    in_order = sorted(runs, key=lambda run: run["fmax_mhz"])
    return in_order[len(runs) // 2] | {"fmax_by_seed": [run["fmax_mhz"] for run in runs]}


@remembered
def _circuit(job: Job) -> str:
    with job.generated() as folder:
        return circuit.digest(source.decode() for source in folder.rtl().values())


def _attempt(folder: manifest.Folder, target: Target) -> dict[str, Any]:
    """`report` caches only success. A job that ran out of time is worth repeating only with more,
    and one that does not fit, never."""
    family = route.FAMILIES.get(target.name)
    router = route.tool(family.name, "")[1] if family else ""
    tools = f"{target.name} {target.seed} {target.plain_rams} {yosys.version()} {router}"
    record = cache.entry("attempts", tools, folder.rtl(), lambda *_: None) / "failure.json"
    if record.exists():
        failure = json.loads(record.read_text())
        if failure["seconds"] >= target.timeout:
            return failure
    try:
        figures = report(folder, target)
        figures.pop("cells", None)
    except OutOfTime as error:
        limit = f"limit of {target.timeout / 60:.0f} minutes"
        failure = {"error": str(error).replace("time limit", limit), "seconds": target.timeout}
    except DoesNotFit as error:
        failure = {"error": str(error), "seconds": math.inf}
    except bincurve.BincurveError as error:
        return {"error": " ".join(str(error).split())}
    else:
        record.unlink(missing_ok=True)
        return figures
    write_whole(record, json.dumps(failure).encode())
    return failure
