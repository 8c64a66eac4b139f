"""Measures each figure whose circuit has changed, and writes the pages that show it."""

import argparse
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks import page, store
from benchmarks.store import Measurement
from benchmarks.suites import SUITES
from bincurve.tools import process


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--only", default=".*", help="a pattern for the titles in figures.json")
    parser.add_argument("--again", action="store_true", help="even if the circuit is the same")
    parser.add_argument("--jobs", type=int, default=2, help="how many run at once")
    parser.add_argument("--no-pages", action="store_true", help="only store the figures")
    return parser.parse_args()


def main() -> None:
    arguments = _arguments()
    suite = SUITES[arguments.suite]
    chosen = [each for each in suite.measurements() if re.fullmatch(arguments.only, each.title)]
    commit = store.checked_out_commit()

    def refresh(measurement: Measurement) -> None:
        start = time.monotonic()
        figures = store.refresh(measurement, commit, again=arguments.again)
        seconds = time.monotonic() - start
        print(f"{measurement.title} ({seconds:.0f} s): {figures}", file=sys.stderr, flush=True)

    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        list(pool.map(refresh, [each for each in chosen if not each.is_timed]))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        process.stop_all()
    # What is timed by the wall clock has the machine to itself.
    for measurement in chosen:
        if measurement.is_timed:
            refresh(measurement)
    if not arguments.no_pages:
        page.write(suite)


main()
