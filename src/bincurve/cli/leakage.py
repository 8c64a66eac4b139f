"""The command that assesses leakage."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bincurve.cli import arguments, output
from bincurve.cli.arguments import AsJson, ChosenCurve, CoreFolder
from bincurve.errors import BadInput
from bincurve.explore.present import require_matplotlib
from bincurve.explore.store import write_whole
from bincurve.interface.operations import MULTIPLY

_FIGURES, _PLOT = "leakage.json", "leakage.png"


def leakage(
    path: CoreFolder,
    traces: Annotated[int, typer.Option(min=16, max=10**7, help="For the t-test.")] = 1000,
    name: Annotated[
        str,
        typer.Option("--operation", help="Any of the core's that takes a scalar or uses a key."),
    ] = MULTIPLY.name,
    results: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="For the figures and the plot.")
    ] = Path("leakage"),
    chosen: ChosenCurve = None,
    as_json: AsJson = False,
) -> None:
    """Count the RTL's toggles in each cycle, and report what they show of the scalar."""
    folder = arguments.open_folder(path)
    on, operation = folder.choose(chosen), folder.key_job(name) or folder.operation(name)
    require_matplotlib()
    # These need NumPy, which comes with Matplotlib.
    from bincurve.leakage.assessment import CAVEAT, assess
    from bincurve.leakage.plot import plot
    from bincurve.leakage.stored_key import assess_key

    if results.exists() and not results.is_dir():
        raise BadInput(f"{results} is a file, not a folder")
    results.mkdir(parents=True, exist_ok=True)
    if (results / _FIGURES).exists():
        arguments.check_output(results / _FIGURES, "its own", lambda start: '"max_t"' in start)
    with output.showing_progress():
        found = (assess_key if operation.is_on_a_key else assess)(folder, on, traces, operation)
    figures = found.figures() | {"plot": str(results / _PLOT), "note": CAVEAT}
    write_whole(
        results / _PLOT, plot(found, f"{folder.preset}: {operation.name} on {on.curve.name}")
    )
    write_whole(results / _FIGURES, json.dumps(figures, indent=2).encode())
    if as_json:
        output.print_json(figures)
        return
    registers = figures.pop("registers")
    assert isinstance(registers, dict)
    output.print_fields(figures, as_json=False)
    print()
    output.print_table(("register", "largest |t|"), registers.items())
