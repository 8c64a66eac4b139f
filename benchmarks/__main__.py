"""Measures what has no figure of today's RTL, and writes the results pages."""

import argparse
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import bincurve
from benchmarks import page, store, tables
from benchmarks.jobs import Job
from benchmarks.store import Measurement
from bincurve.tools import process


def _report(job: Job, timeout: float) -> dict:
    try:
        return job.measure(timeout * tables.PATIENCE.get(job, 1))
    except bincurve.BincurveError as error:
        return {"error": " ".join(str(error).split())}


def _measurements(timeout: float) -> list[Measurement]:
    reports = [
        Measurement(str(job), job, lambda job=job: _report(job, timeout))
        for job in tables.all_jobs()
    ]
    others = [
        Measurement(page.title(job, run.__name__), job, lambda run=run, job=job: run(job))
        for run, jobs in tables.EXPERIMENTS.items()
        for job in jobs
    ]
    return reports + others


def _refresh(measurement: Measurement) -> None:
    print(measurement.title, store.refresh(measurement), file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("only", nargs="*", help="patterns; measure only the titles that match one")
    parser.add_argument("--timeout", type=float, default=process.DEFAULT_TIMEOUT, help="for a job")
    parser.add_argument("--jobs", type=int, default=2, help="how many run at once")
    parser.add_argument("--no-pages", action="store_true", help="only store the figures")
    arguments = parser.parse_args()

    measurements = _measurements(arguments.timeout)
    chosen = {
        each.title: each
        for pattern in arguments.only or [".*"]
        for each in measurements
        if re.fullmatch(pattern, each.title)
    }
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        list(pool.map(_refresh, chosen.values()))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        process.stop_all()
    if not arguments.no_pages:
        page.write_all(measurements)


main()
