"""The RTL of a core: generated control and wiring, and the plain modules that they use."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from bincurve.algebra.curve import Curve
from bincurve.algebra.linear import transpose
from bincurve.arch.core import Core
from bincurve.emit import bus, processor, verilog
from bincurve.emit.blocks import blocks
from bincurve.emit.control import Control
from bincurve.emit.spec import Spec
from bincurve.program import machine as parts
from bincurve.program.graph import KEY_CONDITIONS, Cases
from bincurve.program.machine import Machine


def modules(spec: Spec) -> dict[str, str]:
    """The text of each module, in compile order, by its name less the core's prefix."""
    core = spec.core
    generated = _scheduled(spec, core) if isinstance(core, Core) else processor.modules(spec, core)
    generated |= bus.modules(spec, spec.bus) if spec.bus else {}
    plain = verilog.library(generated.values(), spec.name, keep_hierarchy=spec.fabric != "gates")
    return plain | generated


def units(spec: Spec) -> list[tuple[str, str]]:
    """The instance and the kind of each arithmetic unit, so that `prove` can miss none."""
    if not isinstance(spec.core, Core):
        return [("u_product", "mul_normal")]
    machine = spec.core.machine
    found = [(f"u_{node.name}", node.unit.module) for node in machine.of_kind(parts.Multiplier)]
    for node in machine.of_kind(parts.Power):
        matrix = f"u_matrix{node.shift}", f"power{node.shift}"
        found.append(matrix if node.shift > 1 else (f"u_square_{node.name}", "square"))
    return found


def _scheduled(spec: Spec, core: Core) -> dict[str, str]:
    machine = core.machine
    control = Control(core)
    guarded = bool(spec.settings["check-result"])
    # Kept as modules, they are synthesised once.
    many_multipliers = len(machine.of_kind(parts.Multiplier)) > 3
    inner = [select for select in machine.of_kind(parts.Select) if select.inside]
    presets = [s for i in inner for s in i.sources if isinstance(machine.nodes[s], parts.Constant)]
    values: dict[str, Any] = {
        "spec": spec,
        "name": spec.name,
        "machine": machine,
        "control": control,
        "pages": control.pages(spec.fabric),
        "blocks": blocks(machine, control),
        "wipe": bool(core.cleanup),
        "guarded": guarded,
        "key_signals": KEY_CONDITIONS if guarded else control.conditions,
        "keep_multipliers": many_multipliers and spec.fabric != "gates",
        "entropy_in_field": _entropy_in_field(spec),
        "signal": {name: _signal(node) for name, node in machine.nodes.items()},
        # A serial multiplier stands for these nodes, and is wired to their sources instead.
        "absorbed": {*(select.name for select in inner), *presets},
        "choices": {n: (n,) for n in machine.nodes} | {s.name: s.sources for s in inner},
        "edges": machine.lut_edges if spec.fabric == "lut6" else (),
        "read_ports": machine.of_kind(parts.ReadPort),
        "inputs": [node.name for node in machine.of_kind(parts.Input)],
        "flags": [flag for t in machine.of_kind(parts.ZeroTest) for flag in control.used[t.name]],
        "control_flags": [c for c in control.conditions if c not in KEY_CONDITIONS],
        "status": {s: _any_of(machine.status.get(s, ())) for s in ("invalid", "fault", "infinity")},
        "polys": ", ".join(_exponents(curve) for curve in reversed(spec.port_curves)),
        "fields": len(spec.curves),
        "serial": any(node.unit.serial for node in machine.of_kind(parts.Multiplier)),
    }
    nodes = [(type(node).__name__, node) for node in _in_reading_order(machine)]
    generated = dict(_matrices(spec, machine))
    for block in values["blocks"]:
        inside = [(kind, node) for kind, node in nodes if node.name in block.members]
        generated[block.name] = verilog.render("block.sv", block=block, nodes=inside, **values)
    rest = [(kind, node) for kind, node in nodes if node.name not in machine.blocks]
    for part in (*["control_page"] * bool(values["pages"]), "control", "datapath", "core"):
        generated[part] = verilog.render(f"{part}.sv", nodes=rest, **values)
    return generated


def _matrices(spec: Spec, machine: Machine) -> Iterator[tuple[str, str]]:
    field, m = spec.port_curves[0]._group.field, spec.m
    for shift in (node.shift for node in machine.of_kind(parts.Power) if node.shift > 1):
        # The image of x^i is the i-th power of the image of x.
        step = field.frobenius(2, shift)
        columns = list(accumulate([step] * (m - 1), field.mul, initial=1))
        rows = transpose(columns, m)
        yield (
            f"power{shift}",
            verilog.render("matrix.sv", name=spec.name, m=m, shift=shift, rows=rows),
        )


def _entropy_in_field(spec: Spec) -> str:
    narrow = [(i, curve.m) for i, curve in enumerate(spec.curves) if curve.m < spec.m]
    cases = "".join(f"field_i[{i}] ? M'(entropy_i[{m - 1}:0]) : " for i, m in narrow)
    return f"({cases}entropy_i)" if narrow else "entropy_i"


def _signal(node: parts.Node) -> str:
    if isinstance(node, parts.Input) and node.name != "entropy":
        return f"{node.name}_i"
    return f"{node.name}_q" if isinstance(node, parts.Register) else node.name


def _in_reading_order(machine: Machine) -> list[parts.Node]:
    """Each node after its sources, as far as feedback allows."""
    ordered: dict[str, parts.Node] = {}
    entered: set[str] = set()
    for root in machine.nodes:
        stack = [root]
        while stack:
            node = machine.nodes[stack[-1]]
            entered.add(node.name)
            feeds_back = isinstance(node, parts.Select) and node.taps
            waiting = [s for s in node.sources if s not in entered and s not in (feeds_back or ())]
            if waiting:
                stack.append(waiting[0])
            else:
                ordered.setdefault(stack.pop(), node)
    return list(ordered.values())


def _any_of(cases: Cases) -> str:
    terms = [
        " && ".join(f"{'' if wanted else '!'}{flag}_q" for flag, wanted in case.items())
        for case in cases
    ]
    if len(terms) > 1:
        return "\n      || ".join(f"({term})" for term in terms)
    return terms[0] if terms else "1'b0"


def _exponents(curve: Curve) -> str:
    return ", ".join(f"16'd{exponent}" for exponent in (*(curve.poly or ()), 0)[:4])
