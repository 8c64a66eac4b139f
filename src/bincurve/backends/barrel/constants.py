"""The rows that the operand a can read: the comb's table, and the program's constants."""

from bincurve.backends.programmed.code import Column, Constant
from bincurve.ir.algorithm import Table
from bincurve.ir.recoders import Comb

_ROWS_OF_A_POINT = 4  # as in stream_comb.sv
_COLUMNS = {"s": 0, "opposite_s": 1, "t": 2}
_FREE_ROW = 3


class ConstantRows:
    def __init__(self, table: Table | None) -> None:
        self.comb: Comb | None = None
        self.rows: dict[int, tuple[int, str]] = {}  # each one's value, and what it is
        self._constants: dict[Constant, int] = {}
        if table:
            assert isinstance(table.recoder, Comb)
            self.comb = table.recoder
            for point, (t, s) in enumerate(table.rows):
                for name, value in {"s": s, "opposite_s": s ^ t, "t": t}.items():
                    row = _ROWS_OF_A_POINT * point + _COLUMNS[name]
                    self.rows[row] = value, f"{name} of point {point}"

    def row_of(self, wanted: Constant | Column) -> int:
        """A column's is that of its table's first point. A new constant gets the next free row."""
        if isinstance(wanted, Column):
            assert self.comb
            first_point = wanted.table << self.comb.teeth - 1
            return _ROWS_OF_A_POINT * first_point + _COLUMNS[wanted.name]
        if wanted not in self._constants:
            count = len(self._constants)
            row = _ROWS_OF_A_POINT * count + _FREE_ROW if self.comb else count
            self._constants[wanted], self.rows[row] = row, (wanted.value, wanted.name)
        return self._constants[wanted]
