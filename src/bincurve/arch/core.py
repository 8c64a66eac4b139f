"""Builds a core's machine and programs from a preset's settings, and checks them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bincurve.algebra.chains import LinkCost
from bincurve.algebra.curve import Curve
from bincurve.arch import multipliers, powers, register_file
from bincurve.arch.options import Settings
from bincurve.arch.wipe import with_wipe
from bincurve.errors import BadInput
from bincurve.formulas.checks import Hardening
from bincurve.formulas.jacobian import double_and_add
from bincurve.formulas.ladder import ladder
from bincurve.program import checker
from bincurve.program.graph import Formula
from bincurve.program.machine import Machine, MultiplierUnit
from bincurve.program.program import Program, Step
from bincurve.program.prune import prune
from bincurve.schedule import direct
from bincurve.schedule.direct_timing import Resources
from bincurve.schedule.plan import Unschedulable
from bincurve.schedule.register_file import schedule

# One for each curve. The machines differ in nothing but their multiplier's timing.
Scheduled = list[tuple[Machine, Program]]

_WORDS = 16  # the depth of one LUT RAM on every supported FPGA
_AS_MANY_AS_NEEDED = 32
_ROOMY_WORDS = 12  # with fewer, the constants cannot live in the register file
_WORDS_TO_CHECK = 3
_SINGLE_PORT_INTERVAL = 8  # a product this slow leaves time for all its traffic on one port


@dataclass(frozen=True)
class Core:
    machine: Machine
    programs: tuple[Program, ...]  # one for each curve
    cleanup: tuple[Step, ...]  # follows every program, and a reset


def build(family: str, curves: Sequence[Curve], settings: Settings, fabric: str) -> Core:
    try:
        scheduled = _FAMILIES[family](curves, settings, fabric)
    except Unschedulable as error:
        raise Unschedulable(f"these options cannot be scheduled: {error}") from error
    programs = tuple(program for _, program in scheduled)
    if len(curves) > 1:
        dispatch = Step({}, "choose the curve's program")
        programs = tuple(replace(p, prologue=(dispatch, *p.prologue)) for p in programs)
    machines = [prune(machine, programs) for machine, _ in scheduled]
    for machine, program, curve in zip(machines, programs, curves, strict=True):
        checker.check_structure(machine, program)
        checker.rehearse(machine, program, curve._group, curve._base_point)
    machine, cleanup = with_wipe(machines[0]) if settings["wipe"] else (machines[0], ())
    return Core(machine, programs, cleanup)


def _on_one_register_file(choices: list[tuple[Formula, list[Machine]]]) -> Scheduled:
    """Each curve's machines come leanest first; all curves get the richest that any needs."""
    scheduled = [schedule(formula, machines) for formula, machines in choices]
    richest = max(index for index, _ in scheduled)
    return [
        (
            replace(machines[richest], status=formula.status),
            program
            if machines[richest].extends(machines[index])
            else schedule(formula, [machines[richest]])[1],
        )
        for (formula, machines), (index, program) in zip(choices, scheduled, strict=True)
    ]


def _hardening(settings: Settings) -> Hardening:
    return Hardening(bool(settings["check-result"]), bool(settings.get("randomize")))


def _on_the_direct_datapath(
    curves: Sequence[Curve],
    unit: MultiplierUnit,
    count: int,
    matrices: int,
    formula_for: Callable[[LinkCost], Formula],
) -> Scheduled:
    if len(curves) > 1:
        raise Unschedulable(
            "the direct datapath is wired for one curve; several curves need a preset with "
            "one multiplier"
        )
    # A matrix between a product and the next operand would be the longest path by far.
    chained = unit.latency > 0 and matrices == 0
    product_cycles = unit.latency - chained
    shifts = powers.choose_shifts(curves[0].m, matrices, product_cycles)
    formula = formula_for(powers.link_cost(shifts, product_cycles))
    machine, program = direct.schedule(formula, Resources(unit, count, shifts, chained))
    return [(replace(machine, status=formula.status), program)]


def _parallel(curves: Sequence[Curve], settings: Settings, fabric: str) -> Scheduled:
    unit = multipliers.parallel(max(curve.m for curve in curves), settings, fabric)
    hardening = _hardening(settings)
    count, matrices = int(settings["multipliers"]), int(settings["powers"])
    if count > 1:
        return _on_the_direct_datapath(
            curves, unit, count, matrices, lambda cost: ladder(curves[0]._group, cost, hardening)
        )
    if unit.latency == 0:
        raise Unschedulable(
            "the register-file datapath feeds a product back to its multiplier, so one "
            "multiplier needs at least one stage"
        )
    if matrices:
        raise Unschedulable("the register-file datapath has no place for matrices; set powers=0")
    cost = powers.link_cost(powers.SQUARERS, unit.latency)
    machines = [register_file.pipelined(unit, _WORDS, side_paths=s) for s in (False, True)]
    return _on_one_register_file([(ladder(c._group, cost, hardening), machines) for c in curves])


def _jacobian(curves: Sequence[Curve], settings: Settings, fabric: str) -> Scheduled:
    hardening = _hardening(settings)
    form = {"combined": bool(settings["combined"]), "affine": bool(settings["affine"])}
    if hardening.check_result and not form["affine"]:
        raise BadInput("check-result tests an affine result, so it needs affine=true")
    return _on_the_direct_datapath(
        curves,
        multipliers.parallel(curves[0].m, settings, fabric),
        _AS_MANY_AS_NEEDED,
        int(settings["powers"]),
        lambda cost: double_and_add(curves[0]._group, cost, hardening, **form),
    )


def _serial(
    curves: Sequence[Curve], settings: Settings, fabric: str, *, compact: bool = False
) -> Scheduled:
    units = multipliers.serial([curve.m for curve in curves], settings, fabric)
    words = int(settings["words"])
    few_words = words < _ROOMY_WORDS
    # The option counts the words of the bare ladder, so that hardening fits any preset.
    words += _WORDS_TO_CHECK * bool(settings["check-result"]) + bool(settings["randomize"])
    slow = min(unit.interval for unit in units) >= _SINGLE_PORT_INTERVAL
    port_counts = ((2,) if few_words else (1,)) if slow else (2, 3)

    def choice(curve: Curve, unit: MultiplierUnit) -> tuple[Formula, list[Machine]]:
        cost = powers.link_cost((1,), unit.latency)
        formula = ladder(curve._group, cost, _hardening(settings), one_addend=not few_words)
        if compact and port_counts == (1,):
            root = curve._group.field.frobenius(curve._group.b, -2)
            # The adder has room for 1, and several curves share no constant.
            preset = root if root != 1 and len(curves) == 1 else None
            return formula, [register_file.compact(unit, words, preset)]
        return formula, [
            register_file.staged(unit, words, ports=ports, few_words=few_words)
            for ports in port_counts
        ]

    return _on_one_register_file(list(map(choice, curves, units)))


_FAMILIES: dict[str, Callable[[Sequence[Curve], Settings, str], Scheduled]] = {
    "parallel": _parallel,
    "serial": _serial,
    "compact": partial(_serial, compact=True),
    "jacobian": _jacobian,
}
