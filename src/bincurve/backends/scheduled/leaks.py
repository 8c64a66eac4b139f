"""When two steps in a row would show a key bit in one trace, however random the values are.

The key chooses between two stored values. If a register takes the chosen one just before or after
one of the two candidates, then for one choice it takes the same value twice, and nothing switches.
Likewise, two products in a row that share a factor switch a few bits fewer in a pipelined
multiplier than two that do not, since the lowest and highest bits of a product have few terms.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bincurve.ir.graph import KEY_CONDITIONS, Op, Value


class Taken(NamedTuple):
    value: Value
    round: int  # that it belongs to; 0 for the last round and all that follows it


Load = Sequence[Taken | None]  # what each of some registers takes in one step, if that is known


class Succession(NamedTuple):
    """Two loads of the same registers, with no other between them."""

    first: Load
    second: Load
    compares_places: bool = True  # they are registers, which do not switch for an equal value
    counts_shared: bool = False  # they are the factors of a pipelined multiplier


def is_chosen(value: Value) -> bool:
    return value.op is Op.CHOICE and value.label in KEY_CONDITIONS


def shows_key(succession: Succession, variables: Mapping[Value, Value]) -> bool:
    """`variables` gives, for each update, the value that stands for it once its round is over."""
    return _repeats(succession, variables, arm=0) != _repeats(succession, variables, arm=1)


def _repeats(
    succession: Succession, variables: Mapping[Value, Value], arm: int
) -> tuple[list[bool], int]:
    """If the key takes this arm: which registers keep their value, and how many values recur."""

    def meaning(taken: Taken | None) -> object:
        if taken is None:
            return object()  # equal to nothing
        if is_chosen(taken.value):
            return Taken(taken.value.args[arm], taken.round)
        if variable := variables.get(taken.value):
            return Taken(variable, taken.round + 1 if variable.op is Op.CARRIED else taken.round)
        return taken

    before, after = [*map(meaning, succession.first)], [*map(meaning, succession.second)]
    kept = [old == new for old, new in zip(before, after, strict=True)]
    return (
        kept if succession.compares_places else [],
        len(set(before) & set(after)) if succession.counts_shared else 0,
    )
