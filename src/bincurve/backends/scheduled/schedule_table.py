"""The datasheet's account of the programs: where their cycles go, and each step."""

from collections import Counter
from collections.abc import Iterator

from bincurve.backends.protocol import CoreRequest
from bincurve.backends.scheduled.control import Control
from bincurve.backends.scheduled.entry import Entry, Plan
from bincurve.hdl import verilog
from bincurve.machine.program import Program, duration


def cycles_by_routine(program: Program) -> Counter[str]:
    """A cycle counts for the routine that last issued or stored something."""
    routine = "taking the request"
    cycles = Counter({routine: 1})
    for step in program.in_time_order():
        routine = step.routine or routine
        cycles[routine] += step.repeat
    return cycles


def _rows(plan: Plan, entry: Entry) -> Iterator[tuple[str, str, str]]:
    """Cycles, label and work of each step. The loop's cycles are those of its first pass."""
    program, cycle = entry.program, 1
    for index, (label, step) in enumerate(plan.labelled_steps(entry)):
        if index == len(program.prologue) + len(program.loop):
            cycle = program.cycles - duration(program.epilogue)
        span = f"{cycle}-{cycle + step.repeat - 1}" if step.repeat > 1 else f"{cycle}"
        yield span, label, step.note
        cycle += step.repeat


def section(request: CoreRequest, plan: Plan, description: str) -> str:
    return verilog.render(
        __package__,
        "schedule.md",
        request=request,
        description=description,
        guarded=plan.guarded,
        step_numbers={row.label: row.number for row in Control(plan).rows},
        tables=[(e, cycles_by_routine(e.program), list(_rows(plan, e))) for e in plan.entries],
    )
