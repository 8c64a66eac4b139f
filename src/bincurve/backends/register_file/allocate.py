"""Gives each stored value a word of the register file."""

from collections.abc import Mapping, Sequence

from bincurve.ir.graph import Op, Value

Lifetime = tuple[int, int]  # the cycle of the write, and that of the last read


def allocate(
    lifetimes: Mapping[Value, Sequence[Lifetime]], follows: Mapping[Value, Value]
) -> dict[Value, int]:
    """First fit. A value takes the word of the one that it follows if it can, since a run of
    squarings in one word folds into one repeated step."""
    words: list[list[Lifetime]] = []
    address: dict[Value, int] = {}

    def rank(value: Value) -> tuple[object, ...]:
        # Loop variables by name, so that the key picks between two of them by one address bit.
        # Then the loop's other values: they recur, so they are the hardest to fit.
        variable = value.op is Op.CARRIED
        return not variable, value.label * variable, -len(lifetimes[value]), min(lifetimes[value])

    for value in sorted(lifetimes, key=rank):
        preferred = [address[follows[value]]] if follows.get(value) in address else []
        for word in [*preferred, *range(len(words) + 1)]:
            if word == len(words):
                words.append([])
            if not any(a < d and c < b for a, b in lifetimes[value] for c, d in words[word]):
                words[word] += lifetimes[value]
                address[value] = word
                break
    return address
