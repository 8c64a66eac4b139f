"""Collects settings by cycle, and cuts them into a program."""

from collections import defaultdict
from collections.abc import Set

from bincurve.program.program import ACCEPT, ADVANCE, RELEASE, Program, Setting, Step, fold

_EVENT_NOTES = {ACCEPT: "accept", ADVANCE: "next key bit", RELEASE: "release"}


class Timeline:
    def __init__(self) -> None:
        self._settings: dict[int, dict[str, Setting]] = defaultdict(dict)
        self._notes: dict[int, list[str]] = defaultdict(list)

    def set(self, cycle: int, name: str, setting: Setting = 1, note: str = "") -> None:
        self._settings[cycle][name] = setting
        self.note(cycle, note or _EVENT_NOTES.get(name, ""))

    def note(self, cycle: int, note: str) -> None:
        if note:
            self._notes[cycle].append(note)

    def has_note(self, cycle: int) -> bool:
        return cycle in self._notes

    def steps(self, first: int, end: int | None = None) -> list[Step]:
        cycles = range(first, max(self._settings) + 1 if end is None else end)
        return [Step(self._settings.get(t, {}), "; ".join(self._notes.get(t, ()))) for t in cycles]

    def program(
        self, loop_start: int, loop_end: int, key_bits: int, passive: Set[str], fetching: Set[str]
    ) -> Program:
        sections = self.steps(0, loop_start), self.steps(loop_start, loop_end), self.steps(loop_end)
        prologue, loop, epilogue = (fold(section, passive, fetching) for section in sections)
        return Program(prologue, loop, epilogue, key_bits)
