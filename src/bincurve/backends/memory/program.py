"""The whole program store: every operation, in each variant that some curve may want."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bincurve.algebra import catalogue
from bincurve.algebra.curve import Curve
from bincurve.algebra.domain import Domain
from bincurve.algorithms.context import Context, algorithm_for
from bincurve.backends.memory import isa
from bincurve.backends.memory.code import Code, allocated
from bincurve.backends.memory.compiler import INPUTS, compile_into
from bincurve.backends.memory.isa import ONE, QUOTIENT, R_SQUARED, Instruction, Opcode, Test
from bincurve.errors import Unschedulable, Unsupported
from bincurve.interface.operations import Kind, Operation
from bincurve.ir.algorithm import Algorithm, ResidueCall

WIPE_ALL, REFUSE, _WIPE_SCRATCH, _WIPE_SECRETS = "reset", "refuse", "wipe", "clear the secrets"


@dataclass(frozen=True)
class Settings:
    width: int
    max_m: int | str
    check_result: bool
    wipe: bool
    randomize: bool


def _kinds_of_curve() -> Iterator[Domain]:
    """One for each way in which an algorithm depends on its curve: by the cofactor."""
    for name in ("sect113r1", "sect233k1", "c2tnb191v3"):
        curve = catalogue.find(name)
        assert curve
        yield Domain.of(curve)
    yield Domain.of(Curve(poly=(5, 2, 0), a=1, b=1, gx=6, gy=16, n=22, h=1))


class Variant(NamedTuple):
    operation: Operation
    instructions: list[Instruction]


class Program:
    """It depends on the settings and the operations alone."""

    def __init__(self, settings: Settings, operations: Sequence[Operation]) -> None:
        self._settings, self.operations = settings, operations
        used = {port[:-2] for operation in operations for port in operation.inputs}
        self.readable = {name: INPUTS[name] for name in ("x", "y", "x2", "y2") if name in used}
        self._secrets = [isa.K, *([isa.ENTROPY] if settings.randomize else [])]
        reserved = {QUOTIENT, *self.readable.values(), *self._secrets}
        reserved |= {*isa.RESULTS.values(), *isa.CONSTANTS.values()}
        for self.slots in (isa.BUS_SLOTS, 2 * isa.BUS_SLOTS):
            self._free = [slot for slot in range(self.slots) if slot not in reserved]
            try:
                self.variants = self._all_variants()
                break
            except Unschedulable:
                if self.slots > isa.BUS_SLOTS:
                    raise
        self.instructions = [*self._entries(), *self._wipes()]
        for operation in operations:
            self.instructions += self._preamble(operation)
        for index, variant in enumerate(self.variants):
            self.instructions += _renamed(variant.instructions, self._name_of(index))
        self.addresses = {
            label: at for at, each in enumerate(self.instructions) for label in each.labels
        }

    def algorithm(self, operation: Operation, domain: Domain) -> Algorithm | ResidueCall:
        settings = self._settings
        context = Context(
            domain,
            link_cost=int,
            check_result=settings.check_result,
            randomize=settings.randomize,
            parametric=True,
        )
        return algorithm_for(operation, context)

    def variant_for(self, operation: Operation, domain: Domain) -> int:
        """Raises Unsupported if this curve cannot have the operation."""
        wanted = self._variant(operation, domain)
        if wanted not in self.variants:
            raise Unsupported("the program has no variant of it for this curve")
        return self.variants.index(wanted)

    def _variant(self, operation: Operation, domain: Domain) -> Variant:
        code, settings = Code(""), self._settings
        compile_into(
            code,
            self.algorithm(operation, domain),
            checked=settings.check_result,
            masked=settings.randomize,
        )
        self._finish(code)
        return Variant(operation, allocated(code.instructions, self._free))

    def _all_variants(self) -> list[Variant]:
        found: list[Variant] = []
        for operation in self.operations:
            for domain in _kinds_of_curve():
                try:
                    variant = self._variant(operation, domain)
                except Unschedulable:
                    raise
                except Unsupported:
                    continue
                if variant not in found:
                    found.append(variant)
        return found

    def _name_of(self, index: int) -> str:
        return f"{self.variants[index].operation.name}, variant {index}"

    def _finish(self, code: Code) -> None:
        code.part = "wipe"
        code.size(whole=True)
        code.emit(Opcode.GOTO, to=_WIPE_SCRATCH if self._settings.wipe else _WIPE_SECRETS)

    def _entries(self) -> list[Instruction]:
        """A command's code is its address."""
        names = {0: WIPE_ALL} | {each.command: each.name for each in self.operations}
        targets = [names.get(address, REFUSE) for address in range(max(names) + 1)]
        return [Instruction(Opcode.GOTO, target=target, part="range check") for target in targets]

    def _wipes(self) -> list[Instruction]:
        code = Code(REFUSE)
        code.test(Test.TRUE)
        code.raise_status("invalid")
        self._finish(code)

        # Only a fault comes this way during a command.
        code.place(WIPE_ALL)
        code.test(Test.TRUE)
        code.raise_status("fault")
        code.size(whole=True)
        written = {each.d for v in self.variants for each in v.instructions if each.opcode.writes}
        groups = {
            "clear the operands": [*self.readable.values(), *isa.RESULTS.values()],
            _WIPE_SCRATCH: [QUOTIENT, *(slot for slot in self._free if slot in written)],
            _WIPE_SECRETS: self._secrets,
        }
        for label, slots in groups.items():
            code.place(label)
            for slot in slots:
                code.emit(Opcode.CLEAR, slot)
        code.emit(Opcode.HALT)
        return code.instructions

    def _preamble(self, operation: Operation) -> list[Instruction]:
        """Refuses an operand that is too wide for the curve, and picks the variant."""
        code, spare = Code(operation.name), isa.RESULTS["x"]
        code.part = "range check"
        for slot in isa.RESULTS.values():
            code.emit(Opcode.CLEAR, slot)
        # Every curve wants variant 0, so without it none is loaded.
        code.test(Test.VARIANT, holds=False)
        code.emit(Opcode.JUMP, to=REFUSE)
        for port in (port for port, kind in operation.inputs.items() if kind is not Kind.BIT):
            operand = INPUTS[port[:-2]]
            is_masked = operand == isa.K and self._settings.randomize
            if is_masked:
                # A product would show the key's own words. The sum is too wide just when k is.
                operand = isa.RESULTS["y"]
                code.size(whole=False)
                code.emit(Opcode.MUL, operand, isa.ENTROPY, R_SQUARED, note="a mask")
                code.size(whole=True)
                code.emit(Opcode.ADD, operand, isa.K, operand)
            code.size(whole=False)
            code.emit(Opcode.MUL, spare, operand, R_SQUARED)
            code.emit(Opcode.MUL, spare, spare, ONE, note=f"{port[:-2]} mod f")
            code.size(whole=True)
            code.emit(Opcode.ADD, QUOTIENT, spare, operand)
            code.test(Test.ZERO, holds=False)
            code.raise_status("invalid")
            if is_masked:
                code.emit(Opcode.CLEAR, operand)
        code.size(whole=False)
        for index, variant in enumerate(self.variants):
            if variant.operation == operation:
                code.test(Test.VARIANT, b=index)
                code.emit(Opcode.JUMP, to=self._name_of(index))
        code.emit(Opcode.GOTO, to=REFUSE)
        return code.instructions


def _renamed(instructions: Sequence[Instruction], name: str) -> Iterator[Instruction]:
    """Puts the name before the labels that these instructions place."""
    own = {label for each in instructions for label in each.labels}
    for each in instructions:
        is_own = bool(each.target) and each.target in own
        target = name + each.target if is_own else each.target
        yield replace(each, labels=tuple(name + label for label in each.labels), target=target)
