"""Runs every proof on a folder's RTL."""

from bincurve.interface.host import PortKind
from bincurve.proofs import (
    arithmetic,
    asynchronous_reset,
    design,
    engine,
    key_paths,
    safety,
    secrecy,
    streams,
    timing,
)
from bincurve.proofs.subject import FAILED, PROVED, Subject, Verdict

_AS_DESCRIBED = "the RTL has the manifest's ports and arithmetic units"


def prove(subject: Subject) -> list[Verdict]:
    found = design.survey(subject)
    # The other proofs would leave out whatever the manifest does not describe.
    if found.port_problems:
        return [Verdict(_AS_DESCRIBED, FAILED, "; ".join(found.port_problems))]
    missing = "; ".join(found.missing_units)
    verdicts = [
        Verdict(_AS_DESCRIBED, FAILED if missing else PROVED, missing),
        *arithmetic.verdicts(subject, found.units),
        *secrecy.verdicts(subject),
    ]
    if subject.folder.asynchronous_top:
        verdicts.append(asynchronous_reset.verdict(subject))
    if subject.folder.interface.key_slots:
        verdicts.append(key_paths.verdict(subject))
    if subject.folder.interface.kind is PortKind.SLOT:
        return [*verdicts, *engine.verdicts(subject)]
    if subject.folder.interface.kind is PortKind.STREAM:
        return [*verdicts, *streams.verdicts(subject, found.instances)]
    return [*verdicts, *safety.verdicts(subject), *timing.verdicts(subject, found.units)]
