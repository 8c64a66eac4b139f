"""A program gives a machine's settings for every cycle."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace

# Settings that go to the port shell and the key, not to a node.
ACCEPT = "accept"  # the request's last cycle on the ports
ADVANCE = "advance"  # the next cycle sees the next key bit
RELEASE = "release"  # the output nodes hold the result
WIPE = "wipe"  # registers and flags are cleared
EVENTS = (ACCEPT, ADVANCE, RELEASE, WIPE)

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


def fold(steps: Iterable[Step], lingering: Set[str] = frozenset()) -> tuple[Step, ...]:
    """Turns each run of equal steps into one that repeats.

    A step that sets only `lingering` nodes changes nothing, so it also lasts through a wait.
    """
    folded: list[Step] = []
    for step in steps:
        if folded and folded[-1].settings == step.settings:
            folded[-1] = replace(step, repeat=folded[-1].repeat + step.repeat)
        elif folded and not step.settings and folded[-1].settings.keys() <= lingering:
            folded[-1] = replace(folded[-1], repeat=folded[-1].repeat + step.repeat)
        else:
            folded.append(step)
    return tuple(folded)


def duration(steps: Iterable[Step]) -> int:
    return sum(step.repeat for step in steps)


@dataclass(frozen=True)
class Program:
    """The prologue includes the first round, whose operands come from elsewhere."""

    prologue: tuple[Step, ...]
    loop: tuple[Step, ...]
    epilogue: tuple[Step, ...]
    key_bits: int

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.prologue + self.loop + self.epilogue

    @property
    def cycles_per_bit(self) -> int:
        return duration(self.loop)

    @property
    def cycles(self) -> int:
        """The latency, with the edge that loads the first control word."""
        return 1 + duration(self.steps) + self.cycles_per_bit * (self.key_bits - 2)

    def unrolled(self) -> Iterator[Step]:
        """One step for each cycle."""
        for step in self.prologue + self.loop * (self.key_bits - 1) + self.epilogue:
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
