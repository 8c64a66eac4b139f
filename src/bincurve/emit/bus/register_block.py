"""The registers of interface/registers.py. One block serves every kind of port.

It drives `start`, `stop` and `writes`. The side that faces the core drives `busy`, `done`,
`finishes`, `status`, `window_word` and `answered_o`.
"""

from collections.abc import Iterator

from bincurve.emit.bus.wide_ports import add_wide_ports
from bincurve.emit.spec import Spec
from bincurve.hdl.module import TRUE, Arm, Case, If, Module, Set, any_of, joined, register
from bincurve.interface import registers as regmap
from bincurve.interface.host import PortKind

REQUEST = {"access": 1, "write": 1, "address": regmap.ADDRESS_BITS, "write_data": 32, "strobes": 4}
ANSWER = {"answered": 1, "read_data": 32, "refused": 1}

_SUMMARY = (
    "The core behind its registers; datasheet.md has the map. An access lasts until answered_o is "
    "high, and then read_data_o and refused_o hold. A refused access changes nothing but ERROR."
)


def module(spec: Spec, core: Module) -> Module:
    block = Module("registers", _SUMMARY)
    block.inputs("clk_i", "rst_i", **{f"{name}_i": width for name, width in REQUEST.items()})
    for name, width in (ANSWER | {"irq": 1}).items():
        block.output(f"{name}_o", width)
    for port in spec.interface.further_inputs:
        block.input(port.name, port.width)
    block.constant("M", spec.m)
    block.constant("WORDS", "(M + 31) / 32")
    for each in spec.registers:
        block.constant(each.name, f"12'h{each.offset:03x}", regmap.ADDRESS_BITS)
    for code in spec.codes:
        width = 32 if code.name.startswith("COMMAND") else 2
        block.constant(code.name, f"{width}'h{code.value:x}", width)
    for name, width in {
        "busy": 1,
        "done": 1,
        "finishes": 1,
        "status": 3,
        "window_word": 32,
    }.items():
        block.signal(name, width)
    _add_decoder(block, spec)
    _add_control_registers(block)
    match spec.interface.kind:
        case PortKind.WIDE:
            add_wide_ports(block, spec, core)
        case PortKind.SLOT:
            block.instantiate(core, "u_port", answered_o="answered_o", refused_i="refused_o")
    return block


def _add_decoder(block: Module, spec: Spec) -> None:
    block.comment("From 0x100 on, each register is a window of 32 words.")
    window = "{address_i[11:7], 7'b0}"
    if regmap.CONSTANTS in spec.registers:
        window = f"address_i >= CONSTANTS ? CONSTANTS : {window}"
    block.signal("register", 12, f"address_i[11:8] == '0 ? {{address_i[11:2], 2'b0}} : {window}")
    block.signal("word", 5, "address_i[6:2]")
    block.signal("address", value="^address_i[1:0]", used=False)
    lanes = joined(*(f"{{8{{strobes_i[{lane}]}}}}" for lane in reversed(range(4))))
    block.signal("data", 32, f"write_data_i & {lanes}")
    block.signal(
        "allowed_bits",
        32,
        "int'(word) >= WORDS ? '0 : int'(word) != M / 32 ? '1 : ~(~32'd0 << M % 32)",
    )
    defaults = {"mapped": "1'b1", "writable": "1'b0", "is_operand": "1'b0", "in_range": "1'b1"}
    holes = Arm(
        "default",
        [Set("mapped", f"address_i < 12'h{regmap.READABLE_HOLES_END:03x}")],
        headings=[
            "A wider bus reads a register's neighbours with it, so holes there read as zero."
        ],
    )
    arms = [Arm(each.name, list(_decoding(spec, each))) for each in spec.registers]
    block.combinational(
        *(Set(block.signal(name), value) for name, value in defaults.items()),
        Set("read_data_o", "'0"),
        Case("register", [*arms, holes]),
    )

    block.comment(
        "Interconnects send writes with no strobe, as for the other half of a wider word."
    )
    block.signal("is_empty", value="write_i && strobes_i == '0")
    errors = (
        "is_empty ? '0",
        "!mapped || (write_i && !writable) ? ERROR_UNMAPPED",
        "write_i && is_operand && busy ? ERROR_BUSY",
        "write_i && !in_range ? ERROR_RANGE : '0",
    )
    block.signal("error", 2, "\n    : ".join(errors))
    block.assign("refused_o", "error != '0")
    block.signal("writes", value="access_i && answered_o && write_i && !is_empty && !refused_o")
    block.signal("start", value="writes && register == COMMAND && !data[7]")
    block.signal("stop", value="rst_i || (writes && register == COMMAND && data[7])")


def _decoding(spec: Spec, each: regmap.Register) -> Iterator[Set]:
    """What a register reads as, and which writes it takes. An operand is refused while busy."""
    commands = [code.name for code in spec.codes if code.name.startswith("COMMAND")]
    values = {constant: f"32'h{value:08x}" for constant, value in spec.constant_registers.items()}
    values |= {
        regmap.STATUS: "done ? 32'({status, 4'b0010}) : 32'(busy)",
        regmap.ERROR: "32'(error_q)",
        regmap.IRQ_ENABLE: "32'(irq_enable_q)",
        regmap.IRQ_STATUS: "32'(irq_status_q)",
        regmap.OWNER: "32'(owner_q)",
        regmap.CURVE: "32'(curve)",
    }
    program_bits = 16 + spec.core.extras.program_address_bits
    ranges = {
        regmap.COMMAND: any_of(*(f"data == {command}" for command in commands)),
        regmap.IRQ_ENABLE: "data <= 32'd1",
        regmap.CURVE: f"data < 32'd{len(spec.curves)}",
        regmap.KEY: f"&strobes_i && data[7:0] < 8'd{spec.interface.key_slots} && data[15:11] == '0"
        f" && data[31:16] < 16'd{len(spec.curves)}",
        regmap.PROGRAM: f"&strobes_i && data[31:{program_bits}] == '0",
    }
    if each.is_window:
        values[each], ranges[each] = "window_word", "(data & ~allowed_bits) == '0"
    if each in values:
        yield Set("read_data_o", values[each])
    if each.access == "r":
        return
    yield Set("writable", TRUE)
    if each.port or each is regmap.COMMAND:
        yield Set("is_operand", TRUE if each.port else "data != COMMAND_ABORT")
    if each in ranges:
        yield Set("in_range", ranges[each])


def _add_control_registers(block: Module) -> None:
    for name, width in {"error_q": 2, "irq_enable_q": 1, "irq_status_q": 1, "owner_q": 16}.items():
        block.signal(name, width)
    block.assign("irq_o", "irq_status_q && irq_enable_q")
    acknowledged = If("writes && register == IRQ_STATUS && data[0]", Set("irq_status_q", "'0"))
    raised = If("finishes", Set("irq_status_q", TRUE), acknowledged)
    clears_error = "stop || start || (writes && register == ERROR)"
    writes_lane = "writes && register == {} && strobes_i[{}]".format
    block.clocked(
        register(
            "error_q", "error", clear=clears_error, load="access_i && answered_o && refused_o"
        ),
        If("stop || start", Set("irq_status_q", "'0"), raised),
        register("irq_enable_q", "data[0]", clear="rst_i", load=writes_lane("IRQ_ENABLE", 0)),
        register("owner_q[7:0]", "write_data_i[7:0]", clear="stop", load=writes_lane("OWNER", 0)),
        register("owner_q[15:8]", "write_data_i[15:8]", clear="stop", load=writes_lane("OWNER", 1)),
    )
