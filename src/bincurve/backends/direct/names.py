"""Names for the direct datapath's signals, from the formulas' own."""

from collections.abc import Mapping

from bincurve.ir.algorithm import Algorithm
from bincurve.ir.graph import Op, Value

_LONGEST_SPELLING = 28


def signal_names(algorithm: Algorithm) -> Mapping[Value, str]:
    """A value with no name is spelled out if that is short, and else named for its use."""
    values = [value for section in algorithm.sections() for value in section]
    used_in = {value: flag for flag, value in algorithm.flags.items()}
    if algorithm.table:
        used_in |= {value: f"entry{n}_{c}" for (n, c), value in algorithm.table.cells.items()}
    for user in sorted(values, key=lambda value: -value.index):
        for arg in user.args:
            used_in[arg] = user.name or used_in.get(user, "result")
    names = {}
    for value in values:
        spelling = spelled(value)
        is_short = value.name or len(spelling) <= _LONGEST_SPELLING
        names[value] = spelling if is_short else f"towards_{used_in[value]}"
    return names


def spelled(value: Value) -> str:
    if value.name:
        return value.name
    first, *others = map(spelled, value.args)
    match value.op:
        case Op.ADD:
            return f"{first}_plus_{others[0]}"
        case Op.MUL:
            return f"{first}_by_{others[0]}"
        case Op.POWER:
            return f"{first}_sq" if value.number == 1 else f"{first}_sq{value.number}"
    return f"{first}_or_{others[0]}"
