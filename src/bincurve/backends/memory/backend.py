"""Builds the word processor, and the constants of each curve for it."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil
from random import Random
from typing import NamedTuple

from bincurve.algebra.basis import POLYNOMIAL
from bincurve.algebra.domain import Domain
from bincurve.algebra.polynomial import PolynomialField
from bincurve.backends.memory import isa
from bincurve.backends.memory.compiler import INPUTS
from bincurve.backends.memory.constants import constants
from bincurve.backends.memory.isa import Instruction, Opcode
from bincurve.backends.memory.model import Run
from bincurve.backends.memory.program import Program, Settings
from bincurve.backends.memory.shape import Scan, Shape, words_for
from bincurve.backends.protocol import AUTO, Core, Memory, Request, Setting
from bincurve.errors import BadInput, Unsupported
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.core_ports import Extras
from bincurve.interface.operations import MULTIPLY, Operation
from bincurve.interface.ports import FAULT, INFINITY, INVALID, OK

LARGEST_M = 32 * regmap.WINDOW_WORDS - 1  # the polynomial has m + 1 bits, and fills one window
_STATUSES = {"invalid": INVALID, "fault": FAULT, "infinity": INFINITY}  # the first that is raised

Profile = Mapping[str, int]  # cycles, by part


class _Line(NamedTuple):
    word: int
    labels: tuple[str, ...]
    text: str


@dataclass(frozen=True, kw_only=True)
class WordCore(Core):
    settings: Settings
    shape: Shape
    program: Program
    profiles: tuple[Mapping[Operation, Profile], ...]  # by curve
    unusable: Mapping[Operation, str]  # on some curve, and why

    @property
    def stored_options(self) -> Mapping[str, Setting]:
        # Asked for by name, an operation that a curve cannot have would be refused.
        asked = {"operations": "all"} if self.unusable else {}
        return {**self.request.options, "max-m": self.shape.max_m, **asked}

    def modules(self) -> dict[str, str]:
        shape, program, instructions = self.shape, self.program, self.program.instructions
        readable = {name.upper(): slot for name, slot in program.readable.items()}
        wired = {"QUOTIENT": isa.QUOTIENT, "ENTROPY": isa.ENTROPY, **readable}
        wired |= {f"RESULT_{name.upper()}": slot for name, slot in isa.RESULTS.items()}
        values = {
            "name": self.request.name,
            "settings": self.settings,
            "shape": shape,
            "pc_bits": verilog.bits(len(instructions)),
            "word_bits": self._parity_position + 1,
            "lines": [self._line(each) for each in instructions],
            "block_ram": self.request.fabric != "gates",
            "integers": any(each.opcode in isa.INTEGER_OPCODES for each in instructions),
            "rows": 3 if self.request.fabric == "lut6" else 2,
            "readable": readable,
            "wired_slots": wired | {"F": isa.F, "INVERSE_OF_F": isa.INVERSE_OF_F, "ONE": isa.ONE},
        }
        return {m: verilog.render(__package__, f"{m}.sv", **values) for m in ("store", "engine")}

    def _line(self, each: Instruction) -> _Line:
        d, a, b, size = each.d, each.a, each.b, self.shape.slots
        assert isinstance(d, int) and isinstance(a, int) and isinstance(b, int)
        last_two = self.program.addresses[each.target] if each.target else a * size + b
        assert last_two < size * size
        operands = each.target
        if each.opcode.writes:
            operands = str(d) if each.opcode is Opcode.CLEAR else f"{d}, {a}, {b}"
        elif each.opcode is Opcode.TEST and (a or b):
            operands = str(a or b)
        text = f"{each.opcode.name:<6} {operands:<10}  {each.comment}".rstrip()
        word = (each.opcode * size + d) * size * size + last_two
        is_even = word.bit_count() % 2 == 0
        return _Line(is_even << self._parity_position | word, each.labels, text)

    @property
    def _parity_position(self) -> int:
        return 4 + 3 * self.shape.slot_bits

    def units(self) -> list[tuple[str, str]]:
        return [("u_product", "mul_word")]

    def datasheet_section(self) -> str:
        instructions = self.program.instructions
        used = {each.opcode for each in instructions}
        return verilog.render(
            __package__,
            "program.md",
            name=self.request.name,
            shape=self.shape,
            length=len(instructions),
            meanings={opcode: isa.MEANINGS[opcode] for opcode in Opcode if opcode in used},
            runs=zip(self.request.curves, self.profiles, strict=True),
            unusable=self.unusable,
        )

    def result_check(self) -> str:
        return (
            "status 3 unless the result passes its algorithm's tests, every instruction and every "
            "byte that is read has its parity, and each register matches its shadow. After a fault "
            "in a register, the core has no curve until it is loaded again"
        )

    def estimated_luts(self) -> float:
        return 330 + 3 * self.shape.width + 0.47 * self.shape.width**2


class _OnCurve:
    """The program with one curve loaded."""

    def __init__(self, program: Program, shape: Shape, domain: Domain) -> None:
        assert isinstance(domain.field, PolynomialField)
        self._program, self._domain, self._scan = program, domain, Scan(domain.field, shape)
        self._variants = 0
        self.unusable: dict[Operation, str] = {}
        for operation in program.operations:
            try:
                self._variants |= 1 << program.variant_for(operation, domain)
            except Unsupported as reason:
                self.unusable[operation] = str(reason)
        self.constants = constants(domain, self._scan, self._variants)

    def run(self, address: int, operands: Mapping[int, int]) -> Run:
        return Run(self._program, self._scan, self.constants, self._variants, address, operands)

    def rehearse(self, operation: Operation) -> Profile:
        """On one request, against the reference. Its path is the same for every other."""
        random = Random(0)
        given = operation.random_operands(self._domain, random)
        operands = {INPUTS[port[:-2]]: value for port, value in given.by_port().items()}
        run = self.run(
            operation.command, operands | {isa.ENTROPY: random.getrandbits(self._domain.m)}
        )
        status = next((s for name, s in _STATUSES.items() if run.raised & isa.RAISED[name]), OK)
        point = tuple(map(run.slots.get, isa.RESULTS.values()))
        answer = operation.answer(self._domain, given)
        assert (status, point if status == OK else None) == answer, f"{operation.name} is wrong"
        return run.cycles


class WordWide:
    basis = POLYNOMIAL

    def build(self, request: Request) -> Core:
        settings = request.settings(Settings)
        max_m = request.m if settings.max_m == AUTO else int(settings.max_m)
        if request.m > min(max_m, LARGEST_M):
            limit = f"max-m is {max_m}" if max_m <= LARGEST_M else f"its limit is {LARGEST_M}"
            raise BadInput(f"a curve has m = {request.m}, but {limit}")
        program = Program(settings, (MULTIPLY, *self._possible(request, settings)))
        shape = Shape(settings.width, max_m, len(program.variants), program.slots)
        loaded = [_OnCurve(program, shape, domain) for domain in request.domains]
        unusable = {operation: why for on in loaded for operation, why in on.unusable.items()}
        for operation, reason in unusable.items():
            request.cannot_have(operation, reason)
        usable = [operation for operation in program.operations if operation not in unusable]
        profiles = tuple(
            {operation: on.rehearse(operation) for operation in usable} for on in loaded
        )
        layout = (shape.width, shape.slot_words, shape.field_widths, [*isa.CONSTANTS])
        memory = Memory(
            m=max_m,
            word_bits=shape.width,
            slot_words=shape.slot_words,
            shape_bits=shape.bits,
            operations=tuple(program.operations),
            identity=int.from_bytes(hashlib.sha256(repr(layout).encode()).digest()[:4]),
            constants=tuple(on.constants for on in loaded),
            constant_words=max(2, ceil(words_for(request.m, shape.width) * shape.width / 32)),
            wipe_cycles=sum(loaded[0].run(0, {}).cycles.values()),
        )
        return WordCore(
            request=request,
            latencies={op: tuple(sum(each[op].values()) for each in profiles) for op in usable},
            extras=Extras(entropy=settings.randomize),
            memory=memory,
            settings=settings,
            shape=shape,
            program=program,
            profiles=profiles,
            unusable=unusable,
        )

    def _possible(self, request: Request, settings: Settings) -> Iterator[Operation]:
        """Those that it can compile for some curve."""
        for operation in request.added:
            if Program(settings, (operation,)).variants:
                yield operation
            else:
                request.cannot_have(operation, "it needs a table or constants that the RAM lacks")
