"""Runs gates over 0, 1 and unknown, in many independent lanes at once."""

from collections.abc import Sequence

from bincurve.proofs.circuit import Circuit

Lanes = tuple[int, int]  # the lanes in which a signal is known to be 0, and known to be 1


class LaneCircuit(Circuit[Lanes]):
    # As a set of lanes, -1 is all of them.
    zero, one, unknown = (-1, 0), (0, -1), (0, 0)

    def gate(self, kind: str, inputs: Sequence[Lanes]) -> Lanes:
        (a0, a1), (b0, b1) = inputs[0], inputs[-1]
        match kind:
            case "AND":
                return a0 | b0, a1 & b1
            case "OR":
                return a0 & b0, a1 | b1
            case "XOR":
                return a0 & b0 | a1 & b1, a0 & b1 | a1 & b0
            case "XNOR":
                return a0 & b1 | a1 & b0, a0 & b0 | a1 & b1
            case "NOT":
                return a1, a0
            case "MUX":
                (b0, b1), (low, high) = inputs[1:]
                return a0 & low | b0 & high | a0 & b0, a1 & low | b1 & high | a1 & b1
        return a0, a1
