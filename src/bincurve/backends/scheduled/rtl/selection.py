"""Expressions that have another value for each operation and curve."""

from collections.abc import Callable, Iterable, Sequence

from bincurve.backends.scheduled.entry import Entry
from bincurve.hdl.module import FALSE
from bincurve.interface.operations import CODE_BITS, Operation


class Selector:
    """`operation` is the signal that holds the operation's code; `is_curve` tests for a curve."""

    def __init__(self, operation: str, is_curve: Callable[[int], str]) -> None:
        self._operation, self._is_curve = operation, is_curve
        self.reads_operation = False  # in any expression so far

    def is_one_of(self, operations: Iterable[Operation]) -> str:
        tests = [f"{self._operation} == {CODE_BITS}'d{each.code}" for each in operations]
        if len(tests) > 1:
            return f"({' || '.join(tests)})"
        return tests[0] if tests else FALSE

    def choose(self, values: Iterable[tuple[Entry, str]]) -> str:
        """Each entry's value. For an entry that is not given, it is any of them."""
        by_operation: dict[Operation, list[tuple[str, str]]] = {}
        for entry, value in values:
            by_operation.setdefault(entry.operation, []).append(
                (self._is_curve(entry.curve), value)
            )
        options = [(self.is_one_of([op]), _first_true(each)) for op, each in by_operation.items()]
        if len({value for _, value in options}) > 1:
            self.reads_operation = True
        return _first_true(options) if options else "'0"


def _first_true(options: Sequence[tuple[str, str]]) -> str:
    """The last value needs no test, and neither does any other that equals it."""
    *tested, (_, last) = options
    choices = "".join(f"{test} ? {value} : " for test, value in tested if value != last)
    return f"({choices}{last})" if choices else last


def by_field(signal: str) -> Callable[[int], str]:
    """For a signal with one bit for each curve."""
    return lambda curve: f"{signal}[{curve}]"


def by_number(signal: str, width: int) -> Callable[[int], str]:
    return lambda curve: f"{signal} == {width}'d{curve}"
