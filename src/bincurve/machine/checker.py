"""Checks a finished program twice, sharing no code with the schedulers.

`check_structure` holds it to the machine's and the ports' rules, but knows no arithmetic.
`check_meaning` runs all of it on expressions, and so shows that it computes its algorithm for every
input. Neither sees the RTL, or knows whether the algorithm is the right one.
"""

from collections import Counter
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from bincurve.ir.algorithm import Algorithm
from bincurve.ir.evaluate import evaluate
from bincurve.ir.graph import KEY_CONDITIONS
from bincurve.machine import interpreter, parts
from bincurve.machine import program as programs
from bincurve.machine.interpreter import ProgramError
from bincurve.machine.parts import Machine
from bincurve.machine.program import ACCEPT, ADVANCE, EVENTS, RELEASE, Program, Step, When
from bincurve.machine.symbols import Symbols

_ROUNDS_TO_CHECK = 3  # the first, and two passes of the loop: all neighbours that steps can have


def check_structure(machine: Machine, program: Program) -> None:
    _check_no_combinational_loop(machine)
    for step in program.steps:
        _check_settings(machine, step)
    short = replace(program, rounds=min(program.rounds, _ROUNDS_TO_CHECK))
    cycles = list(short.unrolled())
    _check_events(short, cycles)
    for multiplier in machine.of_kind(parts.Multiplier):
        starts = [t for t, step in enumerate(cycles) if multiplier.name in step.settings]
        if any(b - a < multiplier.unit.interval for a, b in pairwise(starts)):
            raise ProgramError(f"{multiplier.name} is started while busy")


def check_meaning(machine: Machine, program: Program, algorithm: Algorithm) -> None:
    symbols = Symbols(algorithm.graph.field)
    wanted = evaluate(algorithm, symbols)
    found = interpreter.run(machine, program, symbols, algorithm)
    wrong = [port for port, value in wanted.results.items() if found.results[port] != value]
    wrong += [flag for flag, value in wanted.flags.items() if found.flags.get(flag) != value]
    if wrong:
        raise ProgramError(f"the program does not compute its algorithm's {', '.join(wrong)}")


def _check_no_combinational_loop(machine: Machine) -> None:
    def is_clocked(node: parts.Node) -> bool:
        pipelined = isinstance(node, parts.Multiplier) and node.unit.latency > 0
        return pipelined or isinstance(node, parts.Register)

    edges = {name: node.sources for name, node in machine.nodes.items() if not is_clocked(node)}
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        raise ProgramError(f"a combinational loop runs through {error.args[1]}") from error


def _check_settings(machine: Machine, step: Step) -> None:
    for name, setting in step.settings.items():
        if name in EVENTS:
            continue
        node = machine.nodes.get(name)
        for choice in set(programs.alternatives(setting)) - {None}:
            match node:
                case parts.Select():
                    legal = choice in node.sources
                case parts.ReadPort():
                    legal = choice in range(machine.words)
                case parts.WritePort():
                    legal = choice in range(machine.words)
                    legal &= node.shares_address not in step.settings
                case _:
                    legal = node is not None
            if not legal:
                raise ProgramError(f"{name} cannot be set to {choice} in `{step.note}`")


def _check_events(program: Program, cycles: list[Step]) -> None:
    counts = Counter(name for step in cycles for name in step.settings)
    early = cycles[: programs.LAST_INPUT_CYCLE + 1]
    if counts[ACCEPT] != 1 or not any(ACCEPT in step.settings for step in early):
        raise ProgramError("the request is not accepted once, and in time")
    if counts[RELEASE] != 1 or RELEASE not in cycles[-1].settings:
        raise ProgramError("the result is not released once, in the last cycle")
    # The sequencer counts rounds by the key's position as the loop's last cycle begins.
    first_pass = programs.duration(program.prologue + program.loop) - 1
    by_then = sum(ADVANCE in step.settings for step in cycles[:first_pass])
    if (counts[ADVANCE], by_then) != ((program.rounds, 1) if program.loop else (0, 0)):
        raise ProgramError("the key does not advance once a round")
    for step in cycles[: programs.FIRST_KEY_CYCLE]:
        for setting in step.settings.values():
            if isinstance(setting, When) and setting.condition in KEY_CONDITIONS:
                raise ProgramError("the key is read before it is loaded")
