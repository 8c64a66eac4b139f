"""The command that builds a board's bitstream."""

import shlex
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bincurve.cli import arguments, output
from bincurve.cli.arguments import AsJson, CoreFolder, Timeout
from bincurve.errors import BadInput
from bincurve.host import board_build, boards, secret_file
from bincurve.tools import process

_WARNING = (
    "whoever can read the bitstream, or the board's flash, has the secret and every derived key"
)


def _is_a_bitstream(path: Path) -> bool:
    """Lattice's begin with these two bytes, and Gowin's are lines of binary digits."""
    with path.open("rb") as file:
        return file.read(16).startswith((b"\xff\x00", b"1" * 16))


def bitstream(
    path: CoreFolder,
    board_name: Annotated[str, typer.Option("--board", help=f"{', '.join(boards.BOARDS)}.")],
    file: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The bitstream.")],
    secret_path: Annotated[
        Path | None,
        typer.Option("--secret", metavar="FILE", help="Has secret_i. Default: FILE.secret."),
    ] = None,
    device: Annotated[str | None, typer.Option(help="A ULX3S's: 85k, 45k, 25k or 12k.")] = None,
    timeout: Timeout = process.DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Build a core with a serial line for a board, and print the command that loads it."""
    folder, board = arguments.open_folder(path), boards.board(board_name)
    device = board_build.device_for(folder, board, device)
    if file.exists() and not (file.is_file() and _is_a_bitstream(file)):
        raise BadInput(f"that would overwrite {file}, which is not a bitstream")
    if not file.parent.is_dir():
        raise BadInput(f"cannot write {file}: there is no folder {file.parent}")
    summary: dict[str, object] = {"bitstream": str(file)}
    secret = 0
    if folder.interface.key_slots:
        kept = secret_path or file.with_name(f"{file.name}.secret")
        is_new = not (secret_path or kept.exists())
        secret = secret_file.create(kept) if is_new else secret_file.read(kept)
        summary["secret"] = str(kept)
        output.print_problem("note", f"{'a new' if is_new else 'the'} secret is in {kept}; keep it")
        output.print_problem("warning", _WARNING)
    elif secret_path:
        raise BadInput("this core has no key slots, and so takes no secret")
    with output.showing_progress(), tempfile.TemporaryDirectory() as private:
        summary |= board_build.build(folder, board, device, secret, Path(private), timeout)
        # Such a file is readable by its owner alone, and takes the old one's place in one step.
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as new:
            new.write(Path(private, boards.BITSTREAM).read_bytes())
        Path(new.name).replace(file)
    loader = ["openFPGALoader", "-b", board.loader_name or board.name]
    if board.file_type:
        loader += ["--file-type", board.file_type]
    output.print_fields(summary | {"load": shlex.join([*loader, str(file)])}, as_json)
