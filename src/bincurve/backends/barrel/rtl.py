"""The barrel processor's generated modules: its program, its constants, and the top."""

from collections.abc import Sequence
from dataclasses import dataclass

from bincurve.algebra.polynomial import PolynomialField
from bincurve.backends.barrel import slots
from bincurve.backends.barrel.assembler import FIRST_RESULT_ROW
from bincurve.backends.barrel.program import Program
from bincurve.backends.barrel.words import FIELDS, INDEX_BITS
from bincurve.backends.vault.vault import Vault
from bincurve.hdl import rom
from bincurve.hdl.fault_checks import with_parity
from bincurve.hdl.module import FALSE, Arm, Case, Module, Parameters, Set, joined
from bincurve.hdl.verilog import bits, literal
from bincurve.interface.operations import Operation
from bincurve.interface.packets import STREAM_PORTS, THREADS, engine_ports

_STORE = """\
The program, read a cycle after its address. A word has a bit for odd parity, and then the fields \
that the module `program` lists."""
_PROGRAM = """\
The instruction at pc_i, three cycles later, field by field. A field that no instruction uses is \
not stored."""
_TABLE = """\
The comb's points, read a cycle after their address. Each has four rows, of which the last is free \
for one of the program's constants."""


@dataclass(frozen=True)
class Hardware:
    program: Program
    field: PolynomialField
    engines: int
    tile: int
    fabric: str
    vault: Vault | None
    key_jobs: Sequence[Operation]

    @property
    def _job_port(self) -> str:
        """The prefix of the stream that the engines take."""
        return slots.GATED_PORT if self.vault else "s_axis"

    @property
    def checked(self) -> bool:
        return self.program.machine.check_result

    @property
    def has_integers(self) -> bool:
        return any(word.adds or word.subtracts or word.halves for word in self.program.words)

    @property
    def pc_bits(self) -> int:
        return bits(len(self.program.words))

    @property
    def round_bits(self) -> int:
        return bits(1 + max(word.immediate for word in self.program.words if word.begins))

    @property
    def row_bits(self) -> int:
        return bits(max(self.program.inbox_rows, FIRST_RESULT_ROW + 2 * self.program.word_count))

    @property
    def field_widths(self) -> dict[str, int]:
        by_program = {
            "register": bits(1 + max(word.d_register for word in self.program.words)),
            "constant": bits(1 + max(self.program.constants.rows, default=0)),
            "immediate": max(self.pc_bits, self.round_bits, self.row_bits + INDEX_BITS),
        }
        widths = {each.name: each.metadata["width"] for each in FIELDS}
        return {name: by_program.get(width, width) for name, width in widths.items()}

    @property
    def stored_fields(self) -> dict[str, int]:
        """Their widths, from the top of the word down."""
        words, widths = self.program.words, self.field_widths
        return {name: widths[name] for name in widths if any(getattr(w, name) for w in words)}

    def modules(self) -> list[Module]:
        store = self._store()
        curves = [self.vault.table(self.fabric)] if self.vault else []
        return [store, self._program(store), *self._constants(), *curves, self._top(*curves)]

    def _store(self) -> Module:
        stored = self.stored_fields
        width, words = sum(stored.values()), []
        for word in self.program.words:
            value = 0
            for name, size in stored.items():
                value = value << size | getattr(word, name)
            words.append(rom.RomWord(with_parity(value, width), "; ".join(word.notes), word.labels))
        sizes = self.pc_bits, width + 1
        return rom.store(
            _STORE, words, words[0].value, sizes=sizes, for_fpga=self.fabric != "gates"
        )

    def _program(self, store: Module) -> Module:
        module, stored = Module("program", _PROGRAM), self.stored_fields
        width = 1 + sum(stored.values())
        module.inputs("clk_i", pc_i=self.pc_bits)
        module.instantiate(store, "u_store", address_i="pc_i")
        fetched, word = module.signal("fetched", width), module.signal("word_q", width)
        _add_ram_register(module, width, "instruction", fetched)
        module.clocked(Set(word, fetched))
        low = width - 1
        for name, size in self.field_widths.items():
            low -= stored.get(name, 0)
            module.output(f"{name}_o", size, f"{word}[{low}+:{size}]" if name in stored else "'0")
        module.output("mismatch_o")
        if self.checked:
            ports = {"word_i": word, "is_even_o": "mismatch_o"}
            module.instance("late_parity", "u_parity", {"W": width}, "clk_i", **ports)
        else:
            module.signal("parity", value=f"{word}[{width - 1}]", used=False)
            module.assign("mismatch_o", FALSE)
        return module

    def _constants(self) -> list[Module]:
        rows, row_bits = self.program.constants.rows, self.field_widths["constant_row"]
        width = self.field.m + (1 if self.has_integers else 0)
        module = Module("constants", "The constant in row_i, two cycles later.")
        module.inputs("clk_i", row_i=row_bits)
        module.output("value_o", width)
        if self.program.constants.comb:
            words = [rom.RomWord(*rows.get(row, (0, ""))) for row in range(1 + max(rows))]
            sizes, for_fpga = (row_bits, width), self.fabric != "gates"
            table = rom.store(
                _TABLE, words, 0, sizes=sizes, for_fpga=for_fpga, name="table", holds="entry"
            )
            module.instantiate(table, "u_table", address_i="row_i")
            _add_ram_register(module, width, "entry", "value_o")
            return [table, module]
        row = module.signal("row", row_bits)
        module.instance(
            "delay", "u_row", {"W": row_bits, "DEPTH": 2}, "clk_i", d_i="row_i", q_o=row
        )
        first, *others = (
            Arm(f"{row_bits}'d{index}", [Set("value_o", literal(value, width))], name)
            for index, (value, name) in (rows or {0: (0, "none is used")}).items()
        )
        module.combinational(Case(row, [*others, first._replace(label="default")]))
        return [module]

    def _engine_parameters(self) -> Parameters:
        program, widths = self.program, self.field_widths
        jobs, comb = program.jobs[::-1], program.constants.comb
        ports = [engine_ports(job.operation) for job in jobs]

        def by_job(width: int, values: Sequence[int]) -> str:
            return joined(*(f"{width}'d{value:d}" for value in values))

        exponents = (*self.field.exponents[:-1], 0, 0)[:4]
        return {
            "M": self.field.m,
            "POLYS": by_job(16, exponents),
            "TILE": self.tile,
            "ROWS": 3 if self.fabric == "lut6" else 2,
            "INTEGERS": self.has_integers,
            "TEETH": comb.teeth if comb else 0,
            "CHECKED": self.checked,
            "PC_BITS": self.pc_bits,
            "ROUND_BITS": self.round_bits,
            "REGISTER_BITS": widths["d_register"],
            "CONSTANT_BITS": widths["constant_row"],
            "ROW_BITS": self.row_bits,
            "IMMEDIATE_BITS": widths["immediate"],
            "JOBS": len(jobs),
            "CODES": by_job(8, [job.operation.code for job in jobs]),
            "ENTRIES": by_job(self.pc_bits, [job.entry for job in jobs]),
            "LAST_ROWS": by_job(
                self.row_bits, [len(each) * program.word_count - 1 for each in ports]
            ),
            "OFFSETS_SCALAR": by_job(1, [job.key_offset != 0 for job in jobs]),
            "ENDS_WITH_ENTROPY": by_job(1, [each[-1] == "entropy_i" for each in ports]),
            "GATED": self.vault is not None,
            "OFFSET": self._offset(),
        }

    def _offset(self) -> str:
        """The bit above those that the ladder walks is always one, and is left out."""
        offset, width = (
            max(job.key_offset for job in self.program.jobs),
            32 * self.program.word_count,
        )
        return literal(offset % (1 << width), width)

    def _top(self, curves: Module | None = None) -> Module:
        count = self.engines
        top = Module(
            "top",
            f"Takes jobs from one AXI4-Stream port, and answers them on another; {THREADS * count} "
            "can be under way. datasheet.md has the packets. "
            "The reset is synchronous and active high.",
        )
        top.add_ports(STREAM_PORTS)
        if self.vault and curves:
            slots.add_gate(top, self.vault, curves, self.key_jobs)
        if count == 1:
            handshakes = {
                "job_valid_i": f"{self._job_port}_tvalid",
                "job_ready_o": f"{self._job_port}_tready",
                "has_room_o": top.signal("has_room", used=False),
                "answer_valid_o": "m_axis_tvalid",
                "answer_ready_i": "m_axis_tready",
                "answer_data_o": "m_axis_tdata",
                "answer_last_o": "m_axis_tlast",
            }
            self._add_engine(top, "u_engine", handshakes)
        else:
            self._add_engines(top)
        return top

    def _add_engine(self, top: Module, name: str, handshakes: dict[str, str]) -> None:
        ports = {f"job_{line}_i": f"{self._job_port}_t{line}" for line in ("data", "last")}
        ports |= handshakes
        parameters = self._engine_parameters()
        top.instance("stream_engine", name, parameters, "clk_i", "rst_i", attribute="", **ports)

    def _add_engines(self, top: Module) -> None:
        count = self.engines
        for name in ("has_room", "has_job_port", "job_ready", "answer_valid", "answer_last"):
            top.signal(name, count)
        top.signal("has_answer_port", count)
        for index in range(count):
            handshakes = {
                "job_valid_i": f"{self._job_port}_tvalid && has_job_port[{index}]",
                "job_ready_o": f"job_ready[{index}]",
                "has_room_o": f"has_room[{index}]",
                "answer_valid_o": f"answer_valid[{index}]",
                "answer_ready_i": f"m_axis_tready && has_answer_port[{index}]",
                "answer_data_o": top.signal(f"answer_data{index}", 32),
                "answer_last_o": f"answer_last[{index}]",
            }
            self._add_engine(top, f"u_engine{index}", handshakes)
        sides = {
            "job": (f"{self._job_port}_tvalid ? has_room : '0", self._job_port),
            "answer": ("answer_valid", "m_axis"),
        }
        for side, (wants, port) in sides.items():
            top.instance(
                "stream_arbiter",
                f"u_{side}_port",
                {"N": count, "CHECKED": self.checked},
                *("clk_i", "rst_i"),
                wants_i=wants,
                ends_i=f"{port}_tvalid && {port}_tready && {port}_tlast",
                granted_o=f"has_{side}_port",
            )
        top.assign(f"{self._job_port}_tready", "(job_ready & has_job_port) != '0")
        top.assign("m_axis_tvalid", "(answer_valid & has_answer_port) != '0")
        top.assign("m_axis_tlast", "(answer_last & has_answer_port) != '0")
        terms = (f"(has_answer_port[{n}] ? answer_data{n} : '0)" for n in range(count))
        top.assign("m_axis_tdata", "\n    | ".join(terms))


def _add_ram_register(module: Module, width: int, d: str, q: str) -> None:
    module.instance("ram_register", "u_register", {"W": width}, "clk_i", d_i=d, q_o=q)
