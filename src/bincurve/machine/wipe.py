"""The steps that leave nothing of the scalar behind, after a result or a reset."""

from dataclasses import replace

from bincurve.machine import parts
from bincurve.machine.parts import Machine
from bincurve.machine.program import WIPE, Setting, Step

# Zero operands take this long to fill the deepest multiplier, once they have reached it.
_FLUSH_CYCLES = 6


def with_wipe(machine: Machine) -> tuple[Machine, tuple[Step, ...]]:
    """WIPE clears the registers and flags. The RAM and the pipelines are overwritten."""
    if ports := machine.of_kind(parts.WritePort):
        # Left alone, the write path carries zero and the operands read word 0.
        clears = (
            Step({WIPE: 1, ports[0].name: word}, f"wipe r{word}") for word in range(machine.words)
        )
        return machine, tuple(clears)
    nodes = dict(machine.nodes)
    settings: dict[str, Setting] = {WIPE: 1}
    for multiplier in machine.of_kind(parts.Multiplier):
        for operand in (nodes[name] for name in multiplier.sources if multiplier.unit.latency):
            cleared = [s for s in operand.sources if isinstance(nodes[s], parts.Register)]
            # A register is cleared only by the first of these cycles, so a zero is better.
            if cleared and "zero" not in operand.sources:
                settings[operand.name] = cleared[0]
            else:
                nodes.setdefault("zero", parts.Constant("zero"))
                nodes[operand.name] = replace(
                    operand, sources=tuple(dict.fromkeys((*operand.sources, "zero")))
                )
                settings[operand.name] = "zero"
    return replace(machine, nodes=nodes), (Step(settings, "wipe", _FLUSH_CYCLES),)
