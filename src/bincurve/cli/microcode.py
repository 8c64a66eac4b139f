"""Commands for the microcoded processor's software."""

from pathlib import Path
from typing import Annotated

import typer

from bincurve import microcode
from bincurve.backends.processor import source
from bincurve.backends.processor.image import is_hex_file
from bincurve.cli import arguments, output
from bincurve.cli.arguments import (
    AsJson,
    Assignments,
    CoreFolder,
    Force,
    MaxCycles,
    PointText,
    ScalarText,
    Timeout,
)
from bincurve.design import specify
from bincurve.emit.spec import Spec
from bincurve.errors import BadInput
from bincurve.formats import manifest, operands
from bincurve.interface.ports import INFINITY, OK
from bincurve.tools.process import DEFAULT_TIMEOUT

_CURVE = typer.Option("--curve", help="The curve, for its constants and its field.")


def asm(
    program: Annotated[str, typer.Argument(help="An assembly or hex file, or a built-in name.")],
    curve: Annotated[str | None, _CURVE] = None,
    assignments: Assignments = None,
    path: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write a hex file.")
    ] = None,
    disassemble: Annotated[
        bool, typer.Option("--disassemble", help="Print assembly in place of the listing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Assemble microcode, and print its listing."""
    with output.showing_progress():
        image = microcode.assemble(program, curve, arguments.options(assignments))
    if path:
        arguments.check_output(path, "a hex file of microcode", is_hex_file, (program, curve))
        path.write_text(image.hex_file())
    if as_json:
        output.print_json(
            {"words": [f"{word:04x}" for word in image.words], "labels": image.labels}
        )
    else:
        print(image.disassembly() if disassemble else image.listing(), end="")


def trace(
    program: Annotated[str, typer.Argument(help="A program, or a generated folder.")],
    scalar: ScalarText,
    point: PointText = None,
    curve: Annotated[str | None, _CURVE] = None,
    assignments: Assignments = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show every instruction.")] = False,
    at: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Show the registers there.")
    ] = None,
    max_cycles: MaxCycles = None,
    as_json: AsJson = False,
) -> None:
    """Run microcode on a cycle-exact model, and print its instruction profile."""
    with output.showing_progress():
        spec = _design_for(program, curve, arguments.options(assignments))
    core, own = microcode.processor_of(spec), spec.curves[0]
    k = operands.scalar(scalar, own)
    given = operands.checked(own, k, None if point is None else operands.point(point, own))
    traced, shown = microcode.Trace(core, k, given), []
    limit = max_cycles or manifest.default_max_cycles(own.m)
    for moment in traced.run(limit, at or (), every_step=steps):
        if as_json:
            shown.append({key: getattr(moment, key) for key in ("cycle", "address", "registers")})
        else:
            _print_moment(moment)
    result, fields = traced.result, output.result_fields(traced.result, own.m)
    if as_json:
        output.print_json(fields | {"profile": traced.profile, "trace": shown})
    else:
        output.print_fields(fields, as_json=False)
        shares = [
            (name, n, f"{n / (result.cycles or 1):.2%}") for name, n in traced.profile.items()
        ]
        output.print_table(("instruction", "cycles", "share"), shares)
    raise typer.Exit(0 if result.status in (OK, INFINITY) else 1)


def _design_for(program: str, curve: str | None, options: dict[str, str]) -> Spec:
    if Path(program).is_dir() and program not in source.BUILT_IN:
        return microcode.specify_again(arguments.open_folder(Path(program)), curve, options)
    if curve is None:
        raise BadInput("give the curve with --curve, or trace a generated folder")
    return specify([curve], microcode.PRESET, options | {"program": program})


def _print_moment(moment: microcode.Moment) -> None:
    for name, value in moment.registers.items():
        print(f"{name:>24} = {value}")
    line = f"{moment.cycle:>8}  {moment.address:03x}  {moment.instruction:<22}{moment.line}"
    print(line.rstrip())


def patch(
    path: CoreFolder,
    new_path: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The new folder.")
    ],
    program: Annotated[str | None, typer.Option(help="The new program.")] = None,
    curve: Annotated[str | None, typer.Option(help="A new curve over the same field.")] = None,
    pcf: Annotated[Path | None, typer.Option(metavar="FILE", help="The board's pins.")] = None,
    device: Annotated[str | None, typer.Option(help="hx8k (the default), up5k or hx1k.")] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Put a new program and curve into a routed iCE40 bitstream, without routing it again."""
    old, wanted = arguments.open_folder(path), microcode.Patch(program, curve, device, pcf)
    with output.showing_progress():
        spec = microcode.patch(old, new_path, wanted, timeout, force=force)
    summary = {"folder": str(new_path), "bitstream": str(new_path / "ice40/bitstream.bin")}
    output.print_fields(summary | {"cycles": spec.core.cycles()}, as_json)
