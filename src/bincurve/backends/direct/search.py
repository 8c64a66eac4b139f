"""Makes the circuit smaller: rips up a few routes, routes them again, and keeps what is no worse.

At first it also keeps what is a little worse, so as not to stop at the first local minimum.
"""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from bincurve.backends.direct.circuit import Circuit, Part
from bincurve.backends.direct.leaks import leak_count
from bincurve.backends.direct.needs import Need, Product
from bincurve.errors import Unschedulable
from bincurve.ir.graph import Op, Value, ancestry

T = TypeVar("T")

_MOVES = 2000
_SHARE_OF_EXCHANGES = 0.6
_FIRST_TOLERANCE = 70  # in the circuit's prices
_PRICE_OF_A_LEAK = 1000


class ShowsKey(Unschedulable):
    """The products cannot be spread over the multipliers as scheduled/leaks.py demands."""


class Search:
    def __init__(self, circuit: Circuit, needs: Sequence[Need], random: Random) -> None:
        self._circuit, self._needs, self._random = circuit, needs, random
        self._products = [need for need in needs if isinstance(need, Product)]
        self._movable = [product for product in self._products if len(product.choices) > 1]
        self._secret_products = [p for p in self._products if p.router.timing.algorithm.hides_key]
        self._leaks = 0
        self._readers: dict[Value, list[Need]] = {p.task.value: [] for p in self._products}
        for need in needs:
            for value in ancestry(need.values, _linear_args):
                if value.op is Op.MUL:
                    self._readers[value].append(need)

    def run(self) -> None:
        for need in self._needs:
            need.route()
        self._leaks = self._count_leaks()
        for moves_left in reversed(range(_MOVES)):
            tolerance = _FIRST_TOLERANCE * moves_left / _MOVES * self._random.random()
            if self._movable and self._random.random() < _SHARE_OF_EXCHANGES:
                moved = self._exchange()
                readers = (need for product in moved for need in self._readers[product.task.value])
                self._try(list(dict.fromkeys([*moved, *readers])), moved, tolerance)
            else:
                self._try(self._users_of_a_part(), {}, tolerance)
        if self._leaks:
            raise ShowsKey(
                "every order of the products that was tried shows the key in one trace; take "
                "other options, or set randomize=false"
            )

    def _count_leaks(self) -> int:
        return leak_count(self._secret_products) if self._secret_products else 0

    def _any(self, items: Sequence[T]) -> T:
        # Only `random()` gives the same numbers in every Python version.
        return items[int(len(items) * self._random.random())]

    def _users_of_a_part(self) -> list[Need]:
        priced = {part: None for need in self._needs for part in need.parts if part.price}
        part = self._any(list(priced))
        return [need for need in self._needs if part in need.parts]

    def _exchange(self) -> dict[Product, Part]:
        """Takes a product to another multiplier, with those that share its operands' inputs."""
        chosen = self._any(self._movable)
        here = chosen.multiplier
        there = self._any([each for each in chosen.choices if each is not here])
        first, second = (way.part for way in chosen.ways)
        shared = self._any([(first, second), (first, second), (first,), (second,)])
        moving = [p for p in self._products if all(wire in p.parts for wire in shared)]
        moved: dict[Product, Part] = {}
        while moving:
            product = moving.pop()
            moved[product] = target = there if product.multiplier is here else here
            if target not in product.choices:
                return {}
            in_the_way = (p for p in self._products if p.multiplier is target)
            moving += [p for p in in_the_way if p not in moved and p.overlaps(product)]
        return moved

    def _try(self, needs: list[Need], moved: dict[Product, Part], tolerance: float) -> None:
        highest_cost = self._circuit.cost + _PRICE_OF_A_LEAK * self._leaks + tolerance
        old_ways = {need: need.rip_up() for need in needs}
        old_multipliers = {product: product.multiplier for product in moved}
        for product, multiplier in moved.items():
            product.multiplier = multiplier
        for need in sorted(needs, key=lambda _: self._random.random()):
            need.route()
            if self._circuit.cost > highest_cost:
                break
        else:
            leaks = self._count_leaks()
            if self._circuit.cost + _PRICE_OF_A_LEAK * leaks <= highest_cost:
                self._leaks = leaks
                return
        for need in needs:
            need.rip_up()
        for product, multiplier in old_multipliers.items():
            product.multiplier = multiplier
        for need, ways in old_ways.items():
            for way in ways:
                need.take(way)


def _linear_args(value: Value) -> tuple[Value, ...]:
    return () if value.op in (Op.MUL, Op.ASSIGNED) else value.args
