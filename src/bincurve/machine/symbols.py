"""Field elements as expressions in a request's inputs, in a form in which equal ones compare equal.

An expression is a constant plus a set of terms atom^(2^shift). An atom is an input, a product or a
choice, and is numbered when it is first seen. Only laws that hold in every GF(2^m) are used, so
expressions that are equal here are equal for every input.
"""

from collections.abc import Hashable
from typing import NamedTuple

from bincurve.algebra.field import Field
from bincurve.ir.algorithm import Table
from bincurve.ir.evaluate import Cells
from bincurve.ir.graph import KEY_BIT

Condition = Hashable


class Expression(NamedTuple):
    constant: int
    terms: frozenset[tuple[int, int]] = frozenset()


class Symbols:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._atoms: dict[Hashable, int] = {}

    def atom(self, *definition: Hashable) -> Expression:
        number = self._atoms.setdefault(definition, len(self._atoms))
        return Expression(0, frozenset([(number, 0)]))

    def input(self, port: str) -> Expression:
        return self.atom("input", port)

    def constant(self, number: int) -> Expression:
        return Expression(number)

    def add(self, a: Expression, b: Expression) -> Expression:
        return Expression(a.constant ^ b.constant, a.terms ^ b.terms)

    def power(self, a: Expression, shift: int) -> Expression:
        terms = frozenset((atom, before + shift) for atom, before in a.terms)
        return Expression(a.constant and self._field.frobenius(a.constant, shift), terms)

    def mul(self, a: Expression, b: Expression) -> Expression:
        if not a.terms and not b.terms:
            return Expression(self._field.mul(a.constant, b.constant))
        if Expression(0) in (a, b):
            return Expression(0)
        if Expression(self._field.one) in (a, b):
            return a if a.terms else b
        return self.power(a, 1) if a == b else self.atom("product", frozenset([a, b]))

    def choose(self, condition: Condition, then: Expression, otherwise: Expression) -> Expression:
        return then if then == otherwise else self.atom("choice", condition, then, otherwise)

    def all_zero(self, values: tuple[Expression, ...]) -> Condition:
        return "zero", frozenset(values)

    def has_even_parity(self, a: Expression, mask: int) -> Condition:
        return "even", a, mask

    def lookup(self, table: Table, cells: Cells[Expression], digit: int, column: str) -> Expression:
        return self.atom("lookup", frozenset(cells.items()), digit, column)

    def key(self, condition: str, position: int, top: int) -> Condition:
        return KEY_BIT if position == top else condition, position
