"""Commands that list what can be made, and make it."""

from pathlib import Path
from typing import Annotated

import typer

from bincurve.algebra import catalogue
from bincurve.algebra.weaknesses import weaknesses
from bincurve.catalogue.options import FABRICS, OPTIONS, spell
from bincurve.catalogue.presets import DEFAULT, PRESETS
from bincurve.cli import arguments, output
from bincurve.cli.arguments import AsJson, Assignments, Force
from bincurve.design import specify
from bincurve.emit import folder
from bincurve.emit.spec import DEFAULT_NAME
from bincurve.emit.write import write_folder
from bincurve.interface.buses import BUSES
from bincurve.interface.resets import RESETS, SYNCHRONOUS
from bincurve.tools import progress


def curves(as_json: AsJson = False) -> None:
    """List the built-in curves."""
    if as_json:
        output.print_json(catalogue.rows())
        return
    output.print_table(
        ("name", "also", "m", "field", "cofactor", "OID"),
        [
            (
                row["name"],
                ", ".join(catalogue.names(row)[1:]),
                row["m"],
                ",".join(map(str, row["poly"]))
                if "poly" in row
                else f"normal, type {row['gnb_type']}",
                int(row["h"], 16),
                row["oid"] or "",
            )
            for row in catalogue.rows()
        ],
    )


def presets(as_json: AsJson = False) -> None:
    """List the presets, each with its options."""
    if as_json:
        output.print_json(
            [
                {"name": p.name, "summary": p.summary, "options": dict(p.defaults)}
                for p in PRESETS.values()
            ]
        )
        return
    for preset in PRESETS.values():
        print(f"{preset.name}{' (default)' if preset.name == DEFAULT else ''}: {preset.summary}")
        print("   ", *(f"{name}={spell(value)}" for name, value in preset.defaults.items()))
    print()
    rows = [(option.name, option.allowed, option.meaning) for option in OPTIONS.values()]
    output.print_table(("option", "takes", "meaning"), rows)


def generate(
    curve: Annotated[
        list[str], typer.Option(help="A name, an OID, or a JSON or OpenSSL file; may repeat.")
    ],
    path: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="Where to write.")],
    preset: Annotated[str, typer.Option(help="See `bincurve presets`.")] = DEFAULT,
    assignments: Assignments = None,
    fabric: Annotated[
        str | None,
        typer.Option(help=f"One of {', '.join(FABRICS)}. Default: lut6, or gates for tag."),
    ] = None,
    reset: Annotated[str, typer.Option(help=f"The top's: {' or '.join(RESETS)}.")] = SYNCHRONOUS,
    bus: Annotated[
        str | None, typer.Option(help=f"Add registers and a C driver: {', '.join(BUSES)} or uart.")
    ] = None,
    name: Annotated[str, typer.Option(help="Begins every module's name.")] = DEFAULT_NAME,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a core: its RTL, testbench, datasheet and manifest."""
    with output.showing_progress():
        spec = specify(curve, preset, arguments.options(assignments), fabric, name, bus, reset)
        progress.report("writing the folder")
        write_folder(path, folder.contents(spec), force=force, inputs=spec.inputs)
    for each in spec.curves:
        for weakness in weaknesses(each):
            output.print_problem("warning", f"{each} is a weak curve. {weakness}")
    for leak in spec.core.leaks():
        output.print_problem("warning", leak)
    summary: dict[str, object] = {
        "folder": str(path),
        "top": spec.top,
        "cycles": spec.core.cycles(),
    }
    if len(spec.core.operations) > 1:
        summary["operations"] = {each.name: spec.core.cycles(each) for each in spec.core.operations}
    output.print_fields(summary, as_json)
