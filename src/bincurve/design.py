"""A core for a curve, from a preset and its options."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from bincurve.algebra.basis import NORMAL, POLYNOMIAL, in_basis
from bincurve.algebra.curve import Curve
from bincurve.arch import core, presets, processor
from bincurve.arch.options import FABRICS
from bincurve.asm import source
from bincurve.emit import folder
from bincurve.emit.spec import DEFAULT_NAME, PROGRAM_SOURCE, Spec
from bincurve.emit.write import write_folder
from bincurve.errors import BadInput, excerpt
from bincurve.formats import curves, text
from bincurve.formats.manifest import Folder
from bincurve.interface.buses import BUSES
from bincurve.tools import progress

_CurveLike = Curve | str | os.PathLike[str]

# The driver includes the first two, and the C library's own stdint.h may include the third.
_NEEDED_HEADERS = ("stddef", "stdint", "features")


class Design:
    """A scheduled and checked core, for one curve or a list of them.

    Hyphens in option names become underscores.
    """

    def __init__(
        self,
        curve: _CurveLike | Sequence[_CurveLike],
        preset: str = presets.DEFAULT,
        *,
        fabric: str = FABRICS[0],
        bus: str | None = None,
        name: str = DEFAULT_NAME,
        **options: object,
    ) -> None:
        several = curve if isinstance(curve, Sequence) and not isinstance(curve, str) else [curve]
        self._spec = specify(several, preset, options, fabric, name, bus)

    @property
    def cycles(self) -> int | None:
        """The latency, as the manifest states it: None for a user's own or a loadable program."""
        return self._spec.cycles

    def write(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the whole folder or nothing. `force` writes into one that holds other work."""
        write_folder(Path(path), folder.contents(self._spec), force=force, inputs=self._spec.inputs)


def specify(
    given: Sequence[_CurveLike],
    preset: str,
    options: Mapping[str, object],
    fabric: str = FABRICS[0],
    name: str = DEFAULT_NAME,
    bus: str | None = None,
) -> Spec:
    bus = None if bus is None else str(bus).lower()
    if bus not in (None, *BUSES):
        raise BadInput(f"there is no bus {excerpt(bus)}; there are {', '.join(BUSES)}")
    if not (isinstance(name, str) and re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,63}", name)):
        raise BadInput(
            f"the name {excerpt(name)} cannot begin a module's name: use a letter, then at most "
            "63 letters, digits or underscores"
        )
    if bus and name.lower() in _NEEDED_HEADERS:
        raise BadInput(f"the driver's {name}.h would hide the C library's; choose another name")
    fabric = str(fabric).lower()
    if fabric not in FABRICS:
        raise BadInput(f"there is no fabric {excerpt(fabric)}; there are {', '.join(FABRICS)}")
    chosen = presets.preset(preset)
    # The bus's abort command promises a wipe, so only the user can turn that off.
    settings = chosen.configure({"wipe": True, **options} if bus else options)
    if not 1 <= len(given) <= curves.MAX_PER_CORE:
        raise BadInput(f"a core holds from 1 to {curves.MAX_PER_CORE} curves, not {len(given)}")
    found = tuple(curve if isinstance(curve, Curve) else curves.curve(curve) for curve in given)
    if repeated := [curve for index, curve in enumerate(found) if curve in found[:index]]:
        raise BadInput(f"the curve {repeated[0]} is given twice")
    is_processor = chosen.family == presets.PROCESSOR
    progress.report("changing the basis")
    moved = [in_basis(curve, NORMAL if is_processor else POLYNOMIAL) for curve in found]
    at_ports = tuple(curve for curve, _ in moved)
    progress.report("scheduling")
    built = (
        processor.build(at_ports, settings)
        if is_processor
        else core.build(chosen.family, at_ports, settings, fabric)
    )
    conversions = tuple(conversion for _, conversion in moved)
    named = [
        item for item in (*given, settings.get("program")) if isinstance(item, str | os.PathLike)
    ]
    inputs = tuple(Path(item).absolute() for item in named if text.is_file(os.fspath(item)))
    return Spec(found, at_ports, conversions, chosen, settings, fabric, bus, name, built, inputs)


def specify_again(stored: Folder, curve: str | None, changes: Mapping[str, object]) -> Spec:
    """A generated folder's request, perhaps with another curve or other options."""
    options = dict(stored.options)
    if "program" in options:
        # The folder's own text counts, even where a later release has changed that built-in.
        path, name = stored.locate(PROGRAM_SOURCE), options["program"]
        unchanged = (
            name in source.BUILT_IN and source.load(name).text == source.load(str(path)).text
        )
        options["program"] = name if unchanged else path
    given: list[_CurveLike] = [curve] if curve else [on.curve for on in stored.curves]
    return specify(
        given, stored.preset, options | dict(changes), stored.fabric, stored.name, stored.bus
    )
