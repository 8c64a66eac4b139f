"""Proves each multiplier and squarer equal to the field's definition, at full size."""

import re
from collections.abc import Iterator, Sequence

from bincurve.algebra.field import Field
from bincurve.algebra.linear import reverse_bits, rotate_left, transpose
from bincurve.algebra.normal import NormalField
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.proofs.design import Unit
from bincurve.proofs.forms import ONE, ZERO, Form, FormCircuit
from bincurve.proofs.gates import TO_GATES, Gates
from bincurve.proofs.lanes import LaneCircuit, Lanes
from bincurve.proofs.serial import NotClear, SerialUse
from bincurve.proofs.subject import FAILED, PROVED, Subject, Verdict
from bincurve.tools import progress

Inputs = dict[str, list[Form]]


def verdicts(subject: Subject, units: Sequence[Unit]) -> Iterator[Verdict]:
    folder = subject.folder
    distinct = {(unit.kind, unit.module): unit for unit in units}
    for _, unit in sorted(distinct.items()):
        progress.report(f"proving {unit.kind}")
        script = [*subject.elaborate(folder.top), f"hierarchy -top {unit.module}", *TO_GATES]
        netlist = Gates(subject.run(script, ["gates.blif"]) / "gates.blif")
        if unit.kind == "mul_word":
            yield _word_product(netlist)
            continue
        for on in folder.curves:
            for claim, problem in _UnitProof(unit, netlist, folder, on).findings():
                title = f"{unit.kind} {claim.format(field=f'GF(2^{on.curve.m})')}"
                yield Verdict(title, FAILED if problem else PROVED, problem or "")


def _word_product(netlist: Gates) -> Verdict:
    width = len(netlist.ports["a_i"])
    forms, positions = FormCircuit(netlist, width), range(width)
    a: list[Form] = [(0, 1 << i, 0, 0) for i in positions]
    b: list[Form] = [(0, 0, 1 << j, 0) for j in positions]
    terms = [
        sum(1 << i * width + n - i for i in positions if n - i in positions)
        for n in range(2 * width - 1)
    ]
    shown = forms.cycle(forms.any_state(), {"a_i": a, "b_i": b})[0].get("p_o")
    is_right = shown == [(0, 0, 0, term) for term in terms]
    return Verdict(
        "mul_word is the carry-less product, for all words", PROVED if is_right else FAILED
    )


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


_RIGHT = "is right in {field}, for all operands"
_CLEAR = "is clear between products in {field}"
_ZERO_TEST = "tells whether its first operand is zero in {field}"


class _UnitProof:
    def __init__(self, unit: Unit, netlist: Gates, folder: Folder, on: CoreCurve) -> None:
        self.unit, self.field, self.m = unit, on.port_field(), on.curve.m
        self.forms, self.lanes = FormCircuit(netlist, self.m), LaneCircuit(netlist)
        self.padding: list[Form] = [ZERO] * (folder.m - self.m)
        self.a: list[Form] = [*((0, 1 << i, 0, 0) for i in range(self.m)), *self.padding]
        self.b: list[Form] = [*((0, 0, 1 << j, 0) for j in range(self.m)), *self.padding]
        self.selector = 1 << on.index, len(folder.curves)

    def findings(self) -> Iterator[tuple[str, str | None]]:
        """Each claim, and what is wrong with it."""
        unit = self.unit
        if unit.is_serial:
            yield from self._serial()
        elif unit.kind == "mul_step":
            problems = (
                self._compare(self._after(given, 0, "p_o"), p) for given, p in self._steps()
            )
            yield _RIGHT, next(filter(None, problems), None)
        elif unit.kind.startswith("mul_"):
            shown = self._after({"a_i": self.a, "b_i": self.b}, unit.latency(self.m), "p_o")
            yield _RIGHT, self._compare(shown, list(_product_forms(self.field)))
        elif power := re.fullmatch(r"square|power(\d{1,4})", unit.kind):
            shift, port = (int(power[1]), "power_o") if power[1] else (1, "square_o")
            wanted = _linear_forms([self.field.frobenius(1 << i, shift) for i in range(self.m)])
            yield _RIGHT, self._compare(self._after({"a_i": self.a}, 0, port), wanted)
        else:
            yield _RIGHT, "there is no proof for this kind of unit"

    def _after(self, operands: Inputs, latency: int, port: str) -> list[Form]:
        """From any state, and with unknown operands in the cycles that follow."""
        selector = {"field_i": self.forms.constant(*self.selector)}
        outputs, state = self.forms.cycle(self.forms.any_state(), selector | operands)
        for _ in range(latency):
            outputs, state = self.forms.cycle(state, selector)
        return outputs.get(port, [])

    def _steps(self) -> Iterator[tuple[Inputs, list[Form]]]:
        """Each use of the accumulator's unit, and its result. The digit is a's low bits."""
        field, m, width = self.field, self.m, self.unit.parameters.get("DIGIT", 1)
        shift = field.mul(1 << width - 1, 2)
        images: dict[str, list[int]] = {
            "": [0] * m,
            "keeps_i": [1 << i for i in range(m)],
            "shifts_i": [field.mul(1 << i, shift) for i in range(m)],
            "squares_i": [field.mul(1 << i, 1 << i) for i in range(m)],
        }
        products = [form[3] % (1 << width * m) for form in _product_forms(field) if form]
        for chosen, linear in images.items():
            given: Inputs = {port: [ONE if port == chosen else ZERO] for port in images}
            given |= {"a_i": self.a, "digit_i": self.a[:width], "b_i": self.b}
            rows = zip(transpose(linear, m), products, strict=True)
            yield given, [(0, in_a, 0, in_both) for in_a, in_both in rows]

    def _serial(self) -> Iterator[tuple[str, str | None]]:
        use = SerialUse(self.unit, self.m, {"field_i": self.selector})
        try:
            ready = use.ready_states(self.lanes)
        except NotClear as problem:
            yield _CLEAR, str(problem)
            return
        yield _CLEAR, None
        problems = (
            self._compare(outputs["p_o"], wanted)
            for operands, wanted in self._serial_products()
            for outputs in use.outcomes(self.forms, ready, operands)
        )
        yield _RIGHT, next(filter(None, problems), None)
        if self.unit.kind == "mul_serial":
            yield _ZERO_TEST, next(self._zero_test_problems(use, ready), None)

    def _serial_products(self) -> Iterator[tuple[list[Inputs], list[Form]]]:
        """Each way to give it operands, by cycle, and the product."""
        product = list(_product_forms(self.field))
        if self.unit.kind == "mul_normal":
            yield [{"a_i": self.a, "b_i": self.b}], product
            return
        first: Inputs = {"other_i": [ZERO], "a_i": self.a}
        second: Inputs = {"preset_i": [ZERO], "b_i": self.b}
        yield [first, second], product
        if self.unit.parameters.get("OTHER"):
            yield [{"other_i": [ONE], "other_a_i": self.a}, second], product
        if preset := self.unit.parameters.get("PRESET"):
            scaled = _linear_forms([self.field.mul(1 << i, preset) for i in range(self.m)])
            yield [first, {"preset_i": [ONE]}], scaled

    def _zero_test_problems(
        self, use: SerialUse, ready: Sequence[Sequence[Lanes]]
    ) -> Iterator[str]:
        """In lane i, bit i is the lowest that is set. In lane m, the operand is zero."""
        lanes, m = self.lanes, self.m
        operand = [((2 << m) - (2 << i), 1 << i) for i in range(m)]
        operand += [lanes.zero] * len(self.padding)
        ways = [{"other_i": [lanes.zero], "a_i": operand}]
        if self.unit.parameters.get("OTHER"):
            ways.append({"other_i": [lanes.one], "other_a_i": operand})
        for inputs in ways:
            for outputs in use.outcomes(lanes, ready, [inputs]):
                ((low, high),) = outputs.get("a_zero_o", [lanes.unknown])
                if not high >> m & 1:
                    yield "a_zero_o may be low for zero"
                if missed := ~low & (1 << m) - 1:
                    yield f"a_zero_o may be high though bit {missed.bit_length() - 1} is set"

    def _compare(self, shown: list[Form], wanted: list[Form]) -> str | None:
        if len(shown) != len(self.a):
            return "its output is missing, or has the wrong width"
        for bit, (found, right) in enumerate(zip(shown, [*wanted, *self.padding], strict=True)):
            if found is None or right is None:
                return (
                    f"output bit {bit} is not a linear or bilinear function of the operands alone"
                )
            if found != right:
                return f"output bit {bit} is wrong for {self._witness(found, right)}"
        return None

    def _witness(self, found: tuple[int, ...], right: tuple[int, ...]) -> str:
        offset, in_a, in_b, in_both = (x ^ y for x, y in zip(found, right, strict=True))
        if offset or in_a or in_b:
            a, b = (0, 0) if offset else (in_a & -in_a, 0) if in_a else (0, in_b & -in_b)
        else:
            a, b = (1 << i for i in divmod(in_both.bit_length() - 1, self.m))
        return f"a = {a:#x}, b = {b:#x}"
