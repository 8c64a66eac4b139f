"""Users' own folders, as rows of a sweep."""

from collections.abc import Sequence
from pathlib import Path

from bincurve.algebra.curve import Curve
from bincurve.catalogue.options import PROTECTIONS
from bincurve.catalogue.presets import DEFAULT, PRESETS
from bincurve.errors import BadInput, BincurveError, ToolMissing
from bincurve.explore.search import Candidate, Wanted
from bincurve.formats import manifest
from bincurve.formats.manifest import Folder
from bincurve.measure.report import FABRIC_FOR, Target, report
from bincurve.simulation.verify import verify
from bincurve.tools import progress

_RANDOM_CASES = 4


def open_folders(paths: Sequence[Path], curve: Curve, wanted: Wanted) -> list[Folder]:
    """Refuses one that cannot be compared, before anything slow has begun."""
    folders = {}
    for path in paths:
        folder = manifest.load(path)
        if [on.curve for on in folder.curves] != [curve]:
            its_curves = " and ".join(str(on.curve) for on in folder.curves)
            raise BadInput(f"{path} was generated for {its_curves}, but the sweep is for {curve}")
        if wanted.operation not in folder.operations:
            raise BadInput(f"{path} does not have the operation {wanted.operation.name}")
        folders[path.resolve()] = folder
    return list(folders.values())


def measured(folder: Folder, target: Target, wanted: Wanted) -> Candidate:
    """Its RTL may have been edited, so it gets a place in the plot only if it passes `verify`."""
    progress.report(f"measuring {folder.path}")
    # The slash keeps a folder named after a preset apart from that preset.
    candidate = Candidate(f"{folder.path}/", {}, operation=wanted.operation, is_included=True)
    try:
        if failures := verify(folder, random_cases=_RANDOM_CASES).failures:
            candidate.status, candidate.reason = "failed", f"it fails `verify`: {failures[0]}"
        else:
            candidate.figures = report(folder, target)
            candidate.status, candidate.reason = "measured", _differences(folder, target, wanted)
    except ToolMissing:
        raise
    except BincurveError as error:
        candidate.status, candidate.reason = "failed", str(error)
    return candidate


def _differences(folder: Folder, target: Target, wanted: Wanted) -> str:
    """What makes it unlike the designs of the sweep."""
    preset = PRESETS[DEFAULT]
    of_sweep = {**preset.defaults, **wanted.options_for(preset)}
    differing = [
        name for name in PROTECTIONS if bool(folder.options.get(name)) != bool(of_sweep[name])
    ]
    if folder.interface.has_wide_ports and folder.bus != wanted.bus:
        differing.append("bus")
    if folder.fabric != FABRIC_FOR[target.name]:
        differing.append("fabric")
    return f"it differs from the other designs in {', '.join(differing)}" if differing else ""
