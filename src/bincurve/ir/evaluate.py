"""Runs an algorithm over any algebra: on numbers to test it, or on symbols to check a schedule."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Generic, Protocol, TypeVar

from bincurve.algebra.field import Field
from bincurve.ir.algorithm import STATUS_PRIORITY, Algorithm, Table
from bincurve.ir.graph import KEY_BIT, KEY_CONDITIONS, KEY_STARTED, Op, Value
from bincurve.ir.recoders import Digit

E = TypeVar("E")  # a field element
C = TypeVar("C")  # a condition

Cells = Mapping[tuple[int, str], E]  # of a table, by entry and column


class Algebra(Protocol[E, C]):
    def input(self, port: str) -> E: ...
    def constant(self, number: int) -> E: ...
    def add(self, a: E, b: E) -> E: ...
    def mul(self, a: E, b: E) -> E: ...
    def power(self, a: E, shift: int) -> E: ...
    def choose(self, condition: C, then: E, otherwise: E) -> E: ...
    def all_zero(self, values: tuple[E, ...]) -> C: ...
    def has_even_parity(self, a: E, mask: int) -> C: ...

    def lookup(self, table: Table, cells: Cells[E], digit: int, column: str) -> E: ...

    def key(self, condition: str, position: int, top: int) -> C:
        """One of the KEY_CONDITIONS, at this bit. Outside 0 to top, the key's bits are 0."""


@dataclass(frozen=True)
class Outcome(Generic[E, C]):
    results: Mapping[str, E]
    flags: Mapping[str, C]


def evaluate(algorithm: Algorithm, algebra: Algebra[E, C]) -> Outcome[E, C]:
    known: dict[Value, E] = {}
    m = algorithm.graph.field.m
    top = algorithm.loop.rounds - 1 if algorithm.loop else 0
    digits_each = algorithm.loop.digits if algorithm.loop else 0

    def flag(name: str) -> C:
        tested = known[algorithm.flags[name]]
        mask = algorithm.parities.get(name)
        return algebra.has_even_parity(tested, mask.bits) if mask else algebra.all_zero((tested,))

    def compute(value: Value, variables: Mapping[str, E], position: int) -> E:
        args = [known[arg] for arg in value.args]
        match value.op:
            case Op.INPUT | Op.PARAMETER:
                return algebra.input(value.label)
            case Op.CONSTANT:
                return algebra.constant(value.number)
            case Op.ASSIGNED:
                return args[0]
            case Op.ADD:
                return algebra.add(*args)
            case Op.MUL:
                return algebra.mul(*args)
            case Op.POWER:
                return algebra.power(args[0], value.number)
            case Op.INVERSE:  # the product of a^2, a^4, ... a^(2^(m-1))
                return reduce(algebra.mul, (algebra.power(args[0], shift) for shift in range(1, m)))
            case Op.HALF_TRACE:
                return reduce(
                    algebra.add, (algebra.power(args[0], shift) for shift in range(0, m, 2))
                )
            case Op.LOOKUP | Op.ROUND_LOOKUP:
                assert algorithm.table
                cells = {cell: known[each] for cell, each in algorithm.table.cells.items()}
                first = (top - position) * digits_each if value.op is Op.ROUND_LOOKUP else 0
                return algebra.lookup(algorithm.table, cells, first + value.number, value.label)
            case Op.IF_ZERO:
                return algebra.choose(algebra.all_zero(tuple(args[2:])), args[0], args[1])
            case Op.CHOICE if value.label in KEY_CONDITIONS:
                return algebra.choose(algebra.key(value.label, position, top), *args)
            case Op.CHOICE:
                return algebra.choose(flag(value.label), *args)
        return variables[value.label]

    def run(values: list[Value], variables: Mapping[str, E], position: int) -> None:
        for value in values:
            known[value] = compute(value, variables, position)

    before, body, after = algorithm.sections()
    run(before, {}, top)
    variables = {name: known[value] for name, value in algorithm.initial.items()}
    for position in range(top, -1, -1) if algorithm.loop else ():
        run(body, variables, position)
        variables = {name: known[value] for name, value in algorithm.updates.items()}
    run(after, variables, -1 if algorithm.loop else 0)
    results = {port: known[value] for port, value in algorithm.results.items()}
    return Outcome(results, {name: flag(name) for name in algorithm.flags})


def status_of(algorithm: Algorithm, flags: Mapping[str, bool]) -> str | None:
    """None if all is well."""
    for name in STATUS_PRIORITY:
        if any(case.items() <= flags.items() for case in algorithm.status.get(name, ())):
            return name
    return None


class Numbers:
    """The algebra of one request. `inputs` has k too."""

    def __init__(self, field: Field, inputs: Mapping[str, int]) -> None:
        self._field, self._inputs = field, inputs
        self._digits: list[Digit] = []

    def input(self, port: str) -> int:
        return self._inputs[port]

    def constant(self, number: int) -> int:
        return number

    def add(self, a: int, b: int) -> int:
        return a ^ b

    def mul(self, a: int, b: int) -> int:
        return self._field.mul(a, b)

    def power(self, a: int, shift: int) -> int:
        return self._field.frobenius(a, shift)

    def choose(self, condition: bool, then: int, otherwise: int) -> int:
        return then if condition else otherwise

    def all_zero(self, values: tuple[int, ...]) -> bool:
        return not any(values)

    def has_even_parity(self, a: int, mask: int) -> bool:
        return (a & mask).bit_count() % 2 == 0

    def lookup(self, table: Table, cells: Cells[int], digit: int, column: str) -> int:
        if not self._digits:
            self._digits = table.recoder.digits(self._inputs["k"])
        entry, negated = self._digits[digit]
        t, s = table.rows[entry] if table.rows else (cells[entry, "t"], cells[entry, "s"])
        signed = {"t": t, "s": s ^ t if negated else s, "opposite_s": s if negated else s ^ t}
        return signed[column] if column in signed else cells[entry, column]

    def key(self, condition: str, position: int, top: int) -> bool:
        with_last_zero = (self._inputs["k"] % (2 << top)) << 1
        if condition == KEY_STARTED:
            return with_last_zero >> position + 2 != 0
        bit, above = (with_last_zero >> position + offset & 1 for offset in (1, 2))
        return bit == 1 if condition == KEY_BIT else bit != above
