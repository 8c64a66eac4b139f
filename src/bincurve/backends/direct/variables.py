"""The values that each loop variable takes, and when."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from bincurve.backends.direct.timing import Timing
from bincurve.ir.graph import Op, Value


class Assignment(NamedTuple):
    incoming: Value
    driven_as: Value
    cycle: int  # the first in which the variable drives it


@dataclass(frozen=True)
class Variable:
    """It is a register, unless a value arrives just as it is needed: then it is a multiplexer."""

    name: str
    is_register: bool
    assignments: list[Assignment]
    takes: list[int]  # for each of those, the cycle in which the variable reads the incoming value


def variables(timing: Timing) -> list[Variable]:
    last_read: dict[Value, int] = {}
    for value, cycle in (read for task in timing.tasks for read in timing.reads(task)):
        last_read[value] = max(cycle, last_read.get(value, 0))
    return [_variable(timing, name, last_read) for name in timing.algorithm.updates]


def _variable(timing: Timing, name: str, last_read: dict[Value, int]) -> Variable:
    algorithm, born = timing.algorithm, timing.born
    assignments = [
        Assignment(algorithm.initial[name], algorithm.graph.carried(name), timing.start),
        Assignment(algorithm.updates[name], algorithm.graph.final(name), timing.end),
        *(
            Assignment(v.args[0], v, born[v])
            for v in born
            if v.op is Op.ASSIGNED and v.label == name
        ),
    ]
    assignments.sort(key=lambda assignment: assignment.cycle)
    if any(born.get(each.incoming) == each.cycle for each in assignments):
        return Variable(name, False, assignments, [each.cycle for each in assignments])
    takes = [assignments[0].cycle - 1]
    for old, new in pairwise(assignments):
        # As soon as the old value is done with, so that the new one need not wait elsewhere.
        soonest = max(old.cycle, last_read.get(old.driven_as, 0), born.get(new.incoming, 0))
        takes.append(min(soonest, new.cycle - 1))
    return Variable(name, True, assignments, takes)
