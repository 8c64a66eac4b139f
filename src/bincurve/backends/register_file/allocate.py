"""Gives each stored value a word of the register file."""

from collections.abc import Mapping, Sequence

from bincurve.backends.scheduled.leaks import is_chosen
from bincurve.ir.graph import Op, Value

Lifetime = tuple[int, int]  # the cycle of the write, and that of the last read


def _reads_last_choice(value: Value) -> bool:
    """Such a value may be one of the last round's products again. If the key's last choice is the
    sum, then xZ is that round's own, and X + xZ is its AB."""
    return any(is_chosen(arg) and arg.args[0].op is Op.FINAL for arg in value.args)


def allocate(
    lifetimes: Mapping[Value, Sequence[Lifetime]],
    follows: Mapping[Value, Value],
    *,
    hides_key: bool,
) -> dict[Value, int]:
    """First fit. A value takes the word of the one that it follows if it can, since a run of
    squarings in one word folds into one repeated step.

    The key chooses among the loop's variables. To hide it, they keep out of word 0, which an idle
    port reads. Nothing is written over a word that it would equal for one choice only.
    """
    first_variable = 2 if hides_key else 0  # even, so that each pair differs in one address bit
    variable_count = sum(value.op is Op.CARRIED for value in lifetimes)
    words: list[list[Lifetime]] = [[] for _ in range(first_variable)]
    address: dict[Value, int] = {}

    def rank(value: Value) -> tuple[object, ...]:
        # Loop variables by name, so that the key picks between two of them by one address bit.
        # Then the loop's other values: they recur, so they are the hardest to fit.
        is_variable = value.op is Op.CARRIED
        name = value.label if is_variable else ""
        return not is_variable, name, -len(lifetimes[value]), min(lifetimes[value])

    def product_words() -> set[int]:
        """Those of the loop's own products, which have a lifetime in each of two rounds."""
        return {word for v, word in address.items() if v.op is Op.MUL and len(lifetimes[v]) > 1}

    def may_take(value: Value, word: int) -> bool:
        if value.op is Op.CARRIED and word < first_variable:
            return False
        is_variables_word = first_variable <= word < first_variable + variable_count
        if hides_key and is_chosen(value) and is_variables_word:
            return False
        if hides_key and _reads_last_choice(value) and word in product_words():
            return False
        return not any(a < d and c < b for a, b in lifetimes[value] for c, d in words[word])

    for value in sorted(lifetimes, key=rank):
        preferred = [address[follows[value]]] if follows.get(value) in address else []
        for word in [*preferred, *range(len(words) + 1)]:
            if word == len(words):
                words.append([])
            if may_take(value, word):
                words[word] += lifetimes[value]
                address[value] = word
                break
    return address
