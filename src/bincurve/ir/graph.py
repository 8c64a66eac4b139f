"""Dataflow graphs over GF(2^m): what to compute, with nothing of cycles or registers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from bincurve.algebra.field import Field

# Conditions from the key. After the last round the key reads as zero.
KEY_BIT = "key_bit"
KEY_FLIP = "key_flip"  # this round's bit differs from the one before
KEY_STARTED = "key_started"  # some earlier round's bit was one
KEY_CONDITIONS = (KEY_BIT, KEY_FLIP, KEY_STARTED)


class Op(Enum):
    INPUT = auto()
    CONSTANT = auto()
    PARAMETER = auto()  # a constant of a curve that is chosen at run time
    CARRIED = auto()  # a loop variable as a round begins
    FINAL = auto()  # a loop variable after the last round
    INITIAL = auto()  # a loop variable's first value, as a copy of its own
    ASSIGNED = auto()  # its first argument, once a loop variable holds it; it waits for the others
    ADD = auto()
    MUL = auto()
    POWER = auto()  # x^(2^number)
    CHOICE = auto()
    IF_ZERO = auto()  # its first argument if all from the third on are zero, else its second
    LOOKUP = auto()  # a column of the point that the digit `number` picks from the table
    ROUND_LOOKUP = auto()  # the same, counting from this round's first digit
    # Where m is known, these are written out as products, powers and sums.
    INVERSE = auto()
    HALF_TRACE = auto()


@dataclass(eq=False, repr=False)
class Value:
    """One node. Equal expressions are the same object, so `is` compares them."""

    graph: Graph
    index: int
    op: Op
    args: tuple[Value, ...]
    number: int
    label: str  # the port, loop variable or condition
    name: str = ""
    block: str = ""  # the module that it should stand in, if any
    routine: str = ""  # the part of its algorithm, for the datasheet

    def __hash__(self) -> int:
        # Not the address: sets of values must iterate alike on every run.
        return self.index

    def __add__(self, other: Value) -> Value:
        return self.graph.add(self, other)

    def __mul__(self, other: Value) -> Value:
        return self.graph.mul(self, other)

    def square(self, times: int = 1) -> Value:
        return self.graph.power(self, times)

    def named(self, name: str) -> Value:
        self.name = self.name or name
        return self

    @property
    def is_constant(self) -> bool:
        return self.op is Op.CONSTANT

    def __str__(self) -> str:
        return self.name or self.expression()

    def expression(self) -> str:
        terms = [str(a) if a.name or a.op is Op.POWER else f"({a})" for a in self.args]
        match self.op:
            case Op.ADD:
                return " + ".join(map(str, self.args))
            case Op.MUL:
                return "*".join(terms)
            case Op.POWER:
                exponent = 1 << self.number if self.number < 4 else f"(2^{self.number})"
                return f"{terms[0]}^{exponent}"
            case Op.CHOICE:
                return f"{self.label} ? {terms[0]} : {terms[1]}"
            case Op.IF_ZERO:
                return f"{' = '.join(terms[2:])} = 0 ? {terms[0]} : {terms[1]}"
        return self.name


class Graph:
    """Builds values, folding constants, so that a = 0 or b = 1 costs nothing."""

    is_parametric = False

    def __init__(self, field: Field) -> None:
        self.field = field
        self._values: dict[object, Value] = {}
        self._block = self._routine = ""
        self.zero = self.node(Op.CONSTANT, number=0).named("0")
        self.one = self.node(Op.CONSTANT, number=field.one).named("1")

    def node(self, op: Op, *args: Value, number: int = 0, label: str = "") -> Value:
        key = op, frozenset(args) if op in (Op.ADD, Op.MUL) else args, number, label
        if key not in self._values:
            self._values[key] = Value(
                self, len(self._values), op, args, number, label, "", self._block, self._routine
            )
        return self._values[key]

    @contextmanager
    def block(self, name: str) -> Iterator[None]:
        self._block = name
        yield
        self._block = ""

    @contextmanager
    def routine(self, name: str) -> Iterator[None]:
        """Names the values made meanwhile. A routine is scheduled in line, wherever it is used."""
        outer, self._routine = self._routine, name
        yield
        self._routine = outer

    def input(self, port: str) -> Value:
        return self.node(Op.INPUT, label=port).named(port)

    def constant(self, number: int, name: str = "const") -> Value:
        return self.node(Op.CONSTANT, number=number).named(name)

    def carried(self, variable: str) -> Value:
        return self.node(Op.CARRIED, label=variable).named(variable)

    def final(self, variable: str) -> Value:
        return self.node(Op.FINAL, label=variable).named(variable)

    def assign(self, values: Mapping[str, Value], after: Iterable[Value] = ()) -> list[Value]:
        """The same values, put into these loop variables all at once, and not before `after`.

        Steps that each start from the variables can then share one piece of logic.
        """
        awaited = (*values.values(), *after)
        return [
            self.node(Op.ASSIGNED, value, *awaited, label=variable)
            for variable, value in values.items()
        ]

    def add(self, a: Value, b: Value) -> Value:
        if a.is_constant and b.is_constant:
            return self.constant(a.number ^ b.number)
        if a is b:
            return self.zero
        if self.zero in (a, b):
            return b if a is self.zero else a
        return self.node(Op.ADD, a, b)

    def mul(self, a: Value, b: Value) -> Value:
        if a.is_constant and b.is_constant:
            return self.constant(self.field.mul(a.number, b.number))
        if self.zero in (a, b):
            return self.zero
        if self.one in (a, b):
            return b if a is self.one else a
        return self.node(Op.MUL, a, b)

    def power(self, a: Value, shift: int) -> Value:
        if shift == 0:
            return a
        if a.is_constant:
            return self.constant(self.field.frobenius(a.number, shift))
        if a.op is Op.POWER:
            return self.power(a.args[0], a.number + shift)
        return self.node(Op.POWER, a, number=shift)

    def choose(self, condition: str, then: Value, otherwise: Value) -> Value:
        """By a key condition, or by a flag of the algorithm."""
        return self.node(Op.CHOICE, then, otherwise, label=condition)

    def if_zero(self, tested: tuple[Value, ...], then: Value, otherwise: Value) -> Value:
        """A choice within the cycle, which only the direct datapath can make."""
        return self.node(Op.IF_ZERO, then, otherwise, *tested)


class ParametricGraph(Graph):
    """The same for every curve: a constant is known by its name alone, and m is not known."""

    is_parametric = True
    _ROOTS: ClassVar = {"a": "sqrt_a", "sqrt_b": "c"}  # so that fewer need be stored

    def constant(self, number: int, name: str = "const") -> Value:
        if name in self._ROOTS:
            return self.constant(number, self._ROOTS[name]).square().named(name)
        return self.node(Op.PARAMETER, label=name).named(name)


def ancestry(roots: Iterable[Value], needs: Callable[[Value], Iterable[Value]]) -> list[Value]:
    """The roots and all that they depend on, oldest first."""
    seen: set[Value] = set()
    pending = list(roots)
    while pending:
        value = pending.pop()
        if value not in seen:
            seen.add(value)
            pending.extend(needs(value))
    return sorted(seen, key=lambda value: value.index)
