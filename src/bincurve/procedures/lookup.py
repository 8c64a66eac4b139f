"""Finds the procedure that an operation's record names, and binds it to the operation's ports."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from bincurve.algorithms.context import Context
from bincurve.errors import Unsupported
from bincurve.interface.operations import Kind, Operation
from bincurve.ir.algorithm import Algorithm
from bincurve.ir.procedure import NumberOp, Procedure, Type
from bincurve.procedures.builder import Builder, Key, Variable


def _function(package: str, path: str) -> Any:
    module, _, name = path.partition(".")
    return getattr(import_module(f"bincurve.{package}.{module}"), name)


def procedure_for(operation: Operation, context: Context) -> Procedure:
    """Raises Unsupported if this curve cannot have the operation."""
    core = Builder(context)
    operands = {
        port.removesuffix("_i"): core.input(
            port,
            Type.ELEMENT if kind is Kind.COORDINATE else Type.NUMBER,
            is_secret=port in operation.secrets,
        )
        for port, kind in operation.inputs.items()
    }
    results: Sequence[Variable]
    if operation.is_on_a_key:
        results = _on_a_key(core, operation, list(operands.values()))
    elif operation.procedure:
        results = _function("procedures", operation.procedure)(core, *operands.values())
    else:
        # Whoever asks for a kernel alone is to get all that it computes.
        kernel = _function("algorithms", operation.algorithm)
        results = [core.publish(r) for r in core.call(kernel, publishes_status=True, **operands)]
    return core.finish(results)


def _on_a_key(core: Builder, job: Operation, operands: list[Any]) -> Sequence[Variable]:
    if not job.procedure:
        return []
    *others, first, mask, second = operands
    procedure = _function("procedures", job.procedure)
    results: Sequence[Variable] = procedure(core, Key(first, mask, second), *others)
    return results


def single_call(operation: Operation, context: Context) -> Algorithm | NumberOp:
    """For a back end that schedules one kernel, or one step mod n, from ports to ports."""
    call, *others = procedure_for(operation, context).calls
    if others:
        raise Unsupported(
            "it takes several kernels, and only the presets tiny and stream can call those"
        )
    return call.callee
