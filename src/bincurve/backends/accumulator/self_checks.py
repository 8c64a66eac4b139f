"""The fault checks key-copy and result-sum, which cost cycles in place of gates.

The algebra of a result shows neither a wrong key bit, nor a flip that comes after it has read the
result. Both checks use a register that is free at that time.
"""

from collections.abc import Sequence

from bincurve.backends.accumulator import isa
from bincurve.backends.accumulator.isa import Flag, Literal, Status, Step
from bincurve.backends.accumulator.tasks import Section, Task, Work, on_the_bus
from bincurve.backends.programmed.code import Constant, Instruction, Place

_K, _ENTROPY, _ONE = isa.INPUTS["k_i"], isa.INPUTS["entropy_i"], Constant(1, "1")
_SUM_REGISTER = len(isa.RESULTS)
_PART = "self-checks"


def _reading(step: Step, source: Place) -> Instruction:
    return Instruction(step, None, (source,), part=_PART)


def _store(register: int) -> Instruction:
    return Instruction(Step.STORE, register, part=_PART)


def _fault_unless_zero(flag: Flag) -> list[Instruction]:
    status = Status("fault", (Literal(flag, holds=False),))
    return [Instruction(Step.FLAG, argument=flag), Instruction(Step.STATUS, argument=status)]


def copy_key(register: int, *, is_masked: bool) -> list[Instruction]:
    """The rounds take their bits from this copy.

    The toggles between k and a known value would show how many of their bits differ. So if it
    `is_masked`, only a random value comes before or after k in a register. That is the entropy's
    square, since the entropy's own lowest bit is always set.
    """
    copy = [_reading(Step.LOAD, _K), _store(register)]
    if not is_masked:
        return copy
    mask = [_reading(Step.LOAD, _ENTROPY), Instruction(Step.SQUARE, part=_PART)]
    return [*mask, _store(register), _store(0), *copy, _reading(Step.LOAD, 0)]


def compare_key(register: int, flag: Flag, *, is_masked: bool) -> list[Instruction]:
    """With k_i, after the rounds. If it `is_masked`, both are first multiplied by the entropy."""
    if not is_masked:
        return [_reading(Step.LOAD, _K), _reading(Step.ADD, register), *_fault_unless_zero(flag)]
    return [
        *(_reading(Step.LOAD, _ENTROPY), _store(isa.T)),
        *(_reading(Step.MULTIPLY, register), _store(register)),
        *(_reading(Step.MULTIPLY, _K), _reading(Step.ADD, register)),
        *_fault_unless_zero(flag),
    ]


def add_sum_of_results(section: Section, placed: Sequence[Task]) -> None:
    """x + y, or x + 1, is put aside before any check reads them."""
    results = [each.args[0] for each in placed]
    on_the_way = set[Task]().union(*(each.cone() for each in placed))
    checks = [t for t in section.tasks if t not in on_the_way and set(t.args) & set(results)]
    total = section.add(Work.ADD, *[*results, on_the_bus(_ONE)][:2], part=_PART)
    total.after += placed
    put_aside = section.add(Work.PLACE, total, detail=_SUM_REGISTER, part=_PART)
    for check in checks:
        check.after.append(put_aside)


def compare_results(count: int, flag: Flag) -> list[Instruction]:
    """With that sum, as the last thing that the program does."""
    terms: Sequence[Place] = [_ONE, isa.RESULTS["x"]] if count == 1 else list(isa.RESULTS.values())
    adding = (_reading(Step.ADD, term) for term in terms)
    return [_reading(Step.LOAD, _SUM_REGISTER), *adding, *_fault_unless_zero(flag)]
