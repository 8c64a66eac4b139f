"""The core's own module: it takes a request, and wires the key, the control and the datapath."""

from collections.abc import Sequence

from bincurve.backends.protocol import CoreRequest
from bincurve.backends.scheduled.control import Control
from bincurve.backends.scheduled.entry import Entry, Plan
from bincurve.backends.scheduled.rtl import control as control_rtl
from bincurve.backends.scheduled.rtl import datapath as datapath_rtl
from bincurve.backends.scheduled.rtl.nodes import FIELD_PARAMETERS, declare_fields
from bincurve.backends.scheduled.rtl.selection import Selector, by_field, by_number
from bincurve.hdl.fault_checks import FaultChecks
from bincurve.hdl.module import FALSE, TRUE, Module, any_of, joined
from bincurve.hdl.verilog import bits, literal, plain_label
from bincurve.interface.operations import CODE_BITS, MULTIPLY, Kind
from bincurve.interface.ports import Port
from bincurve.ir.graph import KEY_BIT, KEY_FLIP
from bincurve.ir.procedure import NumberOp
from bincurve.machine import parts


def modules(request: CoreRequest, ports: Sequence[Port], plan: Plan) -> list[Module]:
    """In compile order."""
    control = Control(plan)
    *pages, control_module = control_rtl.modules(control, request.fabric)
    *units, datapath = datapath_rtl.modules(request, control)
    core = _Core(request, ports, control)
    core.add_selects()
    core.add_key()
    core.add_machine(control_module, datapath)
    core.add_results()
    return [*units, *pages, control_module, datapath, core.module]


def _summary(request: CoreRequest, plan: Plan) -> str:
    curves = ", ".join(f'"{plain_label(curve.name)}"' for curve in request.curves)
    cycles = " or ".join(str(e.program.cycles) for e in plan.entries if e.operation == MULTIPLY)
    summary = (
        f"kP on {curves}, by the preset {request.preset}.\n"
        f"The result comes {cycles} cycles after an idle core sees a request, whatever k and P are."
    )
    if added := ", ".join(f"{each.code} {each.name}" for each in plan.operations[1:]):
        summary += f"\nop_i chooses another operation: {added}."
    return summary


class _Core:
    """`asked` is the request's operation as it starts, and `operation` the same from then on."""

    def __init__(self, request: CoreRequest, ports: Sequence[Port], control: Control) -> None:
        self._request, self._control, self._plan = request, control, control.plan
        plan = control.plan
        self.module = Module("core", _summary(request, plan))
        self.module.add_ports(ports)
        self.module.constant("M", request.m)
        self._checks = FaultChecks(self.module, enabled=plan.guarded)
        self._asked = Selector("asked", by_number("curve", bits(plan.curve_count)))
        self._running = Selector("operation", by_field("field"))
        self._several_operations, self._several_curves = (
            len(plan.operations) > 1,
            plan.curve_count > 1,
        )
        self._chooses_key = self._several_operations or bool(plan.machine.of_kind(parts.PointTable))
        self._pads_key = any(entry.key_offset for entry in plan.entries)
        self._field = "field" if self._several_curves else TRUE
        # Until they are first cleared, registers differ from their shadows.
        self._without_wipe = "rst_i" if plan.guarded else FALSE
        self._clears_key = "wipe_key" if plan.cleanup else self._without_wipe
        self._refusals: list[str] = []
        self.module.signal("start")

    def add_selects(self) -> None:
        """They hold a request's operation and curve, and refuse what the core does not have."""
        module, checks, plan = self.module, self._checks, self._plan
        if self._several_operations:
            present = sum(1 << operation.code for operation in plan.operations)
            self._refusals.append(module.signal("no_such_operation"))
            module.instance(
                "operation_select",
                "u_operation_select",
                {"PRESENT": f"16'h{present:x}", "CHECKED": checks.enabled},
                *("clk_i", "op_i"),
                load_i="start",
                asked_o=module.signal("asked", CODE_BITS),
                operation_o=module.signal("operation", CODE_BITS),
                refused_o="no_such_operation",
                mismatch_o=checks.watch("operation"),
            )
        if not self._several_curves:
            return
        operands = {port: port for port in ("k_i", "x_i", "y_i")}
        if self._several_operations:
            operands["k_i"] = f"walks_key ? key : {self._if_used('k_i')}"
            operands |= {f"{axis}_i": self._if_used(f"{axis}_i", f"{axis}2_i") for axis in "xy"}
        declare_fields(module, self._request)
        self._refusals.append(module.signal("refused"))
        module.instance(
            "curve_select",
            "u_curve_select",
            {**FIELD_PARAMETERS, "CHECKED": checks.enabled},
            *("clk_i", "curve_i"),
            load_i="start",
            **operands,
            curve_o=module.signal("curve", bits(plan.curve_count)),
            top_o=module.signal("top", bits(self._request.m), used=not self._pads_key),
            top_bit_o=module.signal("top_bit", used=not self._pads_key),
            field_o=module.signal("field", "FIELDS"),
            refused_o="refused",
            mismatch_o=checks.watch("curve"),
        )

    def _takes(self, port: str, *kinds: Kind) -> str:
        """Whether the asked operation takes one of these kinds of operand at this port."""
        return self._asked.is_one_of(
            op for op in self._plan.operations if op.inputs.get(port) in kinds
        )

    def _if_used(self, *ports: str) -> str:
        """The OR of those of these ports whose width matters to the asked operation."""
        used = {port: self._takes(port, Kind.COORDINATE, Kind.INTEGER) for port in ports}
        return " | ".join(f"({test} ? {p} : '0)" for p, test in used.items() if test != FALSE)

    def add_key(self) -> None:
        module, choose, m = self.module, self._asked.choose, self._request.m
        walking = [entry for entry in self._plan.entries if entry.walks_key]
        others = [entry for entry in self._plan.entries if not entry.walks_key]
        key, width = self._choose_key(walking) if self._chooses_key else "k_i", m
        if self._pads_key:
            module.comment(
                "A multiple of the number of points changes no result, and gives every key the "
                "same length. The sum's leading one is left out: the ladder starts just after it."
            )
            width = m + 1
            offsets = ((e, literal(e.key_offset % (1 << e.program.rounds), width)) for e in walking)
            key = module.signal("padded_key", width, f"{width}'({key}) + {choose(offsets)}")

        def top_of(entries: Sequence[Entry]) -> str:
            return choose((entry, f"{bits(width)}'d{entry.program.key_top}") for entry in entries)

        if self._pads_key:
            top = top_of(walking)
            top_bit = choose((entry, f"{key}[{entry.program.key_top}]") for entry in walking)
        elif self._several_curves:
            top, top_bit = "top", "top_bit"
        else:
            top, top_bit = f"{bits(m)}'d{m - 1}", f"{key}[M-1]"
        lower_bits = f"{key}[{width - 2}:0]"
        if self._chooses_key:
            top, top_bit = (
                f"walks_key ? {top} : {top_of(others)}",
                f"walks_key ? {top_bit} : single_bit",
            )
        # The key's position also counts the rounds of a loop that takes digits.
        if any(entry.program.loop for entry in others):
            lower_bits = f"walks_key ? {lower_bits} : '0"
        module.instance(
            "key",
            "u_key",
            {"M": width, "CHECKED": self._checks.enabled},
            "clk_i",
            wipe_i=self._clears_key,
            load_i="start",
            top_i=top,
            top_bit_i=top_bit,
            lower_bits_i=lower_bits,
            advance_i="advance",
            ends_i=module.signal("program_ends"),
            bit_o=module.signal(KEY_BIT, used=KEY_BIT in self._control.conditions),
            flip_o=module.signal(KEY_FLIP, used=KEY_FLIP in self._control.conditions),
            last_o=module.signal("last_round"),
            mismatch_o=self._checks.watch("key"),
        )

    def _choose_key(self, walking: Sequence[Entry]) -> str:
        module, choose, m = self.module, self._asked.choose, self._request.m
        module.comment(
            "A ladder walks all of a key. Any other program sees one bit, bit 0 of k_i or zero, "
            "and then zeros."
        )
        walks = ((entry, TRUE if entry.walks_key else FALSE) for entry in self._plan.entries)
        module.signal("walks_key", value=choose(walks))
        module.signal("single_bit", value=f"{self._takes('k_i', Kind.BIT)} && k_i[0]")
        keys = [
            (e, "k_i" if e.constant_key is None else literal(e.constant_key, m)) for e in walking
        ]
        return module.signal("key", "M", choose(keys) if keys else "k_i")

    def add_machine(self, control: Module, datapath: Module) -> None:
        module, is_checked = self.module, self._checks.enabled
        reset = module.signal("restart", value="rst_i || aborted") if is_checked else "rst_i"
        for flag in (each for each in self._control.conditions if each not in (KEY_BIT, KEY_FLIP)):
            module.signal(flag)

        def watched(name: str) -> dict[str, str]:
            return {"mismatch_o": self._checks.watch(name)} if is_checked else {}

        module.instantiate(
            control, "u_control", rst_i=reset, ends_o="program_ends", **watched("control")
        )
        module.instantiate(
            datapath,
            "u_datapath",
            rst_i=reset,
            field_i=self._field,
            wipe_key_i=self._clears_key,
            rests_i="rst_i || !running",
            **{
                f"{port}_o": module.signal(f"{port}_result", "M")
                for port in self._plan.machine.outputs
            },
            **watched("datapath"),
        )
        module.assign("in_ready_o", "accept")

    def _add_unit_mod_n(self) -> None:
        module, plan, m = self.module, self._plan, self._request.m
        steps = {
            e.operation: e.algorithm for e in plan.entries if isinstance(e.algorithm, NumberOp)
        }
        dividing = (operation for operation, step in steps.items() if step is NumberOp.DIVIDE)
        orders = joined(*(literal(domain.n, m) for domain in reversed(self._request.domains)))
        sizes = {"M": "M", "FIELDS": plan.curve_count, "ORDERS": orders}
        module.signal("is_residue", value=self._running.is_one_of(steps))
        module.instance(
            "residue_unit",
            "u_residue",
            sizes | {"CHECKED": plan.guarded, "BALANCED": plan.randomized},
            *("clk_i", "k_i", "x_i", "y_i"),
            wipe_i="wipe" if plan.cleanup else self._without_wipe,
            field_i=self._field,
            start_i="residue",
            divide_i=self._running.is_one_of(dividing),
            result_o=module.signal("residue_result", "M"),
            no_inverse_o=module.signal("no_inverse"),
            mismatch_o=self._checks.watch("residue", only_if="is_residue"),
        )

    def add_results(self) -> None:
        plan, checks = self._plan, self._checks
        results = {f"{port}_o": f"{port}_result" for port in plan.machine.outputs}
        release, checksum = "offer", "checksum"
        invalid, fault, infinity = "invalid", "fault", "infinity"
        if plan.has_residue_unit:
            self._add_unit_mod_n()
            results = {
                "x_o": "is_residue ? residue_result : x_result",
                "y_o": "is_residue ? '0 : y_result",
            }
            invalid = "(is_residue ? no_inverse : invalid)"
            fault, infinity = "(fault && !is_residue)", "infinity && !is_residue"
            if checks.enabled:
                of_residue = checks.checksum_of("result_mod_n", "residue_result")
                checksum = f"is_residue ? {of_residue} : checksum"
        if checks.enabled:
            width = bits(max(entry.program.cycles for entry in plan.entries))
            ends = ((entry, f"{width}'d{entry.program.cycles - 1}") for entry in plan.entries)
            checks.cycle_count(width, self._running.choose(ends), start="start", release="offer")
            # After an abort the flags mean nothing, so it must not be called an invalid request.
            release, invalid = "offer || abort_request", f"({invalid} && !abort_request)"
            fault = any_of(fault, "guard_fault", "flags_mismatch")
        checks.result_shell(
            results,
            checksum,
            fabric=self._request.fabric,
            running_i="running",
            start_o="start",
            release_i=release,
            invalid_i=any_of(invalid, *self._refusals),
            fault_i=fault,
            infinity_i=infinity,
        )
