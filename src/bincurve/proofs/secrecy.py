"""Proves that what software writes to K and ENTROPY reaches the core, and nothing else.

Two copies of the wrapper take one step from equal states, but for the registers that feed those
two ports. Their inputs are equal too, but for data that is addressed to those registers. All
else must then stay equal, and so, by induction, it always does. Where K has parity, the step
starts with the parity right in both, and must keep it right, as a reset must make it.
"""

from collections.abc import Iterator

from bincurve.formats.manifest import Folder
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES
from bincurve.proofs import engine
from bincurve.proofs.gates import ONE, TO_GATES, ZERO, Gates
from bincurve.proofs.subject import (
    DOES_NOT_HOLD,
    FAILED,
    NOT_APPLICABLE,
    NOT_PROVED,
    PROVED,
    Subject,
    Verdict,
)
from bincurve.tools import progress, yosys

_WRAPPER = "the wrapper passes K and ENTROPY to the core, and nowhere else"
_PROGRAM = "the program keeps the scalar out of its results"
_SECRETS = (regmap.K, regmap.ENTROPY)
_DAMAGED = ".k_damaged"
# These ports always carry the bus's data, but mean something only while another is high.
_MEANINGFUL_WITH = {
    "program_address_i": "program_write_i",
    "program_data_i": "program_write_i",
    "entry_i": "start_i",
}
_EXPRESSIONS = {
    "BUF": "{0}",
    "NOT": "!{0}",
    "AND": "{0} & {1}",
    "OR": "{0} | {1}",
    "XOR": "{0} ^ {1}",
    "XNOR": "{0} == {1}",
    "MUX": "{2} ? {1} : {0}",
}


def verdicts(subject: Subject) -> Iterator[Verdict]:
    folder = subject.folder
    yield _wrapper(subject) if folder.bus else Verdict(_WRAPPER, NOT_APPLICABLE, "there is no bus")
    if regmap.PROGRAM.port in folder.ports:
        yield Verdict(_PROGRAM, DOES_NOT_HOLD, "whoever can load `OUT k, k` reads the next scalar")
    elif folder.cycles is None:
        yield Verdict(_PROGRAM, NOT_PROVED, "the program is the user's own")


def _wrapper(subject: Subject) -> Verdict:
    folder = subject.folder
    progress.report("proving the wrapper")
    core = folder.core or engine.module_of(folder)
    script = [
        *subject.elaborate(folder.top),
        f"blackbox {core}",
        f"hierarchy -top {folder.top}",
        *yosys.FLATTEN_ALL,
        # The core's ports become the wrapper's, so that the core may do anything.
        f"expose -evert t:{core}",
        f"expose w:*{_DAMAGED}",
        *TO_GATES,
    ]
    netlist = Gates(subject.run(script, ["gates.blif"]) / "gates.blif")
    miter = {"miter.v": _miter(folder, netlist).encode()}
    script = ["read_verilog miter.v", "opt_merge", "opt_clean", "sat -prove same 1"]
    if "no model found: SUCCESS" in (subject.run(script, [], miter) / "log").read_text():
        return Verdict(_WRAPPER, PROVED)
    return Verdict(_WRAPPER, FAILED, "they can change an output, or another register")


def _miter(folder: Folder, netlist: Gates) -> str:
    assert folder.bus
    bus = BUSES[folder.bus]
    ports = [each.port for each in _SECRETS] if folder.interface.has_wide_ports else ["word_i"]
    endings = tuple(f".{port}" for port in ports)
    to_core = [port for port in netlist.outputs if port.endswith(endings)]
    damaged = [port for port in netlist.outputs if port.endswith(_DAMAGED)]
    secret = netlist.flip_flops_behind(net for port in to_core for net in netlist.ports[port])
    secret |= netlist.flip_flops_feeding(net for port in damaged for net in netlist.ports[port])
    driven = {gate.output for gate in netlist.gates}
    free = [net for net in range(netlist.net_count) if net not in driven and net > ONE]
    data = netlist.ports[bus.write_data]

    lines = [f"module miter (input [{netlist.net_count - 1}:0] a, b, output same);"]
    address = ", ".join(f"a[{net}]" for net in reversed(netlist.ports[bus.write_address]))
    lines.append(f"wire [11:0] address = {{{address}}};")
    windows = " || ".join(f"address[11:7] == {register.offset >> 7}" for register in _SECRETS)
    lines.append(f"wire to_secret = {windows};")
    # Beside the two copies p and q, r is p a cycle later.
    for copy in "pqr":
        lines += [f"wire {copy}{ZERO} = 0, {copy}{ONE} = 1;"]
        lines += [f"wire {copy}{net};" for net in sorted(driven.union(free))]
        for kind, output, inputs in netlist.gates:
            expression = _EXPRESSIONS[kind].format(*(f"{copy}{net}" for net in inputs))
            lines.append(f"assign {copy}{output} = {expression};")
    for net in free:
        second = f"b[{net}]" if net in secret else f"a[{net}]"
        if net in data:
            # A set bit above m is refused, and is no part of the secret.
            words = (folder.m - data.index(net) + 31) // 32
            second = f"to_secret && address[6:2] < {words} ? b[{net}] : a[{net}]"
        later = f"p{netlist.flip_flops.get(net, net)}"
        lines.append(f"assign p{net} = a[{net}], q{net} = {second}, r{net} = {later};")

    gated = [port for port in netlist.outputs if port.rpartition(".")[2] in _MEANINGFUL_WITH]
    shown = [port for port in netlist.outputs if port not in (*to_core, *gated)]
    public = [net for port in shown for net in netlist.ports[port]]
    public += [d for q, d in netlist.flip_flops.items() if q not in secret]
    terms = [f"COPY{net}" for net in public]
    for port in gated:
        instance, _, name = port.rpartition(".")
        (write,) = netlist.ports[f"{instance}.{_MEANINGFUL_WITH[name]}"]
        terms += [f"COPY{net} & COPY{write}" for net in netlist.ports[port]]
    first, second = (", ".join(terms).replace("COPY", copy) for copy in "pq")
    (bad,), (reset,) = netlist.ports[damaged[0]] if damaged else [ZERO], netlist.ports["rst_i"]
    step = f"p{bad} || q{bad} || ({{{first}}} == {{{second}}} && !r{bad})"
    return "\n".join([*lines, f"assign same = ({step}) && !(p{reset} && r{bad});", "endmodule\n"])
