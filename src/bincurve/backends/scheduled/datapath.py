"""The SystemVerilog for each node of a machine."""

from collections.abc import Iterable

from bincurve.backends.protocol import Request
from bincurve.backends.scheduled.control import Control
from bincurve.backends.scheduled.entry import Plan, by_entry
from bincurve.backends.scheduled.table_unit import TableUnit
from bincurve.hdl import verilog
from bincurve.ir.algorithm import STATUS_PRIORITY, Cases
from bincurve.machine import parts
from bincurve.machine.program import Plain

# With more, each multiplier is kept as a module, and so is synthesised once.
_MOST_FLATTENED_MULTIPLIERS = 3


class Datapath:
    def __init__(self, request: Request, plan: Plan, control: Control) -> None:
        self._request, self._plan, self._control = request, plan, control
        self._machine = machine = plan.machine
        self._text = verilog.macros(__package__, "nodes")
        self._wiped = bool(plan.cleanup)
        self.signal = {name: _signal(node) for name, node in machine.nodes.items()}
        self.tables = {t.name: TableUnit(request, plan, t) for t in machine.of_kind(parts.Table)}
        self.edges = machine.lut_edges if request.fabric == "lut6" else ()
        # A serial multiplier stands for these nodes, and is wired to their sources instead.
        inner = [select for select in machine.of_kind(parts.Select) if select.inside]
        presets = [
            s for i in inner for s in i.sources if isinstance(machine.nodes[s], parts.Constant)
        ]
        absorbed = {*(select.name for select in inner), *presets}
        self._nodes = [node for node in _in_reading_order(machine) if node.name not in absorbed]

    def wires(self, names: Iterable[str]) -> list[str]:
        """Those of these nodes that need a signal declared."""
        silent = parts.Input | parts.WritePort | parts.Test | parts.TableWrite | parts.Checksum
        stepwise = [table for table in self._machine.of_kind(parts.Table) if table.stepwise]
        shown = (n for n in self._nodes if not isinstance(n, silent) and n not in stepwise)
        return [node.name for node in shown if node.name in names]

    def logic(self, names: Iterable[str]) -> str:
        passive = parts.Input | parts.ReadPort | parts.Column | parts.TableWrite
        nodes = [n for n in self._nodes if n.name in names and not isinstance(n, passive)]
        return "".join(f"\n{self._with_edge(node)}" for node in nodes)

    def status(self) -> dict[str, str]:
        """The expression for each status, over the flags."""
        conditions = {}
        for name in STATUS_PRIORITY:
            terms = [(e, _any_of(a.status.get(name, ()))) for e, a in self._plan.algorithms]
            conditions[name] = by_entry(terms, "operation_i", _on_field, gap="\n      ")
        return conditions

    def mismatches(self) -> list[str]:
        """The signals that say that a register was corrupted."""
        machine = self._machine
        serial = [node for node in machine.of_kind(parts.Multiplier) if node.unit.serial]
        return [f"{node.name}_mismatch" for node in (*serial, *machine.of_kind(parts.Table))]

    def _with_edge(self, node: parts.Node) -> str:
        if node.name not in self.edges:
            return self._node(node, self.signal[node.name])
        before, name = f"{node.name}_lut", self._request.name
        edge: str = self._text.lut_edge(name, node.name, before, self.signal[node.name])
        return self._node(node, before) + edge

    def _node(self, node: parts.Node, out: str) -> str:
        text, name = self._text, self._request.name
        sources = [self.signal[source] for source in node.sources]
        made: str
        match node:
            case _ if node.name in self._control.options:
                made = self._multiplexer(node, out)
            case parts.Constant():
                made = text.assignment(out, verilog.literal(node.number, self._request.m, 6))
            case parts.Select() | parts.Sum():
                made = text.assignment(out, " ^ ".join(sources))
            case parts.IfZero():
                all_zero = " && ".join(f"{source} == '0" for source in sources[2:])
                made = text.assignment(out, f"{all_zero} ? {sources[0]} : {sources[1]}")
            case parts.Power(shift=1):
                made = text.squarer(name, node.name, sources[0], out)
            case parts.Power():
                made = text.matrix(name, node.shift, sources[0], out)
            case parts.Register() if self._plan.guarded:
                clear = self._clear_of(node)
                made = text.marked_register(name, node.name, sources[0], out, clear)
            case parts.Register(idle="hold"):
                made = text.holding_register(node.name, sources[0], out, self._wiped)
            case parts.Register():
                can_hold = f"{node.name}_hold" in self._control.fields
                made = text.clearing_register(node.name, sources[0], out, can_hold)
            case parts.Multiplier() if node.unit.serial:
                made = self._serial_multiplier(node, out)
            case parts.Multiplier():
                many = len(self._machine.of_kind(parts.Multiplier)) > _MOST_FLATTENED_MULTIPLIERS
                kept = many and self._request.fabric != "gates"
                made = text.parallel_multiplier(name, node, *sources, out, kept)
            case parts.WritePort():
                made = self._register_file(node)
            case parts.Table():
                unit, checked = self.tables[node.name], self._plan.guarded
                made = text.table(name, unit, self.signal, checked)
            case parts.Checksum():
                made = text.checksum(name, node.name, sources[0])
            case parts.Test():
                flags = {f: self._tested(node, f) for f in map(str, self._control.used[node.name])}
                if self._plan.guarded:
                    made = text.shadowed_test(name, flags)
                else:
                    made = text.test(flags, self._wiped)
            case _:
                raise TypeError(f"there is no RTL for {node}")
        return made

    def _clear_of(self, register: parts.Register) -> str:
        if register.idle == "hold":
            return "wipe_i" if self._wiped else "1'b0"
        return " && ".join(f"!{field}_i" for field in self._control.fields_of(register))

    def _multiplexer(self, node: parts.Node, out: str) -> str:
        def shown(option: Plain) -> str:
            if isinstance(option, int):
                return verilog.literal(option, self._request.m, 10)
            return "'0" if option is None else self.signal[option]

        options, select = (
            list(map(shown, self._control.options[node.name])),
            f"{node.name}_select_i",
        )
        if len(options) == 2:
            return str(self._text.assignment(out, f"{select} ? {options[1]} : {options[0]}"))
        return str(self._text.multiplexer(out, select, options))

    def _serial_multiplier(self, node: parts.Multiplier, out: str) -> str:
        def choices(name: str) -> list[parts.Node]:
            source = self._machine.nodes[name]
            is_inside = isinstance(source, parts.Select) and source.inside
            return [self._machine.nodes[s] for s in source.sources] if is_inside else [source]

        (a, *other_a), (b, *presets) = map(choices, node.sources)
        numbers = [preset.number for preset in presets if isinstance(preset, parts.Constant)]
        is_tested = any(test.of_operand for test in self._machine.of_kind(parts.ZeroTest))
        made: str = self._text.serial_multiplier(
            self._request.name,
            node,
            a=self.signal[a.name],
            other_a=self.signal[other_a[0].name] if other_a else None,
            b=self.signal[b.name],
            preset=verilog.literal(numbers[0], self._request.m, 10) if numbers else None,
            out=out,
            a_zero=f"{out}_a_zero" if is_tested else f"unused_{out}_a_zero",
            mismatch=f"{'' if self._plan.guarded else 'unused_'}{node.name}_mismatch",
            wiped=self._wiped,
        )
        return made

    def _register_file(self, node: parts.WritePort) -> str:
        name, made = self._request.name, ""
        ports = [port.name for port in self._machine.of_kind(parts.ReadPort)]
        write_address = f"{node.shares_address or node.name}_address_i"
        read_addresses = "{" + ", ".join(f"{port}_address_i" for port in ports) + "}"
        if node.shares_address and self._request.fabric == "lut6":
            made = self._text.shared_address(name, node.shares_address, self._control.address_width)
            write_address = read_addresses = "address"
        source, words = self.signal[node.sources[0]], self._machine.words
        marked = self._plan.guarded
        return made + str(
            self._text.register_file(
                name, node.name, words, source, write_address, read_addresses, ports, marked
            )
        )

    def _tested(self, node: parts.Test, flag: str) -> str:
        source = self.signal[node.sources[0]]
        if isinstance(node, parts.ZeroTest):
            return f"{source}_a_zero" if node.of_operand else f"{source} == '0"
        masks = [
            (entry, verilog.literal(algorithm.parities[flag].bits, self._request.m))
            for entry, algorithm in self._plan.algorithms
            if flag in algorithm.parities
        ]
        return f"~^({source} & ({by_entry(masks, 'operation_i', _on_field)}))"


def _on_field(curve: int) -> str:
    return f"field_i[{curve}]"


def _signal(node: parts.Node) -> str:
    if isinstance(node, parts.Input) and node.name != "entropy":
        return f"{node.name}_i"
    return f"{node.name}_q" if isinstance(node, parts.Register) else node.name


def _in_reading_order(machine: parts.Machine) -> list[parts.Node]:
    """Each node after its sources, as far as feedback allows."""
    ordered: dict[str, parts.Node] = {}
    entered: set[str] = set()
    for root in machine.nodes:
        stack = [root]
        while stack:
            node = machine.nodes[stack[-1]]
            entered.add(node.name)
            feedback = node.taps if isinstance(node, parts.Select) else ()
            waiting = [s for s in node.sources if s not in entered and s not in feedback]
            if waiting:
                stack.append(waiting[0])
            else:
                ordered.setdefault(stack.pop(), node)
    return list(ordered.values())


def _any_of(cases: Cases) -> str:
    terms = [
        " && ".join(f"{'' if wanted else '!'}{flag}_q" for flag, wanted in case.items())
        for case in cases
    ]
    if len(terms) > 1:
        return "\n      || ".join(f"({term})" for term in terms)
    return terms[0] if terms else "1'b0"
