"""Arguments that several commands share."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from bincurve.cli import output
from bincurve.errors import BadInput, excerpt
from bincurve.formats import manifest, text
from bincurve.formats.manifest_record import MAX_CYCLES
from bincurve.interface.operations import OPERATIONS

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
CoreFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A generated folder.")]
ChosenCurve = Annotated[
    str | None, typer.Option("--curve", help="Which curve, on a core that has several.")
]
ScalarText = Annotated[
    str, typer.Option("--scalar", metavar="K", help="Hex, or a private key file.")
]
PointText = Annotated[
    str | None,
    typer.Option(
        "--point",
        metavar="P",
        help="X,Y in hex, a SEC 1 encoding, or a public key file. Default: the base point.",
    ),
]
MaxCycles = Annotated[
    int | None,
    typer.Option("--max-cycles", min=1, max=MAX_CYCLES, help="Stop a request that takes longer."),
]
LoadedProgram = Annotated[
    str | None, typer.Option("--program", help="Microcode to load first, on a loadable core.")
]
Port = Annotated[
    str | None,
    typer.Option(
        "--port", metavar="DEVICE", help="A board's serial port, in place of a simulation."
    ),
]
Timeout = Annotated[
    float, typer.Option("--timeout", min=0.001, max=1e6, help="Seconds that one design may take.")
]
Force = Annotated[bool, typer.Option("--force", help="Write into a folder that holds other work.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPTION=VALUE", help="An option of the preset; may repeat."),
]


def options(assignments: list[str] | None) -> dict[str, str]:
    parsed = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise BadInput(f"--set takes OPTION=VALUE, not {excerpt(assignment)}")
        parsed[name] = value
    return parsed


class DiscreetCommand(TyperCommand):
    """A command that takes a scalar. Typer's own usage errors would repeat pieces of it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if any(re.match("--scalar[^=]", argument) for argument in args):
            raise BadInput("put a space between --scalar and its value")
        for value, following in pairwise(args):
            is_number = text.hex_digits(following) and following.lower() not in OPERATIONS
            is_second_piece = is_number and text.hex_digits(value.removeprefix("--scalar="))
            if is_second_piece and not Path(following).exists():
                raise BadInput("a number seems to be in several pieces; put quotes around it")
        ctx.allow_extra_args = True
        if super().parse_args(ctx, args):
            raise BadInput("there are too many arguments; a scalar goes after --scalar")
        return []


def open_folder(path: Path) -> manifest.Folder:
    if not path.exists() and text.hex_digits(str(path)):
        raise BadInput("there is a number in place of the folder; a scalar goes after --scalar")
    folder = manifest.load(path)
    for note in folder.notes:
        output.print_problem("note", note)
    return folder


def check_output(
    path: Path, kind: str, is_of_kind: Callable[[str], bool], inputs: Iterable[str | None] = ()
) -> None:
    """An output may replace only an earlier file of its own kind, and never an input."""
    try:
        if path.is_file() and path.stat().st_size:
            if any(given and text.is_file(given) and path.samefile(given) for given in inputs):
                raise BadInput(f"that would overwrite the input {path}")
            with path.open("rb") as file:
                if not is_of_kind(text.decode(file.read(200))):
                    raise BadInput(f"that would overwrite {path}, which is not {kind}")
        if not path.is_fifo():
            path.open("a").close()
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error
