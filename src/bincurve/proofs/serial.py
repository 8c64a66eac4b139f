"""Every way in which a serial multiplier may be used, so that a proof can cover them all.

The rules of use: starts are at least an interval apart, and `wipe_i` is low while a product is
under way. The timing proof holds the core to them.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bincurve.proofs.circuit import Circuit, V
from bincurve.proofs.design import Unit
from bincurve.proofs.lanes import LaneCircuit, Lanes


class NotClear(Exception):
    """Something of one product is left for the next."""


class Moment(NamedTuple):
    state: tuple[Lanes, ...]
    ages: tuple[int, ...]  # cycles since each recent start, the latest first


class SerialUse:
    def __init__(self, unit: Unit, m: int, field: Mapping[str, tuple[int, int]]) -> None:
        """`field` has the value and the width of the port that selects the field."""
        self.latency, self.interval = unit.latency(m), unit.interval(m)
        self._shows_zero = unit.kind == "mul_serial"
        self._field = field

    def _controls(self, circuit: Circuit[V], **levels: int) -> dict[str, list[V]]:
        fixed = {port: circuit.constant(*value) for port, value in self._field.items()}
        return fixed | {port: circuit.constant(level) for port, level in levels.items()}

    def ready_states(self, circuit: LaneCircuit) -> list[tuple[Lanes, ...]]:
        """Each state in which a product may start, after a reset and any other products."""
        _, after_reset = circuit.cycle(circuit.any_state(), {"rst_i": [circuit.one]})
        first = Moment(after_reset, ())
        seen, pending = {first}, [first]
        while pending:
            moment = pending.pop()
            for following in self._following(circuit, moment, just_reset=moment is first):
                if following not in seen:
                    seen.add(following)
                    pending.append(following)
            if len(seen) > 50 * (self.latency + 10):
                raise NotClear("its state never settles between products")
        return list({moment.state: None for moment in sorted(seen) if self._may_start(moment.ages)})

    def _may_start(self, ages: Sequence[int]) -> bool:
        return not ages or ages[0] >= self.interval

    def _following(
        self, circuit: LaneCircuit, moment: Moment, *, just_reset: bool
    ) -> Iterator[Moment]:
        for start in (0, 1) if self._may_start(moment.ages) else (0,):
            ages = (0, *moment.ages) if start else moment.ages
            inputs = self._controls(circuit, rst_i=0, start_i=start)
            if ages:
                inputs["wipe_i"] = [circuit.zero]
            outputs, state = circuit.cycle(moment.state, inputs)
            between_products = self.latency not in ages and not just_reset
            if self._shows_zero and between_products and set(outputs["p_o"]) != {circuit.zero}:
                raise NotClear("p_o is not zero between products")
            yield Moment(state, tuple(age + 1 for age in ages if age < self.latency))

    def outcomes(
        self,
        circuit: Circuit[V],
        ready: Sequence[Sequence[Lanes]],
        operands: Sequence[Mapping[str, Sequence[V]]],
    ) -> list[dict[str, list[V]]]:
        """The outputs as a product is due, from each ready state, whenever later ones start.

        `operands` are its inputs by cycle, from its start.
        """
        known = {LaneCircuit.zero: circuit.zero, LaneCircuit.one: circuit.one}
        # Each run is a state, and the cycles for which it must yet wait to start again.
        runs = [(tuple(known.get(bit, circuit.unknown) for bit in state), 0) for state in ready]
        shown: list[dict[str, list[V]]] = []
        for cycle in range(self.latency + 1):
            given = operands[cycle] if cycle < len(operands) else {}
            shown, following = [], []
            for state, wait in runs:
                for start in (1,) if cycle == 0 else (0,) if wait else (0, 1):
                    controls = self._controls(circuit, rst_i=0, wipe_i=0, start_i=start)
                    outputs, after = circuit.cycle(state, {**controls, **given})
                    run = after, self.interval - 1 if start else max(0, wait - 1)
                    shown.append(outputs)
                    if run not in following:
                        following.append(run)
            runs = following
        return shown
