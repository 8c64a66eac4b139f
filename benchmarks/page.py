"""Writes a suite's pages from the stored figures."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from benchmarks import experiments, faults, headline, plots, store
from benchmarks.jobs import BARE, Job
from benchmarks.suites import Suite

ROOT = Path(__file__).parent.parent
_CAUSES_SHOWN = 2


def _cell(value: Any) -> str:
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)


def _line(cells: Iterable[Any]) -> str:
    return "| " + " | ".join(map(_cell, cells)) + " |"


def _head(*titles: str) -> str:
    return _line(titles) + "\n" + _line(["---"] * len(titles))


def _label(job: Job) -> str:
    settings = f"{job.preset} {job.options.removesuffix(BARE)}".strip()
    return f"`{settings}`, bare" if job.options.endswith(BARE) else f"`{settings}`"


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


class Figures:
    """What a template asks of the store. It remembers the records that were used."""

    def __init__(self) -> None:
        self._records = store.load()
        self._used: dict[str, dict[str, Any]] = {}

    def of(self, job: Job, experiment: str = "") -> dict[str, Any]:
        title = store.title(job, experiment)
        if title not in self._records:
            return {"error": "not measured"}
        self._used[title] = self._records[title]
        return self._records[title]["figures"]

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
        """A table's row, with the commit of these jobs' figures, and a mark if one is outdated."""
        found = [(self._records.get(store.title(job, experiment)), job) for job in jobs]
        commits = sorted({record["commit"] for record, _ in found if record})
        is_old = any(record and not store.is_current(record, job) for record, job in found)
        return _line([*cells, ", ".join(commits) + (" †" if is_old else "")])

    def tools(self) -> list[str]:
        listed = (record["figures"].get("tool") for record in self._used.values())
        return sorted({tool for each in listed if each for tool in each.split(", ")})


def text_of(page: str, suite: Suite) -> str:
    figures = Figures()
    environment = Environment(
        loader=PackageLoader("benchmarks", "pages"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        head=lambda *titles: _head(*titles, "commit"),
        row=figures.row,
        plain_head=_head,
        plain_row=_line,
        number=_cell,
        label=_label,
        ratio=_ratio,
        against=_against,
        fault_cells=_fault_cells,
        of=figures.of,
        get=figures.get,
        path_end=figures.path_end,
        tools=figures.tools,
        tables=suite.tables,
        headline=headline,
        experiments=experiments,
        Job=Job,
    )
    return environment.get_template(f"{Path(page).name}.j2").render()


def write(suite: Suite) -> None:
    for page in suite.pages:
        (ROOT / page).write_text(text_of(page, suite))
    if suite.tables is headline:
        figures = Figures()
        (ROOT / "docs/results.png").write_bytes(plots.area_against_cycles(figures.of))
        (ROOT / "docs/throughput.png").write_bytes(plots.throughput(figures.of))
