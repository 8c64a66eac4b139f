"""Proves that no wire leads from a key to a top's outputs, but through the machine's own storage.

It follows every gate, flip-flop and RAM onward from the slots' RAM and from secret_i, whatever the
control does. So it holds for anything that software sends. The proofs of the engine take over where
this one ends.
"""

from collections import defaultdict
from collections.abc import Iterable

from bincurve.interface.keys import SECRET_PORT
from bincurve.proofs.gates import TO_GATES, Gates
from bincurve.proofs.subject import FAILED, PROVED, Subject, Verdict
from bincurve.tools import progress, yosys

_TITLE = "a key and secret_i reach only the vault and the machine's storage"
_SHARES = "u_slots.u_shares.word_o"
# Single bits that the design means to show: whether a check has seen a fault, and whether a new
# key or a candidate for a nonce is from 1 to n - 1.
_PUBLISHED = ("*u_vault.failed_q", "*u_vault.is_in_range", "u_gate.operand_is_damaged_o")
_STORAGE = ("u_memory.u_ram.word_i", ".job_data_i")  # of `tiny`, and of `stream`


def verdict(subject: Subject) -> Verdict:
    folder = subject.folder
    progress.report("following the paths from the keys")
    # A table is large as gates. As a box, its address is one more output that no path may reach.
    boxes = ["*vault_ram*", f"{folder.name}_curves"]
    if folder.interface.has_streams:
        boxes.append("*stream_engine*")
    else:
        boxes += ["*word_ram*", f"{folder.name}_store"]
    published = _PUBLISHED if folder.interface.has_streams else _PUBLISHED[:-1]
    script = [
        *subject.elaborate(folder.top),
        f"blackbox {' '.join(boxes)}",
        *yosys.FLATTEN_ALL,
        f"hierarchy -top {folder.top}",
        *(f"expose -evert t:{box}" for box in boxes),
        *(f"expose -cut w:{wire}" for wire in published),
        *TO_GATES,
    ]
    netlist = Gates(subject.run(script, ["gates.blif"]) / "gates.blif")
    shares = [port for port in netlist.ports if port.endswith(_SHARES)]
    if len(shares) != 1:
        return Verdict(_TITLE, FAILED, f"{folder.top} holds {len(shares)} RAMs of key slots")
    vault_rams = [port.removesuffix(".word_o") for port in netlist.ports if _is_ram_output(port)]
    reached = _onward(netlist, vault_rams, [*shares, SECRET_PORT.name])

    # In the vault's own RAMs only data may depend on a key, and no address.
    allowed = (*_STORAGE, *(f"{ram}.word_i" for ram in vault_rams))
    allowed += tuple(wire.removeprefix("*") for wire in published)
    for port in netlist.outputs:
        if not port.endswith(allowed) and reached.intersection(netlist.ports[port]):
            return Verdict(_TITLE, FAILED, f"a path leads to {port}")
    return Verdict(_TITLE, PROVED)


def _is_ram_output(port: str) -> bool:
    return port.endswith(".word_o") and ("u_vault." in port or "u_gate." in port)


def _onward(netlist: Gates, rams: Iterable[str], sources: Iterable[str]) -> set[int]:
    loads: dict[int, list[int]] = defaultdict(list)
    for gate in netlist.gates:
        for net in gate.inputs:
            loads[net].append(gate.output)
    for q, d in netlist.flip_flops.items():
        loads[d].append(q)
    for ram in rams:
        for net in netlist.ports[f"{ram}.word_i"]:
            loads[net] += netlist.ports[f"{ram}.word_o"]
    reached, pending = set(), [net for port in sources for net in netlist.ports[port]]
    while pending:
        if (net := pending.pop()) not in reached:
            reached.add(net)
            pending += loads[net]
    return reached
