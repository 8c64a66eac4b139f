"""Results go to standard output; progress and errors go to standard error."""

import json
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bincurve.formats.text import octet_hex
from bincurve.simulation.requests import Result
from bincurve.tools import progress

_SECONDS_TO_FIRST_LOG_LINE = 2
_SECONDS_BETWEEN_LOG_LINES = 8


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def print_fields(fields: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(fields)
        return
    shown = {key: value for key, value in fields.items() if value is not None}
    width = max(map(len, shown))
    for key, value in shown.items():
        if isinstance(value, dict):
            value = ", ".join(f"{name} {count}" for name, count in value.items())
        print(f"{key:<{width}}  {value}")


def result_fields(result: Result, m: int) -> dict[str, Any]:
    x, y = (None if value is None else octet_hex(value, m) for value in (result.x, result.y))
    return {"status": result.status, "x": x, "y": y, "cycles": result.cycles}


def print_problem(kind: str, message: object) -> None:
    # A message may quote a file, whose control characters must not reach the terminal.
    text = "".join(c if c.isprintable() or c == "\n" else "?" for c in str(message))
    print(f"{kind}: {text}", file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[None]:
    """A spinner on a terminal; elsewhere, a line now and then, unless the work is quick."""
    if sys.stderr.isatty():
        with (
            Console(stderr=True).status("working") as status,
            progress.listening(lambda activity: status.update(Text(activity))),
        ):
            yield
        return
    activities, finished = ["working"], threading.Event()
    began = time.monotonic()

    def log() -> None:
        delay = _SECONDS_TO_FIRST_LOG_LINE
        while not finished.wait(delay):
            print(f"{activities[0]}...", file=sys.stderr)
            delay = _SECONDS_BETWEEN_LOG_LINES

    def remember(activity: str) -> None:
        activities[0] = activity
        is_count = any(word.isdigit() for word in activity.split())
        if not is_count and time.monotonic() - began > _SECONDS_TO_FIRST_LOG_LINE:
            print(f"{activity}...", file=sys.stderr)

    logger = threading.Thread(target=log, daemon=True)
    logger.start()
    try:
        with progress.listening(remember):
            yield
    finally:
        finished.set()
        logger.join()
