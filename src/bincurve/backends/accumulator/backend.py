"""Builds the accumulator machine for one curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bincurve.algebra.basis import POLYNOMIAL
from bincurve.algebra.domain import Domain
from bincurve.algebra.polynomial import PolynomialField
from bincurve.algorithms.context import Context
from bincurve.backends.accumulator import words
from bincurve.backends.accumulator.isa import Status
from bincurve.backends.accumulator.machine import AccumulatorMachine
from bincurve.backends.accumulator.rtl import Hardware
from bincurve.backends.programmed.checker import Checker
from bincurve.backends.programmed.code import Instruction
from bincurve.backends.programmed.compiler import Compiler
from bincurve.backends.protocol import Core, CoreRequest, digit_bits
from bincurve.errors import Unsupported
from bincurve.hdl import verilog
from bincurve.hdl.module import Module
from bincurve.interface.core_ports import Extras, core_ports
from bincurve.interface.fault_checks import FaultCheck
from bincurve.interface.operations import MULTIPLY, MULTIPLY_X
from bincurve.procedures.lookup import procedure_for

_CHECKS = (
    *(FaultCheck.RESULT_ALGEBRA, FaultCheck.SHADOW_REGISTERS, FaultCheck.INVERTED_BIT),
    *(FaultCheck.KEY_COPY, FaultCheck.RESULT_SUM),
)


@dataclass(frozen=True)
class AccumulatorSettings:
    digit: int | str
    x_only: bool
    check_result: bool
    wipe: bool
    randomize: bool


@dataclass(frozen=True, kw_only=True)
class AccumulatorCore(Core):
    hardware: Hardware

    def modules(self) -> list[Module]:
        return self.hardware.modules()

    def units(self) -> list[tuple[str, str]]:
        return [("u_step", "mul_step")]

    def datasheet_section(self) -> str:
        cycles = words.cycles_by_part(self.hardware.words, self.m)
        values = {"name": self.request.name, "hardware": self.hardware, "cycles": cycles}
        return verilog.render(__package__, "program.md", **values)

    def estimated_luts(self) -> float:
        return 150 + self.m * (4 + 0.4 * self.hardware.digit)


@lru_cache(maxsize=4)
def _compiled(
    domain: Domain, settings: AccumulatorSettings
) -> tuple[Sequence[Instruction], int | None]:
    """The code, and the register with the key's copy. The search is slow, and suits every digit."""
    protections = {"check_result": settings.check_result, "randomize": settings.randomize}
    context = Context(
        domain,
        link_cost=None,
        check_result=settings.check_result,
        randomize=settings.randomize,
        swaps_points=True,
        has_no_adder=True,
    )
    operation = MULTIPLY_X if settings.x_only else MULTIPLY
    procedure = procedure_for(operation, context)
    machine = AccumulatorMachine(domain, "".join(procedure.outputs), **protections)
    (variant,) = Compiler(machine, [(operation, procedure)]).variants
    code = variant.instructions
    Checker(machine, domain).check(code, 0, procedure)
    return code, machine.key_register


class Accumulator:
    basis = POLYNOMIAL

    def build(self, request: CoreRequest) -> Core:
        settings, (domain, *others) = request.settings(AccumulatorSettings), request.domains
        if others:
            raise Unsupported("this preset takes one curve, since its constants are built in")
        for operation in request.added:
            request.cannot_have(operation, "it has registers only for the ladder")
        assert isinstance(domain.field, PolynomialField)
        code, key_register = _compiled(domain, replace(settings, digit=1))
        digit = digit_bits(settings.digit, domain.m)
        program = words.assembled(code, -(-domain.m // digit), wipe=settings.wipe)
        extras = Extras(entropy=settings.randomize, is_tag=True, x_only=settings.x_only)
        interface = request.wide_interface([MULTIPLY], extras)
        return AccumulatorCore(
            request=request,
            interface=replace(interface, holds_inputs=True),
            latencies={MULTIPLY: (sum(words.cycles_by_part(program, domain.m).values()),)},
            extras=extras,
            fault_checks=_CHECKS if settings.check_result else (),
            hardware=Hardware(
                words=program,
                statuses=[each.argument for each in code if isinstance(each.argument, Status)],
                field=domain.field,
                digit=digit,
                key_register=key_register,
                ports=list(core_ports(domain.m, 1, [MULTIPLY], extras)),
                is_gated=request.fabric == "gates",
                is_checked=settings.check_result,
            ),
        )
