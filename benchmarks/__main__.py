"""Usage: python -m benchmarks [SECONDS]

SECONDS is the time limit of each synthesis or routing job; what is cached needs none.
A job that ran out of time is run again only if the limit is longer than it was then.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bincurve
from benchmarks import experiments, page, tables
from benchmarks.jobs import Job
from bincurve.explore import present
from bincurve.tools import process

DOCS = Path(__file__).parent.parent / "docs"
JOBS_AT_ONCE = 2


def main(timeout: float) -> None:
    def measure(job: Job) -> dict:
        try:
            figures = job.measure(timeout * tables.PATIENCE.get(job, 1))
        except bincurve.BincurveError as error:
            figures = {"error": " ".join(str(error).split())}
        print(job, figures.get("error", ""), file=sys.stderr)
        return figures

    pool = ThreadPoolExecutor(JOBS_AT_ONCE)
    try:
        measured = dict(zip(tables.all_jobs(), pool.map(measure, tables.all_jobs()), strict=True))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        process.stop_all()
    profiled = [*tables.LEONG_6, *(("ladder", m) for m in (113, 155, 173))]
    text = page.render(
        measured,
        schedules=experiments.ladder_schedules(),
        profiles={key: experiments.instruction_profile(*key) for key in profiled},
        faults=[row for preset in ("fast", "fastest") for row in experiments.fault_rows(preset)],
        mutants=[experiments.mutant_row(title)[0] for title in experiments.MUTATED],
        times=experiments.command_times(),
        openssl=experiments.openssl_microseconds(),
        cpu=experiments.processor_name(),
        cores=os.cpu_count(),
    )
    (DOCS / "results.md").write_text(text)
    ours = [
        present.Mark(job.preset, measured[job]["cycles"], measured[job]["luts"])
        for job, *_ in tables.HEADLINE
        if job == Job(job.preset) and "error" not in measured[job]
    ]
    theirs = present.published(bincurve.curve("B-163"))
    picture = present.plot(ours, theirs, "kP on B-163, Xilinx 7-series", ("cycles", "LUTs"))
    (DOCS / "results.png").write_bytes(picture)
    print(text)


main(float(sys.argv[1]) if len(sys.argv) > 1 else process.DEFAULT_TIMEOUT)
