"""A generated SystemVerilog module, as data. printer.py writes it.

Expressions are text. Modules are named without the folder's prefix, which the printer adds.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bincurve.interface.ports import Port, Signal

Width = int | str  # a number of bits, or an expression for it
Parameters = Mapping[str, object]  # numbers or expressions; a bool is written as a bit

FALSE, TRUE = "1'b0", "1'b1"


class Set(NamedTuple):
    target: str
    value: str


class If(NamedTuple):
    condition: str
    then: "Statement"
    otherwise: "Statement | None" = None


class Arm(NamedTuple):
    label: str
    statements: Sequence["Statement"]
    note: str = ""  # beside it
    headings: Sequence[str] = ()  # above it


class Case(NamedTuple):
    subject: str
    arms: Sequence[Arm]
    attribute: str = ""


Statement = Set | If | Case


class Declaration(NamedTuple):
    keyword: str  # all that stands before the name, as `localparam int`
    name: str
    value: str = ""
    attribute: str = ""


class Process(NamedTuple):
    header: str
    statements: Sequence[Statement]


class Instance(NamedTuple):
    module: str
    name: str
    parameters: Parameters
    connections: Mapping[str, str]
    attribute: str = ""


class Comment(NamedTuple):
    text: str


Item = Set | Process | Instance | Comment


def vector(width: Width, kind: str = "logic") -> str:
    if width == 1:
        return kind
    return f"{kind} [{width - 1}:0]" if isinstance(width, int) else f"{kind} [{width}-1:0]"


@dataclass
class Module:
    name: str
    summary: str  # what it computes, and when
    attribute: str = ""
    ports: dict[str, str] = field(default_factory=dict)  # the direction of each
    widths: dict[str, Width] = field(default_factory=dict)  # of its ports and signals
    sorts_ports: bool = True  # with the inputs first
    constants: list[Declaration] = field(default_factory=list)
    signals: list[Declaration] = field(default_factory=list)
    body: list[Item] = field(default_factory=list)

    def input(self, name: str, width: Width = 1) -> str:
        self.ports[name], self.widths[name] = "input", width
        return name

    def output(self, name: str, width: Width = 1, value: str = "") -> str:
        self.ports[name], self.widths[name] = "output", width
        if value:
            self.assign(name, value)
        return name

    def inputs(self, *names: str, **widths: Width) -> None:
        for name, width in (dict.fromkeys(names, 1) | widths).items():
            self.input(name, width)

    def add_ports(self, ports: Sequence[Port | Signal]) -> None:
        """Of a module that users instantiate, perhaps by position. So their order stays."""
        self.sorts_ports = False
        for port in ports:
            self.ports[port.name], self.widths[port.name] = port.direction, port.width

    def constant(self, name: str, value: int | str, width: Width | None = None) -> str:
        kind = "int" if width is None else vector(width)
        self.constants.append(Declaration(f"localparam {kind}", name, str(value)))
        return name

    def signal(self, name: str, width: Width = 1, value: str = "", *, used: bool = True) -> str:
        """Returns its name. Lint tools know by the prefix `unused_` that nothing need read one."""
        name = name if used else f"unused_{name}"
        self.widths[name] = width
        self.signals.append(Declaration(vector(width), name))
        if value:
            self.assign(name, value)
        return name

    def comment(self, text: str) -> None:
        self.body.append(Comment(text))

    def assign(self, target: str, value: str) -> None:
        self.body.append(Set(target, value))

    def clocked(self, *statements: Statement) -> None:
        self.body.append(Process("always_ff @(posedge clk_i)", statements))

    def combinational(self, *statements: Statement) -> None:
        self.body.append(Process("always_comb", statements))

    def instance(
        self,
        module: str,
        name: str,
        parameters: Parameters,
        *same_names: str,
        attribute: str = "",
        **connections: str,
    ) -> None:
        """Each port in `same_names` is connected to the signal of its own name."""
        connections = {port: port for port in same_names} | connections
        self.body.append(Instance(module, name, parameters, connections, attribute))

    def instantiate(self, child: "Module", name: str, **connections: str) -> None:
        """Connects every port of a generated module, and ignores connections that it has none for.

        Unless told otherwise, `start_i` takes the signal `start`, or else this module's own
        `start_i`; and `ready_o` drives the signal `ready`, which is declared here if need be.
        """
        wired = {}
        for port, direction in child.ports.items():
            stem = port.removesuffix("_i").removesuffix("_o")
            if port in connections:
                wired[port] = connections[port]
            elif stem in self.widths:
                wired[port] = stem
            elif direction == "input":
                assert port in self.ports, f"{self.name} has nothing for {child.name}'s {port}"
                wired[port] = port
            else:
                wired[port] = self.signal(stem, child.widths[port])
        self.body.append(Instance(child.name, name, {}, wired))


def register(q: str, d: str, *, clear: str = FALSE, load: str = TRUE) -> Statement:
    """The statement for a register with a synchronous clear and an enable."""
    loading: Statement = Set(q, d) if load == TRUE else If(load, Set(q, d))
    return loading if clear == FALSE else If(clear, Set(q, "'0"), loading)


def any_of(*terms: str) -> str:
    """Their OR. An empty term is left out."""
    return " || ".join(term for term in terms if term not in ("", FALSE)) or FALSE


def joined(*parts: str) -> str:
    """Their concatenation."""
    return "{" + ", ".join(parts) + "}"
