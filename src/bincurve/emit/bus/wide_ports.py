"""The register block's side that faces a core with wide ports: its operands, and its handshakes."""

from bincurve.emit.spec import Spec
from bincurve.hdl.fault_checks import FaultChecks
from bincurve.hdl.module import TRUE, Arm, Case, Module, Set, any_of, register
from bincurve.hdl.verilog import bits
from bincurve.interface import registers as regmap
from bincurve.interface.operations import CODE_BITS, Kind


def add_wide_ports(block: Module, spec: Spec, core: Module) -> None:
    checks = FaultChecks(block, enabled=bool(spec.options["check-result"]))
    signals = {port: port[:-2] for port in core.ports if port not in block.ports}
    signals |= {port: f"{port[0]}_result" for port in ("x_o", "y_o", "z_o") if port in signals}
    signals["status_o"] = "core_status"
    for port, name in signals.items():
        block.signal(name, core.widths[port])
    _add_reading(block, spec, signals)
    _add_handshakes(block, checks)
    _add_operands(block, spec, checks)
    if checks.enabled:
        block.comment("From a fault in this block until an abort, the core is held in reset.")
        block.clocked(register("failed_q", any_of("failed_q", checks.mismatch), clear="stop"))
    else:
        block.assign("failed_q", "1'b0")
    block.instantiate(core, "u_core", rst_i="rst_i || abort_q || failed_q", **signals)


def _add_reading(block: Module, spec: Spec, signals: dict[str, str]) -> None:
    readable = [each for each in spec.registers if each.is_window and each.access != "w"]
    arms = [Arm(each.name, [Set("window", signals[each.port])]) for each in readable]
    block.signal("window", "M")
    block.combinational(Case("register", [*arms, Arm("default", [Set("window", "'0")])]))
    block.instance(
        "pick",
        "u_word",
        {"W": 32, "COUNT": "WORDS"},
        words_i="(32 * WORDS)'(window)" if spec.m % 32 else "window",
        index_i=f"word[{bits((spec.m + 31) // 32) - 1}:0]",
        word_o=block.signal("picked", 32),
    )
    block.comment(
        "The core's reset comes a cycle after an abort, and the operands are zero meanwhile."
    )
    block.assign("window_word", "int'(word) < WORDS && !abort_q ? picked : '0")
    block.assign("answered_o", TRUE)


def _add_handshakes(block: Module, checks: FaultChecks) -> None:
    block.signal("abort_q")
    block.signal("failed_q")
    block.signal("has_result", value="out_valid || failed_q")
    block.assign("status", "failed_q ? 3'd3 : core_status")
    block.assign("done", "has_result && !busy && !abort_q")
    block.assign("finishes", "busy && has_result")
    block.signal("taken", value="in_valid && (in_ready || failed_q)")
    block.signal("busy_d", value="!stop && !finishes && (busy || start)")
    block.signal("in_valid_d", value="!stop && !taken && (in_valid || start)")
    block.comment("The core holds its result until the next command, so the block needs no copy.")
    block.assign("out_ready", "start")
    checks.shadowed_register(
        "handshake", 3, "{abort_q, busy, in_valid}", "{stop, busy_d, in_valid_d}"
    )


def _add_operands(block: Module, spec: Spec, checks: FaultChecks) -> None:
    if regmap.OPERATIONS in spec.registers:
        checks.shadowed_register(
            "op", CODE_BITS, "op", "data[3:0] - 1'b1", clear="stop", load="start"
        )
    if regmap.CURVE in spec.registers:
        width, load = bits(len(spec.curves)), "writes && register == CURVE && strobes_i[0]"
        clear = "rst_i || (stop && failed_q)"
        checks.shadowed_register(
            "curve", width, "curve", f"data[{width - 1}:0]", clear=clear, load=load
        )
    if regmap.PROGRAM in spec.registers:
        block.assign("program_write", "writes && register == PROGRAM && !rst_i")
        top_bit = 15 + spec.core.extras.program_address_bits
        block.assign("{program_address, program_data}", f"data[{top_bit}:0]")
    # A damaged point is off the curve, which the core sees. Nothing would show a damaged number.
    takes_x_as_a_number = any(
        "x_i" in operation.inputs and operation.inputs.get("y_i") is not Kind.COORDINATE
        for operation in spec.interface.commands
    )
    numbers = [regmap.K, regmap.X, regmap.Y] if takes_x_as_a_number else [regmap.K]
    for each in (r for r in spec.registers if r.is_window and r.access != "r"):
        checks.operand_register(
            each.port.removesuffix("_i"),
            has_parity=each in numbers,
            clear_i="stop || taken" if each.access == "w" else "stop",
            write_i=f"writes && register == {each.name}",
            word_i="word",
            strobes_i="strobes_i",
            data_i="write_data_i",
        )
