"""Commands that run a generated folder's RTL."""

from pathlib import Path
from typing import Annotated

import typer

from bincurve.cli import arguments, output
from bincurve.cli.arguments import (
    AsJson,
    ChosenCurve,
    CoreFolder,
    LoadedProgram,
    MaxCycles,
    PointText,
    ScalarText,
)
from bincurve.design import specify_again
from bincurve.errors import BadInput
from bincurve.formats import manifest, operands
from bincurve.formats.text import octet_hex
from bincurve.interface.ports import INFINITY, OK
from bincurve.simulation import verify as verification
from bincurve.simulation.core import Simulation

_FAILURES_SHOWN = 20


def _words(folder: manifest.Folder, program: str | None) -> list[int]:
    """The whole store's new contents, so that nothing of the old program is left."""
    if program is None:
        return []
    if "program_write_i" not in folder.ports:
        raise BadInput("--program needs a microcoded core that was generated with loadable=true")
    store = 1 << folder.ports["program_address_i"]
    processor = specify_again(folder, None, {"program": program, "store": store}).processor
    assert processor
    return processor.whole_store


def mul(
    path: CoreFolder,
    scalar: ScalarText,
    point: PointText = None,
    chosen: ChosenCurve = None,
    program: LoadedProgram = None,
    max_cycles: MaxCycles = None,
    waves: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a VCD.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compute kP by simulating the RTL."""
    folder = arguments.open_folder(path)
    curve = folder.choose(chosen).curve
    k = operands.scalar(scalar, curve)
    given = None if point is None else operands.point(point, curve)
    if waves:
        arguments.check_output(waves, "a VCD", lambda start: start.lstrip().startswith("$"))
    with output.showing_progress():
        result = Simulation(folder, waves, max_cycles, _words(folder, program)).multiply(
            k, given, curve=curve
        )
    x, y = (None if v is None else octet_hex(v, curve.m) for v in (result.x, result.y))
    output.print_fields({"status": result.status, "x": x, "y": y, "cycles": result.cycles}, as_json)
    raise typer.Exit(0 if result.status in (OK, INFINITY) else 1)


def verify(
    path: CoreFolder,
    vectors: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A NIST KeyPair, PKV or ECC CDH file; may repeat."),
    ] = None,
    random: Annotated[
        int,
        typer.Option(min=0, max=verification.MAX_RANDOM_CASES, help="How many random cases."),
    ] = verification.DEFAULT_RANDOM_CASES,
    chosen: ChosenCurve = None,
    program: LoadedProgram = None,
    max_cycles: MaxCycles = None,
    seed: Annotated[int, typer.Option(help="Of the random cases and resets.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Run edge cases, random cases and NIST's vectors through the RTL, its bus and its driver."""
    folder = arguments.open_folder(path)
    curves = folder.curves if chosen is None else (folder.choose(chosen),)
    with output.showing_progress():
        words = _words(folder, program)
        summary = verification.verify(
            folder, curves, vectors or (), random, seed, max_cycles, words
        )
    counts = {"passed": summary.passed, "failed": len(summary.failures), "skipped": summary.skipped}
    if as_json:
        output.print_json(counts | {"failures": summary.failures})
    else:
        for failure in summary.failures[:_FAILURES_SHOWN]:
            output.print_problem("failed", failure)
        print(", ".join(f"{count} {what}" for what, count in counts.items()))
    raise typer.Exit(1 if summary.failures else 0)
