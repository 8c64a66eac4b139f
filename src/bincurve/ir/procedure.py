"""A procedure is a sequence of kernel calls and single steps over typed slots, with no branch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from bincurve.errors import CheckFailed
from bincurve.ir.algorithm import Algorithm


class Type(Enum):
    ELEMENT = auto()  # of the field
    NUMBER = auto()  # an integer below 2^m; a step that computes one reduces it mod n
    FLAG = auto()  # set unless it is zero


@dataclass(frozen=True)
class Slot:
    """It is written once."""

    index: int
    type: Type
    is_secret: bool
    name: str = field(compare=False)


class NumberOp(Enum):
    """The steps that are no kernel. Their operands and results are named as here."""

    MULTIPLY_ADD = auto()  # x = (k x + y) mod n
    DIVIDE = auto()  # x = x / k mod n; the flag is set if there is no such number
    ADD = auto()  # x = (x + y) mod n, for x and y below n
    KEY_PRODUCT = auto()  # x = ((first XOR second) x + mask) mod n, and y = -mask mod n
    REDUCE = auto()  # x = x mod n
    TRUNCATE = auto()  # x = x, cut to one bit fewer than n has
    IN_RANGE = auto()  # the flag is set if 0 < x < n
    DIFFER = auto()  # the flag is set unless x and y have the same bits


@dataclass(frozen=True)
class Load:
    result: Slot
    constant: str  # "zero", "one", "gx", "gy" or "h"


@dataclass(frozen=True)
class Call:
    """A kernel's statuses become the procedure's."""

    callee: Algorithm | NumberOp
    arguments: Mapping[str, Slot]
    results: Mapping[str, Slot]
    publishes_status: bool = False

    @property
    def is_secret(self) -> bool:
        return any(slot.is_secret for slot in self.arguments.values())


@dataclass(frozen=True)
class Rename:
    """The same bits, as another type; or with `publishes`, as no longer secret."""

    result: Slot
    source: Slot
    publishes: bool = False


@dataclass(frozen=True)
class Fail:
    """Gives the procedure this status, and so no results. Its remaining steps still run."""

    status: str
    flag: Slot
    if_set: bool


Step = Load | Call | Rename | Fail


class LeaksSecret(CheckFailed):
    """A secret would reach an output, or the status, without being published."""


@dataclass(frozen=True)
class Procedure:
    """One that leaks a secret cannot be made."""

    inputs: Mapping[str, Slot]  # by port
    steps: tuple[Step, ...]
    outputs: Mapping[str, Slot]  # "x" and "y", or fewer

    def __post_init__(self) -> None:
        for step in self.steps:
            if leak := _leak_in(step):
                raise LeaksSecret(f"{leak}; if that is meant, publish it")
        for name, slot in self.outputs.items():
            if slot.is_secret:
                raise LeaksSecret(f"the result's {name} is secret; if that is meant, publish it")

    @property
    def calls(self) -> list[Call]:
        return [step for step in self.steps if isinstance(step, Call)]


def _leak_in(step: Step) -> str | None:
    match step:
        case Fail() if step.flag.is_secret:
            return f"the status {step.status} would show the secret {step.flag.name}"
        case Rename() if step.source.is_secret and not (step.result.is_secret or step.publishes):
            return f"the secret {step.source.name} would be taken for public"
        case Call() if step.is_secret:
            if not all(slot.is_secret for slot in step.results.values()):
                return "a result of secret operands would be taken for public"
            has_status = isinstance(step.callee, Algorithm) and any(step.callee.status.values())
            if has_status and not step.publishes_status:
                return "the status of a kernel would show something of its secret operands"
    return None
