"""The word processor's generated modules: its store, its engine, and the slot port before them."""

from bincurve.backends.programmed.code import Instruction, Opcode, addresses
from bincurve.backends.vault.vault import Vault
from bincurve.backends.word import isa
from bincurve.backends.word.program import ProgramStore
from bincurve.backends.word.slots import WordSlots
from bincurve.hdl import rom
from bincurve.hdl.fault_checks import FaultChecks, with_parity
from bincurve.hdl.module import FALSE, Module, Set, any_of, joined
from bincurve.hdl.verilog import bits
from bincurve.interface.keys import SECRET_PORT
from bincurve.interface.operations import CODE_BITS
from bincurve.interface.registers import KEY

_STORE = """\
The program, read a cycle after its address. It is the same for every curve.
A word is a bit for odd parity, an opcode and three slots: the result, and two operands. \
datasheet.md has the rest."""
_ENGINE = """\
A processor for {shape.width}-bit words, with its program and a RAM of {shape.slots} slots of \
{shape.slot_words} words: one for each operand, constant and temporary. While it is not running, \
the host may write any of the first 32 slots, and read an operand or a good result two cycles \
after its address; all else reads as zero.
rst_i wipes all but the constants, and start_i runs the command entry_i.
mismatch_o shows a fault in a register or an instruction. Only a reset then clears it."""
_SLOT_PORT = """\
Takes the register block's accesses to the engine's RAM: a 32-bit word in pieces, one in each \
cycle, of which the last comes back two cycles later."""


def modules(program: ProgramStore, slots: WordSlots | None, fabric: str) -> list[Module]:
    tables = [_store(program, fabric), *([slots.vault.table(fabric)] if slots else [])]
    engine = _engine(program, slots, tables, fabric)
    return [*tables, engine, _slot_port(program, slots, engine)]


def _listing(each: Instruction) -> str:
    places = each.reads if each.d is None else (each.d, *each.reads)
    operands = each.target or ", ".join(map(str, places))
    return f"{each.opcode.name:<6} {operands:<10}  {each.comment}".rstrip()


def _store(program: ProgramStore, fabric: str) -> Module:
    labels, width = (
        addresses(program.instructions),
        isa.OPCODE_BITS + 3 * program.machine.shape.slot_bits,
    )
    words = [
        rom.RomWord(
            with_parity(program.machine.encode(each, labels), width), _listing(each), each.labels
        )
        for each in program.instructions
    ]
    sizes = bits(len(words)), width + 1
    return rom.store(_STORE, words, words[0].value, sizes=sizes, for_fpga=fabric != "gates")


def _engine(
    program: ProgramStore, slots: WordSlots | None, tables: list[Module], fabric: str
) -> Module:
    machine, shape, store = program.machine, program.machine.shape, tables[0]
    variants, word_bits = len(program.compiler.variants), store.widths["instruction_o"]
    assert isinstance(word_bits, int)
    entry_bits = max(CODE_BITS, max(each.command for each in program.operations).bit_length())
    module = Module("engine", _ENGINE.format(shape=shape))
    module.inputs("clk_i", "rst_i", "start_i", "read_i", entry_i=entry_bits)
    module.inputs(shape_i=sum(shape.field_widths(variants)), address_i=5 + shape.index_bits)
    module.inputs(write_i=shape.width // 8, word_i=shape.width)
    for name, width in {"word_o": shape.width, "running_o": 1, "halts_o": 1, "status_o": 3}.items():
        module.output(name, width)
    host_ports = {port: port for port in module.ports} | {"fault_i": FALSE}

    checks = FaultChecks(module, enabled=machine.check_result)
    module.signal("pc", store.widths["address_i"])
    module.comment(
        "The store is read during a reset too, so one cycle of it leaves nothing unknown."
    )
    module.instantiate(store, "u_store", address_i="rst_i ? '0 : pc")
    checks.instruction_parity("instruction", word_bits)

    address_bits = shape.slot_bits + shape.index_bits
    to_ram = {"write": shape.width // 8, "write_address": address_bits, "word": shape.width}
    to_ram |= {"a_address": address_bits, "b_address": address_bits}
    from_ram = {"a": shape.width, "b": shape.width, "a_damaged": 1, "b_damaged": 1}
    for name, width in (to_ram | from_ram).items():
        module.signal(f"ram_{name}", width)
    is_folded = program.stored_words < shape.slot_words
    module.instance(
        "word_memory",
        "u_memory",
        {
            "W": shape.width,
            "ADDRESS_BITS": address_bits,
            "FOLDED": is_folded,
            "CHECKED": checks.enabled,
        },
        "clk_i",
        **{f"{name}_i": f"ram_{name}" for name in to_ram},
        **{f"{name}_o": f"ram_{name}" for name in from_ram},
    )

    opcodes = {each.opcode for each in program.instructions}
    sizes = {"W": shape.width, "INDEX_BITS": shape.index_bits, "SLOT_BITS": shape.slot_bits}
    sizes |= {"PC_BITS": bits(len(program.instructions)), "ENTRY_BITS": entry_bits}
    sizes |= {"VARIANTS": variants, "ROWS": 3 if fabric == "lut6" else 2}
    features = {
        "READABLE": f"32'h{sum(1 << slot for slot in program.readable):x}",
        "INTEGERS": not opcodes.isdisjoint(isa.INTEGER_OPCODES),
        "CALLS": Opcode.CALL in opcodes,
        "VERIFIES": any(each.argument == "bad-signature" for each in program.instructions),
        "CHECKED": checks.enabled,
        "BALANCED": machine.randomize,
    }
    if slots:
        host_ports |= slots.add_to_engine(module, tables[1], checks, program.refusal)
        sizes["HOST_SLOT_BITS"] = shape.slot_bits
    module.instance(
        "word_processor",
        "u_words",
        {**sizes, **features},
        attribute="",
        **host_ports,
        pc_o="pc",
        instruction_i=f"instruction[{word_bits - 2}:0]",
        **{f"ram_{name}_o": f"ram_{name}" for name in to_ram},
        **{f"ram_{name}_i": f"ram_{name}" for name in from_ram},
        mismatch_o=checks.watch("processor"),
    )
    if checks.enabled:
        module.output("mismatch_o", value=checks.mismatch)
    return module


def _slot_port(program: ProgramStore, slots: WordSlots | None, engine: Module) -> Module:
    shape, module = program.machine.shape, Module("slot_port", _SLOT_PORT)
    width, pieces = shape.width, 32 // shape.width
    module.inputs(
        "clk_i", "rst_i", "start_i", "stop_i", "access_i", "write_i", "writes_i", "refused_i"
    )
    module.inputs(address_i=12, write_data_i=32, strobes_i=4)
    module.output("status_o", 3)
    checks = FaultChecks(module, enabled=program.machine.check_result)
    for name in ("began_busy_q", "commanded_q", "failed_q"):
        module.signal(name)
    cycle_bits, words = bits(pieces + 2), shape.slot_words // pieces
    module.signal("cycle_q", cycle_bits)
    module.signal("word", 5, "address_i[6:2]")
    module.signal("address", value="^address_i[1:0]", used=False)

    module.comment(
        "The engine may halt in the course of an access, which must be taken whole or not at all."
    )
    module.output("busy_o", value="running || began_busy_q || failed_q")
    module.output("done_o", value="commanded_q && !busy_o")
    module.output("finishes_o", value="commanded_q && halts")
    module.output("answered_o", value=f"int'(cycle_q) == {pieces + 1}")
    module.signal("in_slot", value=f"int'(word) < {program.stored_words // pieces} && !busy_o")
    is_stored = "access_i && write_i && !refused_i && address_i[11:8] != '0 && in_slot"
    module.signal("stores", value=f"{is_stored} && int'(cycle_q) < {pieces}")
    access = ("{cycle_q, began_busy_q}", "{cycle_q + 1'b1, busy_o}")
    checks.shadowed_register(
        "access", cycle_bits + 1, *access, clear="rst_i || !access_i || answered_o"
    )
    checks.shadowed_register(
        "commanded", 1, "commanded_q", "commanded_q || start_i", clear="stop_i"
    )

    address = ["address_i[11:7]", f"word[{bits(words) - 1}:0]"]
    piece, lanes, answer = "write_data_i", "strobes_i", module.signal("piece_read", width)
    if pieces > 1:
        address.append(number := f"cycle_q[{bits(pieces) - 1}:0]")
        piece += f"[{width}*int'({number})+:{width}]"
        lanes += f"[{width // 8}*int'({number})+:{width // 8}]"
        answer = joined(answer, module.signal("earlier_q", 32 - width))
        module.clocked(Set("earlier_q", f"window_word_o[31:{width}]"))
    module.output("window_word_o", 32, answer)

    if slots:
        _add_key_register(module, checks, slots.vault)
    shape_width = sum(shape.field_widths(len(program.compiler.variants)))
    _add_shape(module, checks, shape_width, "unloads_curve" if slots else "")
    module.instantiate(
        engine,
        "u_engine",
        rst_i="stop_i || failed_q",
        forgets_i="rst_i",
        entry_i=f"write_data_i[{int(engine.widths['entry_i']) - 1}:0]",
        shape_i="shape_q",
        address_i=joined(*address),
        write_i=f"stores ? {lanes} : '0",
        word_i=piece,
        read_i="access_i && !write_i && in_slot",
        word_o="piece_read",
        status_o="status_o",
        mismatch_o=checks.watch("engine") if checks.enabled else "",
    )
    module.comment(
        "After a fault the engine's reset wipes the operands, and ends a command with status 3."
    )
    module.clocked(Set("failed_q", f"({any_of(checks.mismatch)}) && !rst_i"))
    return module


def _add_key_register(module: Module, checks: FaultChecks, vault: Vault) -> None:
    module.input(SECRET_PORT.name, SECRET_PORT.width)
    module.signal("unloads_curve")
    widths = {"slot": vault.slot_bits, "uses": 3, "curve": vault.curve_bits}
    for name, width in widths.items():
        module.signal(name, width)
    written = (f"write_data_i[{each.low}+:{widths[each.name.lower()]}]" for each in KEY.fields)
    checks.shadowed_register(
        "key",
        sum(widths.values()),
        joined(*widths),
        joined(*written),
        clear="rst_i || failed_q",
        load=f"writes_i && address_i[11:2] == 10'h{KEY.offset // 4:03x}",
    )


def _add_shape(module: Module, checks: FaultChecks, width: int, also_cleared_by: str) -> None:
    module.signal("shape_q", width)
    module.comment(
        "The last window of CONSTANTS says how large the curve is. After a reset there is none, "
        "and neither after a fault, which may have sent a write to the other constants."
    )
    for word, low in enumerate(range(0, width, 32)):
        size = min(32, width - low)
        checks.shadowed_register(
            f"shape{word}",
            size,
            f"shape_q[{low}+:{size}]",
            f"write_data_i[{size - 1}:0]",
            clear=any_of("rst_i", "failed_q", also_cleared_by),
            load=f"writes_i && address_i[11:7] == '1 && word == 5'd{word}",
        )
