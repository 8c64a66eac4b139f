"""The module that holds an algorithm's table of points, and the recoder that picks from it."""

from collections.abc import Iterator

from bincurve.backends.protocol import Request
from bincurve.backends.scheduled.entry import Plan
from bincurve.hdl import verilog
from bincurve.hdl.verilog import bits
from bincurve.ir.algorithm import COLUMNS
from bincurve.ir.recoders import Comb
from bincurve.machine import parts

_PAGE_ROWS = 64  # what one six-input LUT looks up


class TableUnit:
    def __init__(self, request: Request, plan: Plan, node: parts.Table) -> None:
        self._request, self.node = request, node
        self.is_checked, self.is_balanced = plan.guarded, plan.randomized
        entry, table = next(
            (entry, algorithm.table)
            for entry, algorithm in plan.algorithms
            if algorithm.table and algorithm.table.recoder.name == node.name
        )
        self.table, self.recoder = table, table.recoder
        self.digit_width = bits(self.recoder.count)
        self.entry_width = bits(self.recoder.entries)
        self.fields = {name.removeprefix(f"{node.name}_"): w for name, w in node.fields.items()}
        machine = plan.machine
        self.shown = [c for c in machine.of_kind(parts.Column) if c.sources == (node.name,)]
        self.columns = [column.column for column in self.shown]
        self.writers = [w for w in machine.of_kind(parts.TableWrite) if w.table == node.name]
        self.write_ports = [writer.name.removeprefix(f"{node.name}_") for writer in self.writers]
        self.write_address_width = self.writers[0].address_width if self.writers else 0
        last_digit = sum(node.name in step.settings for step in entry.program.unrolled())
        self.count_width = max(self.digit_width, bits(last_digit + 1))

    @property
    def column_codes(self) -> dict[str, int]:
        """Of an affine point, x is its t, and z is 1."""
        return {name: code for code, name in enumerate(COLUMNS) if code > 1 or not self.table.rows}

    @property
    def pages(self) -> list[tuple[tuple[int, int], ...]]:
        rows = self.table.rows
        size = _PAGE_ROWS if self._request.fabric == "lut6" else len(rows)
        return [rows[first : first + size] for first in range(0, len(rows), size)]

    @property
    def parameters(self) -> dict[str, int | str]:
        recoder = self.recoder
        if isinstance(recoder, Comb):
            return {"TABLES": recoder.tables, "TEETH": recoder.teeth, "CHECKED": "CHECKED"}
        negated = f"8'b{recoder.negated_entries:08b}"
        sizes: dict[str, int | str] = {"MU": recoder.mu, "STEPS": recoder.steps}
        return sizes | {"NEGATED_ENTRIES": negated, "CHECKED": "CHECKED", "BALANCED": "BALANCED"}

    def modules(self) -> Iterator[tuple[str, str]]:
        request = self._request
        values = {"unit": self, "request": request, "name": request.name, "m": request.m}
        if self.table.rows:
            yield "comb_page", verilog.render(__package__, "comb_page.sv", **values)
        yield f"{self.node.name}_table", verilog.render(__package__, "points.sv", **values)
