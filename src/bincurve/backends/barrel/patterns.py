"""Finds the one instruction that computes a node, with as many of the nodes below it as it can."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bincurve.backends.barrel.isa import MOST_SQUARINGS, ONE, ZERO, Formula
from bincurve.backends.programmed.code import Column, Constant, Opcode, Probe
from bincurve.backends.programmed.dataflow import Dataflow, Held, Kind, Node

# A node here is read from its register.
Source = Node | Constant

_COMPUTED = (Kind.MUL, Kind.ADD, Kind.POWER, Kind.PLUS, Kind.MINUS, Kind.HALVE)


class Operand(NamedTuple):
    then: Source
    otherwise: Source

    @classmethod
    def always(cls, source: Source) -> "Operand":
        return cls(source, source)

    @property
    def chooses(self) -> bool:
        return self.then is not self.otherwise


_NOTHING = Operand.always(ZERO)


@dataclass
class Match:
    held: Held  # where the instruction will stand
    formula: Formula = field(default_factory=Formula)
    a: Operand = _NOTHING
    b: Operand = _NOTHING
    c: Operand = _NOTHING

    @property
    def sources(self) -> tuple[Source, ...]:
        """In the order of a COMPUTE's reads."""
        operands = self.a, self.b, self.c
        return (*(each.then for each in operands), *(each.otherwise for each in operands))


def is_computed(node: Node) -> bool:
    return node.kind in _COMPUTED


def copy_of(node: Node) -> Match:
    """It goes through c, which alone is wide enough for an integer."""
    return Match(node.held, c=Operand.always(node))


class Patterns:
    def __init__(self, dataflow: Dataflow, uses: Mapping[Node, int]) -> None:
        self._dataflow, self._uses = dataflow, uses

    def match(self, node: Node, held: Held) -> Match:
        found = Match(held)
        match node.kind:
            case Kind.MUL | Kind.ADD:
                self._sum(found, node)
            case Kind.POWER:
                self._power(found, node)
            case Kind.PLUS | Kind.MINUS | Kind.HALVE:
                found.formula = Formula(combination=Opcode[node.kind.name])
                if node.kind is not Kind.HALVE:
                    self._as_a(found, node.args[1])
                self._as_c(found, node.args[0], may_square=False)
            case Kind.CHOICE:
                self._as_c(found, node)
            case Kind.CONSTANT if node.constant in (0, 1):
                self._as_c(found, node)
            case _:
                self._as_a(found, node)
                found.b = Operand.always(ONE)
        return found

    def _is_absorbed(self, node: Node, *kinds: Kind) -> bool:
        """Into its only user, so that it needs no instruction of its own."""
        return node.kind in kinds and self._uses[node] == 1

    def _power(self, found: Match, node: Node) -> None:
        base, squarings = node.args[0], node.detail
        assert isinstance(squarings, int)
        if squarings <= MOST_SQUARINGS and self._is_absorbed(base, Kind.MUL, Kind.ADD):
            self._sum(found, base)
            found.formula = found.formula._replace(squarings=squarings)
            return
        last_steps = min(squarings - 1, MOST_SQUARINGS)
        self._as_c(found, self._dataflow.power(base, squarings - last_steps))
        found.formula = found.formula._replace(squarings=last_steps)

    def _sum(self, found: Match, node: Node) -> None:
        if node.kind is Kind.MUL:
            self._product(found, node)
            return
        for product, addend in (node.args[::-1], node.args):
            if self._is_absorbed(product, Kind.MUL):
                self._product(found, product)
                self._as_c(found, addend)
                return
        first, second = sorted(node.args, key=_fit_for_squaring_port)
        if first.kind is self._root(second)[0].kind is Kind.CHOICE:
            # a and c cannot choose apart, but b and c can.
            found.a = Operand.always(ONE)
            self._as_b(found, second)
            self._as_c(found, first)
        else:
            self._as_a(found, first)
            found.b = Operand.always(ONE)
            self._as_c(found, second)

    def _product(self, found: Match, node: Node) -> None:
        first, second = sorted(node.args, key=_fit_for_squaring_port)
        self._as_a(found, first)
        self._as_b(found, second)

    def _as_b(self, found: Match, node: Node) -> None:
        root, is_squared = self._root(node)
        found.b = self._operand(found, root)
        found.formula = found.formula._replace(squares_b=is_squared)

    def _as_a(self, found: Match, node: Node) -> None:
        if isinstance(node.detail, Constant):
            found.a = Operand.always(node.detail)
        elif isinstance(node.detail, Column) and node.depends_on is found.held.latch:
            found.formula = found.formula._replace(column=node.detail)
        else:
            found.a = self._operand(found, node)

    def _as_c(self, found: Match, node: Node, *, may_square: bool = True) -> None:
        if node.constant in (0, 1) and may_square:
            found.c = Operand.always(ONE if node.constant else ZERO)
            return
        root, is_squared = self._root(node) if may_square else (node, False)
        # a and c share the field for the register that is taken otherwise.
        is_field_taken = found.a.chooses and found.a.otherwise not in root.args[1:]
        found.c = Operand.always(root) if is_field_taken else self._operand(found, root)
        found.formula = found.formula._replace(squares_c=is_squared)

    def _root(self, node: Node) -> tuple[Node, bool]:
        if node.kind is not Kind.POWER:
            return node, False
        assert isinstance(node.detail, int)
        return self._dataflow.power(node.args[0], node.detail - 1), True

    def _operand(self, found: Match, node: Node) -> Operand:
        """A choice is made by address, if its bit is at hand and no operand chooses by another."""
        if node.kind is not Kind.CHOICE or node.depends_on not in (
            found.held.test,
            found.held.gather,
        ):
            return Operand.always(node)
        by = node.detail if isinstance(node.detail, Probe) else None
        if (found.a.chooses or found.b.chooses) and found.formula.chosen_by is not by:
            return Operand.always(node)
        found.formula = found.formula._replace(chosen_by=by)
        return Operand(*node.args)


def _fit_for_squaring_port(node: Node) -> int:
    """Only a takes constants and the table's points, and only b and c can square."""
    if node.kind is Kind.POWER or node.constant == 1:
        return 1
    return -1 if node.kind in (Kind.CONSTANT, Kind.LOOKUP) else 0
