"""Fits each operation to a machine with one multiplier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bincurve.algebra.basis import POLYNOMIAL
from bincurve.algorithms.context import Context
from bincurve.backends.protocol import Core, CoreRequest
from bincurve.backends.register_file import layout, machines
from bincurve.backends.scheduled import multipliers, residue_unit
from bincurve.backends.scheduled.core import Hardening, assemble
from bincurve.backends.scheduled.entry import Entry
from bincurve.backends.scheduled.settings import ParallelSettings, SerialSettings
from bincurve.errors import Unschedulable, Unsupported
from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.procedure import NumberOp
from bincurve.machine import powers
from bincurve.machine.parts import Machine
from bincurve.procedures.lookup import single_call

_WORDS = 16  # the depth of one LUT RAM on every supported FPGA
_ROOMY_WORDS = 12  # with fewer, the constants cannot live in the register file
_WORDS_TO_CHECK = 4
_STAGE_ON_PRODUCT = 3
_TABLE_POINTS, _SERIAL_TABLE_POINTS = 192, 128
_SINGLE_PORT_INTERVAL = 8  # a product this slow leaves time for all its traffic on one port


@dataclass(frozen=True)
class _Choice:
    """For one curve: the machines that may serve, leanest first."""

    context: Context
    machines: Sequence[Machine]

    def changed(self, change: Callable[[Machine], Machine]) -> "_Choice":
        return _Choice(self.context, list(map(change, self.machines)))


class Pipelined:
    basis = POLYNOMIAL

    def build(self, request: CoreRequest) -> Core:
        settings = request.settings(ParallelSettings)
        unit = multipliers.parallel(request.m, settings, request.fabric)
        if unit.latency == 0:
            raise Unschedulable(
                "the register-file datapath feeds a product back to its multiplier, so one "
                "multiplier needs at least one stage"
            )
        if settings.powers:
            raise Unschedulable(
                "the register-file datapath has no place for matrices; set powers=0"
            )
        cost = powers.link_cost(powers.SQUARERS, settings.stages)
        registers_product = settings.stages == _STAGE_ON_PRODUCT
        if registers_product:
            unit = multipliers.without_last_stage(unit)
        hides_ladder = settings.randomize and settings.method == "ladder"
        is_deep = settings.multiplier == "karatsuba" and settings.stages > 1
        # A round that hides the key takes a cycle longer unless the bypass follows both squarers.
        # With a third stage that bypass saves nothing.
        bypasses_early = is_deep and (registers_product or not hides_ladder)
        machine = partial(
            machines.pipelined, bypasses_early=bypasses_early, registers_product=registers_product
        )
        options = [machine(unit, _WORDS, side_paths=has) for has in (False, True)]
        if hides_ladder:
            options = list(map(machines.with_spare_operand, options))
        if settings.method == "tau":
            options = list(map(machines.with_operand_squarers, options))
        points = max(_TABLE_POINTS, request.m)
        contexts = (settings.context(domain, cost, points) for domain in request.domains)
        choices = [
            _Choice(replace(context, unrolls=True, sums_cost_a_product=True), options)
            for context in contexts
        ]
        description = (
            "The datapath is the *pipelined* register-file machine, as there is one multiplier "
            "that starts a product in every cycle."
        )
        return _build(request, choices, settings.hardening, description)


@dataclass
class Serial:
    compact: bool = False  # where the multiplier is slow enough
    basis: str = POLYNOMIAL

    def build(self, request: CoreRequest) -> Core:
        settings = request.settings(SerialSettings)
        units = multipliers.serial(
            [domain.m for domain in request.domains], settings, request.fabric
        )
        few_words = settings.words < _ROOMY_WORDS
        # The option counts the words of the bare ladder, so that hardening fits any preset.
        words = settings.words
        if settings.check_result:
            words += _WORDS_TO_CHECK
        if settings.randomize:
            words += 1
        interval = min(unit.interval for unit in units)
        if interval < _SINGLE_PORT_INTERVAL:
            port_counts = [2, 3]
        elif few_words:
            port_counts = [2]
        else:
            port_counts = [1]
        is_compact = self.compact and port_counts == [1]

        choices = []
        for domain, unit in zip(request.domains, units, strict=True):
            cost = powers.link_cost((1,), unit.latency)
            context = settings.context(domain, cost, _SERIAL_TABLE_POINTS)
            context = replace(context, one_addend=not few_words, unrolls=True)
            if is_compact:
                root = domain.field.frobenius(domain.group.b, -2)
                # The adder has room for 1, and several curves share no constant.
                preset = root if root != 1 and len(units) == 1 else None
                options = [machines.compact(unit, words, preset)]
            else:
                options = [
                    machines.staged(unit, words, ports=ports, few_words=few_words)
                    for ports in port_counts
                ]
            choices.append(_Choice(context, options))
        description = (
            f"The datapath is the *{'compact' if is_compact else 'staged'}* register-file machine, "
            f"around a serial multiplier that starts a product every {interval} cycles."
        )
        if self.compact and not is_compact:
            description += (
                f" This preset's compact machine needs at least {_SINGLE_PORT_INTERVAL} cycles a "
                f"product and {_ROOMY_WORDS} words, since it has one port for all its traffic."
            )
        return _build(request, choices, settings.hardening, description)


def _build(
    request: CoreRequest, choices: Sequence[_Choice], hardening: Hardening, description: str
) -> Core:
    algorithms = {MULTIPLY: _algorithms(MULTIPLY, choices)}
    for operation in request.added:
        try:
            algorithms[operation] = _algorithms(operation, choices)
        except Unsupported as reason:
            request.cannot_have(operation, reason)
    if any("x2_i" in operation.inputs for operation in algorithms):
        choices = [choice.changed(machines.with_second_point) for choice in choices]
    for first, *_ in algorithms.values():
        if isinstance(first, Algorithm) and first.table:
            choices = [
                choice.changed(partial(machines.with_table, table=first.table))
                for choice in choices
            ]
    if len(algorithms) > 1 or len(choices) > 1:
        choices = [choice.changed(partial(replace, dispatch_cycles=1)) for choice in choices]
    chosen, entries = _multiplications(algorithms.pop(MULTIPLY), choices)

    def entry_for(operation: Operation, curve: int) -> Entry:
        algorithm = algorithms[operation][curve]
        if isinstance(algorithm, NumberOp):
            program = residue_unit.program(algorithm, request.domains[curve], request.m)
        else:
            _, program = layout.schedule(algorithm, [chosen[curve]])
        return Entry(operation, curve, algorithm, program)

    for operation in algorithms:
        try:
            entries += [entry_for(operation, curve) for curve in range(len(choices))]
        except Unsupported as reason:
            request.cannot_have(operation, reason)
    return assemble(request, chosen, entries, hardening, description)


def _algorithms(operation: Operation, choices: Sequence[_Choice]) -> list[Algorithm | NumberOp]:
    found = [single_call(operation, choice.context) for choice in choices]
    if len(found) > 1 and isinstance(found[0], Algorithm) and found[0].table:
        raise Unsupported(f"the {found[0].table.recoder.name} method is wired for one curve")
    return found


def _multiplications(
    algorithms: Sequence[Algorithm | NumberOp], choices: Sequence[_Choice]
) -> tuple[list[Machine], list[Entry]]:
    """Every curve gets the richest machine that any of them needs."""
    ladders = []
    for algorithm, choice in zip(algorithms, choices, strict=True):
        assert isinstance(algorithm, Algorithm)
        ladders.append((algorithm, *layout.schedule(algorithm, choice.machines)))
    richest = max(index for _, index, _ in ladders)
    chosen = [choice.machines[richest] for choice in choices]
    entries = []
    for curve, (algorithm, index, program) in enumerate(ladders):
        if not chosen[curve].extends(choices[curve].machines[index]):
            _, program = layout.schedule(algorithm, [chosen[curve]])
        entries.append(Entry(MULTIPLY, curve, algorithm, program))
    return chosen, entries
