"""The parts that a direct datapath might have. Those that are in use are the datapath."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from bincurve.machine import parts


@dataclass(frozen=True)
class Wire(parts.Node):
    """One input of a multiplexer. Its part's sources are the multiplexer, and what it is given."""


# In hundredths of a six-input LUT a bit, as synthesis found them. A register needs no LUT, but
# should not be spent for nothing.
_PRICES: dict[type[parts.Node], int] = {
    parts.IfZero: 130,
    parts.Sum: 100,
    parts.Select: 90,
    parts.Power: 90,
    Wire: 40,
    parts.ZeroTest: 20,
    parts.Register: 8,
}
_PRICE_WITH_A_CONSTANT = 15


@dataclass(eq=False, slots=True)
class Part:
    number: int
    node: parts.Node  # with no name, if it is to be named for a value that it drives
    sources: tuple["Part", ...] = ()
    price: int = 0
    uses: int = 0
    registers: list["Part"] = field(default_factory=list)  # those that have it as their source


class Circuit:
    def __init__(self) -> None:
        self._parts: dict[object, Part] = {}
        self.cost = 0

    def fixed(self, node: parts.Node, *sources: Part) -> Part:
        """A part that does not depend on the binding. It is known by its name."""
        if node.name not in self._parts:
            self._parts[node.name] = Part(len(self._parts), node, sources, uses=1)
        return self._parts[node.name]

    def fixed_parts(self) -> list[Part]:
        return [part for part in self._parts.values() if part.node.name]

    def constant(self, number: int) -> Part:
        if number not in self._parts:
            self._parts[number] = Part(len(self._parts), parts.Constant("", number=number), uses=1)
        return self._parts[number]

    def part(self, kind: type[parts.Node], sources: tuple[Part, ...], label: Hashable = 0) -> Part:
        """The one part of this kind on these sources; `label` tells several apart."""
        key = kind, sources, label
        found = self._parts.get(key)
        if found is None:
            price = _PRICES.get(kind, 0)
            if kind in (parts.Sum, Wire) and any(type(s.node) is parts.Constant for s in sources):
                price = _PRICE_WITH_A_CONSTANT
            found = self._parts[key] = Part(len(self._parts), kind(""), sources, price)
        return found

    def use(self, used: Iterable[Part]) -> None:
        for part in used:
            part.uses += 1
            if part.uses == 1 and part.price:
                self.cost += part.price
                if type(part.node) is parts.Register:
                    part.sources[0].registers.append(part)

    def release(self, used: Iterable[Part]) -> None:
        for part in used:
            part.uses -= 1
            if part.uses == 0 and part.price:
                self.cost -= part.price
                if type(part.node) is parts.Register:
                    part.sources[0].registers.remove(part)
