"""What a procedure is written with: typed values, and a builder that records each step."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from bincurve.algorithms import sums, validation
from bincurve.algorithms.context import Context
from bincurve.algorithms.multiplication import multiply
from bincurve.errors import Unsupported
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.procedure import Call, Fail, Load, NumberOp, Procedure, Rename, Slot, Step, Type

Kernel = Callable[[Context], Algorithm]


@dataclass(frozen=True)
class Variable:
    core: Builder
    slot: Slot


V = TypeVar("V", bound=Variable)


class Element(Variable):
    """Of the field."""

    def as_number(self) -> Number:
        return Number(self.core, self.core.rename(self.slot, Type.NUMBER))


class Number(Variable):
    """Any integer below 2^m. The operators work mod n."""

    def __mul__(self, other: Number) -> Number:
        return self.core.multiply_add(self, other, self.core.zero)

    def __add__(self, other: Number) -> Number:
        for product, addend in ((other, self), (self, other)):
            if factors := self.core.factors_of(product):
                return self.core.multiply_add(*factors, addend)
        return self.core.multiply_add(self, self.core.one, other)

    def __truediv__(self, divisor: Number) -> Number:
        """Any number, if the divisor has no inverse."""
        return self.core.divide(self, divisor)[0]

    def mod_n(self) -> Number:
        return self.core.reduce(self)


class Flag(Variable):
    pass


class Point(NamedTuple):
    x: Element
    y: Element


class Key(NamedTuple):
    """A stored private key d. It is the XOR of two shares, which no step may ever form.

    The mask stands between them, since a call copies its arguments in this order. One share right
    after the other would switch a register by the bits of d.
    """

    first: Number
    mask: Number  # random, and below 2n
    second: Number

    def times(self, x: Number) -> tuple[Number, Number]:
        """Two random numbers whose sum mod n is dx, for an x below n."""
        return x.core.key_product(self, x)


_CLASSES = {Type.ELEMENT: Element, Type.NUMBER: Number, Type.FLAG: Flag}


class Builder:
    """What comes of a secret is secret, until it is published."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._inputs: dict[str, Slot] = {}
        self._steps: list[Step] = []
        self._slot_count = 0
        self._factors: dict[Slot, tuple[Number, Number]] = {}
        self.zero, self.one = (Number(self, self._load(n, Type.NUMBER)) for n in ("zero", "one"))

    def input(self, port: str, type_: Type, *, is_secret: bool) -> Variable:
        self._inputs[port] = self._slot(type_, port.removesuffix("_i"), is_secret)
        return _CLASSES[type_](self, self._inputs[port])

    def finish(self, outputs: Sequence[Variable]) -> Procedure:
        """Leaves out the steps that neither an output nor the status needs."""
        needed, kept = {output.slot for output in outputs}, []
        for step in reversed(self._steps):
            match step:
                case Fail():
                    needed.add(step.flag)
                case Call() if needed & {*step.results.values()} or _can_fail(step):
                    needed.update(step.arguments.values())
                case Rename() if step.result in needed:
                    needed.add(step.source)
                case Load() if step.result in needed:
                    pass
                case _:
                    continue
            kept.append(step)
        by_name = {name: output.slot for name, output in zip("xyz", outputs, strict=False)}
        return Procedure(self._inputs, tuple(reversed(kept)), by_name)

    def publish(self, secret: V) -> V:
        """The only way from a secret to an output or a status."""
        public = self._slot(secret.slot.type, secret.slot.name, is_secret=False)
        self._steps.append(Rename(public, secret.slot, publishes=True))
        return replace(secret, slot=public)

    def fail_if(self, flag: Flag, status: str) -> None:
        self._steps.append(Fail(status, flag.slot, if_set=True))

    def fail_unless(self, flag: Flag, status: str) -> None:
        self._steps.append(Fail(status, flag.slot, if_set=False))

    def call(
        self, kernel: Kernel, *, publishes_status: bool = False, **arguments: Variable
    ) -> list[Element]:
        """Its results. `k` is its key, and the other arguments are its graph's inputs."""
        has_secret = any(each.slot.is_secret for each in arguments.values())
        algorithm = kernel(replace(self.context, randomize=self.context.randomize and has_secret))
        if self.context.check_result:
            # A kernel with no test of its own still gets the machine's checks on its results.
            algorithm = replace(algorithm, status={"fault": (), **algorithm.status})
        types = dict.fromkeys(algorithm.results, Type.ELEMENT)
        slots = self._call(algorithm, arguments, types, publishes_status)
        return [Element(self, slot) for slot in slots]

    # Points

    def require_sound_curve(self) -> None:
        domain = self.context.domain
        if not domain.suits_protocols:
            raise Unsupported("n is not an odd prime below 2^m that does not divide h")
        if domain.is_in_another_basis:
            raise Unsupported(
                "it takes a coordinate for a number, which needs the curve's own basis"
            )

    @property
    def base_point(self) -> Point:
        return Point(*(Element(self, self._load(name, Type.ELEMENT)) for name in ("gx", "gy")))

    @property
    def cofactor(self) -> Number:
        return Number(self, self._load("h", Type.NUMBER))

    def validate(self, key: Point) -> None:
        """The status is `invalid` unless it is in the subgroup of G."""
        self.call(validation.validate, x=key.x, y=key.y)

    def multiple(self, k: Number, point: Point) -> Point:
        """For k below n, and P in the subgroup. It publishes whether k is 0: kP is infinity."""

        def kernel(context: Context) -> Algorithm:
            return multiply(replace(context, is_in_subgroup=True))

        return Point(*self.call(kernel, publishes_status=True, k=k, x=point.x, y=point.y))

    def x_of_sum(self, j: Number, k: Number, q: Point) -> tuple[Element, Flag]:
        """Of jG + kQ, for Q in the subgroup; and whether that point is finite."""
        try:
            x, y, z = self.call(sums.projective_multiple_of_base, k=j)
        except Unsupported:  # there can be no table
            base = self.base_point
            x, y, z = self.call(sums.projective_multiple, k=j, x=base.x, y=base.y)
        x2, y2, z2 = self.call(sums.projective_multiple, k=k, x=q.x, y=q.y)
        affine_x, divisor = self.call(sums.x_of_sum, x=x, y=y, z=z, x2=x2, y2=y2, z2=z2)
        return affine_x, self.is_nonzero(divisor)

    # Numbers

    def multiply_add(self, k: Number, x: Number, y: Number) -> Number:
        (slot,) = self._call(NumberOp.MULTIPLY_ADD, {"k": k, "x": x, "y": y}, {"x": Type.NUMBER})
        if y == self.zero:
            self._factors[slot] = k, x
        return Number(self, slot)

    def add_reduced(self, x: Number, y: Number) -> Number:
        """For two numbers below n, which takes far less time than `+`."""
        return Number(self, *self._call(NumberOp.ADD, {"x": x, "y": y}, {"x": Type.NUMBER}))

    def key_product(self, key: Key, x: Number) -> tuple[Number, Number]:
        results = dict.fromkeys("xy", Type.NUMBER)
        first, second = self._call(NumberOp.KEY_PRODUCT, {**key._asdict(), "x": x}, results)
        return Number(self, first), Number(self, second)

    def reduce(self, x: Number) -> Number:
        return Number(self, *self._call(NumberOp.REDUCE, {"x": x}, {"x": Type.NUMBER}))

    def factors_of(self, number: Number) -> tuple[Number, Number] | None:
        """If it is a product. A sum with it then takes one step, and not two."""
        return self._factors.get(number.slot)

    def divide(self, x: Number, k: Number) -> tuple[Number, Flag]:
        """x / k mod n, and whether k has no inverse."""
        if self.context.domain.n == 2 or not self.context.domain.n_is_prime:
            raise Unsupported("n is not an odd prime, so not every number has an inverse")
        types = {"x": Type.NUMBER, "flag": Type.FLAG}
        quotient, has_no_inverse = self._call(NumberOp.DIVIDE, {"k": k, "x": x}, types)
        return Number(self, quotient), Flag(self, has_no_inverse)

    def low_bits(self, x: Number) -> Number:
        """One fewer than n has."""
        return Number(self, *self._call(NumberOp.TRUNCATE, {"x": x}, {"x": Type.NUMBER}))

    def is_in_range(self, x: Number) -> Flag:
        """From 1 to n - 1."""
        return Flag(self, *self._call(NumberOp.IN_RANGE, {"x": x}, {"flag": Type.FLAG}))

    def differ(self, x: V, y: V) -> Flag:
        return Flag(self, *self._call(NumberOp.DIFFER, {"x": x, "y": y}, {"flag": Type.FLAG}))

    def is_nonzero(self, value: Variable) -> Flag:
        return Flag(self, self.rename(value.slot, Type.FLAG))

    # Recording

    def rename(self, source: Slot, type_: Type) -> Slot:
        result = self._slot(type_, source.name, source.is_secret)
        self._steps.append(Rename(result, source))
        return result

    def _slot(self, type_: Type, name: str, is_secret: bool) -> Slot:
        self._slot_count += 1
        return Slot(self._slot_count, type_, is_secret, name)

    def _load(self, constant: str, type_: Type) -> Slot:
        result = self._slot(type_, constant, is_secret=False)
        self._steps.append(Load(result, constant))
        return result

    def _call(
        self,
        callee: Algorithm | NumberOp,
        arguments: Mapping[str, Variable],
        types: Mapping[str, Type],
        publishes_status: bool = False,
    ) -> list[Slot]:
        slots = {name: each.slot for name, each in arguments.items()}
        is_secret = any(slot.is_secret for slot in slots.values())
        results = {name: self._slot(type_, name, is_secret) for name, type_ in types.items()}
        self._steps.append(Call(callee, slots, results, publishes_status))
        return list(results.values())


def _can_fail(call: Call) -> bool:
    return isinstance(call.callee, Algorithm) and any(call.callee.status.values())
