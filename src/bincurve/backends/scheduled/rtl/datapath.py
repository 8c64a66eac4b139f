"""The module with a machine's nodes, and the statuses that its flags add up to."""

from bincurve.backends.protocol import CoreRequest
from bincurve.backends.scheduled.control import Control
from bincurve.backends.scheduled.rtl.nodes import Nodes, declare_fields, signal_of
from bincurve.hdl.fault_checks import CHECKSUM_BITS
from bincurve.hdl.module import TRUE, Module, any_of, register
from bincurve.interface.operations import CODE_BITS
from bincurve.ir.algorithm import STATUS_PRIORITY, Cases
from bincurve.ir.graph import KEY_CONDITIONS
from bincurve.machine import parts

_SUMMARY = (
    "Field arithmetic and storage. It has no state machine: the control module sets every "
    "multiplexer, address and enable, and each flag records whether a tested value was zero."
)


def modules(request: CoreRequest, control: Control) -> list[Module]:
    """Those that it instantiates, and last the datapath itself."""
    machine, plan = control.machine, control.plan
    module = _over_fields("datapath", _SUMMARY, request)
    for node in machine.of_kind(parts.Input):
        module.input(f"{node.name}_i", request.m)
        if node.name == "entropy":
            module.comment("It must be an element of the field, and not zero.")
            module.signal("entropy", "M", f"{_entropy_in_field(request)} | {request.m}'d1")
    module.inputs(**{f"{field}_i": width for field, width in control.datapath_fields.items()})
    if plan.guarded:
        module.signal(
            "clears", value=any_of(module.input("start_i"), "wipe_i" if plan.cleanup else "")
        )

    nodes = Nodes(module, request, control)
    nodes.add([name for name in machine.nodes if name not in machine.blocks])
    blocks = [
        _add_block(module, each, request, control)
        for each in dict.fromkeys(machine.blocks.values())
    ]
    if plan.guarded:
        _add_checksum(module, nodes.checksum_terms)
        module.output("flags_mismatch_o", value=nodes.flag_checks.mismatch)
        module.output("mismatch_o", value=any_of("flags_mismatch_o", nodes.checks.mismatch))
    for flag in (each for each in control.conditions if each not in KEY_CONDITIONS):
        module.output(f"{flag}_o", value=f"{flag}_q")
    for port, name in machine.outputs.items():
        module.output(f"{port}_o", request.m, signal_of(machine.nodes[name]))
    for status in STATUS_PRIORITY:
        conditions = ((e, _any_case(each.status.get(status, ()))) for e, each in plan.algorithms)
        module.output(f"{status}_o", value=nodes.selector.choose(conditions))
    if nodes.selector.reads_operation:
        module.input("operation_i", CODE_BITS)
    return [*nodes.submodules, *blocks, module]


def _over_fields(name: str, summary: str, request: CoreRequest) -> Module:
    module = Module(name, summary)
    module.inputs("clk_i", field_i=len(request.curves))
    module.constant("M", request.m)
    declare_fields(module, request)
    return module


def _add_block(datapath: Module, name: str, request: CoreRequest, control: Control) -> Module:
    """For a group of nodes that a formula wants as a module of its own."""
    machine = control.machine
    inside = {
        node.name: node for node in machine.nodes.values() if machine.blocks.get(node.name) == name
    }
    outside = [node for node in machine.nodes.values() if node.name not in inside]
    wanted = {*machine.outputs.values(), *(source for node in outside for source in node.sources)}
    summary = (
        f"The point {name}, as one combinational block with multipliers of its own. The selects "
        "lend those multipliers to the code before and after the loop."
    )
    block = _over_fields(name, summary, request)
    for node in inside.values():
        block.inputs(**{f"{field}_i": width for field, width in control.fields_of(node).items()})
        for source in (each for each in node.sources if each not in inside):
            block.input(signal_of(machine.nodes[source]), request.m)
        if node.name in wanted:
            block.output(datapath.signal(signal_of(node), "M"), request.m)
    Nodes(block, request, control).add(inside)
    datapath.instance(name, f"u_{name}", {}, *block.ports)
    return block


def _add_checksum(module: Module, terms: dict[str, str]) -> None:
    if len(terms) == 1:
        ((load, added),) = terms.items()
    else:
        load, added = TRUE, " ^ ".join(f"({adds} ? {term} : '0)" for adds, term in terms.items())
    checksum = module.output("checksum_o", CHECKSUM_BITS)
    module.clocked(register(checksum, f"{checksum} ^ {added}", clear="clears", load=load))


def _entropy_in_field(request: CoreRequest) -> str:
    narrow = [(i, curve.m) for i, curve in enumerate(request.curves) if curve.m < request.m]
    cases = "".join(f"field_i[{i}] ? M'(entropy_i[{m - 1}:0]) : " for i, m in narrow)
    return f"({cases}entropy_i)" if narrow else "entropy_i"


def _any_case(cases: Cases) -> str:
    terms = [
        " && ".join(f"{flag}_q" if is_set else f"!{flag}_q" for flag, is_set in case.items())
        for case in cases
    ]
    return "\n    || ".join(f"({term})" for term in terms) if len(terms) > 1 else any_of(*terms)
