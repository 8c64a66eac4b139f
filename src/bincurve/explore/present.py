"""A sweep's table and plot."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from importlib import util
from importlib.resources import files
from typing import NamedTuple

from bincurve.algebra.curve import Curve
from bincurve.errors import ToolMissing
from bincurve.explore.search import Candidate, Limits

_FIGURES = ("luts", "ffs", "brams", "lut_levels", "gate_equivalents", "fmax_mhz", "microseconds")


class Mark(NamedTuple):
    label: str
    time: float
    area: int
    is_included: bool = False


def marks(found: Iterable[Candidate]) -> list[Mark]:
    return [Mark(c.label, c.time, c.area, c.is_included) for c in found if c.status == "measured"]


def pareto_front(points: Iterable[Mark]) -> list[Mark]:
    front: list[Mark] = []
    for point in sorted(points, key=lambda mark: (mark.time, mark.area)):
        if not front or point.area < front[-1].area:
            front.append(point)
    return front


def published(curve: Curve) -> list[Mark]:
    """The papers' own cycles and LUTs, from vendor tools."""
    rows = json.loads((files("bincurve") / "published.json").read_text())
    return [Mark(r["design"], r["cycles"], r["luts"]) for r in rows if r["curve"] == curve.name]


def _as_text(cell: str) -> str:
    """A spreadsheet runs what looks like a formula, as a path or a tool's message may."""
    one_line = " ".join(cell.split())
    return f"'{one_line}" if one_line.startswith(tuple("=+-@")) else one_line


def table(found: Sequence[Candidate], limits: Limits) -> bytes:
    front = {mark.label for mark in pareto_front(marks(found))}
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(
        ("preset", "options", "status", "cycles", *_FIGURES, "pareto", "fits", "reason")
    )
    for c in found:
        row = (_as_text(c.preset), c.spelled_options, c.status, c.cycles or "")
        verdicts = (str(flag).lower() for flag in (c.label in front, c.fits(limits)))
        figures = dict(c.figures)
        if c.status == "measured":
            figures["ffs"] = c.flip_flops
            figures["luts"] = figures["luts"] and c.area
            figures["microseconds"] = round(c.time, 3) if "fmax_mhz" in figures else None
        writer.writerow((*row, *map(figures.get, _FIGURES), *verdicts, _as_text(c.reason)))
    return out.getvalue().encode()


def require_matplotlib() -> None:
    if util.find_spec("matplotlib") is None:
        raise ToolMissing("the plot needs Matplotlib: `pip install matplotlib`")


def plot(
    ours: Sequence[Mark],
    theirs: Sequence[Mark],
    title: str,
    axes_labels: tuple[str, str],
    limits: tuple[float | None, int | None] = (None, None),
) -> bytes:
    """`limits` are the user's, on time and on area."""
    from matplotlib.figure import Figure

    from bincurve.explore import labels

    figure = Figure(figsize=(9, 6), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel=axes_labels[0], ylabel=axes_labels[1])
    axes.set_title(title, parse_math=False)
    front = pareto_front(ours)
    axes.step([m.time for m in front], [m.area for m in front], where="post", label="Pareto front")
    generated = [mark for mark in ours if not mark.is_included]
    included = [mark for mark in ours if mark.is_included]
    groups = (
        (generated, "o", "C0", "measured"),
        (included, "D", "C1", "your folders"),
        (theirs, "x", "C3", "the papers' own"),
    )
    for points, marker, colour, legend in groups:
        if points:
            times, areas = [m.time for m in points], [m.area for m in points]
            axes.scatter(times, areas, marker=marker, color=colour, label=legend)
    for limit, draw, what in zip(limits, (axes.axvline, axes.axhline), axes_labels, strict=True):
        if limit:
            draw(limit, color="C2", linestyle="--", label=f"limit: {limit:,} {what}")
    axes.margins(x=0.16)
    axes.grid(alpha=0.3)
    axes.legend()
    labels.place(
        figure,
        axes,
        [
            labels.Label(mark.label, (mark.time, mark.area), colour, leftwards=points is generated)
            for points, _, colour, _ in groups
            for mark in points
        ],
    )
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110, metadata={"Software": None})
    return image.getvalue()
