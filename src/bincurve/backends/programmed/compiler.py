"""Compiles operations for a machine that runs instructions.

Where a procedure depends on the kind of curve, the program has a variant for each kind. A kernel
or a step mod n that is called from several places becomes one routine; any other stands in line.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bincurve.backends.programmed.allocation import allocated
from bincurve.backends.programmed.code import Code, Instruction, Opcode, Place, Probe, named
from bincurve.backends.programmed.kernels import KernelCode
from bincurve.backends.programmed.machine import InstructionMachine
from bincurve.backends.programmed.numbers import NumberCode
from bincurve.errors import Unsupported
from bincurve.interface.operations import Operation
from bincurve.ir.procedure import Call, Fail, Load, NumberOp, Procedure, Rename, Slot


class Variant(NamedTuple):
    operation: Operation
    label: str
    instructions: list[Instruction]


class _Routine(NamedTuple):
    """A callee's code on its own. Two calls can share it just if these are equal."""

    arguments: tuple[tuple[str, int], ...]  # the slot of each
    results: tuple[tuple[str, int], ...]
    instructions: tuple[Instruction, ...]


def emit_in_line(
    machine: InstructionMachine,
    code: Code,
    call: Call,
    arguments: Mapping[str, Place],
    results: Mapping[str, Place],
) -> None:
    if isinstance(call.callee, NumberOp):
        masked = machine.randomize and call.is_secret
        NumberCode(machine, code).emit(call.callee, arguments, results, masked=masked)
    else:
        KernelCode(machine, code, call.callee, arguments).emit(results)


class Compiler:
    def __init__(
        self, machine: InstructionMachine, procedures: Sequence[tuple[Operation, Procedure]]
    ) -> None:
        """An operation comes once for each kind of curve that can have it."""
        self._machine = machine
        self._outlines: list[object] = []
        distinct = []
        for operation, procedure in procedures:
            if (outline := self._outline(operation, procedure)) not in self._outlines:
                self._outlines.append(outline)
                distinct.append((operation, procedure))
        uses = Counter(self._routine(call) for _, each in distinct for call in each.calls)
        self._shared: dict[_Routine, list[Instruction]] = {}
        for routine in (
            routine for routine, count in uses.items() if count > 1 and machine.has_calls
        ):
            own_slots = machine.layout.free[len(routine.arguments) + len(routine.results) :]
            label = f"routine {len(self._shared)}"
            self._shared[routine] = self._finished(routine.instructions, own_slots, label)
        self.variants = [
            self._variant(operation, procedure, f"{operation.name}, variant {index}")
            for index, (operation, procedure) in enumerate(distinct)
        ]

    @property
    def instructions(self) -> list[Instruction]:
        """Of every variant and every routine."""
        pieces = (*(variant.instructions for variant in self.variants), *self._shared.values())
        return [instruction for piece in pieces for instruction in piece]

    def variant_for(self, operation: Operation, procedure: Procedure) -> int:
        outline = self._outline(operation, procedure)
        if outline not in self._outlines:
            raise Unsupported("the program has no variant of it for this curve")
        return self._outlines.index(outline)

    def _outline(self, operation: Operation, procedure: Procedure) -> object:
        """Equal for two procedures that compile to the same code."""
        steps = [
            (self._routine(step), step.arguments, step.results) if isinstance(step, Call) else step
            for step in procedure.steps
        ]
        return operation, steps, procedure.outputs

    def _routine(self, call: Call) -> _Routine:
        slots = iter(self._machine.layout.free)
        arguments, results = (
            {name: next(slots) for name in n} for n in (call.arguments, call.results)
        )
        code = Code("", self._machine.layout.scratch)
        emit_in_line(self._machine, code, call, arguments, results)
        code.emit(Opcode.RETURN)
        return _Routine(tuple(arguments.items()), tuple(results.items()), tuple(code.instructions))

    def _finished(
        self, instructions: Sequence[Instruction], free: Sequence[int], label: str
    ) -> list[Instruction]:
        return named(allocated(self._machine.select(instructions), free), label)

    def _variant(self, operation: Operation, procedure: Procedure, label: str) -> Variant:
        layout = self._machine.layout
        code = Code("", layout.scratch)
        places: dict[Slot, Place] = {s: layout.inputs[port] for port, s in procedure.inputs.items()}
        destinations = _destinations(procedure, layout.results)
        clobbered: set[Place | None] = set()
        for step in procedure.steps:
            code.part = "procedure"
            match step:
                case Load(constant="zero"):
                    places[step.result] = code.temporary("0")
                    code.emit(Opcode.CLEAR, places[step.result])
                case Load():
                    places[step.result] = layout.constant(step.constant)
                case Rename():
                    places[step.result] = places[step.source]
                case Fail():
                    if not code.has_just_written(places[step.flag]):
                        code.copy(code.scratch, places[step.flag])
                    code.test(Probe.ZERO, holds=not step.if_set)
                    code.raise_status(step.status)
                case Call():
                    for slot in step.results.values():
                        places[slot] = destinations.get(slot, code.temporary(slot.name))
                    clobbered |= self._emit_call(code, step, places)
        for name, slot in procedure.outputs.items():
            if places[slot] != layout.results[name]:
                code.copy(layout.results[name], places[slot])
        self._machine.end_operation(code)
        free = [slot for slot in layout.free if slot not in clobbered]
        return Variant(operation, label, self._finished(code.instructions, free, label))

    def _emit_call(self, code: Code, call: Call, places: Mapping[Slot, Place]) -> set[Place | None]:
        """Returns the slots that a routine overwrites, in which its caller can keep nothing."""
        arguments = {name: places[slot] for name, slot in call.arguments.items()}
        results = {name: places[slot] for name, slot in call.results.items()}
        routine = self._routine(call)
        if routine not in self._shared:
            emit_in_line(self._machine, code, call, arguments, results)
            return set()
        for name, slot in routine.arguments:
            code.copy(slot, arguments[name], note=f"the argument {name}")
        code.emit(Opcode.CALL, to=self._shared[routine][0].labels[0])
        for name, slot in routine.results:
            code.copy(results[name], slot)
        return {each.d for each in self._shared[routine]} | {slot for _, slot in routine.arguments}


def _destinations(procedure: Procedure, result_slots: Mapping[str, int]) -> dict[Slot, Place]:
    """A call that computes an output writes it straight to its place."""
    found: dict[Slot, Place] = {
        slot: result_slots[name] for name, slot in procedure.outputs.items()
    }
    for step in reversed(procedure.steps):
        if isinstance(step, Rename) and step.result in found:
            found[step.source] = found[step.result]
    return found
