"""Commands that synthesise or prove."""

import shlex
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bincurve.catalogue.options import spell
from bincurve.cli import arguments, output
from bincurve.cli.arguments import AsJson, CoreFolder, Timeout
from bincurve.errors import CheckFailed
from bincurve.explore import included, present
from bincurve.explore.search import Limits, Wanted, best_fit, search
from bincurve.explore.store import write_whole
from bincurve.formats import curves
from bincurve.interface import operations
from bincurve.interface.operations import MULTIPLY
from bincurve.measure import report as reports
from bincurve.measure.report import FABRIC_FOR, Target
from bincurve.proofs import prove as proofs
from bincurve.proofs.subject import FAILED, Subject
from bincurve.tools.process import DEFAULT_TIMEOUT

TargetName = Annotated[str, typer.Option("--target", help=f"One of {', '.join(FABRIC_FOR)}.")]
Device = Annotated[
    str | None, typer.Option("--device", help="ecp5: 85k, 45k or 25k. ice40: hx8k, up5k or hx1k.")
]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**31 - 1, help="Of the placer.")]
Liberty = Annotated[Path | None, typer.Option("--liberty", metavar="FILE", help="For asic.")]


def report(
    path: CoreFolder,
    target: TargetName,
    device: Device = None,
    seed: Seed = 1,
    liberty: Liberty = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    plain_rams: Annotated[
        bool,
        typer.Option(
            "--plain-rams", help="For `stream` on ecp5: leave the RAMs' registers unused."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Synthesise the RTL, place and route it where an open tool can, and print the figures."""
    chosen = Target(target.lower(), device, seed, liberty, timeout, plain_rams)
    folder = arguments.open_folder(path)
    if folder.fabric != FABRIC_FOR[chosen.name]:
        advice = f"{chosen.name} suits a core generated with --fabric {FABRIC_FOR[chosen.name]}"
        output.print_problem("note", advice)
    with output.showing_progress():
        figures = reports.report(folder, chosen, by_unit=True)
    output.print_fields(figures, as_json)


def explore(
    curve: Annotated[str, typer.Option(help="A name, an OID, or a JSON or OpenSSL file.")],
    target: TargetName,
    path: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="For the results.")],
    max_luts: Annotated[int | None, typer.Option(min=1, help="Gate equivalents, for asic.")] = None,
    max_cycles: Annotated[int | None, typer.Option(min=1, help="The longest latency.")] = None,
    max_ffs: Annotated[int | None, typer.Option(min=1, help="The most flip-flops.")] = None,
    operation: Annotated[str, typer.Option(help="The one to rank by.")] = MULTIPLY.name,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="OPTION=VALUE", help="For every preset that has it; may repeat."
        ),
    ] = None,
    bus: Annotated[str | None, typer.Option(help="Measure each design on this bus.")] = None,
    include: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A folder of yours, for the table and plot; may repeat."),
    ] = None,
    device: Device = None,
    seed: Seed = 1,
    liberty: Liberty = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    jobs: Annotated[int | None, typer.Option(min=1, help="Local jobs at once.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Sweep the presets and their options, and print the command for the best fit."""
    chosen, limits = (
        Target(target.lower(), device, seed, liberty, timeout),
        Limits(max_luts, max_cycles, max_ffs),
    )
    wanted = Wanted(
        operations.operation(operation), arguments.options(assignments), bus and bus.lower()
    )
    parameters = curves.curve(curve)
    present.require_matplotlib()
    folders = included.open_folders(include or [], parameters, wanted)
    with output.showing_progress():
        found = search(parameters, chosen, limits, path, scheduler, jobs, wanted)
        found += [included.measured(folder, chosen, wanted) for folder in folders]
    in_cycles = chosen.name == "xc7"
    labels = ("cycles" if in_cycles else "microseconds", "gate equivalents" if liberty else "LUTs")
    # The papers' figures are for kP alone.
    theirs = present.published(parameters) if in_cycles and wanted.operation == MULTIPLY else []
    title = f"{wanted.operation.name} on {parameters}, {chosen.name}"
    lines = (max_cycles if in_cycles else None, max_luts)
    picture = present.plot(present.marks(found), theirs, title, labels, lines)
    write_whole(path / "results.csv", present.table(found, limits))
    write_whole(path / "plot.png", picture)

    summary: dict[str, object] = dict(Counter(candidate.status for candidate in found))
    summary |= {"table": str(path / "results.csv"), "plot": str(path / "plot.png")}
    if best := best_fit(found, limits):
        words = ["bincurve", "generate", "--curve", curve, "--preset", best.preset]
        for name, value in {**best.options, **best.shared}.items():
            words += ["--set", f"{name}={spell(value)}"]
        words += ["--bus", wanted.bus] if wanted.bus else []
        words += ["--fabric", FABRIC_FOR[chosen.name], "-o", "core"]
        summary |= {"best": best.label, "cycles": best.cycles, "area": best.area}
        summary["command"] = shlex.join(words)
    output.print_fields(summary, as_json)
    for candidate in (each for each in found if each.is_included and each.reason):
        if candidate.status == "failed":
            raise CheckFailed(f"{candidate.label} is not in the plot: {candidate.reason}")
        output.print_problem("note", f"{candidate.label}: {candidate.reason}")
    if not any(candidate.fits(limits) for candidate in found):
        raise CheckFailed(f"no measured design fits the limits; {path / 'results.csv'} says why")


def prove(path: CoreFolder, timeout: Timeout = DEFAULT_TIMEOUT, as_json: AsJson = False) -> None:
    """Run the formal proofs on the RTL."""
    with output.showing_progress():
        verdicts = proofs.prove(Subject(arguments.open_folder(path), timeout))
    failed = sum(verdict.status == FAILED for verdict in verdicts)
    if as_json:
        output.print_json(
            {"properties": [asdict(verdict) for verdict in verdicts], "failed": failed}
        )
    else:
        rows = [(verdict.status, verdict.property, verdict.detail) for verdict in verdicts]
        output.print_table(("status", "property", ""), rows)
    raise typer.Exit(1 if failed else 0)
