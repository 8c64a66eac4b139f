"""The processor's generated modules: its core, its store, and the wiring of its normal basis."""

from collections.abc import Sequence

from bincurve.algebra.linear import transpose
from bincurve.algebra.normal import NormalField
from bincurve.backends.processor.image import instruction
from bincurve.backends.protocol import CoreRequest
from bincurve.hdl import rom
from bincurve.hdl.fault_checks import FaultChecks
from bincurve.hdl.module import Declaration, If, Module, Process, Set
from bincurve.hdl.verilog import bits, plain_label
from bincurve.interface.isa import TRAP
from bincurve.interface.ports import Port

_STORE_SUMMARY = "The program store, read a cycle after its address. program.lst is its listing."


def times_beta(field: NormalField) -> Module:
    module = Module("times_beta", f"beta * b_i in {field}. Bit i is the coefficient of beta^(2^i).")
    module.input("b_i", field.m)
    module.output("p_o", field.m)
    for bit, row in enumerate(transpose(field.times_beta, field.m)):
        module.assign(
            f"p_o[{bit}]", " ^ ".join(f"b_i[{i}]" for i in range(field.m) if row >> i & 1)
        )
    return module


def store(words: Sequence[int], depth: int, *, loadable: bool, for_fpga: bool) -> Module:
    """On an FPGA it is a RAM with initial contents, which `patch` can replace in a bitstream."""
    if not (loadable or for_fpga):
        lines = [rom.RomWord(word, instruction(word)) for word in words]
        return rom.store(_STORE_SUMMARY, lines, TRAP, sizes=(bits(depth), 16), for_fpga=False)
    module = Module("store", _STORE_SUMMARY)
    module.inputs("clk_i", address_i=bits(depth))
    module.output("instruction_o", 16)
    attribute = 'ram_style = "block"' if for_fpga else ""
    module.signals.append(Declaration("logic [15:0]", f"words[{depth}]", attribute=attribute))
    filled = [*words, *[TRAP] * (depth - len(words))]
    contents = [Set(f"words[{address}]", f"16'h{word:04x}") for address, word in enumerate(filled)]
    module.body.append(Process("initial", contents))
    accesses: list[If | Set] = [Set("instruction_o", "words[address_i]")]
    if loadable:
        module.inputs("program_write_i", program_address_i=bits(depth), program_data_i=16)
        accesses.insert(0, If("program_write_i", Set("words[program_address_i]", "program_data_i")))
    # Not `always_ff`, which must be the only process that writes its variables.
    module.body.append(Process("always @(posedge clk_i)", accesses))
    return module


def core(request: CoreRequest, ports: Sequence[Port], program_store: Module) -> Module:
    curve, options = plain_label(request.curves[0].name), request.options
    field = request.domains[0].field
    module = Module(
        "core", f"kP on '{curve}', by the preset {request.preset}. The ports use {field}."
    )
    module.add_ports(ports)
    module.constant("M", request.m)
    address_bits = program_store.widths["address_i"]
    module.signal("address", address_bits)
    module.instantiate(program_store, "u_store")
    outcomes = {name: module.signal(name) for name in ("running", "invalid", "fault", "infinity")}
    results = {f"{axis}_o": module.signal(f"{axis}_result", "M") for axis in "xy"}
    FaultChecks(module, enabled=False).result_shell(
        results,
        start_o=module.signal("start"),
        release_i=module.signal("offer"),
        **{f"{name}_i": signal for name, signal in outcomes.items()},
    )
    sizes = {"M": "M", "WAYS": options["ways"], "ADDRESS_W": address_bits}
    module.instance(
        "processor",
        "u_processor",
        sizes | {"RANDOMIZE": options["randomize"], "WIPE": options["wipe"]},
        *("clk_i", "rst_i", "k_i", "x_i", "y_i"),
        start_i="start",
        entropy_i="entropy_i" if options["randomize"] else "M'(0)",
        address_o="address",
        instruction_i="instruction",
        accept_o="in_ready_o",
        release_o="offer",
        **{f"{name}_o": signal for name, signal in outcomes.items()},
        **results,
    )
    return module
