"""The measurements in four groups, each with the pages that show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from types import ModuleType

from benchmarks import experiments, headline, options, papers, security
from benchmarks.store import Measurement

_TIMED = (experiments.software_rates, experiments.machine)


@dataclass(frozen=True)
class Suite:
    tables: ModuleType  # with REPORTS, and EXPERIMENTS: the jobs for each function
    pages: Sequence[str]
    minutes: int = 20  # the most for one synthesis and route

    def measurements(self) -> list[Measurement]:
        reports = [
            Measurement(job, partial(job.measure, 60 * self.minutes))
            for job in dict.fromkeys(self.tables.REPORTS)
        ]
        others = [
            Measurement(job, partial(run, job), run.__name__, is_timed=run in _TIMED)
            for run, jobs in self.tables.EXPERIMENTS.items()
            for job in jobs
        ]
        return reports + others


SUITES = {
    "headline": Suite(headline, ("docs/results.md", "benchmarks/targets.md")),
    "options": Suite(options, ("benchmarks/options.md",), minutes=60),
    "security": Suite(security, ("benchmarks/security.md",)),
    # `hpecc` takes over an hour to route.
    "papers": Suite(papers, ("benchmarks/papers.md",), minutes=120),
}
