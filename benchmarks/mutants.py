"""Mutates a core's RTL with Yosys, and counts what `verify` catches, and then `prove`.

A survivor is harmless if it is proved equivalent to the original, or else if it gives the same
answer to every request: the field is small enough to try them all.
"""

import re
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from functools import cache as remembered
from pathlib import Path

from benchmarks.equivalence import is_proved_equivalent
from bincurve.errors import CheckFailed
from bincurve.formats import manifest
from bincurve.interface.buses import BUSES
from bincurve.proofs.prove import prove
from bincurve.proofs.subject import FAILED, Subject
from bincurve.simulation.core import Simulation
from bincurve.simulation.requests import Reply, Request
from bincurve.simulation.verify import verify

_UNMUTATED = 0
# Change it after teaching a check to catch a survivor, or the figures flatter that check.
_SEED = 2


def _passes(folder: manifest.Folder) -> bool:
    try:
        return not verify(folder).failures
    except CheckFailed:
        return False


def _is_proved(subject: Subject) -> bool:
    try:
        return all(verdict.status != FAILED for verdict in prove(subject))
    except CheckFailed:
        return False


def _every_input(folder: manifest.Folder) -> list[Request]:
    """Every scalar on every point of the curve, and every other point."""
    (on,) = folder.curves
    size = range(1 << folder.m)
    return [
        Request(on, k, (x, y))
        for x in size
        for y in size
        for k in (size if (x, y) in on.curve._group else [x ^ y])
    ]


def _wrapper(module: str, inputs: dict[str, int], outputs: dict[str, int], choice: Path) -> str:
    """All mutants share one simulator, which reads its choice as it starts."""
    header = [f"input [{width - 1}:0] {port}" for port, width in inputs.items()]
    header += [f"output [{width - 1}:0] {port}" for port, width in outputs.items()]
    return f"""
module mutated ({", ".join(header)});
  logic [15:0] choice[1];
  initial $readmemh("{choice}", choice);
  {module} inner (.mutant(choice[0]), .*);
endmodule
"""


def _with_mutants(folder: manifest.Folder, text: str, scratch: Path) -> manifest.Folder:
    inputs, outputs = folder.ports_of(folder.top)
    if folder.bus:
        shutil.copytree(folder.path / "driver", scratch / "driver")
    (scratch / "all.sv").write_text(
        text + _wrapper(folder.top, inputs, outputs, scratch / "choice")
    )
    core = folder.core if folder.bus else "mutated"
    return replace(folder, path=scratch, sources=("all.sv",), core=core, top="mutated")


def campaign(path: Path, count: int) -> tuple[Counter[str], list[str]]:
    """How many each check caught, how many are harmless, and the mutations that are neither.

    With a bus, only the wrapper is mutated. Requests are not all of its inputs, so only a proof
    makes one of its mutants harmless.
    """
    folder = manifest.load(path)
    subject = Subject(folder)
    elaborated = subject.elaborate(folder.top)
    wrapper = ("top", "registers", BUSES[folder.bus].module) if folder.bus else ()
    # A memory's initial contents must be constants, so no mutant of them can be chosen at run time.
    where = " ".join(f"{folder.name}_{module}" for module in wrapper) or "t:$meminit* %n"
    drawing = f"mutate -list {count} -seed {_SEED} -ctrl mutant 16 1 -o mutations {where}"
    listing = [*elaborated, drawing]
    mutations = (subject.run(listing, ["mutations"]) / "mutations").read_text().splitlines()
    script = [*elaborated, *mutations, "write_verilog -noattr all.v"]
    text = (subject.run(script, ["all.v"]) / "all.v").read_text()
    caught: Counter[str] = Counter()
    survivors = []
    with tempfile.TemporaryDirectory() as scratch:
        mutated, choice = _with_mutants(folder, text, Path(scratch)), Path(scratch, "choice")

        def choose(number: int) -> manifest.Folder:
            choice.write_text(f"{number:x}\n")
            return mutated

        @remembered
        def every_answer(number: int) -> list[Reply]:
            return list(Simulation(choose(number))._run(_every_input(folder)))

        assert _passes(choose(_UNMUTATED)), "the core must pass with no mutation"
        assert _is_proved(subject), "the core must be proved with no mutation"
        for number, mutation in enumerate(mutations, 1):
            alone = re.sub(r" -ctrl \S+ \S+ \S+", "", mutation)
            changed = replace(subject, changes=[alone])
            if not _passes(choose(number)):
                caught["verify"] += 1
            elif not _is_proved(changed):
                caught["prove"] += 1
            elif is_proved_equivalent(changed) or (
                not folder.bus and every_answer(number) == every_answer(_UNMUTATED)
            ):
                caught["harmless"] += 1
            else:
                survivors.append(alone)
    return caught, survivors
