"""A program gives a machine's settings for every cycle."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace

from bincurve.ir.graph import KEY_CONDITIONS

# Settings that go to the port shell and the key, not to a node.
ACCEPT = "accept"  # the request's last cycle on the ports
ADVANCE = "advance"  # the next cycle sees the next key bit
RELEASE = "release"  # the output nodes hold the result
WIPE = "wipe"  # registers and flags are cleared
RESIDUE = "residue"  # the unit for arithmetic mod n takes the request
EVENTS = (ACCEPT, ADVANCE, RELEASE, WIPE, RESIDUE)

LAST_INPUT_CYCLE = 6  # so that an idle core takes a request within 8 cycles

# Control words are registered, so the sequencer runs a cycle ahead of the datapath.
FIRST_KEY_CYCLE = 1
FLAG_TO_CONTROL = 2
FLAG_TO_STATUS = 1

Plain = int | str | None


@dataclass(frozen=True)
class When:
    condition: str
    then: Plain
    otherwise: Plain


Setting = Plain | When


def alternatives(setting: Setting) -> tuple[Plain, ...]:
    return (setting.then, setting.otherwise) if isinstance(setting, When) else (setting,)


@dataclass(frozen=True)
class Step:
    settings: Mapping[str, Setting]
    note: str = ""
    repeat: int = 1
    routine: str = ""  # that issues or stores a value in this step


def fold(
    steps: Iterable[Step], passive: Set[str] = frozenset(), fetching: Set[str] = frozenset()
) -> tuple[Step, ...]:
    """Turns each run of equal steps into one that repeats, and joins waits to their neighbours.

    A step that sets only `passive` nodes changes nothing, so it can last through a wait. One that
    also loads `fetching` registers can start early, since only its last cycle counts.
    """
    folded: list[Step] = []
    for step in steps:
        before = folded[-1] if folded else None
        if before is None:
            folded.append(step)
        elif before.settings == step.settings or (
            not before.settings and _only_fetches(step, passive, fetching)
        ):
            folded[-1] = replace(step, repeat=before.repeat + step.repeat)
        elif not step.settings and before.settings.keys() <= passive:
            folded[-1] = replace(before, repeat=before.repeat + step.repeat)
        else:
            folded.append(step)
    return tuple(folded)


def _only_fetches(step: Step, passive: Set[str], fetching: Set[str]) -> bool:
    # A flag may not be known any sooner.
    on_flags = any(
        isinstance(setting, When) and setting.condition not in KEY_CONDITIONS
        for setting in step.settings.values()
    )
    loads = step.settings.keys() - passive
    return bool(loads) and loads <= fetching and not on_flags


def duration(steps: Iterable[Step]) -> int:
    return sum(step.repeat for step in steps)


@dataclass(frozen=True)
class Program:
    """The prologue includes the first round, whose operands come from elsewhere.

    With no loop, the prologue is the whole program.
    """

    prologue: tuple[Step, ...]
    loop: tuple[Step, ...] = ()
    epilogue: tuple[Step, ...] = ()
    rounds: int = 1  # with a loop, the key advances once in each

    @property
    def key_top(self) -> int:
        return self.rounds - 1

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.prologue + self.loop + self.epilogue

    @property
    def cycles_per_bit(self) -> int:
        return duration(self.loop)

    @property
    def cycles(self) -> int:
        """The latency, with the edge that loads the first control word."""
        return 1 + duration(self.steps) + self.cycles_per_bit * (self.rounds - 2)

    def in_time_order(self) -> tuple[Step, ...]:
        return self.prologue + self.loop * (self.rounds - 1) + self.epilogue

    def unrolled(self) -> Iterator[Step]:
        """One step for each cycle."""
        for step in self.in_time_order():
            for _ in range(step.repeat):
                yield step


def settings_in_use(programs: Iterable[Program]) -> dict[str, list[Plain]]:
    """What each node is ever set to, in order of first use."""
    used: dict[str, dict[Plain, None]] = {}
    for program in programs:
        for step in program.steps:
            for name, setting in step.settings.items():
                used.setdefault(name, {}).update(dict.fromkeys(alternatives(setting)))
    return {name: [s for s in settings if s is not None] for name, settings in used.items()}
