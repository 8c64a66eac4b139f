"""Groups of nodes that a formula wants as modules of their own."""

from dataclasses import dataclass

from bincurve.backends.scheduled.control import Control
from bincurve.machine.parts import Machine


@dataclass(frozen=True)
class Block:
    name: str
    members: set[str]
    inputs: list[str]
    outputs: list[str]
    fields: dict[str, int]


def blocks(machine: Machine, control: Control) -> list[Block]:
    found = []
    for name in dict.fromkeys(machine.blocks.values()):
        inside = [node for node in machine.nodes.values() if machine.blocks.get(node.name) == name]
        members = {node.name for node in inside}
        outside = [node for node in machine.nodes.values() if node.name not in members]
        wanted = {source for node in outside for source in node.sources}
        wanted.update(machine.outputs.values())
        inputs = dict.fromkeys(s for node in inside for s in node.sources if s not in members)
        outputs = [node.name for node in inside if node.name in wanted]
        fields = {f: width for node in inside for f, width in control.fields_of(node).items()}
        found.append(Block(name, members, list(inputs), outputs, fields))
    return found
