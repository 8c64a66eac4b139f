"""Encodes programs as a table of control words."""

import dataclasses
from dataclasses import dataclass

from bincurve.backends.scheduled.entry import Entry, Plan
from bincurve.hdl.verilog import bits
from bincurve.machine import parts
from bincurve.machine.program import (
    ACCEPT,
    ADVANCE,
    RELEASE,
    RESIDUE,
    WIPE,
    Plain,
    Step,
    When,
    settings_in_use,
)

_EVENT_COLUMNS = {ACCEPT: "accept", RELEASE: "offer", ADVANCE: "advance", WIPE: "wipe"}
_EVENT_COLUMNS[RESIDUE] = "residue"


@dataclass
class Row:
    label: str
    step: Step
    number: int = 0  # its value of step_q
    assignments: list[tuple[str, str]] = dataclasses.field(default_factory=list)
    codes: set[str] = dataclasses.field(default_factory=set)  # the names that those use


class Control:
    """The control word's fields, their codes, and a row for each step."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.machine = machine = plan.machine
        self.used = settings_in_use(entry.program for entry in plan.entries)
        self.address_width = bits(machine.words)
        self.options = {
            node.name: options
            for node in machine.nodes.values()
            if len(options := self._options(node)) > 1
        }
        self.fields = {"accept": 1, "offer": 1} | ({"wipe": 1} if plan.cleanup else {})
        if plan.has_residue_unit:
            self.fields[RESIDUE] = 1
        for node in machine.nodes.values():
            self.fields |= self.fields_of(node)
        self.codes: dict[str, tuple[int, int]] = {}  # width and value, by name
        self.toggles: dict[str, set[str]] = {}  # the conditions that act on each field
        self.first_steps: list[tuple[Entry, str]] = []  # after the one that all programs share
        self.loop_steps: list[tuple[Entry, str]] = []  # the first of each loop
        steps = [*plan.cleanup, *(step for entry in plan.entries for step in entry.program.steps)]
        self.count_width = bits(max(step.repeat for step in steps))
        self.rows = self._rows()
        self.rows += [self._row(f"WIPE_{index}", step) for index, step in enumerate(plan.cleanup)]
        for number, row in enumerate(self.rows):
            row.number = number
        if plan.cleanup:
            self.rows[-1].assignments.append(("wipe_ends", "1'b1"))
        self.conditions = sorted({c for conditions in self.toggles.values() for c in conditions})
        self.step_width = bits(len(self.rows))

    @property
    def datapath_fields(self) -> dict[str, int]:
        outside = ("accept", "offer", RESIDUE)
        return {field: width for field, width in self.fields.items() if field not in outside}

    @property
    def columns(self) -> dict[str, int]:
        """The table's columns and their widths: the sequencer's, and then the fields."""
        widths = {"extra_cycles": self.count_width, "advance": 1, "round_ends": 1}
        widths |= {"program_ends": 1} | ({"wipe_ends": 1} if "wipe" in self.fields else {})
        for field, width in self.fields.items():
            toggles = (f"{field}_on_{condition}" for condition in self.conditions_on(field))
            widths |= dict.fromkeys([field, *toggles], width)
        return widths

    @property
    def targets(self) -> list[Row]:
        """The rows to which the sequencer jumps."""
        dispatched = self.first_steps if len(self.first_steps) > 1 else []
        labels = {"START_0", "WIPE_0", *(label for _, label in (*self.loop_steps, *dispatched))}
        return [row for row in self.rows if row.label in labels]

    def conditions_on(self, field: str) -> list[str]:
        return sorted(self.toggles.get(field, ()))

    def _options(self, node: parts.Node) -> list[Plain]:
        """What a multiplexer can show, by code. Code 0 is what it shows when left alone."""
        if isinstance(node, parts.Select):
            return [*([None] if node.gated else []), *node.sources]
        return [None, *self.used.get(node.name, ())] if isinstance(node, parts.Constant) else []

    def fields_of(self, node: parts.Node) -> dict[str, int]:
        match node:
            case parts.Select() | parts.Constant() if node.name in self.options:
                return {f"{node.name}_select": bits(len(self.options[node.name]))}
            case parts.Register():
                holds = parts.HOLD in self.used[node.name]
                return {f"{node.name}_load": 1} | ({f"{node.name}_hold": 1} if holds else {})
            case parts.Multiplier() if node.unit.serial:
                return {f"{node.name}_start": 1}
            case parts.ReadPort():
                return {f"{node.name}_address": self.address_width}
            case parts.WritePort():
                address = f"{node.shares_address or node.name}_address"
                return {f"{node.name}_enable": 1, address: self.address_width}
            case parts.PointTable():
                return node.fields
            case parts.TableWrite():
                return {f"{node.name}_enable": 1, f"{node.name}_address": node.address_width}
            case parts.Checksum():
                return {f"{node.name}_enable": 1}
            case parts.Test():
                return {f"test_{flag}": 1 for flag in self.used[node.name]}
        return {}

    def _encode(self, name: str, setting: Plain) -> dict[str, str]:
        node = self.machine.nodes.get(name)
        if node is None or setting is None:
            return {}
        if name in self.options:
            options = self.options[name]
            code = options.index(setting)
            label = f"{name}_{setting if isinstance(setting, str) else code}".upper()
            self.codes[label] = bits(len(options)), code
            return {f"{name}_select": label}
        if isinstance(node, parts.Register):
            return {f"{name}_{'hold' if setting == parts.HOLD else 'load'}": "1'b1"}
        if isinstance(node, parts.PointTable) and not node.stepwise:
            values = divmod(int(setting), 1 << parts.COLUMN_BITS)
            return {f: f"{w}'d{n}" for (f, w), n in zip(node.fields.items(), values, strict=True)}
        if isinstance(node, parts.Test):
            return {f"test_{setting}": "1'b1"}
        return {
            field: f"{width}'d{setting}" if field.endswith("_address") else "1'b1"
            for field, width in self.fields_of(node).items()
        }

    def _row(self, label: str, step: Step) -> Row:
        row = Row(label, step)
        for name in self.machine.nodes:
            setting = step.settings.get(name)
            if isinstance(setting, When):
                then, otherwise = (
                    self._encode(name, arm) for arm in (setting.then, setting.otherwise)
                )
                row.codes.update(then.values(), otherwise.values())
                for column, code in then.items():
                    other = otherwise.get(column, f"{self.fields[column]}'d0")
                    self.toggles.setdefault(column, set()).add(setting.condition)
                    toggle = f"{column}_on_{setting.condition}", f"{other} ^ {code}"
                    row.assignments += [(column, other), toggle]
            else:
                encoded = self._encode(name, setting)
                row.codes.update(encoded.values())
                row.assignments += encoded.items()
        row.codes.intersection_update(self.codes)
        row.assignments += [
            (c, "1'b1") for event, c in _EVENT_COLUMNS.items() if event in step.settings
        ]
        if step.repeat > 1:
            row.assignments.append(("extra_cycles", f"{self.count_width}'d{step.repeat - 1}"))
        return row

    def _rows(self) -> list[Row]:
        rows: list[Row] = []
        for entry in self.plan.entries:
            steps, program = self.plan.labelled_steps(entry), entry.program
            own = [self._row(label, step) for label, step in steps]
            if loop := own[len(program.prologue) :][: len(program.loop)]:
                loop[-1].assignments.append(("round_ends", "1'b1"))
                self.loop_steps.append((entry, loop[0].label))
            own[-1].assignments.append(("program_ends", "1'b1"))
            self.first_steps.append((entry, own[1].label))
            rows += own[1:] if rows else own
        return rows
