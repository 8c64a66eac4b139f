"""Proves reset, termination and constant time, from every state that a core can reach."""

from collections.abc import Iterator, Sequence

from bincurve.formats.manifest import Folder
from bincurve.interface import registers as regmap
from bincurve.proofs import ternary
from bincurve.proofs.design import Unit
from bincurve.proofs.gates import TO_GATES, Gates
from bincurve.proofs.handshake_search import (
    DRIVEN,
    HANDSHAKE,
    MULTIPLIER_CONTROLS,
    Rule,
    Search,
)
from bincurve.proofs.subject import (
    DOES_NOT_HOLD,
    FAILED,
    KEY_DEPENDENT,
    NOT_PROVED,
    PROVED,
    Subject,
    Verdict,
)
from bincurve.simulation.core import Simulation
from bincurve.simulation.requests import Request
from bincurve.tools import progress, yosys

_TITLES = {
    Rule.RESET: "reset leads to idle from any state",
    Rule.ENDS: "every request is taken once, in time, and ends",
    Rule.CONSTANT_TIME: "no operand influences when out_valid_o rises",
    Rule.MULTIPLIER_USE: "the serial multiplier is used as its proof assumes",
}


def verdicts(subject: Subject, units: Sequence[Unit]) -> Iterator[Verdict]:
    folder = subject.folder
    progress.report("proving the timing")
    multiplier = next((unit for unit in units if unit.is_serial), None)
    netlist = _handshake_logic(subject, multiplier)
    driven = [port for port in DRIVEN if port in folder.ports]
    with ternary.simulating(netlist, driven, netlist.outputs) as circuit:
        search = Search(folder, circuit, multiplier)
        search.explore()
    broken = dict(search.violations)
    rules = [rule for rule in Rule if multiplier or rule is not Rule.MULTIPLIER_USE]
    if Rule.CONSTANT_TIME in broken and not folder.constant_time and not search.work:
        yield from _where_time_may_vary(folder, rules, broken)
        return
    if not broken and (wrong := next(_wrong_latencies(folder, search), None)):
        broken[Rule.ENDS] = wrong
    # The search does not go on from a state that breaks a rule of the handshake.
    incomplete = any(rule is not Rule.MULTIPLIER_USE for rule in broken)
    latencies = " or ".join(str(n) for on in folder.curves for n in on.latencies.values() if n)
    for rule in rules:
        if rule in broken:
            yield Verdict(_TITLES[rule], FAILED, broken[rule])
        elif incomplete:
            yield Verdict(_TITLES[rule], NOT_PROVED, "it rests on a property that failed")
        else:
            timed = rule is Rule.CONSTANT_TIME and latencies
            yield Verdict(_TITLES[rule], PROVED, f"{latencies} cycles" if timed else "")


def _handshake_logic(subject: Subject, multiplier: Unit | None) -> Gates:
    """All that can reach the handshake, or the controls of a serial multiplier."""
    folder = subject.folder
    data = [port for port in folder.ports if port.endswith("_o") and port not in HANDSHAKE]
    script = [
        *subject.elaborate(folder.top),
        f"hierarchy -top {folder.core}",
        *(f"delete -output {folder.core}/{port}" for port in data),
        *yosys.FLATTEN_ALL,
        f"cd {folder.core}",
    ]
    for port in MULTIPLIER_CONTROLS if multiplier else ():
        assert multiplier
        if port in multiplier.ports:
            script += [f"rename {multiplier.path}.{port} multiplier.{port}"]
            script += [f"expose w:multiplier.{port}"]
    return Gates(subject.run([*script, "cd", *TO_GATES], ["gates.blif"]) / "gates.blif")


def _wrong_latencies(folder: Folder, search: Search) -> Iterator[str]:
    by_code = {operation.code: operation for operation in folder.operations}
    for asked, work in search.work.items():
        cycles = search.waits[asked] + work
        if asked.curve < len(folder.curves) and asked.operation in by_code:
            promised = folder.curves[asked.curve].latencies[by_code[asked.operation]]
            is_wrong = promised not in (None, cycles)
        else:
            # It is refused, in any time up to the longest.
            is_wrong = cycles > (folder.longest or cycles)
        if is_wrong:
            yield f"out_valid_o rises after {cycles} cycles, which is not what the manifest says"


def _where_time_may_vary(
    folder: Folder, rules: Sequence[Rule], broken: dict[Rule, str]
) -> Iterator[Verdict]:
    """For a core that does not claim constant time, and whose path the search cannot follow."""
    loadable = regmap.PROGRAM.port in folder.ports
    for rule in rules:
        title = _TITLES[rule]
        if rule is Rule.RESET:
            yield Verdict(title, FAILED, broken[rule]) if rule in broken else Verdict(title, PROVED)
        elif loadable and rule is not Rule.MULTIPLIER_USE:
            yield Verdict(title, DOES_NOT_HOLD, "a loaded program may loop, or branch on the key")
        elif rule is Rule.CONSTANT_TIME:
            yield _by_example(folder, broken[rule])
        else:
            yield Verdict(title, NOT_PROVED, "the path through the program is not known")


def _by_example(folder: Folder, suspicion: str) -> Verdict:
    """X is pessimistic, so some scalars are run to see whether the dependence is real."""
    on, title = folder.curves[0], _TITLES[Rule.CONSTANT_TIME]
    scalars = (1, (1 << on.curve.m) - 1, 1 << on.curve.m - 1)
    replies = Simulation(folder)._run([Request(on, k, on.curve._base_point) for k in scalars])
    times = [reply.result.cycles if reply.result else "endless" for reply in replies]
    if len(set(times)) == 1:
        return Verdict(title, NOT_PROVED, suspicion)
    shown = (f"k = {k:#x} takes {time} cycles" for k, time in zip(scalars, times, strict=True))
    return Verdict(title, KEY_DEPENDENT, "; ".join(shown))
