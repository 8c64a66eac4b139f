"""The module that holds an algorithm's table of points, and the recoder that picks from it."""

from bincurve.backends.protocol import CoreRequest
from bincurve.backends.scheduled.entry import Plan
from bincurve.hdl.fault_checks import FaultChecks
from bincurve.hdl.library import KEPT
from bincurve.hdl.module import FALSE, TRUE, Arm, Case, Module, Set, joined
from bincurve.hdl.verilog import bits, literal
from bincurve.ir.algorithm import COLUMNS
from bincurve.ir.recoders import Comb
from bincurve.machine import parts

_PAGE_ROW_BITS = 6  # what one six-input LUT looks up
_SUMMARY = """\
A table of points. A digit of the scalar picks an entry and its sign. {timing} The negative of a \
point has S + T in place of S.
A wrong entry or sign still gives a point of the curve, and the bits that switch would tell which \
point was picked. So where the core has those protections, the registers have shadows."""
_STEPWISE = "The outputs hold that point from the third cycle after next_i moves on to the digit."
_BY_WORD = "The output holds one of that point's words two cycles after digit_i and column_i."


class TableModules:
    """`modules` has the pages of a constant table, and last the table's own module."""

    def __init__(self, request: CoreRequest, plan: Plan, node: parts.PointTable) -> None:
        self._request, self._node = request, node
        self._entry, self._table = next(
            (entry, algorithm.table)
            for entry, algorithm in plan.algorithms
            if algorithm.table and algorithm.table.recoder.name == node.name
        )
        machine = plan.machine
        self.columns = [c for c in machine.of_kind(parts.Column) if c.sources == (node.name,)]
        self.writers = [w for w in machine.of_kind(parts.TableWrite) if w.table == node.name]
        self._entry_bits = bits(self._table.recoder.entries)

        summary = _SUMMARY.format(timing=_STEPWISE if self.columns else _BY_WORD)
        self._module = module = Module(f"{node.name}_table", summary)
        self.modules = [module]
        self._checks = FaultChecks(module, enabled=plan.guarded, hides_key=plan.randomized)
        module.constant("M", request.m)
        module.inputs("clk_i", "wipe_i", "start_i", k_i=request.m)
        module.inputs(**{f"{self.port(field)}_i": width for field, width in node.fields.items()})
        for writer in self.writers:
            port = self.port(writer.name)
            module.input(f"{port}_enable_i")
            module.inputs(**{f"{port}_address_i": writer.address_width, f"{port}_i": request.m})
        # A shadow that evens out toggles switches in every cycle, so it rests with the core.
        self._clear = module.input("rests_i") if plan.guarded else FALSE
        for name, width in (("entry", self._entry_bits), ("negated", 1)):
            module.signal(name, width)
            module.signal(f"{name}_q", width)
        for name in ("s", "t"):
            module.signal(name, "M")
        digit = self._read_stepwise() if self.columns else self._read_by_word()
        self._add_recoder(digit, is_balanced=plan.randomized)
        self._add_points()
        if plan.guarded:
            module.output("mismatch_o", value=self._checks.mismatch)

    def port(self, name: str) -> str:
        """For a field or a node of the datapath."""
        return name.removeprefix(f"{self._node.name}_")

    def _delay_entry(self, signals: dict[str, str]) -> None:
        """Registers the entry and its sign, and beside them these bits."""
        for name in signals:
            self._module.signal(name)
        q, d = (
            joined("entry_q", "negated_q", *signals),
            joined("entry", "negated", *signals.values()),
        )
        width = self._entry_bits + 1 + len(signals)
        self._checks.shadowed_register("entry", width, q, d, clear=self._clear, depends_on_key=True)

    def _read_stepwise(self) -> str:
        """Returns the expression for the digit's number, as does `_read_by_word`."""
        module, digit_bits = self._module, bits(self._table.recoder.count)
        steps = [
            step for step in self._entry.program.unrolled() if self._node.name in step.settings
        ]
        width = max(digit_bits, bits(len(steps) + 1))
        module.signal("digit_q", width)
        self._checks.shadowed_register(
            "digit", width, "digit_q", "digit_q + 1'b1", clear="wipe_i || start_i", load="next_i"
        )
        self._delay_entry({"adds_t_q": "negated_q"})
        values = {"s": "s ^ (adds_t_q ? t : '0)", "opposite_s": "s ^ (adds_t_q ? '0 : t)", "t": "t"}
        for node in self.columns:
            module.output(f"{node.column}_o", self._request.m, values.get(node.column, ""))
        return f"digit_q[{digit_bits - 1}:0]"

    def _read_by_word(self) -> str:
        module, is_affine = self._module, bool(self._table.rows)
        # Of an affine point, x is its t, and z is 1. Otherwise X is kept beside S, and Z beside T.
        for code, column in enumerate(COLUMNS):
            if not (is_affine and column in ("x", "z")):
                module.constant(column.upper(), f"3'd{code}", parts.COLUMN_BITS)
        module.signal("column_q", parts.COLUMN_BITS)
        self._checks.shadowed_register("column", 3, "column_q", "column_i", clear=self._clear)
        takes_s = "column_q != T" if is_affine else "column_q != T && column_q != Z"
        otherwise = TRUE if is_affine else "column_q != X"
        takes_t = f"column_q == S ? negated_q : column_q == OPPOSITE_S ? !negated_q : {otherwise}"
        module.signal("takes_s", value=takes_s)
        module.signal("takes_t", value=takes_t)
        self._delay_entry({"takes_s_q": "takes_s", "takes_t_q": "takes_t"})
        module.output("word_o", self._request.m, "(takes_s_q ? s : '0) ^ (takes_t_q ? t : '0)")
        return "digit_i"

    def _add_recoder(self, digit: str, *, is_balanced: bool) -> None:
        recoder = self._table.recoder
        parameters: dict[str, int | str] = {"M": "M", "CHECKED": self._checks.enabled}
        if isinstance(recoder, Comb):
            parameters |= {"TABLES": recoder.tables, "TEETH": recoder.teeth}
        else:
            parameters |= {"MU": recoder.mu, "STEPS": recoder.steps, "BALANCED": is_balanced}
            parameters["NEGATED_ENTRIES"] = f"8'b{recoder.negated_entries:08b}"
        self._module.instance(
            f"{recoder.name}_digits",
            "u_digits",
            parameters,
            *("clk_i", "wipe_i", "start_i", "k_i"),
            digit_i=digit,
            entry_o="entry",
            negated_o="negated",
            mismatch_o=self._checks.watch("digits"),
        )

    def _add_points(self) -> None:
        """Reads the entry into `point`, and registers that."""
        has_four_words = bool(self.columns and not self._table.rows)
        picked = ("x_o", "z_o", "s", "t") if has_four_words else ("s", "t")
        width = f"{len(picked)}*M"
        self._module.signal("point", width)
        if self._table.rows:
            self._add_constant_pages()
        elif has_four_words:
            for place, column in enumerate("tszx"):
                write = (
                    f"write_{column}_enable_i",
                    f"write_{column}_address_i",
                    f"write_{column}_i",
                )
                self._add_ram(column, 16, write, "entry_q", place)
        else:
            self._module.comment(
                "X shares a RAM with S, and Z with T. An address is the entry and the column."
            )
            reads_s_and_t = self._module.signal(
                "reads_s_and_t", 1, "column_q != X && column_q != Z"
            )
            for bank in range(2):
                enable = f"write_enable_i && write_address_i[0] == 1'b{bank}"
                write = (enable, "write_address_i[5:1]", "write_i")
                self._add_ram(f"bank{bank}", 32, write, joined("entry_q", reads_s_and_t), 1 - bank)
        self._checks.shadowed_register(
            "picked", width, joined(*picked), "point", clear=self._clear, depends_on_key=True
        )

    def _add_ram(
        self, name: str, words: int, write: tuple[str, str, str], address: str, place: int
    ) -> None:
        self._module.instance(
            "register_file",
            f"u_{name}",
            {"M": "M", "WORDS": words, "MARKED": self._checks.enabled},
            "clk_i",
            **dict(zip(("write_i", "write_address_i", "write_data_i"), write, strict=True)),
            read_addresses_i=address,
            read_data_o=f"point[M*{place}+:M]",
        )

    def _add_constant_pages(self) -> None:
        module, rows, m = self._module, self._table.rows, self._request.m
        for_lut6 = self._request.fabric == "lut6"
        row_bits = min(self._entry_bits, _PAGE_ROW_BITS) if for_lut6 else self._entry_bits
        summary = (
            "Multiples of G, as s and x, where s = y + x^2 + kappa x. datasheet.md says which."
        )
        if for_lut6:
            summary += "\nSynthesis keeps the module, so that each bit is one six-input LUT."
        words: list[str] = []
        for number, first in enumerate(range(0, len(rows), 1 << row_bits)):
            page = Module(f"comb_page{number}", summary, KEPT if for_lut6 else "")
            page.input("row_i", row_bits)
            page.output("point_o", 2 * m)
            arms = [
                Arm(f"{row_bits}'d{row}", [Set("point_o", joined(literal(s, m), literal(x, m)))])
                for row, (x, s) in enumerate(rows[first : first + (1 << row_bits)])
            ]
            page.combinational(Case("row_i", [*arms[:-1], arms[-1]._replace(label="default")]))
            words.insert(0, module.signal(f"page{number}", "2*M"))
            row = f"entry_q[{row_bits - 1}:0]" if row_bits < self._entry_bits else "entry_q"
            module.instantiate(page, f"u_page{number}", row_i=row, point_o=words[0])
            self.modules.insert(number, page)
        if len(words) == 1:
            module.assign("point", words[0])
            return
        sizes = {"W": "2*M", "COUNT": len(words)}
        index = f"entry_q[{self._entry_bits - 1}:{row_bits}]"
        module.instance(
            "pick", "u_point", sizes, words_i=joined(*words), index_i=index, word_o="point"
        )
