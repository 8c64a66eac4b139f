"""The accumulator machine's instructions, and what each means in three-address code."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from bincurve.backends.programmed.code import Instruction, Opcode, Place, Probe, Question

MOST_REGISTERS = 10  # beside T and the accumulator

# The places that are not numbered registers follow those that are.
T = MOST_REGISTERS  # the register whose digits the multiplier takes
ACCUMULATOR, SCRATCH = T + 1, T + 2
INPUTS = {port: place for place, port in enumerate(("k_i", "x_i", "y_i", "entropy_i"), T + 3)}
RESULTS = {"x": 0, "y": 1}
SWAPPED_PAIRS = ((0, 1), (2, 3))  # the ladder's two points
_FIRST_FLAG = 32


class Step(Enum):
    LOAD = "the accumulator takes the bus"
    CHOOSE = "the same, where a bit picks one of two sources"
    ADD = "it adds the bus"
    SQUARE = "it squares itself"
    MULTIPLY = "it takes the bus times T"
    STORE = "a register takes the accumulator"
    FLAG = "a flag learns whether the accumulator is zero, or odd"
    SWAP = "the two points change places, by the key; this acts on addresses and takes no time"
    STATUS = "some flags together mean a status; this is wiring too"


class Flag(NamedTuple):
    number: int
    probe: Probe  # ZERO or ODD


class Literal(NamedTuple):
    """The argument of a CHOOSE, and a term of a STATUS. The subject may be BIT or STARTED."""

    subject: Flag | Probe
    holds: bool = True


class Status(NamedTuple):
    name: str
    literals: tuple[Literal, ...]


def _copy(d: Place, a: Place, otherwise: Place | None = None) -> Instruction:
    return Instruction(Opcode.SELECT, d, (a, a if otherwise is None else otherwise))


def _test(literal: Literal, *, also: bool = False) -> Iterator[Instruction]:
    """On symbols, a flag holds the whole value that it was set from."""
    subject, reads = literal.subject, (INPUTS["k_i"],)
    if isinstance(subject, Flag):
        yield _copy(SCRATCH, _FIRST_FLAG + subject.number)
    probe = subject.probe if isinstance(subject, Flag) else subject
    yield Instruction(Opcode.TEST, None, reads, Question(probe, literal.holds, also))


def meaning(each: Instruction) -> Iterator[Instruction]:
    argument = each.argument
    match each.opcode:
        case Step.LOAD:
            yield _copy(ACCUMULATOR, each.reads[0])
        case Step.CHOOSE if isinstance(argument, Literal):
            yield from _test(argument)
            yield _copy(ACCUMULATOR, *each.reads)
        case Step.ADD:
            yield Instruction(Opcode.ADD, ACCUMULATOR, (ACCUMULATOR, each.reads[0]))
        case Step.SQUARE:
            yield Instruction(Opcode.SQUARE, ACCUMULATOR, (ACCUMULATOR, ACCUMULATOR))
        case Step.MULTIPLY:
            yield Instruction(Opcode.MUL, ACCUMULATOR, (T, each.reads[0]))
        case Step.STORE if each.d is not None:
            yield _copy(each.d, ACCUMULATOR)
        case Step.FLAG if isinstance(argument, Flag):
            yield _copy(_FIRST_FLAG + argument.number, ACCUMULATOR)
        case Step.SWAP if isinstance(argument, Probe):
            yield from _test(Literal(argument))
            for first, second in SWAPPED_PAIRS:
                yield _copy(SCRATCH, second, first)
                yield _copy(second, first, second)
                yield _copy(first, SCRATCH)
        case Step.STATUS if isinstance(argument, Status):
            for index, literal in enumerate(argument.literals):
                yield from _test(literal, also=index > 0)
            yield Instruction(Opcode.RAISE, argument=argument.name)
        case _:
            yield each
