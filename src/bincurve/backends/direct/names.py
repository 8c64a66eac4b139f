"""Names for the direct datapath's signals, from the formulas' own."""

from collections.abc import Mapping

from bincurve.ir.algorithm import Algorithm
from bincurve.ir.graph import Value


def signal_names(algorithm: Algorithm) -> Mapping[Value, str]:
    """A value with no name is named for the nearest one that it goes into."""
    values = [value for section in algorithm.sections() for value in section]
    used_in = {value: flag for flag, value in algorithm.flags.items()}
    if algorithm.table:
        used_in |= {value: f"entry{n}_{c}" for (n, c), value in algorithm.table.cells.items()}
    for user in sorted(values, key=lambda value: -value.index):
        for arg in user.args:
            used_in[arg] = user.name or used_in.get(user, "result")
    return {value: value.name or f"for_{used_in.get(value, 'result')}" for value in values}
