"""A core for a curve, from a preset and its options."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from bincurve.algebra.basis import in_basis
from bincurve.algebra.curve import Curve
from bincurve.backends.protocol import CoreRequest
from bincurve.catalogue import presets
from bincurve.catalogue.options import FABRICS, OPERATIONS_OPTION, PROTECTIONS, parse_operations
from bincurve.emit import folder
from bincurve.emit.spec import DEFAULT_NAME, Spec
from bincurve.emit.write import write_folder
from bincurve.errors import BadInput, Unschedulable, excerpt
from bincurve.formats import curves, text
from bincurve.interface.buses import BUSES, DEFAULT_BUS
from bincurve.interface.resets import RESETS, SYNCHRONOUS
from bincurve.interface.serial_frames import UART
from bincurve.tools import progress

_CurveLike = Curve | str | os.PathLike[str]

_MOST_TERMS = 5  # of a polynomial that is wired into the logic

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
        fabric: str | None = None,
        bus: str | None = None,
        reset: str = SYNCHRONOUS,
        name: str = DEFAULT_NAME,
        **options: object,
    ) -> None:
        several = curve if isinstance(curve, Sequence) and not isinstance(curve, str) else [curve]
        self._spec = specify(several, preset, options, fabric, name, bus, reset)

    @property
    def cycles(self) -> int | None:
        """The latency, as the manifest states it: None for a user's own or a loadable program."""
        return self._spec.core.cycles()

    def write(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the whole folder or nothing. `force` writes into one that holds other work."""
        write_folder(Path(path), folder.contents(self._spec), force=force, inputs=self._spec.inputs)


def specify(
    given: Sequence[_CurveLike],
    preset: str,
    options: Mapping[str, object],
    fabric: str | None = None,
    name: str = DEFAULT_NAME,
    bus: str | None = None,
    reset: str = SYNCHRONOUS,
) -> Spec:
    bus = None if bus is None else str(bus).lower()
    if bus not in (None, *BUSES, UART):
        raise BadInput(f"there is no bus {excerpt(bus)}; there are {', '.join([*BUSES, UART])}")
    if not (isinstance(name, str) and re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,63}", name)):
        raise BadInput(
            f"the name {excerpt(name)} cannot begin a module's name: use a letter, then at most "
            "63 letters, digits or underscores"
        )
    chosen, reset = presets.preset(preset), str(reset).lower()
    if reset not in RESETS:
        raise BadInput(f"there is no reset {excerpt(reset)}; there are {', '.join(RESETS)}")
    fabric = chosen.fabric if fabric is None else str(fabric).lower()
    if fabric not in FABRICS:
        raise BadInput(f"there is no fabric {excerpt(fabric)}; there are {', '.join(FABRICS)}")
    if chosen.loads_curves:
        bus = bus or DEFAULT_BUS
    if bus and chosen.has_streams:
        raise BadInput(f"the preset {chosen.name} has two AXI4-Stream ports, and takes no bus")
    if (bus or chosen.has_streams) and name.lower() in _NEEDED_HEADERS:
        raise BadInput(f"the driver's {name}.h would hide the C library's; choose another name")
    # A core on a bus comes with a driver that signs, so only the user can turn a protection off.
    protected = dict.fromkeys(PROTECTIONS, True) if bus else {}
    settings = chosen.configure({**protected, **options})
    if bus and settings.get("x-only"):
        raise BadInput("the driver of a core on a bus needs y, so it cannot have x-only")
    most = curves.MAX_LOADABLE if chosen.loads_curves else curves.MAX_PER_CORE
    if not 1 <= len(given) <= most:
        raise BadInput(f"this preset takes from 1 to {most} curves, not {len(given)}")
    found = tuple(curve if isinstance(curve, Curve) else curves.curve(curve) for curve in given)
    if repeated := [curve for index, curve in enumerate(found) if curve in found[:index]]:
        raise BadInput(f"the curve {repeated[0]} is given twice")
    for curve in found:
        if len(curve.poly or ()) > _MOST_TERMS and not chosen.loads_curves:
            raise BadInput(
                f"the field polynomial of {curve} has {len(curve.poly or ())} terms; give a "
                "trinomial or a pentanomial, or use the preset tiny"
            )
    progress.report("changing the basis")
    moved = [in_basis(curve, chosen.backend.basis) for curve in found]
    asked = {presets.option_name(option): value for option, value in options.items()}
    added, where_possible = parse_operations(asked.get(OPERATIONS_OPTION, ""))
    key_jobs = tuple(each for each in added if each.is_on_a_key)
    if key_jobs and not settings.get("keys"):
        raise BadInput(
            f"{key_jobs[0].name} works on a key slot: it needs the preset tiny or stream, and the "
            "option keys"
        )
    request = CoreRequest(
        curves=found,
        port_curves=tuple(curve for curve, _ in moved),
        conversions=tuple(conversion for _, conversion in moved),
        preset=chosen.name,
        options=settings,
        added=tuple(each for each in added if each not in key_jobs),
        key_jobs=key_jobs,
        where_possible=where_possible,
        fabric=fabric,
        name=name,
    )
    progress.report("scheduling")
    try:
        core = chosen.backend.build(request)
    except Unschedulable as error:
        raise Unschedulable(f"these options cannot be scheduled: {error}") from error
    named = [os.fspath(curve) for curve in given if not isinstance(curve, Curve)]
    named.append(str(settings.get("program", "")))
    inputs = tuple(Path(item).absolute() for item in named if text.is_file(item))
    return Spec(core, "apb" if bus == UART else bus, inputs, reset, is_serial=bus == UART)
