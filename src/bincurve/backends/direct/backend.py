"""Builds a datapath for its operations' schedules, with any number of multipliers."""

from dataclasses import dataclass, replace

from bincurve.algebra.basis import POLYNOMIAL
from bincurve.algorithms.context import Method
from bincurve.backends.direct import binding
from bincurve.backends.direct.timing import STRAIGHT_LINE_MULTIPLIERS, Resources
from bincurve.backends.protocol import Core, CoreRequest
from bincurve.backends.scheduled import multipliers, residue_unit
from bincurve.backends.scheduled.core import assemble
from bincurve.backends.scheduled.entry import Entry
from bincurve.backends.scheduled.settings import ParallelSettings, SerialSettings
from bincurve.errors import Unschedulable, Unsupported
from bincurve.interface.operations import MULTIPLY
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.procedure import NumberOp
from bincurve.machine import powers
from bincurve.machine.parts import MultiplierUnit
from bincurve.procedures.lookup import single_call

_TABLE_POINTS = 128
_RECODER_STEPS = 8
_DESCRIPTION = (
    "The datapath is the *direct* machine, as there are several multipliers: it is wired for its "
    "schedules, with a register for each value that must wait."
)


def _settings_and_unit(
    request: CoreRequest,
) -> tuple[ParallelSettings | SerialSettings, MultiplierUnit]:
    if "digit" in request.options:
        serial = request.settings(SerialSettings)
        return serial, multipliers.serial([request.m], serial, request.fabric)[0]
    parallel = request.settings(ParallelSettings)
    return parallel, multipliers.parallel(request.m, parallel, request.fabric)


@dataclass
class Direct:
    method: Method | None = None  # in place of the option
    basis: str = POLYNOMIAL

    def build(self, request: CoreRequest) -> Core:
        settings, unit = _settings_and_unit(request)
        if self.method is Method.DOUBLE_AND_ADD:
            request.cannot_protect(["randomize"], "double-and-add has no random coordinates")
        if not settings.affine:
            request.cannot_protect(["check-result"], "its checks need affine=true")
        if len(request.curves) > 1:
            raise Unschedulable(
                "the direct datapath is wired for one curve; several curves need a preset with "
                "one multiplier"
            )
        # A matrix between a product and the next operand would be the longest path by far.
        chained = unit.latency > 0 and settings.powers == 0
        product_cycles = unit.latency - 1 if chained else unit.latency
        shifts = powers.choose_shifts(request.m, settings.powers, product_cycles)
        resources = Resources(unit, settings.multipliers, shifts, chained)
        context = settings.context(
            request.domains[0], powers.link_cost(shifts, product_cycles), _TABLE_POINTS
        )
        context = replace(
            context,
            method=self.method or context.method,
            mixed_addition=settings.combined,
            affine_result=settings.affine,
            recoder_steps=_RECODER_STEPS,
            in_place=settings.multipliers <= STRAIGHT_LINE_MULTIPLIERS,
        )

        algorithms = {MULTIPLY: single_call(MULTIPLY, context)}
        for operation in request.added:
            try:
                if not settings.affine:
                    raise Unsupported("its results are affine, so it needs affine=true")
                added = single_call(operation, context)
                if isinstance(added, Algorithm):
                    # Each flag is wired to one value.
                    added = added.with_flag_prefix(f"{operation.label.lower()}_")
                algorithms[operation] = added
            except Unsupported as reason:
                request.cannot_have(operation, reason)
        on_datapath = {op: a for op, a in algorithms.items() if isinstance(a, Algorithm)}
        machine, programs = binding.schedule(list(on_datapath.values()), resources)
        by_operation = dict(zip(on_datapath, programs, strict=True))
        for operation, call in algorithms.items():
            if isinstance(call, NumberOp):
                by_operation[operation] = residue_unit.program(call, context.domain, request.m)
        entries = [
            Entry(op, 0, algorithm, by_operation[op]) for op, algorithm in algorithms.items()
        ]
        return assemble(request, [machine], entries, settings.hardening, _DESCRIPTION)
