"""The generated modules of a scheduled core: its control table, its datapath, and their wiring."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from bincurve.algebra.curve import Curve
from bincurve.algebra.linear import transpose
from bincurve.backends.protocol import Request
from bincurve.backends.scheduled.blocks import blocks
from bincurve.backends.scheduled.control import Control
from bincurve.backends.scheduled.datapath import Datapath
from bincurve.backends.scheduled.entry import Entry, Plan, by_entry, is_one_of
from bincurve.hdl import verilog
from bincurve.hdl.verilog import bits
from bincurve.interface.operations import MULTIPLY, Kind
from bincurve.interface.ports import Port
from bincurve.ir.algorithm import ResidueCall
from bincurve.ir.graph import KEY_CONDITIONS
from bincurve.machine import parts


def modules(request: Request, ports: Sequence[Port], plan: Plan) -> dict[str, str]:
    machine, control = plan.machine, Control(plan)
    datapath = Datapath(request, plan, control)
    tests = machine.of_kind(parts.Test)
    status = datapath.status()
    values: dict[str, Any] = {
        "request": request,
        "name": request.name,
        "m": request.m,
        "ports": ports,
        "plan": plan,
        "machine": machine,
        "control": control,
        "datapath": datapath,
        "signal": datapath.signal,
        "edges": datapath.edges,
        "outside_blocks": [name for name in machine.nodes if name not in machine.blocks],
        "pages": control.pages(request.fabric),
        "blocks": blocks(machine, control),
        "wipe": bool(plan.cleanup),
        "guarded": plan.guarded,
        "randomized": plan.randomized,
        "key_signals": control.conditions,
        "entropy_in_field": _entropy_in_field(request),
        "inputs": [node.name for node in machine.of_kind(parts.Input)],
        "flags": [flag for test in tests for flag in control.used[test.name]],
        "checksums": [checksum.name for checksum in machine.of_kind(parts.Checksum)],
        "control_flags": [c for c in control.conditions if c not in KEY_CONDITIONS],
        "status": status,
        "status_by_operation": "operation_i" in "".join(status.values()),
        "polys": ", ".join(_exponents(curve) for curve in reversed(request.port_curves)),
        "fields": len(request.curves),
        "several_operations": len(plan.operations) > 1,
        "chooses_key": len(plan.operations) > 1 or bool(datapath.tables),
        "serial": any(node.unit.serial for node in machine.of_kind(parts.Multiplier)),
        "wiring": _Wiring(request, plan),
    }
    generated = dict(_matrices(request, plan))
    for unit in datapath.tables.values():
        generated.update(unit.modules())
    for block in values["blocks"]:
        generated[block.name] = verilog.render(__package__, "block.sv", block=block, **values)
    if values["pages"]:
        generated["control_page"] = verilog.render(__package__, "control_page.sv", **values)
    for part in ("control", "datapath", "core"):
        generated[part] = verilog.render(__package__, f"{part}.sv", **values)
    return generated


class _Wiring:
    """Expressions of the core's module that depend on the operation or the curve.

    `asked` is the request's operation as it starts, and `operation` the same from then on.
    """

    def __init__(self, request: Request, plan: Plan) -> None:
        self._plan, self._m = plan, request.m
        entries = plan.entries
        self.latencies = [e.program.cycles for e in entries if e.operation == MULTIPLY]
        self.count_width = bits(max(entry.program.cycles for entry in entries))
        ends = [(e, f"{self.count_width}'d{e.program.cycles - 1}") for e in entries]
        self.release_cycle = by_entry(ends, "operation", lambda curve: f"field[{curve}]")
        self.present = sum(1 << operation.code for operation in plan.operations)

        self._curve_width = bits(plan.curve_count)
        looping = [(entry, "1'b1" if entry.walks_key else "1'b0") for entry in entries]
        self.walks_key = by_entry(looping, "asked", self._is_asked_curve)
        keys = [
            (e, "k_i" if e.constant_key is None else verilog.literal(e.constant_key, self._m))
            for e in entries
            if e.walks_key
        ]
        self.key = by_entry(keys, "asked", self._is_asked_curve) if keys else "k_i"
        self.pads_key = any(entry.key_offset for entry in entries)
        self.key_width = self._m + 1 if self.pads_key else self._m
        walking = [entry for entry in entries if entry.walks_key]
        self.key_offset = self._by_request(
            [
                (e, verilog.literal(e.key_offset % (1 << e.program.rounds), self.key_width))
                for e in walking
            ]
        )
        self.padded_top = self._by_request([(e, self._top_of(e)) for e in walking])
        self.padded_top_bit = self._by_request(
            [(e, f"padded_key[{e.program.key_top}]") for e in walking]
        )
        # The key's position also counts the rounds of a loop that takes digits.
        others = [entry for entry in entries if not entry.walks_key]
        self.counts_rounds = any(entry.program.loop for entry in others)
        self.first_round = self._by_request([(entry, self._top_of(entry)) for entry in others])
        self.takes_bit = self._uses("k_i", Kind.BIT)

        calls = {e.operation: e.algorithm for e in entries if isinstance(e.algorithm, ResidueCall)}
        self.is_residue = is_one_of("operation", list(calls))
        self.divides = is_one_of("operation", [op for op, call in calls.items() if call.divides])
        orders = [verilog.literal(domain.n, self._m) for domain in reversed(request.domains)]
        self.orders = "{" + ", ".join(orders) + "}"

    def _by_request(self, values: Sequence[tuple[Entry, str]]) -> str:
        return f"({by_entry(values, 'asked', self._is_asked_curve)})" if values else "'0"

    def _top_of(self, entry: Entry) -> str:
        return f"{bits(self.key_width)}'d{entry.program.key_top}"

    def _is_asked_curve(self, curve: int) -> str:
        return f"curve == {self._curve_width}'d{curve}"

    def _uses(self, port: str, *kinds: Kind) -> str:
        return is_one_of(
            "asked", [op for op in self._plan.operations if op.inputs.get(port) in kinds]
        )

    def if_used(self, *ports: str) -> str:
        """The OR of those of these ports whose width matters to the asked operation."""
        kinds = (Kind.COORDINATE, Kind.INTEGER)
        used = {port: self._uses(port, *kinds) for port in ports}
        return " | ".join(f"({test} ? {p} : '0)" for p, test in used.items() if test != "1'b0")


def _matrices(request: Request, plan: Plan) -> Iterator[tuple[str, str]]:
    field, m = request.domains[0].field, request.m
    for shift in (node.shift for node in plan.machine.of_kind(parts.Power) if node.shift > 1):
        # The image of x^i is the i-th power of the image of x.
        step = field.frobenius(2, shift)
        rows = transpose(list(accumulate([step] * (m - 1), field.mul, initial=1)), m)
        values = {"name": request.name, "m": m, "shift": shift, "rows": rows}
        yield f"power{shift}", verilog.render(__package__, "matrix.sv", **values)


def _entropy_in_field(request: Request) -> str:
    narrow = [(i, curve.m) for i, curve in enumerate(request.curves) if curve.m < request.m]
    cases = "".join(f"field_i[{i}] ? M'(entropy_i[{m - 1}:0]) : " for i, m in narrow)
    return f"({cases}entropy_i)" if narrow else "entropy_i"


def _exponents(curve: Curve) -> str:
    return ", ".join(f"16'd{exponent}" for exponent in (*(curve.poly or ()), 0)[:4])
