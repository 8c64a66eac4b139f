"""Runs a procedure over any algebra: on numbers to test it, or on symbols to check a program."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from bincurve.algebra.domain import Domain
from bincurve.interface.answers import Answer
from bincurve.interface.ports import BAD_SIGNATURE, FAULT, INFINITY, INVALID, OK
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.evaluate import Algebra, Numbers, evaluate
from bincurve.ir.procedure import Call, Fail, Load, NumberOp, Procedure, Rename, Slot

E = TypeVar("E")  # the value of a slot
C = TypeVar("C")  # a condition

# The first that is raised counts.
_STATUSES = {
    "invalid": INVALID,
    "fault": FAULT,
    "bad-signature": BAD_SIGNATURE,
    "infinity": INFINITY,
}


class ProcedureAlgebra(Protocol[E, C]):
    def named(self, constant: str) -> E: ...
    def all_zero(self, values: tuple[E, ...]) -> C: ...
    def for_kernel(self, kernel: Algorithm, inputs: Mapping[str, E]) -> Algebra[E, C]: ...
    def number_step(self, call: Call, inputs: Mapping[str, E]) -> Mapping[str, E]: ...


@dataclass(frozen=True)
class ProcedureOutcome(Generic[E, C]):
    outputs: Mapping[str, E]
    # A status is raised if each of its conditions has the value beside it.
    failures: list[tuple[str, list[tuple[C, bool]]]]


def evaluate_procedure(
    procedure: Procedure, algebra: ProcedureAlgebra[E, C], ports: Mapping[str, E]
) -> ProcedureOutcome[E, C]:
    values: dict[Slot, E] = {slot: ports[port] for port, slot in procedure.inputs.items()}
    failures: list[tuple[str, list[tuple[C, bool]]]] = []

    def results_of(call: Call) -> Mapping[str, E]:
        inputs = {name: values[slot] for name, slot in call.arguments.items()}
        if isinstance(call.callee, NumberOp):
            return algebra.number_step(call, inputs)
        outcome = evaluate(call.callee, algebra.for_kernel(call.callee, inputs))
        for status, cases in call.callee.status.items():
            for case in cases:
                failures.append((status, [(outcome.flags[flag], case[flag]) for flag in case]))
        return outcome.results

    for step in procedure.steps:
        match step:
            case Load():
                values[step.result] = algebra.named(step.constant)
            case Rename():
                values[step.result] = values[step.source]
            case Fail():
                is_clear = algebra.all_zero((values[step.flag],))
                failures.append((step.status, [(is_clear, not step.if_set)]))
            case Call():
                results = results_of(step)
                values |= {slot: results[name] for name, slot in step.results.items()}
    return ProcedureOutcome({name: values[s] for name, s in procedure.outputs.items()}, failures)


@dataclass(frozen=True)
class _OnNumbers:
    domain: Domain
    entropy: int

    def named(self, constant: str) -> int:
        gx, gy = self.domain.base
        return {"zero": 0, "one": 1, "gx": gx, "gy": gy, "h": self.domain.h}[constant]

    def all_zero(self, values: tuple[int, ...]) -> bool:
        return not any(values)

    def for_kernel(self, kernel: Algorithm, inputs: Mapping[str, int]) -> Numbers:
        key = inputs.get("k", 0)
        if kernel.loop:
            key = (kernel.loop.constant_key or key) + kernel.loop.key_offset
        field = self.domain.field
        return Numbers(field, {**inputs, "k": key, "entropy": self.entropy or field.one})

    def number_step(self, call: Call, inputs: Mapping[str, int]) -> dict[str, int]:
        n, x = self.domain.n, inputs["x"]
        match call.callee:
            case NumberOp.MULTIPLY_ADD:
                return {"x": (inputs["k"] * x + inputs["y"]) % n}
            case NumberOp.DIVIDE if inputs["k"] % n == 0:
                return {"x": 0, "flag": 1}
            case NumberOp.DIVIDE:
                return {"x": x * pow(inputs["k"], -1, n) % n, "flag": 0}
            case NumberOp.ADD:
                return {"x": (x + inputs["y"]) % n}
            case NumberOp.KEY_PRODUCT:
                d, mask = inputs["first"] ^ inputs["second"], inputs["mask"]
                return {"x": (d * x + mask) % n, "y": -mask % n}
            case NumberOp.REDUCE:
                return {"x": x % n}
            case NumberOp.TRUNCATE:
                return {"x": x % (1 << n.bit_length() - 1)}
            case NumberOp.IN_RANGE:
                return {"flag": x if x < n else 0}
        return {"flag": x ^ inputs["y"]}


def run(procedure: Procedure, domain: Domain, ports: Mapping[str, int]) -> Answer:
    """On numbers below 2^m. An output that the procedure lacks is zero."""
    outcome = evaluate_procedure(procedure, _OnNumbers(domain, ports.get("entropy_i", 0)), ports)
    raised = {
        status
        for status, conditions in outcome.failures
        if all(found == wanted for found, wanted in conditions)
    }
    for name, status in _STATUSES.items():
        if name in raised:
            return Answer(status)
    return Answer(OK, (outcome.outputs.get("x", 0), outcome.outputs.get("y", 0)))
