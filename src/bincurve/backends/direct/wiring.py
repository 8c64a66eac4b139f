"""The fixed parts that an algorithm uses, and all that it needs of the rest."""

from bincurve.backends.direct.circuit import Circuit, Part
from bincurve.backends.direct.needs import Feed, Flag, Need, Product
from bincurve.backends.direct.router import Hold, LiveRange, Router
from bincurve.backends.direct.timing import STRAIGHT_LINE_MULTIPLIERS, Task
from bincurve.backends.direct.variables import Variable, variables
from bincurve.ir.algorithm import LOOKUPS, Table
from bincurve.ir.graph import Op, Value
from bincurve.machine import parts
from bincurve.machine.timeline import Timeline


def register_behind_multiplexer(circuit: Circuit, name: str) -> Part:
    return circuit.fixed(parts.Register(name), circuit.fixed(parts.Select(f"{name}_input")))


class Wiring:
    def __init__(self, router: Router, variable_parts: dict[bool, list[Part]]) -> None:
        """The loops of all algorithms share `variable_parts`: registers, and multiplexers."""
        self.router, self.timing, self._circuit = router, router.timing, router.circuit
        self.algorithm = algorithm = self.timing.algorithm
        self.needs: list[Need] = []
        self.timeline = Timeline()  # so far, with the settings that no route decides
        self.fixed_inputs: list[tuple[Part, Part]] = []  # a multiplexer, and a source of it
        self.first_round: list[Need] = []  # these stand in for others in the first round
        self.next_round: list[Need] = []  # and the others, which are met as a round ends

        for value in self.timing.born:
            if value.op is Op.INPUT:
                router.live_ranges[value].append(
                    LiveRange(self._circuit.fixed(parts.Input(value.label)), 0, 0)
                )
        unused = {kind: list(shared) for kind, shared in variable_parts.items()}
        for variable in variables(self.timing):
            if not unused[variable.is_register]:
                unused[variable.is_register].append(self._new_part_for(variable))
                variable_parts[variable.is_register] += unused[variable.is_register]
            self._add_variable(variable, unused[variable.is_register].pop(0))
        for task in sorted(self.timing.tasks, key=lambda task: task.cycle):
            self.timeline.work_for(task.cycle, task.value)
            if task.op is Op.MUL:
                self._add_product(task)
            elif task.shared:
                self._add_power(task)
        if algorithm.table:
            self._add_table(algorithm.table)
        self.needs += [Flag(router, name) for name in algorithm.flags]
        self.outputs = {port: self._add_result(port, v) for port, v in algorithm.results.items()}

    def _feed(self, multiplexer: Part, value: Value, cycle: int) -> Need:
        self.needs.append(Feed(self.router, multiplexer, value, cycle))
        return self.needs[-1]

    def _load(self, register: Part, value: Value, cycle: int, last: int) -> LiveRange:
        self._feed(register.sources[0], value, cycle)
        self.timeline.set(cycle, register.node.name, 1, f"{register.node.name} = {value}")
        self.router.take((Hold(register, None, cycle, last),))
        return LiveRange(register, cycle + 1, last)

    def _new_part_for(self, variable: Variable) -> Part:
        name = variable.name.lower()
        if any(part.node.name == name for part in self._circuit.fixed_parts()):
            name += "_register" if variable.is_register else "_arriving"
        if variable.is_register:
            return register_behind_multiplexer(self._circuit, name)
        return self._circuit.fixed(parts.Select(name))

    def _add_variable(self, variable: Variable, part: Part) -> None:
        timing, live_ranges = self.timing, self.router.live_ranges
        lasts = [*variable.takes[1:], timing.release]
        for (incoming, driven_as, cycle), take, last in zip(
            variable.assignments, variable.takes, lasts, strict=True
        ):
            if variable.is_register:
                live_range = self._load(part, incoming, take, last)
                live_ranges[driven_as].append(live_range._replace(first=cycle))
                if driven_as.op is not Op.CARRIED:
                    live_ranges[incoming].append(live_range)
            else:
                need = self._feed(part, incoming, cycle)
                live_ranges[driven_as].append(LiveRange(part, cycle, cycle))
                if driven_as.op is not Op.ASSIGNED:
                    (self.first_round if cycle == timing.start else self.next_round).append(need)

    def _multiplier(self, number: int) -> Part:
        name, fixed = f"product{number}", self._circuit.fixed
        operands = (fixed(parts.Select(f"{name}_{side}")) for side in "ab")
        return fixed(parts.Multiplier(name, unit=self.timing.resources.unit), *operands)

    def _add_product(self, task: Task) -> None:
        timing, in_round = self.timing, self.timing.in_round(task.cycle)
        usable = timing.resources.multipliers
        if not in_round:
            usable = min(usable, STRAIGHT_LINE_MULTIPLIERS)
        product = Product(self.router, task, [self._multiplier(n) for n in range(usable)])
        busy = [n.multiplier for n in self.needs if isinstance(n, Product) and n.overlaps(product)]
        product.multiplier = next(each for each in product.choices if each not in busy)
        if in_round and timing.latency == 0:
            # Multipliers that feed each other within a cycle must keep the algorithm's order.
            product.choices = [product.multiplier]
        self.needs.append(product)

    def _add_power(self, task: Task) -> None:
        fixed = self._circuit.fixed
        operand, power = fixed(parts.Select("power_input")), fixed(parts.Select("power"))
        raised = operand
        if task.shift > 2:
            raised = fixed(parts.Power(f"power_shift{task.shift}", shift=task.shift), operand)
        else:
            for _ in range(task.shift):
                raised = fixed(parts.Power(f"{raised.node.name}_sq"), raised)
        self._feed(operand, task.args[0], task.cycle)
        self.fixed_inputs.append((power, raised))
        self.timeline.set(task.cycle, power.node.name, raised.node.name, f"form {task.value}")
        self.router.live_ranges[task.value].insert(0, LiveRange(power, task.cycle, task.cycle))

    def _add_table(self, table: Table) -> None:
        timing, name, fixed = self.timing, table.recoder.name, self._circuit.fixed
        unit = fixed(parts.PointTable(name, digits=table.recoder.count, stepwise=True))
        for word in (value for value in timing.born if value.op in LOOKUPS):
            column = fixed(parts.Column(f"{name}_{word.label}", column=word.label), unit)
            after_loop = word.op is Op.LOOKUP
            digit = timing.after_loop(word) if after_loop else word.number
            driven = timing.digits.live_range(digit, after_loop=after_loop)
            self.router.live_ranges[word].append(LiveRange(column, *driven))
        for cycle in timing.digits.asks:
            self.timeline.set(cycle, name, 1, "next digit")
        for (entry, column_name), cycle in timing.cell_writes.items():
            written = fixed(parts.Select(f"{name}_{column_name}_input"))
            port = parts.TableWrite(f"{name}_write_{column_name}", table=name, column=column_name)
            self._feed(fixed(port, written).sources[0], table.cells[entry, column_name], cycle)
            self.timeline.set(cycle, port.name, entry, f"entry {entry}'s {column_name}")

    def _add_result(self, port: str, value: Value) -> Part:
        """A checked result has one register for all algorithms, and so can share its checks."""
        timing, fixed = self.timing, self._circuit.fixed
        if not self.algorithm.is_checked:
            self._feed(fixed(parts.Select(f"result_{port}")), value, timing.release)
            return fixed(parts.Select(f"result_{port}"))
        register = register_behind_multiplexer(self._circuit, f"result_{port}")
        self.router.checksummed[value] = self._load(
            register, value, timing.born[value], timing.release
        )
        if value.op is Op.INPUT:
            checksum = fixed(
                parts.Checksum(f"{parts.CHECKSUM}_{port}_input"), fixed(parts.Input(value.label))
            )
        else:
            checksum = fixed(parts.Checksum(f"{parts.CHECKSUM}_{port}"), register)
        self.timeline.set(timing.checksum_cycle(value), checksum.node.name, 1, f"checksum {value}")
        return register
