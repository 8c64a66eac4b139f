"""Collects settings by cycle."""

from collections import defaultdict

from bincurve.ir.graph import Value
from bincurve.machine.program import ACCEPT, ADVANCE, RELEASE, Setting, Step

_EVENT_NOTES = {ACCEPT: "accept", ADVANCE: "next key bit", RELEASE: "release"}


class Timeline:
    def __init__(self) -> None:
        self._settings: dict[int, dict[str, Setting]] = defaultdict(dict)
        self._notes: dict[int, list[str]] = defaultdict(list)
        self._routines: dict[int, str] = {}

    def set(self, cycle: int, name: str, setting: Setting = 1, note: str = "") -> None:
        self._settings[cycle][name] = setting
        self.note(cycle, note or _EVENT_NOTES.get(name, ""))

    def work_for(self, cycle: int, value: Value) -> None:
        if value.routine:
            self._routines.setdefault(cycle, value.routine)

    def note(self, cycle: int, note: str) -> None:
        if note:
            self._notes[cycle].append(note)

    def is_set(self, cycle: int, name: str) -> bool:
        return name in self._settings.get(cycle, ())

    def has_note(self, cycle: int) -> bool:
        return cycle in self._notes

    def steps(self, first: int, end: int | None = None) -> list[Step]:
        cycles = range(first, max(self._settings) + 1 if end is None else end)
        return [
            Step(
                self._settings.get(cycle, {}),
                "; ".join(self._notes.get(cycle, ())),
                routine=self._routines.get(cycle, ""),
            )
            for cycle in cycles
        ]
