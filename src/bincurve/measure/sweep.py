"""Measures many folders, on this machine's cores or on a Dask cluster."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Any

from bincurve._version import VERSION
from bincurve.errors import BadInput, BincurveError, ToolMissing, excerpt
from bincurve.formats import manifest
from bincurve.measure.report import Target, report
from bincurve.tools import process

Figures = dict[str, Any]
Files = Mapping[str, bytes]

_CONNECT_SECONDS = 15


def measure(files: Files, target: Target, liberty: bytes | None) -> Figures:
    """All that a job needs travels in its arguments, so a worker needs no shared file system."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            for name, data in files.items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(data)
            if liberty is not None:
                target = replace(target, liberty=Path(scratch, "cells.lib"))
                Path(scratch, "cells.lib").write_bytes(liberty)
            return report(manifest.load(Path(scratch)), target)
    except ToolMissing:
        raise
    except (BincurveError, OSError) as error:
        return {"error": str(error)}


def locally(
    jobs: Mapping[str, Callable[[], Files]],
    target: Target,
    liberty: bytes | None,
    workers: int | None,
) -> Iterator[tuple[str, Figures]]:
    def run(name: str) -> tuple[str, Figures]:
        return name, measure(jobs[name](), target, liberty)

    pool = ThreadPoolExecutor(workers or os.cpu_count())
    try:
        yield from (future.result() for future in as_completed([pool.submit(run, n) for n in jobs]))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        process.stop_all()


def on_cluster(
    jobs: Mapping[str, Callable[[], Files]], target: Target, liberty: bytes | None, address: str
) -> Iterator[tuple[str, Figures]]:
    try:
        import distributed
    except ImportError as error:
        raise ToolMissing("--scheduler needs Dask: `pip install 'dask[distributed]'`") from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise BadInput(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        _check_workers(client, address)
        pending = {
            client.submit(measure, files(), target, liberty, pure=False): name
            for name, files in jobs.items()
        }
        while pending:
            try:
                distributed.wait(list(pending), _CONNECT_SECONDS, return_when="FIRST_COMPLETED")
            except TimeoutError:
                _check_workers(client, address)
            for future in [future for future in pending if future.done()]:
                try:
                    figures = future.result()
                except Exception as error:  # whatever a worker raises, or its death, fails one job
                    figures = {"error": f"{type(error).__name__}: {error}"}
                yield pending.pop(future), figures


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError as error:
        raise BadInput(
            f"the cluster at {address} has no workers; start one with `dask worker ADDRESS`"
        ) from error

    # A local function travels whole, and so runs on a worker that has no bincurve.
    def version() -> str:
        try:
            from bincurve import _version
        except ImportError:
            return "none"
        return _version.VERSION

    for worker, found in client.run(version).items():
        if found != VERSION:
            raise BadInput(
                f"the worker at {worker} needs bincurve {VERSION}, but it has {excerpt(found)}"
            )
