"""The RTL for each node of a machine."""

from collections.abc import Collection
from itertools import accumulate

from bincurve.algebra.linear import transpose
from bincurve.backends.protocol import CoreRequest
from bincurve.backends.scheduled.control import Control
from bincurve.backends.scheduled.rtl.selection import Selector, by_field
from bincurve.backends.scheduled.rtl.table import TableModules
from bincurve.hdl.fault_checks import FaultChecks
from bincurve.hdl.library import KEPT
from bincurve.hdl.module import FALSE, Arm, Case, Module, Process, Set, joined
from bincurve.hdl.verilog import bits, literal
from bincurve.machine import parts
from bincurve.machine.program import Plain

# With more, each multiplier is kept as a module, and so is synthesised once.
_MOST_FLATTENED_MULTIPLIERS = 3
FIELD_PARAMETERS = {"M": "M", "FIELDS": "FIELDS", "POLYS": "POLYS"}


def declare_fields(module: Module, request: CoreRequest) -> None:
    """The constants behind FIELD_PARAMETERS."""
    polynomials = [(*(curve.poly or ()), 0)[:4] for curve in reversed(request.port_curves)]
    module.constant("FIELDS", len(request.curves))
    exponents = (f"16'd{exponent}" for each in polynomials for exponent in each)
    module.constant("POLYS", joined(*exponents), "64*FIELDS")


def signal_of(node: parts.Node) -> str:
    if isinstance(node, parts.Input) and node.name != "entropy":
        return f"{node.name}_i"
    return f"{node.name}_q" if isinstance(node, parts.Register) else node.name


class Nodes:
    """Adds nodes to a module that has the control fields, and their sources, as inputs."""

    def __init__(self, module: Module, request: CoreRequest, control: Control) -> None:
        self._module, self._request, self._control = module, request, control
        self._plan, self._machine = control.plan, control.machine
        self._signals = {name: signal_of(node) for name, node in self._machine.nodes.items()}
        self._wipe = "wipe_i" if self._plan.cleanup else FALSE
        self.checks = FaultChecks(module, enabled=self._plan.guarded)
        self.flag_checks = FaultChecks(module, enabled=self._plan.guarded)
        self.selector = Selector("operation_i", by_field("field_i"))
        self.submodules: list[Module] = []
        self.checksum_terms: dict[str, str] = {}  # by the control field that adds each

    def add(self, names: Collection[str]) -> None:
        # A serial multiplier makes these choices itself, and is wired to their sources.
        inner = [select for select in self._machine.of_kind(parts.Select) if select.inside]
        constants = {node.name for node in self._machine.of_kind(parts.Constant)}
        absorbed = {select.name for select in inner}
        absorbed |= {source for select in inner for source in select.sources} & constants
        for node in _in_reading_order(self._machine):
            if node.name in names and node.name not in absorbed:
                self._add(node)

    def _declared(self, name: str) -> str:
        signal = self._signals[name]
        return signal if signal in self._module.widths else self._module.signal(signal, "M")

    def _add(self, node: parts.Node) -> None:
        sources = [self._signals[source] for source in node.sources]
        match node:
            case parts.Input() | parts.TableWrite():
                pass
            case parts.ReadPort() | parts.Column():
                self._declared(node.name)
            case parts.WritePort():
                self._register_file(node)
            case parts.PointTable():
                self._table(node)
            case parts.Checksum():
                term = self.checks.checksum_of(node.name, sources[0])
                self.checksum_terms[f"{node.name}_enable_i"] = term
            case parts.Test():
                self._flags(node)
            case _ if node.name in self._machine.lut_edges and self._request.fabric == "lut6":
                before, after = (
                    self._module.signal(f"{node.name}_lut", "M"),
                    self._declared(node.name),
                )
                self._drive(before, node, sources)
                self._module.instance(
                    "lut_edge", f"u_edge_{node.name}", {"W": "M"}, d_i=before, d_o=after
                )
            case _:
                if formula := self._machine.formulas.get(node.name):
                    self._module.comment(f"For example: {formula}")
                self._drive(self._declared(node.name), node, sources)

    def _drive(self, out: str, node: parts.Node, sources: list[str]) -> None:
        module = self._module
        match node:
            case _ if node.name in self._control.options:
                self._multiplexer(out, node)
            case parts.Constant():
                module.assign(out, literal(node.number, self._request.m))
            case parts.Select() | parts.Sum():
                module.assign(out, " ^ ".join(sources))
            case parts.IfZero():
                all_zero = " && ".join(f"{source} == '0" for source in sources[2:])
                module.assign(out, f"{all_zero} ? {sources[0]} : {sources[1]}")
            case parts.Power(shift=1):
                name, ports = f"u_square_{node.name}", {"a_i": sources[0], "square_o": out}
                module.instance("square", name, FIELD_PARAMETERS, "field_i", **ports)
            case parts.Power():
                self.submodules.append(matrix := _matrix(self._request, node.shift))
                module.instantiate(matrix, f"u_matrix{node.shift}", a_i=sources[0], power_o=out)
            case parts.Register():
                is_idle = " && ".join(f"!{field}_i" for field in self._control.fields_of(node))
                clear, load = self._wipe if node.idle == "hold" else is_idle, f"{node.name}_load_i"
                self.checks.element_register(node.name, out, sources[0], clear=clear, load=load)
            case parts.Multiplier() if node.unit.serial:
                self._serial_multiplier(out, node)
            case parts.Multiplier():
                many = len(self._machine.of_kind(parts.Multiplier)) > _MOST_FLATTENED_MULTIPLIERS
                module.instance(
                    node.unit.module,
                    f"u_{node.name}",
                    {**FIELD_PARAMETERS, **node.unit.parameters},
                    *("clk_i", "field_i"),
                    attribute=KEPT if many and self._request.fabric != "gates" else "",
                    a_i=sources[0],
                    b_i=sources[1],
                    p_o=out,
                )
            case _:
                raise TypeError(f"there is no RTL for {node}")

    def _multiplexer(self, out: str, node: parts.Node) -> None:
        def expression(option: Plain) -> str:
            if isinstance(option, int):
                return literal(option, self._request.m)
            return "'0" if option is None else self._signals[option]

        *first, last = map(expression, self._control.options[node.name])
        select, width = f"{node.name}_select_i", bits(len(first) + 1)
        if len(first) == 1:
            self._module.assign(out, f"{select} ? {last} : {first[0]}")
            return
        arms = [Arm(f"{width}'d{code}", [Set(out, option)]) for code, option in enumerate(first)]
        # Not `always_comb`: Icarus 11 hangs where several of those feed each other.
        choice = Case(select, [*arms, Arm("default", [Set(out, last)])])
        self._module.body.append(Process("always @*", [choice]))

    def _serial_multiplier(self, out: str, node: parts.Multiplier) -> None:
        def choices(name: str) -> list[parts.Node]:
            source = self._machine.nodes[name]
            is_inside = isinstance(source, parts.Select) and source.inside
            return [self._machine.nodes[s] for s in source.sources] if is_inside else [source]

        (a, *other_a), (b, *other_b) = map(choices, node.sources)
        parameters: dict[str, int | str] = {**FIELD_PARAMETERS, **node.unit.parameters}
        ports = {"other_i": FALSE, "other_a_i": "M'(0)", "preset_i": FALSE}
        for other in other_a:
            parameters["OTHER"] = True
            ports |= {"other_i": f"{node.sources[0]}_select_i", "other_a_i": signal_of(other)}
        for preset in (each for each in other_b if isinstance(each, parts.Constant)):
            parameters["PRESET"] = literal(preset.number, self._request.m)
            ports["preset_i"] = f"{node.sources[1]}_select_i"
        is_tested = any(test.of_operand for test in self._machine.of_kind(parts.ZeroTest))
        self._module.instance(
            node.unit.module,
            f"u_{node.name}",
            parameters,
            *("clk_i", self._module.input("rst_i"), "field_i"),
            wipe_i=self._wipe,
            start_i=f"{node.name}_start_i",
            **ports,
            a_i=signal_of(a),
            b_i=signal_of(b),
            p_o=out,
            a_zero_o=self._module.signal(f"{out}_a_zero", used=is_tested),
            mismatch_o=self.checks.watch(node.name),
        )

    def _register_file(self, node: parts.WritePort) -> None:
        module, ports = self._module, [port.name for port in self._machine.of_kind(parts.ReadPort)]
        write_address = f"{node.shares_address or node.name}_address_i"
        read_addresses = joined(*(f"{port}_address_i" for port in ports))
        if node.shares_address and self._request.fabric == "lut6":
            module.comment(
                "Yosys would merge the address's register into the read port alone, and then build "
                "a dual-port RAM, of twice the LUTs. This kept module hides that register."
            )
            width = self._control.address_width
            hidden = module.signal("address", width)
            module.instance(
                "lut_edge", "u_edge_address", {"W": width}, d_i=write_address, d_o=hidden
            )
            write_address = read_addresses = hidden
        sizes = {"M": "M", "WORDS": self._machine.words, "PORTS": len(ports)}
        module.instance(
            "register_file",
            "u_registers",
            sizes | {"MARKED": self.checks.enabled},
            "clk_i",
            write_i=f"{node.name}_enable_i",
            write_address_i=write_address,
            write_data_i=self._signals[node.sources[0]],
            read_addresses_i=read_addresses,
            read_data_o=joined(*ports),
        )

    def _table(self, node: parts.PointTable) -> None:
        table = TableModules(self._request, self._plan, node)
        self.submodules += table.modules
        self._module.inputs("start_i", "wipe_key_i", k_i=self._request.m)
        ports = {f"{table.port(field)}_i": f"{field}_i" for field in node.fields}
        for writer in table.writers:
            port = table.port(writer.name)
            ports |= {f"{port}_{end}": f"{writer.name}_{end}" for end in ("enable_i", "address_i")}
            ports[f"{port}_i"] = self._signals[writer.sources[0]]
        ports |= {f"{column.column}_o": self._declared(column.name) for column in table.columns}
        if not table.columns:
            ports["word_o"] = self._declared(node.name)
        if self.checks.enabled:
            ports |= {"rests_i": self._module.input("rests_i")}
            ports |= {"mismatch_o": self.checks.watch(node.name)}
        self._module.instantiate(
            table.modules[-1], f"u_{node.name}_table", wipe_i="wipe_key_i", **ports
        )

    def _flags(self, node: parts.Test) -> None:
        source = self._signals[node.sources[0]]
        for flag in map(str, self._control.used[node.name]):
            if isinstance(node, parts.ZeroTest):
                tested = f"{source}_a_zero" if node.of_operand else f"{source} == '0"
            else:
                mask = self.selector.choose(
                    (entry, literal(algorithm.parities[flag].bits, self._request.m))
                    for entry, algorithm in self._plan.algorithms
                    if flag in algorithm.parities
                )
                tested = f"~^({source} & {mask})"
            clear = "clears" if self.checks.enabled else self._wipe
            self.flag_checks.shadowed_register(
                flag,
                1,
                self._module.signal(f"{flag}_q"),
                tested,
                clear=clear,
                load=f"test_{flag}_i",
            )


def _matrix(request: CoreRequest, shift: int) -> Module:
    field, m = request.domains[0].field, request.m
    why = "Squaring is linear over GF(2), so each bit is the parity of some bits of a_i."
    module = Module(f"power{shift}", f"a_i^(2^{shift}). {why}")
    module.input("a_i", m)
    module.output("power_o", m)
    # The image of x^i is the i-th power of the image of x.
    images = accumulate([field.frobenius(2, shift)] * (m - 1), field.mul, initial=1)
    for bit, row in enumerate(transpose(list(images), m)):
        module.assign(f"power_o[{bit}]", f"^(a_i & {literal(row, m)})")
    return module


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
