"""Writes the results pages from the stored figures."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

import bincurve
from benchmarks import experiments, faults, store, tables
from benchmarks.jobs import Job
from benchmarks.store import Measurement
from bincurve.explore import present

DOCS = Path(__file__).parent.parent / "docs"
_PAGES = ("results.md", "papers.md")
_CAUSES_SHOWN = 2


def title(job: Job, experiment: str = "") -> str:
    return f"{experiment} {job}".strip()


def _cell(value: Any) -> str:
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)


def _line(cells: Iterable[Any]) -> str:
    return "| " + " | ".join(map(_cell, cells)) + " |"


def _head(*titles: str) -> str:
    return _line(titles) + "\n" + _line(["---"] * len(titles))


def _label(job: Job) -> str:
    return f"`{job.preset}{' ' * bool(job.options)}{job.options}`"


def _ratio(ours: Any, theirs: Any) -> str:
    are_numbers = all(isinstance(value, int | float) for value in (ours, theirs))
    return f"{ours / theirs:.2f}" if are_numbers else ""


def _against(value: Any, limit: int | None) -> str:
    missed = limit and isinstance(value, int) and value > limit
    return f"**{value:,} (missed)**" if missed else _cell(value)


def _fault_cells(by_kind: dict[str, Any]) -> list[Any]:
    """The flagged, hung and wrong of each kind; the bound on the worse kind; and the registers."""
    tallies, runs = by_kind.values(), experiments.FAULT_RUNS
    counts = [tally[outcome] for tally in tallies for outcome in faults.OUTCOMES[1:]]
    worst = max(tally[faults.HUNG] + tally[faults.WRONG] for tally in tallies)
    causes = sum((Counter(tally["causes"]) for tally in tallies), Counter[str]())
    named = [f"`{name}` {count:,}" for name, count in causes.most_common(_CAUSES_SHOWN)]
    more = ["others"] if len(causes) > _CAUSES_SHOWN else []
    return [*counts, f"{runs * faults.upper_bound(worst, runs):,.1f}", ", ".join(named + more)]


class _Figures:
    """What the templates ask of the store."""

    def __init__(self, measurements: Sequence[Measurement]) -> None:
        # In this order, so that a run beside this one cannot make an old figure look current.
        self._current = {each.title for each in measurements if store.is_current(each)}
        self.stored = {each.title: store.figures(each) for each in measurements}

    def of(self, job: Job, experiment: str = "") -> dict[str, Any]:
        return self.stored[title(job, experiment)] or {"error": "not measured"}

    def get(self, job: Job, *keys: str, experiment: str = "") -> list[Any]:
        """The figures; or where there are none, the reason, in the first cell."""
        figures = self.of(job, experiment)
        if "error" in figures:
            return [figures["error"], *[None] * (len(keys) - 1)]
        return [figures.get(key) for key in keys]

    def path_end(self, job: Job) -> str:
        """The register, by its unit."""
        name = self.of(job).get("critical_path", {}).get("to", "").removeprefix("u_datapath.")
        return name and f"`{name.partition('.')[0]}`"

    def row(self, cells: Sequence[Any], *jobs: Job, experiment: str = "") -> str:
        """A table's row, marked if a figure of these jobs is not of today's RTL."""
        titles = [title(job, experiment) for job in jobs]
        is_old = any(self.stored[each] and each not in self._current for each in titles)
        return _line([_cell(cells[0]) + " †" * is_old, *cells[1:]])


def _plot(figures: _Figures) -> bytes:
    ours = [
        present.Mark(job.preset, *figures.get(job, "cycles", "luts"))
        for job, *_ in tables.HEADLINE
        if job == Job(job.preset) and "error" not in figures.of(job)
    ]
    theirs = present.published(bincurve.curve("B-163"))
    return present.plot(ours, theirs, "kP on B-163, Xilinx 7-series", ("cycles", "LUTs"))


def write_all(measurements: Sequence[Measurement]) -> None:
    figures = _Figures(measurements)
    environment = Environment(
        loader=PackageLoader("benchmarks", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    tools = {each["tool"] for each in figures.stored.values() if each and "tool" in each}
    environment.globals.update(
        head=_head,
        label=_label,
        ratio=_ratio,
        against=_against,
        fault_cells=_fault_cells,
        of=figures.of,
        get=figures.get,
        path_end=figures.path_end,
        row=figures.row,
        tables=tables,
        experiments=experiments,
        Job=Job,
        tools=sorted({tool for listed in tools for tool in listed.split(", ")}),
    )
    for name in _PAGES:
        (DOCS / name).write_text(environment.get_template(f"{name}.j2").render())
    (DOCS / "results.png").write_bytes(_plot(figures))
