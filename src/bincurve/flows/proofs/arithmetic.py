"""Proves each multiplier and squarer equal to the field's definition, at full size."""

import json
import re
from collections.abc import Iterator, Mapping
from math import ceil

from bincurve.algebra.field import Field
from bincurve.algebra.linear import reverse_bits, rotate_left, transpose
from bincurve.algebra.normal import NormalField
from bincurve.flows import progress
from bincurve.flows.proofs.forms import ONE, ZERO, Circuit, Form, constant
from bincurve.flows.proofs.gates import TO_GATES, Gates
from bincurve.flows.proofs.subject import FAILED, PROVED, Subject, Verdict
from bincurve.formats.manifest import CoreCurve

Inputs = dict[str, list[Form]]
# Inputs by cycle, up to the product's, and the second operand if it is a constant.
# At all other times the operands are unknown.
Trial = tuple[dict[int, Inputs], int | None]

_START: Inputs = {"start_i": [ONE]}
_RESET: Inputs = {"rst_i": [ONE]}


def verdicts(subject: Subject) -> Iterator[Verdict]:
    folder = subject.folder
    elaborated = subject.elaborate(folder.top)
    listing = subject.run([*elaborated, "blackbox *", "write_json modules.json"], ["modules.json"])
    modules = json.loads((listing / "modules.json").read_text())["modules"]
    pattern = re.compile(rf"[\w$\\'=]*?{folder.name}_(mul_[a-z]+|square|power\d+)(\\[\w\\'=]*)?")
    units = [(name, match[1]) for name in modules if (match := pattern.fullmatch(name))]
    if not any(kind.startswith("mul_") for _, kind in units):
        yield Verdict("a multiplier is right", FAILED, "the core holds no known multiplier")
    for name, kind in sorted(units, key=lambda unit: unit[1]):
        progress.report(f"proving {kind}")
        given = modules[name].get("parameter_default_values", {})
        parameters = {key: int(bits, 2) for key, bits in given.items() if set(bits) <= set("01")}
        script = [*elaborated, f"hierarchy -top {name}", *TO_GATES]
        netlist = Gates(subject.run(script, ["gates.blif"]) / "gates.blif")
        for on in folder.curves:
            unit = _Unit(Circuit(netlist, on.curve.m), on, folder.m, len(folder.curves))
            problem = unit.check(kind, parameters)
            title = f"{kind} is right in GF(2^{on.curve.m}), for all operands"
            yield Verdict(title, FAILED if problem else PROVED, problem or "")


def _product_forms(field: Field) -> Iterator[Form]:
    """Each output bit, from the products of every pair of basis elements."""
    m = field.m
    if isinstance(field, NormalField):
        # In the unit's bit order. All products are rotations of beta's.
        by_beta = [reverse_bits(field.mul(1 << m - 1, 1 << m - 1 - j), m) for j in range(m)]
        table = transpose(by_beta, m)
        matrices = ([rotate_left(table[(r - i) % m], i, m) for i in range(m)] for r in range(m))
    else:
        powers = [field.mul(1 << n // 2, 1 << (n + 1) // 2) for n in range(2 * m - 1)]
        matrices = ([bits >> i & (1 << m) - 1 for i in range(m)] for bits in transpose(powers, m))
    for rows in matrices:
        yield 0, 0, 0, int("".join(f"{row:0{m}b}" for row in reversed(rows)), 2)


def _linear_forms(images: list[int]) -> list[Form]:
    """Each output bit of the linear map of a that gives these images to the basis elements."""
    return [(0, row, 0, 0) for row in transpose(images, len(images))]


def _scaled_forms(field: Field, factor: int) -> list[Form]:
    return _linear_forms([field.mul(1 << i, factor) for i in range(field.m)])


class _Unit:
    def __init__(self, circuit: Circuit, on: CoreCurve, width: int, fields: int) -> None:
        self.circuit, self.field, self.m = circuit, on.port_field(), on.curve.m
        self.padding: list[Form] = [ZERO] * (width - self.m)
        self.a: list[Form] = [*((0, 1 << i, 0, 0) for i in range(self.m)), *self.padding]
        self.b: list[Form] = [*((0, 0, 1 << j, 0) for j in range(self.m)), *self.padding]
        self.quiet: Inputs = {"field_i": constant(1 << on.index, fields)}
        self.quiet |= {port: [ZERO] for port in ("rst_i", "wipe_i", "start_i")}

    def check(self, kind: str, parameters: Mapping[str, int]) -> str | None:
        if not kind.startswith("mul_"):
            shift = 1 if kind == "square" else int(kind.removeprefix("power"))
            wanted = _linear_forms([self.field.frobenius(1 << i, shift) for i in range(self.m)])
            port = "square_o" if kind == "square" else "power_o"
            return self._compare(self.circuit.cycle(self.quiet | {"a_i": self.a}, port), wanted)
        for timeline, b in self._timelines(kind, parameters):
            self.circuit.state = dict.fromkeys(self.circuit.state)
            for cycle in range(min(timeline), max(timeline) + 1):
                shown = self.circuit.cycle(self.quiet | timeline.get(cycle, {}), "p_o")
            forms = _product_forms(self.field) if b is None else _scaled_forms(self.field, b)
            if problem := self._compare(shown, list(forms)):
                return problem
        return None

    def _timelines(self, kind: str, parameters: Mapping[str, int]) -> Iterator[Trial]:
        both: Inputs = {"a_i": self.a, "b_i": self.b}
        if kind == "mul_normal":
            passes = ceil(self.m / parameters.get("WAYS", 1))
            yield {-2: _RESET, 0: _START | both, passes: {}}, None
        elif kind == "mul_serial":
            yield from self._serial_timelines(parameters)
        else:
            yield {parameters.get("STAGES", 0): {}, 0: both}, None

    def _serial_timelines(self, parameters: Mapping[str, int]) -> Iterator[Trial]:
        digits = ceil(self.m / parameters.get("DIGIT", 1))
        latency = digits + 2 + (parameters.get("SUBWORDS", 0) > 0)
        first: Inputs = {"other_i": [ZERO], "a_i": self.a}
        second: Inputs = {"preset_i": [ZERO], "b_i": self.b}
        choices: list[tuple[Inputs, Inputs, int | None]] = [(first, second, None)]
        if parameters.get("OTHER"):
            choices.append(({"other_i": [ONE], "other_a_i": self.a}, second, None))
        if preset := parameters.get("PRESET"):
            choices.append((first, {"preset_i": [ONE]}, preset))
        for a, b, constant_b in choices:
            alone = {0: _START | a, 1: b, latency: {}}
            yield {-2: _RESET} | alone, constant_b
            # Hard on the heels of one product, and with the next on its own.
            gap = max(2, digits)
            yield {-gap - 2: _RESET, -gap: _START} | alone | {gap: _START}, constant_b

    def _compare(self, shown: list[Form], wanted: list[Form]) -> str | None:
        for bit, (found, right) in enumerate(zip(shown, [*wanted, *self.padding], strict=False)):
            if found is None or right is None:
                return (
                    f"output bit {bit} is not a linear or bilinear function of the operands alone"
                )
            if found != right:
                return f"output bit {bit} is wrong for {self._witness(found, right)}"
        return None if len(shown) == len(self.a) else "its output has the wrong width"

    def _witness(self, found: tuple[int, ...], right: tuple[int, ...]) -> str:
        offset, in_a, in_b, in_both = (x ^ y for x, y in zip(found, right, strict=True))
        if offset or in_a or in_b:
            a, b = (0, 0) if offset else (in_a & -in_a, 0) if in_a else (0, in_b & -in_b)
        else:
            a, b = (1 << i for i in divmod(in_both.bit_length() - 1, self.m))
        return f"a = {a:#x}, b = {b:#x}"
