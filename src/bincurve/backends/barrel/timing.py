"""The cycles that a job takes, from its turns and from the receiver's and the sender's steps."""

from math import ceil

from bincurve.backends.barrel.program import WIPE, Job, Program
from bincurve.interface.packets import LAYOUTS, THREADS

_ALARM_CYCLES = 64
_CYCLES_A_WORD_IN, _CYCLES_A_WORD_OUT = 2, 5


def wipe_cycles(program: Program) -> int:
    """From a reset until every thread is free."""
    return _ALARM_CYCLES + THREADS * (program.wipe_turns + 2)


def _whole_turns(cycles: int) -> int:
    return ceil(cycles / THREADS)


def _receiving(program: Program, job: Job) -> int:
    """The cycles from the choice of a thread until it can start. The header is read twice."""
    words = 2 + len(LAYOUTS[job.operation].ports) * program.word_count
    return _CYCLES_A_WORD_IN * words + 3


def _scanning(program: Program) -> int:
    """From the thread's offer until the header is offered."""
    return 2 * program.word_count + 12


def _sending(program: Program, job: Job) -> int:
    """From then until the thread can go on. A last step follows the results."""
    return _CYCLES_A_WORD_OUT * (len(LAYOUTS[job.operation].results) * program.word_count + 1) + 1


def latency(program: Program, job: Job, engines: int) -> int:
    """Of a lone job that is sent with no gap: from its first word's offer to its answer's."""
    working = job.turns.total() - job.turns[WIPE]
    turns = _whole_turns(_receiving(program, job)) + working + 1
    arbiters = 2 if engines > 1 else 0
    return THREADS * turns + 1 + _scanning(program) + arbiters


def interval(program: Program, job: Job, engines: int) -> int:
    """From one answer to the next, on average, while every thread has such a job."""
    answering = _scanning(program) + _sending(program, job)
    turns = job.turns.total() + _whole_turns(_receiving(program, job)) + _whole_turns(answering + 3)
    # With short jobs or many engines, a port or an engine's own sender or receiver is the limit.
    of_one_engine = max(turns, answering + THREADS // 2, _receiving(program, job) + THREADS // 2)
    return max(ceil(of_one_engine / engines), _receiving(program, job), _sending(program, job))
