"""Builds the barrel processor for one curve."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bincurve.algebra.basis import POLYNOMIAL
from bincurve.algebra.domain import Domain
from bincurve.algebra.polynomial import PolynomialField
from bincurve.algorithms.comb import MOST_TABLES
from bincurve.algorithms.context import Context
from bincurve.backends.barrel.machine import BarrelMachine, link_turns
from bincurve.backends.barrel.program import Program
from bincurve.backends.barrel.rtl import Hardware
from bincurve.backends.barrel.slots import vault_for
from bincurve.backends.barrel.timing import Timing
from bincurve.backends.barrel.words import FIELDS
from bincurve.backends.protocol import AUTO, Core, CoreRequest
from bincurve.backends.vault.vault import check_request
from bincurve.errors import Unsupported
from bincurve.hdl import verilog
from bincurve.hdl.module import Module
from bincurve.interface.core_ports import Extras
from bincurve.interface.fault_checks import FaultCheck
from bincurve.interface.host import HostInterface, PortKind
from bincurve.interface.keys import NEEDED_USE
from bincurve.interface.operations import BASE, MULTIPLY, Operation
from bincurve.interface.packets import LAYOUTS, THREADS, words_in
from bincurve.ir.procedure import Procedure
from bincurve.procedures.lookup import procedure_for

_CHECKS = (
    *(FaultCheck.RESULT_ALGEBRA, FaultCheck.SHADOW_REGISTERS, FaultCheck.PROGRAM_PARITY),
    *(FaultCheck.INVERTED_BIT, FaultCheck.VOTED_REGISTERS, FaultCheck.INBOX_COPY),
    *(FaultCheck.SECOND_READ, FaultCheck.ANSWER_PARITY),
)
# The widest tiles that take three LUTs in a row.
_LEAVES = {"lut6": 21, "lut4": 11, "gates": 11}
_TABLE_POINTS = 128  # their 512 rows are as deep as a block RAM is at its widest
_SQUARERS = ("u_square_b", "u_square_c", "u_square_first", "u_square_last")


@dataclass(frozen=True)
class BarrelSettings:
    engines: int
    leaf: int | str
    check_result: bool
    wipe: bool
    randomize: bool
    table: int | str = AUTO
    keys: int = 0

    def context(self, domain: Domain) -> Context:
        return Context(
            domain,
            link_turns,
            check_result=self.check_result,
            randomize=self.randomize,
            one_addend=True,
            carries_roots=True,
            sums_cost_a_product=True,
            table_points=_TABLE_POINTS if self.table == AUTO else int(self.table),
            most_tables=MOST_TABLES,
            most_key_bits=32 * words_in(domain.m),
        )


@dataclass(frozen=True, kw_only=True)
class BarrelCore(Core):
    hardware: Hardware

    def key_offset(self, curve: int) -> int:
        return self.hardware.program.jobs[0].key_offset

    def leaks(self) -> list[str]:
        if not self.base_shows_scalar:
            return []
        return [
            "While other threads are idle, one trace of `base` shows the weights of the points "
            "that it takes from its table. For a secret scalar, use `multiply` on G."
        ]

    def modules(self) -> list[Module]:
        return self.hardware.modules()

    def units(self) -> list[tuple[str, str]]:
        return [("u_product", "mul_deep"), *((name, "square") for name in _SQUARERS)]

    def datasheet_section(self) -> str:
        stored = self.hardware.stored_fields
        return verilog.render(
            __package__,
            "program.md",
            name=self.request.name,
            threads=THREADS,
            hardware=self.hardware,
            fields=[
                (f.name, stored[f.name], f.metadata["meaning"]) for f in FIELDS if f.name in stored
            ],
        )

    def estimated_luts(self) -> float:
        return self.hardware.engines * (900 + 2.4 * math.pow(self.m, 1.585))


class Barrel:
    basis = POLYNOMIAL

    def build(self, request: CoreRequest) -> Core:
        settings, (domain, *others) = request.settings(BarrelSettings), request.domains
        if others:
            raise Unsupported("this preset takes one curve, since its constants are built in")
        if domain.m % 32 == 0:
            request.cannot_protect(
                ["randomize"], "the padded scalar has one bit more than its words"
            )
        assert isinstance(domain.field, PolynomialField)
        vault = None
        if settings.keys:
            check_request(request)
            vault = vault_for(settings.keys, request.curves[0])
        procedures = _procedures(request, settings.context(domain))
        machine = BarrelMachine(
            domain, check_result=settings.check_result, randomize=settings.randomize
        )
        in_engines = {each: procedure for each, procedure in procedures.items() if each.inputs}
        program = Program(machine, domain, in_engines, wipe=settings.wipe)
        tile = _LEAVES[request.fabric] if settings.leaf == AUTO else int(settings.leaf)
        timing = Timing(program, settings.engines, vault)
        commands = tuple(each for each in procedures if not each.is_on_a_key)
        key_jobs = tuple(each for each in procedures if each.is_on_a_key)
        checks = (*_CHECKS, FaultCheck.SECOND_RUN, FaultCheck.VAULT) if vault else _CHECKS
        return BarrelCore(
            request=request,
            interface=HostInterface(
                PortKind.STREAM,
                commands=commands,
                curve_id=0,
                wipe_cycles=timing.wipe_cycles,
                threads=THREADS * settings.engines,
                intervals={each: timing.interval(each) for each in procedures},
                key_slots=settings.keys,
                key_jobs=key_jobs,
            ),
            latencies={each: (timing.latency(each),) for each in commands},
            key_latencies={each: (timing.latency(each),) for each in key_jobs},
            extras=Extras(entropy=settings.randomize),
            fault_checks=checks if settings.check_result else (),
            base_shows_scalar=settings.randomize and BASE in procedures,
            hardware=Hardware(
                program,
                domain.field,
                settings.engines,
                min(tile, domain.m),
                request.fabric,
                vault,
                key_jobs,
            ),
        )


def _procedures(request: CoreRequest, context: Context) -> Mapping[Operation, Procedure]:
    """`all` means every job that there is a packet for."""
    offered = [each for each in LAYOUTS if request.options.get("keys") or not each.is_on_a_key]
    wanted = {MULTIPLY, *request.added, *request.key_jobs}
    wanted.update(
        each
        for each in offered
        if request.where_possible or (each.is_on_a_key and each not in NEEDED_USE)
    )
    procedures = {}
    for operation in sorted(wanted, key=lambda each: each.code):
        try:
            if operation not in LAYOUTS:
                raise Unsupported(f"its jobs are {', '.join(each.name for each in offered)}")
            procedures[operation] = procedure_for(operation, context)
        except Unsupported as reason:
            request.cannot_have(operation, reason)
    return procedures
