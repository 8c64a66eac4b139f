"""The expressions and conditions on which a program and its procedure are both run."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from typing import Any

from bincurve.algebra.field import Field
from bincurve.backends.programmed.code import Opcode
from bincurve.backends.programmed.machine import parity_factor
from bincurve.ir.algorithm import Algorithm, Table
from bincurve.ir.evaluate import Cells
from bincurve.ir.graph import KEY_BIT, KEY_FLIP
from bincurve.ir.recoders import Comb
from bincurve.machine.symbols import Expression, Symbols

# All of these facts have the value beside them. None is a condition that never holds.
Condition = frozenset[tuple[Hashable, bool]] | None
ALWAYS: Condition = frozenset()
ZERO, ONE = Expression(0), Expression(1)


def negated(condition: Condition) -> Condition:
    """Of one fact, or of none."""
    if not condition:
        return ALWAYS if condition is None else None
    ((fact, value),) = condition
    return frozenset([(fact, not value)])


def all_of(conditions: Iterable[tuple[Condition, bool]]) -> Condition:
    """Each condition comes with the value that it must have."""
    facts: set[tuple[Hashable, bool]] = set()
    for condition, value in conditions:
        if (wanted := condition if value else negated(condition)) is None:
            return None
        facts |= wanted
    return frozenset(facts)


class ProgramSymbols(Symbols):
    """The curve's constants are unknowns too, but for those that are `known`."""

    def __init__(
        self, field: Field, known: Mapping[str, int], *, entropy_is_never_zero: bool = False
    ) -> None:
        super().__init__(field)
        self._entropy_is_never_zero = entropy_is_never_zero
        self._known = {"zero": 0, "one": 1, **known}
        self._powers: dict[int, tuple[Expression, int]] = {}  # a base and an exponent, by atom
        self._inputs: Mapping[str, Expression] = {}
        self._started: list[Condition] = []  # by the number of rounds so far

    def named(self, constant: str) -> Expression:
        if constant in self._known:
            return Expression(self._known[constant])
        return self.atom("constant", constant)

    def fact(self, *definition: Hashable) -> Condition:
        return frozenset([(self.atom(*definition), True)])

    def mul(self, a: Expression, b: Expression) -> Expression:
        """Powers of one value get one form, so that any two ways to an inverse compare equal."""
        if not (a.terms and b.terms):
            return super().mul(a, b)
        (base, exponent), (other_base, other_exponent) = self._as_power(a), self._as_power(b)
        if base != other_base:
            return super().mul(a, b)
        total = exponent + other_exponent
        shift = (total & -total).bit_length() - 1
        if (odd_part := total >> shift) == 1:
            return self.power(base, shift)
        odd_power = self.atom("power", base, odd_part)
        self._powers[min(odd_power.terms)[0]] = base, odd_part
        return self.power(odd_power, shift)

    def _root(self, a: Expression, shift: int) -> Expression:
        """What gives a, when it is squared this many times."""
        constant = a.constant if a.constant < 2 else self._field.frobenius(a.constant, -shift)
        return Expression(constant, frozenset((atom, each - shift) for atom, each in a.terms))

    def _as_power(self, a: Expression) -> tuple[Expression, int]:
        shift = min(each for _, each in a.terms)
        root = self._root(a, shift)
        is_one_atom = len(root.terms) == 1 and not root.constant
        base, exponent = (
            self._powers.get(min(root.terms)[0], (root, 1)) if is_one_atom else (root, 1)
        )
        return base, exponent << shift

    def choose(self, condition: Any, then: Expression, otherwise: Expression) -> Expression:
        if not condition:
            return otherwise if condition is None else then
        if [value for _, value in condition] == [False]:
            condition, then, otherwise = negated(condition), otherwise, then
        # A choice between squares gets the form of a squared choice.
        shift = min((each for _, each in then.terms | otherwise.terms), default=0)
        roots = self._root(then, shift), self._root(otherwise, shift)
        return self.power(super().choose(condition, *roots), shift)

    def all_zero(self, values: tuple[Expression, ...]) -> Condition:
        (value,) = values
        if value.terms:
            return self.fact("zero", value)
        return ALWAYS if value == ZERO else None

    def bit(self, value: Expression, position: int) -> Condition:
        if value.terms:
            return self.fact("bit", value, position)
        return ALWAYS if value.constant >> position & 1 else None

    def combined(self, operator: str, first: Condition, second: Condition) -> Condition:
        """Their "or", or their "xor"."""
        if first is None or second is None:
            return second if first is None else first
        return self.fact(operator, first, second)

    def parity_factor(self, mask: int) -> Expression:
        if "trace" in self._known:
            return Expression(parity_factor(self._field, mask))
        return self.atom("parity factor", mask)

    def has_even_parity(self, a: Expression, mask: int) -> Condition:
        return negated(self.bit(self.mul(a, self.parity_factor(mask)), 0))

    def for_kernel(self, kernel: Algorithm, inputs: Mapping[str, Expression]) -> "ProgramSymbols":
        """The same symbols, with these for the kernel's inputs."""
        bound, entropy = copy(self), self.atom("input", "entropy_i")
        has_constant_key = kernel.loop is not None and kernel.loop.constant_key is not None
        key = self.named("n") if has_constant_key else inputs.get("k", ZERO)
        if kernel.loop and (offset := kernel.loop.key_offset):
            if kernel.loop.rounds > self._field.m:
                key = self.with_offset(key, offset)
            else:
                key = self.atom(Opcode.PLUS, key, Expression(offset % (1 << self._field.m)))
        if not self._entropy_is_never_zero:
            entropy = self.choose(self.all_zero((entropy,)), ONE, entropy)
        bound._inputs = {**inputs, "k": key, "entropy": entropy}
        bound._started = [None]
        for position in reversed(range(self._field.m)):
            bound._started.append(self.combined("or", bound._started[-1], self.bit(key, position)))
        return bound

    def with_offset(self, key: Expression, offset: object) -> Expression:
        return self.atom("offset", key, offset)

    def table_column(self, teeth: Sequence[Condition], table: int, column: str) -> Expression:
        """Of the point that these key bits pick, the lowest first."""
        return self.atom("lookup", tuple(teeth), table, column)

    def lookup(self, table: Table, cells: Cells[Expression], digit: int, column: str) -> Expression:
        comb = table.recoder
        assert isinstance(comb, Comb)
        rounds_done, number = divmod(digit, comb.tables)
        in_this_column = range(
            comb.columns - 1 - rounds_done, comb.count * comb.teeth, comb.columns
        )
        positions = in_this_column[number * comb.teeth :][: comb.teeth]
        return self.table_column(
            [self.bit(self._inputs["k"], p) for p in positions], number, column
        )

    def input(self, port: str) -> Expression:
        return self._inputs.get(port) or self.named(port)

    def key(self, condition: str, position: int, top: int) -> Condition:
        bit, above = (
            self.bit(self._inputs["k"], each) if 0 <= each <= top else None
            for each in (position, position + 1)
        )
        if condition == KEY_BIT:
            return bit
        return (
            self.combined("xor", bit, above)
            if condition == KEY_FLIP
            else self._started[top - position]
        )
