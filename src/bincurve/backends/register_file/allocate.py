"""Gives each stored value a word of the register file."""

from collections.abc import Mapping, Sequence

from bincurve.ir.graph import Op, Value

Lifetime = tuple[int, int]  # the cycle of the write, and that of the last read


def allocate(
    lifetimes: Mapping[Value, Sequence[Lifetime]],
    follows: Mapping[Value, Value],
    first_variable: int,
) -> dict[Value, int]:
    """First fit. A value takes the word of the one that it follows if it can, since a run of
    squarings in one word folds into one repeated step. No loop variable gets a word below
    `first_variable`."""
    words: list[list[Lifetime]] = [[] for _ in range(first_variable)]
    address: dict[Value, int] = {}

    def rank(value: Value) -> tuple[object, ...]:
        # Loop variables by name, so that the key picks between two of them by one address bit.
        # Then the loop's other values: they recur, so they are the hardest to fit.
        is_variable = value.op is Op.CARRIED
        name = value.label if is_variable else ""
        return not is_variable, name, -len(lifetimes[value]), min(lifetimes[value])

    for value in sorted(lifetimes, key=rank):
        preferred = [address[follows[value]]] if follows.get(value) in address else []
        lowest = first_variable if value.op is Op.CARRIED else 0
        candidates = [*preferred, *range(lowest, len(words) + 1)]
        for word in candidates:
            if word == len(words):
                words.append([])
            if not any(a < d and c < b for a, b in lifetimes[value] for c, d in words[word]):
                words[word] += lifetimes[value]
                address[value] = word
                break
    return address
