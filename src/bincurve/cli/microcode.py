"""Commands for the microcoded processor's software."""

from pathlib import Path
from typing import Annotated

import typer

from bincurve.algebra import catalogue
from bincurve.algebra.basis import NORMAL, in_basis
from bincurve.arch import presets, processor
from bincurve.asm import source
from bincurve.asm.image import Image, instruction, is_hex_file
from bincurve.asm.model import Model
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
from bincurve.design import specify, specify_again
from bincurve.emit import folder
from bincurve.emit.spec import Spec
from bincurve.emit.write import write_folder
from bincurve.errors import BadInput, excerpt
from bincurve.formats import curves, manifest, operands
from bincurve.formats.text import octet_hex
from bincurve.interface.ports import INFINITY, OK, STATUSES
from bincurve.measure import bitstream
from bincurve.tools.process import DEFAULT_TIMEOUT

_PRESET = "microcoded"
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
    settings = presets.preset(_PRESET).configure(arguments.options(assignments))
    normal = None if curve is None else in_basis(curves.curve(curve), NORMAL)[0]
    image = source.load(program).image(processor.target(normal, settings) if normal else None)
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
    spec = _processor_for(program, curve, arguments.options(assignments))
    core, own, (conversion,) = spec.core, spec.curves[0], spec.conversions
    if not isinstance(core, processor.Processor):
        raise BadInput(f"{program} holds the preset {spec.preset.name}, which has no microcode")
    k = operands.scalar(scalar, own)
    x, y = operands.checked(own, k, None if point is None else operands.point(point, own))
    if conversion:
        x, y = conversion.to_ports(x), conversion.to_ports(y)
    model = Model(core.hardware, core.image.words, k, (x, y), entropy=0)
    stops = {_address_of(label, core.image): label for label in at or ()}
    shown = _run(
        model, core.image, steps, stops, max_cycles or manifest.default_max_cycles(own.m), as_json
    )

    status = STATUSES[model.status]
    result: dict[str, object] = {"status": status, "x": None, "y": None, "cycles": model.cycles}
    for axis, value in zip("xy", model.result, strict=True):
        if status == OK and value is not None:
            result[axis] = octet_hex(conversion.from_ports(value) if conversion else value, own.m)
    profile = {"load": core.hardware.load_cycles, **dict(model.profile.most_common())}
    if as_json:
        output.print_json(result | {"profile": profile, "trace": shown})
    else:
        output.print_fields(result, as_json=False)
        shares = [(name, n, f"{n / model.cycles:.2%}") for name, n in profile.items()]
        output.print_table(("instruction", "cycles", "share"), shares)
    raise typer.Exit(0 if status in (OK, INFINITY) else 1)


def _processor_for(program: str, curve: str | None, options: dict[str, str]) -> Spec:
    if Path(program).is_dir() and program not in source.BUILT_IN:
        return specify_again(arguments.open_folder(Path(program)), curve, options)
    if curve is None:
        raise BadInput("give the curve with --curve, or trace a generated folder")
    return specify([curve], _PRESET, options | {"program": program})


def _address_of(label: str, image: Image) -> int:
    if label.lower() not in image.labels:
        raise BadInput(f"there is no label {excerpt(label)}; there are {', '.join(image.labels)}")
    return image.labels[label.lower()]


def _run(
    model: Model, image: Image, steps: bool, stops: dict[int, str], limit: int, as_json: bool
) -> list[dict[str, object]]:
    """At a stop it shows all registers; at a step, those that the last instruction changed."""
    shown: list[dict[str, object]] = []
    before: list[int | None] = [None] * len(model.registers)
    for address in model.run(limit):
        if not steps and address not in stops:
            continue
        registers = {
            image.register_names.get(index, f"r{index}"): f"{value:x}"
            for index, value in enumerate(model.registers)
            if address in stops or value != before[index]
        }
        before = list(model.registers)
        word = instruction(image.words[address]) if address < len(image.words) else "no instruction"
        if as_json:
            shown.append({"cycle": model.cycles, "address": address, "registers": registers})
            continue
        for name, value in registers.items():
            print(f"{name:>24} = {value}")
        print(
            f"{model.cycles:>8}  {address:03x}  {word:<22}{image.lines.get(address, '')}".rstrip()
        )
    return shown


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
    old = arguments.open_folder(path)
    if old.preset != _PRESET or old.options.get("loadable") or old.fabric == "gates":
        raise BadInput("patch needs a microcoded core for an FPGA, with loadable=false")
    if new_path.resolve() == path.resolve():
        raise BadInput(f"that would overwrite the input {path}; choose another folder")
    # The store keeps its size, or the logic around it would change.
    size = specify_again(old, None, {}).processor
    assert size
    changes = {"store": size.hardware.store, **({"program": program} if program else {})}
    spec = specify_again(old, curve, changes)
    assert spec.processor
    if catalogue.field_row(spec.port_curves[0]) != old.curves[0].port_field_row or spec.m != old.m:
        raise BadInput(f"{spec.curves[0]} is not over the field of {old.curves[0].curve}")
    fresh = {name: data for name, data in folder.contents(spec).items() if name.startswith("rtl/")}
    if bitstream.logic_of(fresh) != bitstream.logic_of(old.rtl()):
        raise BadInput(f"the RTL in {path} was edited, or is another release's; generate it again")
    with output.showing_progress():
        routed = bitstream.patched(old, spec.processor.whole_store, device, pcf, timeout)
    inputs = [*spec.inputs, *([pcf] if pcf else [])]
    write_folder(new_path, folder.contents(spec, routed), force=force, inputs=inputs)
    summary = {"folder": str(new_path), "bitstream": str(new_path / "ice40/bitstream.bin")}
    output.print_fields(summary | {"cycles": spec.cycles}, as_json)
