"""The whole program store: the compiled operations, with their entries, range checks and wipes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from bincurve.algebra import catalogue
from bincurve.algebra.curve import Curve
from bincurve.algebra.domain import Domain
from bincurve.algorithms.context import Context
from bincurve.backends.programmed.code import Code, Instruction, Opcode, Probe
from bincurve.backends.programmed.compiler import Compiler
from bincurve.backends.programmed.machine import Layout
from bincurve.backends.word import isa
from bincurve.backends.word.isa import INPUTS, QUOTIENT, RESULTS, WordMachine, set_size
from bincurve.backends.word.shape import BUS_SLOTS, Shape
from bincurve.errors import Unschedulable, Unsupported
from bincurve.interface.keys import VAULT_PORTS
from bincurve.interface.operations import Kind, Operation
from bincurve.ir.procedure import Load, Procedure
from bincurve.procedures.lookup import procedure_for

_WIPE_ALL, _REFUSE = "reset", "refuse"
_WRITE_ONLY = ("k_i", "entropy_i", *VAULT_PORTS)


@dataclass(frozen=True)
class WordSettings:
    width: int
    max_m: int | str
    check_result: bool
    wipe: bool
    randomize: bool
    keys: int = 0

    def procedure(self, operation: Operation, domain: Domain) -> Procedure:
        context = Context(
            domain, check_result=self.check_result, randomize=self.randomize, parametric=True
        )
        return procedure_for(operation, context)


def _kinds_of_curve() -> Iterator[Domain]:
    """One for each way in which a kernel depends on its curve: by the cofactor."""
    for name in ("sect113r1", "sect233k1", "c2tnb191v3"):
        curve = catalogue.find(name)
        assert curve
        yield Domain.of(curve)
    yield Domain.of(Curve(poly=(5, 2, 0), a=1, b=1, gx=6, gy=16, n=22, h=1))


class ProgramStore:
    """An operation that no curve can have is left out.

    Only the jobs on a key depend on the curves, since they are for those that are `built_in`.
    """

    def __init__(
        self,
        settings: WordSettings,
        max_m: int,
        operations: Sequence[Operation],
        built_in: Sequence[Domain] = (),
    ) -> None:
        self._settings, self._max_m = settings, max_m
        procedures = []
        for operation in operations:
            if readable := set(operation.secrets) - set(_WRITE_ONLY):
                raise Unsupported(
                    f"{operation.name} takes a secret at {min(readable)}, which can be read"
                )
            for domain in built_in if operation.is_on_a_key else _kinds_of_curve():
                with suppress(Unsupported):
                    procedures.append((operation, settings.procedure(operation, domain)))
        self.operations = list(dict.fromkeys(operation for operation, _ in procedures))
        ports = {port for operation in self.operations for port in operation.inputs}
        self.readable = [slot for port, slot in INPUTS.items() if port in ports - set(_WRITE_ONLY)]
        self.has_entropy = settings.randomize or "entropy_i" in ports
        secrets = ["k_i", "entropy_i"] if self.has_entropy else ["k_i"]
        secrets += [port for port in VAULT_PORTS if port in ports]
        self._secrets = [INPUTS[port] for port in secrets]
        steps = (step for _, procedure in procedures for step in procedure.steps)
        loaded = {step.constant for step in steps if isinstance(step, Load)}
        self.needs_group = not loaded.isdisjoint(isa.GROUP_CONSTANTS)
        try:
            self._compile(procedures, 2 * BUS_SLOTS if settings.keys else BUS_SLOTS)
        except Unschedulable:
            self._compile(procedures, 2 * BUS_SLOTS)

    def _compile(self, procedures: Sequence[tuple[Operation, Procedure]], slots: int) -> None:
        settings = self._settings
        constants = isa.CONSTANTS | (isa.GROUP_CONSTANTS if self.needs_group else {})
        self.constant_slots = constants
        reserved = {
            QUOTIENT,
            *self.readable,
            *self._secrets,
            *RESULTS.values(),
            *constants.values(),
        }
        free = [slot for slot in range(slots) if slot not in reserved]
        inputs = {p: slot for p, slot in INPUTS.items() if settings.keys or p not in VAULT_PORTS}
        self.machine = WordMachine(
            Layout(inputs, RESULTS, constants, QUOTIENT, free),
            Shape(settings.width, self._max_m, slots),
            check_result=settings.check_result,
            randomize=settings.randomize,
        )
        self.compiler = Compiler(self.machine, procedures)
        self.instructions = [*self._entries(), *self._wipes()]
        for operation in self.operations:
            self.instructions += self._preamble(operation)
        self.instructions += self.compiler.instructions
        # A jump's target takes two fields, and a variant's number one.
        if len(self.instructions) > slots**2 or len(self.compiler.variants) > slots:
            raise Unschedulable(f"the program would have {len(self.instructions)} instructions")

    @property
    def stored_words(self) -> int:
        """Of each slot. With key slots there may be fewer than it has: see word_ram.sv."""
        shape = self.machine.shape
        places = {place for each in self.instructions for place in (each.d, *each.reads)}
        has_spare_slots = places.isdisjoint(range(shape.slots * 7 // 8, shape.slots))
        folded = shape.slot_words * 9 // 16
        fits = shape.slot_words >= 16 and 32 * (shape.max_m // 32 + 1) <= folded * shape.width
        return folded if self._settings.keys and has_spare_slots and fits else shape.slot_words

    @property
    def refusal(self) -> int:
        """An entry that no operation has."""
        return min(set(range(1, 32)) - {operation.command for operation in self.operations})

    def _entries(self) -> list[Instruction]:
        """A command's code is its address."""
        names = {0: _WIPE_ALL} | {each.command: each.name for each in self.operations}
        targets = [names.get(address, _REFUSE) for address in range(max(names) + 1)]
        return [Instruction(Opcode.GOTO, target=target, part="range check") for target in targets]

    def _wipes(self) -> list[Instruction]:
        code = Code(_REFUSE, QUOTIENT)
        code.test(Probe.TRUE)
        code.raise_status("invalid")
        self.machine.end_operation(code)

        def clear(slots: Sequence[int], *labels: str) -> None:
            for label in labels:
                code.place(label)
            for slot in slots:
                code.emit(Opcode.CLEAR, slot)

        # Only a fault comes this way during a command.
        code.place(_WIPE_ALL)
        code.test(Probe.TRUE)
        code.raise_status("fault")
        set_size(code, whole=True)
        clear([*self.readable, *RESULTS.values()], "clear the operands")
        written = {each.d for each in self.compiler.instructions}
        temporaries = [QUOTIENT, *(slot for slot in self.machine.layout.free if slot in written)]
        if self._settings.wipe:
            clear([*temporaries, *self._secrets], isa.CLEANUP)
        else:
            clear(temporaries)
            clear(self._secrets, isa.CLEANUP)
        code.emit(Opcode.HALT)
        return code.instructions

    def _preamble(self, operation: Operation) -> list[Instruction]:
        """Refuses an operand that is too wide for the curve, and picks the variant."""
        code = Code(operation.name, QUOTIENT)
        code.part = "range check"
        for slot in RESULTS.values():
            code.emit(Opcode.CLEAR, slot)
        # Every curve wants variant 0, so without it none is loaded.
        code.test(Probe.VARIANT, holds=False)
        code.emit(Opcode.JUMP, to=_REFUSE)
        for port, kind in operation.inputs.items():
            if kind is Kind.BIT or port in VAULT_PORTS:
                continue
            self._check_width(
                code, port, is_masked=port in operation.secrets and self._settings.randomize
            )
        if operation.result is None and operation.inputs:
            code.emit(Opcode.CLEAR, RESULTS["x"])
        set_size(code, whole=False)
        for index, variant in enumerate(self.compiler.variants):
            if variant.operation == operation:
                code.test(Probe.VARIANT, variant=index)
                code.emit(Opcode.JUMP, to=variant.label)
        code.emit(Opcode.GOTO, to=_REFUSE)
        return code.instructions

    def _check_width(self, code: Code, port: str, *, is_masked: bool) -> None:
        """An operand fits the curve if reducing it mod f leaves the whole slot as it is."""
        machine, operand, reduced = self.machine, INPUTS[port], RESULTS["x"]
        if is_masked:
            # A product would show the key's own words. The sum is too wide just when k is.
            operand = RESULTS["y"]
            set_size(code, whole=False)
            machine.to_working_form(code, operand, INPUTS["entropy_i"], "a mask")
            set_size(code, whole=True)
            code.emit(Opcode.ADD, operand, INPUTS[port], operand)
        set_size(code, whole=False)
        machine.to_working_form(code, reduced, operand)
        machine.from_working_form(code, reduced, reduced, f"{port.removesuffix('_i')} mod f")
        set_size(code, whole=True)
        code.emit(Opcode.ADD, QUOTIENT, reduced, operand)
        code.test(Probe.ZERO, holds=False)
        code.raise_status("invalid")
        if is_masked:
            code.emit(Opcode.CLEAR, operand)
