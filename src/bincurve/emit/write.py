"""Writes a folder whole or not at all, and destroys nothing that it did not write itself."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bincurve.errors import BadInput
from bincurve.formats import folder_state
from bincurve.formats.folder_state import FILE_NAME, WORK_PREFIX, State

Move = tuple[Path, Path]

_NAMES_SHOWN = 5
_SECONDS_TO_ABANDON = 5  # writing a folder takes milliseconds


def write_folder(
    path: Path, files: Mapping[str, bytes], *, force: bool, inputs: Collection[Path] = ()
) -> None:
    """`force` overwrites files of the same names. `inputs` are what the files were made from."""
    try:
        target = path.resolve()
        if target.exists() and not target.is_dir():
            raise BadInput(f"{path} is a file, not a folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        inside = (each.resolve() for each in inputs if each.resolve().is_relative_to(target))
        input_names = [each.relative_to(target).as_posix() for each in inside]
        spared = [name for name in input_names if name not in files]
        # One rename is the surest, but it would take the folder from under a shell that is in it.
        in_use = Path.cwd().is_relative_to(target) or target.is_mount()
        with _turn(target, keeps_folder=in_use or force or bool(spared)) as (work, in_place):
            state = folder_state.inspect(target) if target.exists() else State([], [], [])
            if not (state.is_untouched or force):
                raise BadInput(_why_not(path, state))
            _refuse_to_overwrite(input_names, target, files, state)
            _fill(work / "new", files)
            if in_place:
                stale = [name for name in state.unchanged if name not in (*files, *spared)]
                _move_all(_file_by_file(work, target, list(files), stale))
                _remove_empty_folders(target, stale)
            else:
                _move_all(_whole(work, target))
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInput(f"cannot write {path}: {getattr(error, 'strerror', error)}") from error


def _why_not(path: Path, state: State) -> str:
    findings = [
        f"{what}: {', '.join(names[:_NAMES_SHOWN])}{', ...' if names[_NAMES_SHOWN:] else ''}"
        for what, names in (("changed", state.changed), ("not bincurve's", state.added))
        if names
    ]
    return (
        f"{path} holds other work ({'; '.join(findings)}); choose another folder, or add --force, "
        "which overwrites the files that bincurve writes and keeps the rest"
    )


def _refuse_to_overwrite(
    input_names: Sequence[str], target: Path, files: Mapping[str, bytes], state: State
) -> None:
    for name in input_names:
        is_users = name in files and name not in state.unchanged
        if is_users and (target / name).read_bytes() != files[name]:
            raise BadInput(f"that would overwrite the input {target / name}; move it first")


@contextmanager
def _turn(target: Path, *, keeps_folder: bool) -> Iterator[tuple[Path, bool]]:
    """Gives a work folder, and whether the target's files are to be replaced one by one.

    A run that keeps the folder works inside it, since its parent may be read-only. A run that
    replaces the folder works beside it, and so must wait for its turn inside it as well.
    """
    with ExitStack() as turns:
        in_place = keeps_folder and target.exists()
        if not in_place:
            work = turns.enter_context(_work_folder(target.parent, target.name))
            in_place = keeps_folder and target.exists()  # the run before may have made it
        if in_place:
            work = turns.enter_context(_work_folder(target, target.name))
        elif target.exists():
            turns.enter_context(_work_folder(target, target.name))
        yield work, in_place


@contextmanager
def _work_folder(parent: Path, target_name: str) -> Iterator[Path]:
    """Runs for one target take turns, since only one of them can make this folder.

    The work goes into a folder of a random name inside it. So a run that was wrongly given up for
    dead finds its files gone, and fails; it never moves half of them, or another run's.
    """
    turn = parent / (WORK_PREFIX + hashlib.sha256(os.fsencode(target_name)).hexdigest()[:16])
    waiting_since = time.monotonic()
    while True:
        # The parent is missing for a moment while another run replaces it.
        with suppress(FileExistsError, FileNotFoundError):
            turn.mkdir()
            break
        if time.monotonic() - waiting_since > _SECONDS_TO_ABANDON:
            shutil.rmtree(turn)
        time.sleep(0.01)
    work = Path(tempfile.mkdtemp(dir=turn))
    try:
        yield work
    finally:
        # If the work folder is gone, the turn went with it, and one of that name is another run's.
        if work.exists():
            shutil.rmtree(work, ignore_errors=True)
            with suppress(OSError):
                turn.rmdir()


def _fill(folder: Path, files: Mapping[str, bytes]) -> None:
    """It makes each folder once, so that it fails if one is taken away meanwhile."""
    for relative in sorted({parent for name in files for parent in Path(name).parents}):
        (folder / relative).mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)


def _whole(work: Path, target: Path) -> list[Move]:
    if not target.exists():
        return [(work / "new", target)]
    shutil.copymode(target, work / "new")
    return [(target, work / "old"), (work / "new", target)]


def _file_by_file(work: Path, target: Path, names: Sequence[str], stale: list[str]) -> list[Move]:
    """The manifest goes first and comes last, so that half a folder is never taken for whole."""
    for place in (target / name for name in names):
        parent = place.parent
        if parent.is_symlink() or parent.is_file() or (place.is_dir() and not place.is_symlink()):
            raise BadInput(f"cannot write {place}: something of another kind is in its way")
    order = sorted(names, key=lambda name: name != FILE_NAME)
    leaving = [n for n in (*order, *stale) if (target / n).exists() or (target / n).is_symlink()]
    moves = [(target / name, work / "old" / name) for name in leaving]
    return moves + [(work / "new" / name, target / name) for name in reversed(order)]


def _move_all(moves: Sequence[Move]) -> None:
    done: list[Move] = []
    try:
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.rename(destination)
            done.append((source, destination))
    except BaseException:
        for source, destination in reversed(done):
            destination.rename(source)
        raise


def _remove_empty_folders(target: Path, removed: Sequence[str]) -> None:
    for folder in {(target / name).parent for name in removed} - {target}:
        if not any(folder.iterdir()):
            folder.rmdir()
