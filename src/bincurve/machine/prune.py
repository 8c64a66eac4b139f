"""Cuts a machine down to what its programs use."""

from collections.abc import Sequence
from dataclasses import replace

from bincurve.machine import parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import Program, settings_in_use


def prune(machine: Machine, programs: Sequence[Program]) -> Machine:
    used = settings_in_use(programs)

    def is_always_zero(node: parts.Node) -> bool:
        if isinstance(node, parts.Power):
            return is_always_zero(machine.nodes[node.sources[0]])
        return isinstance(node, parts.Select | parts.Register) and not used.get(node.name)

    def trimmed(node: parts.Node) -> parts.Node:
        if isinstance(node, parts.Select):
            return replace(node, sources=tuple(s for s in node.sources if s in used[node.name]))
        if isinstance(node, parts.Sum):
            live = (s for s in node.sources if not is_always_zero(machine.nodes[s]))
            return replace(node, sources=tuple(live))
        return node

    sinks = [
        *machine.of_kind(parts.WritePort),
        *machine.of_kind(parts.Test),
        *machine.of_kind(parts.Checksum),
        *machine.of_kind(parts.TableWrite),
    ]
    pending = [*machine.outputs.values(), *(sink.name for sink in sinks if sink.name in used)]
    kept: dict[str, parts.Node] = {}
    while pending:
        name = pending.pop()
        if name not in kept:
            kept[name] = trimmed(machine.nodes[name])
            pending += kept[name].sources
    addresses = [
        address
        for port in machine.of_kind(parts.WritePort)
        for address in used[port.name]
        if isinstance(address, int)
    ]
    return replace(
        machine,
        nodes={name: kept[name] for name in machine.nodes if name in kept},
        words=max(addresses, default=-1) + 1,
    )
