"""A core that is a datapath, and a control table with a program for each operation and curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from bincurve.backends.protocol import Core, CoreRequest
from bincurve.backends.scheduled import schedule_table
from bincurve.backends.scheduled.entry import Entry, Plan
from bincurve.backends.scheduled.rtl.core import modules
from bincurve.hdl.module import Module
from bincurve.hdl.verilog import bits
from bincurve.interface.core_ports import Extras
from bincurve.interface.fault_checks import FaultCheck
from bincurve.interface.operations import BASE, MULTIPLY, Operation
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.procedure import NumberOp
from bincurve.ir.recoders import TauAdic
from bincurve.machine import checker, parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import Program, Step
from bincurve.machine.prune import prune
from bincurve.machine.wipe import with_wipe

_CHECKS = (
    *(FaultCheck.RESULT_ALGEBRA, FaultCheck.MARKED_STORAGE, FaultCheck.SHADOW_REGISTERS),
    *(FaultCheck.CYCLE_COUNT, FaultCheck.RESULT_CHECKSUM),
)


@dataclass(frozen=True)
class Hardening:
    check_result: bool
    wipe: bool
    randomize: bool


@dataclass(frozen=True, kw_only=True)
class ScheduledCore(Core):
    plan: Plan
    description: str  # of the machine, and why it is this one

    def modules(self) -> list[Module]:
        return modules(self.request, self.ports, self.plan)

    def key_offset(self, curve: int) -> int:
        entries = self.plan.entries
        return next(e.key_offset for e in entries if (e.operation, e.curve) == (MULTIPLY, curve))

    def units(self) -> list[tuple[str, str]]:
        machine = self.plan.machine
        found = [(f"u_{node.name}", node.unit.module) for node in machine.of_kind(parts.Multiplier)]
        for node in machine.of_kind(parts.Power):
            matrix = f"u_matrix{node.shift}", f"power{node.shift}"
            found.append(matrix if node.shift > 1 else (f"u_square_{node.name}", "square"))
        return found

    def datasheet_section(self) -> str:
        return schedule_table.section(self.request, self.plan, self.description)

    def leaks(self) -> list[str]:
        found = []
        if self.low_bits_shown:
            found.append(
                "With method=tau, one trace shows the lowest bit or two of k. The driver makes "
                "them constant for a private key, by adding n; without it, do the same."
            )
        if self.low_bits_shown and _is_serial(self.plan.machine):
            found.append(
                "With method=tau and a serial multiplier, one trace shows when a point of the "
                "table is used again, and so much of k. For private keys take the ladder."
            )
        if self.base_shows_scalar and BASE in self.operations:
            found.append(
                "With a serial multiplier, one trace of `base` shows much of k. The driver uses "
                "`multiply` for private keys and nonces; without it, do the same."
            )
        return found

    def estimated_luts(self) -> float:
        m = self.request.m
        steps = sum(len(entry.program.steps) for entry in self.plan.entries)
        luts = 200 + 0.6 * steps + (9 * m if self.plan.has_residue_unit else 0)
        for table in (algorithm.table for _, algorithm in self.plan.algorithms if algorithm.table):
            # 64 bits of a table fill a LUT. One that is computed has its RAM and its recoder.
            luts += m * (2 + 2 * len(table.rows) / 64 if table.rows else 9)
        for node in self.plan.machine.nodes.values():
            match node:
                case parts.Multiplier(unit=unit):
                    sizes = unit.parameters
                    tile = sizes["TILE"] if sizes.get("KARATSUBA") else m
                    luts += m + _polynomial_product(m, sizes.get("DIGIT", m), tile)
                case parts.Power(shift=shift):
                    luts += m * m / 13 if shift > 1 else m / 2
                case parts.Select() | parts.Sum() | parts.IfZero():
                    luts += m * (len(node.sources) - 1) / 3
                case parts.ReadPort():
                    luts += 0.67 * m
        return luts


def _polynomial_product(wide: int, narrow: int, tile: int) -> float:
    if narrow <= tile:
        return 0.43 * wide * narrow
    half = ceil(narrow / 2)
    return wide / narrow * (3 * _polynomial_product(half, half, tile) + 2 * narrow)


def assemble(
    request: CoreRequest,
    machines: Sequence[Machine],
    entries: Sequence[Entry],
    hardening: Hardening,
    description: str,
) -> ScheduledCore:
    """There is a machine for each curve. They differ in nothing but their multiplier's timing."""
    if len(entries) > 1:
        entries = [replace(entry, program=_with_dispatch(entry.program)) for entry in entries]
    machines = [prune(machine, [entry.program for entry in entries]) for machine in machines]
    for entry in entries:
        checker.check_structure(machines[entry.curve], entry.program)
        if isinstance(entry.algorithm, Algorithm):
            checker.check_meaning(machines[entry.curve], entry.program, entry.algorithm)
    machine, cleanup = with_wipe(machines[0]) if hardening.wipe else (machines[0], ())
    latencies: dict[Operation, tuple[int | None, ...]] = {}
    for entry in entries:
        latencies[entry.operation] = (*latencies.get(entry.operation, ()), entry.program.cycles)
    extras = Extras(entropy=hardening.randomize, jacobian="z" in machine.outputs)
    return ScheduledCore(
        interface=request.wide_interface(list(latencies), extras),
        fault_checks=_CHECKS if hardening.check_result else (),
        request=request,
        latencies=latencies,
        extras=extras,
        base_shows_scalar=hardening.randomize and _is_serial(machine),
        low_bits_shown=_low_bits_shown(entries[0].algorithm) if hardening.randomize else 0,
        plan=Plan(
            machine,
            tuple(entries),
            cleanup,
            guarded=hardening.check_result,
            randomized=hardening.randomize,
        ),
        description=description,
    )


def _is_serial(machine: Machine) -> bool:
    return machine.of_kind(parts.Multiplier)[0].unit.serial


def _low_bits_shown(multiply: Algorithm | NumberOp) -> int:
    """The tau-adic method ends by adding a remainder, which is infinity if those bits are zero."""
    table = multiply.table if isinstance(multiply, Algorithm) else None
    if table and isinstance(table.recoder, TauAdic):
        return bits(table.recoder.remainders)
    return 0


def _with_dispatch(program: Program) -> Program:
    dispatch = Step({}, "choose the program")
    return replace(program, prologue=(dispatch, *program.prologue))
