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
    Port,
    ScalarText,
)
from bincurve.formats import operands
from bincurve.formats.key_file import KeyFile
from bincurve.interface.operations import BASE, MULTIPLY, OPERATIONS
from bincurve.interface.ports import INFINITY, OK
from bincurve.microcode import store_contents
from bincurve.simulation import verify as verification
from bincurve.simulation.core import Simulation

_FAILURES_SHOWN = 20
_DSTU_NOTE = "this is dG; a DSTU 4145 public key is its negative, (x, x XOR y)"


Waves = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write a VCD, which holds the scalar.")
]


def mul(
    path: CoreFolder,
    scalar: ScalarText,
    point: PointText = None,
    chosen: ChosenCurve = None,
    program: LoadedProgram = None,
    max_cycles: MaxCycles = None,
    waves: Waves = None,
    port: Port = None,
    as_json: AsJson = False,
) -> None:
    """Compute kP by simulating the RTL."""
    run(path, MULTIPLY.name, scalar, point, None, chosen, program, max_cycles, waves, port, as_json)


def run(
    path: CoreFolder,
    name: Annotated[
        str, typer.Argument(metavar="OPERATION", help=f"One of {', '.join(OPERATIONS)}.")
    ],
    scalar: Annotated[str | None, typer.Option(metavar="K", help="Hex, or a key file.")] = None,
    point: PointText = None,
    point2: Annotated[str | None, typer.Option(metavar="Q", help="The second point.")] = None,
    chosen: ChosenCurve = None,
    program: LoadedProgram = None,
    max_cycles: MaxCycles = None,
    waves: Waves = None,
    port: Port = None,
    as_json: AsJson = False,
) -> None:
    """Run any operation that the core has, by simulating the RTL."""
    folder = arguments.open_folder(path)
    operation = folder.operation(name)
    k, first, second = (each and operands.opened(each) for each in (scalar, point, point2))
    on = folder.choose_for_keys(chosen, operands.curves_of_files(k, first, second))
    curve = on.curve
    given = operands.for_operation(on.meaning(operation), curve, k, first, second)
    if waves:
        arguments.check_output(waves, "a VCD", lambda start: start.lstrip().startswith("$"))
    with output.showing_progress():
        simulation = Simulation(folder, waves, max_cycles, store_contents(folder, program), port)
        result = simulation.run(operation.name, *given, curve=curve)
    if operation.result is None:
        result = result._replace(x=None, y=None)
    output.print_fields(output.result_fields(result, curve.m), as_json)
    is_times_base = operation == BASE or (operation == MULTIPLY and point is None)
    if is_times_base and isinstance(k, KeyFile) and k.holds_dstu_scalar:
        output.print_problem("note", _DSTU_NOTE)
    raise typer.Exit(0 if result.status in (OK, INFINITY) else 1)


def verify(
    path: CoreFolder,
    vectors: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A NIST file of keys or signatures; may repeat."),
    ] = None,
    random: Annotated[
        int,
        typer.Option(min=0, max=verification.MAX_RANDOM_CASES, help="How many random cases."),
    ] = verification.DEFAULT_RANDOM_CASES,
    chosen: ChosenCurve = None,
    program: LoadedProgram = None,
    max_cycles: MaxCycles = None,
    seed: Annotated[int, typer.Option(help="Of the random cases and resets.")] = 0,
    port: Port = None,
    as_json: AsJson = False,
) -> None:
    """Run edge cases, random cases and NIST's vectors through the RTL, its bus and its driver."""
    folder = arguments.open_folder(path)
    curves = folder.curves if chosen is None else (folder.choose(chosen),)
    with output.showing_progress():
        words = store_contents(folder, program)
        summary = verification.verify(
            folder, curves, vectors or (), random, seed, max_cycles, words, port
        )
    counts = {"passed": summary.passed, "failed": len(summary.failures), "skipped": summary.skipped}
    if as_json:
        output.print_json(counts | {"failures": summary.failures})
    else:
        for failure in summary.failures[:_FAILURES_SHOWN]:
            output.print_problem("failed", failure)
        print(", ".join(f"{count} {what}" for what, count in counts.items()))
    raise typer.Exit(1 if summary.failures else 0)
