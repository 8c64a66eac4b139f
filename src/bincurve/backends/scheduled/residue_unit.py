"""The unit for arithmetic mod n, which stands beside the datapath, and its programs."""

from bincurve.algebra.domain import Domain
from bincurve.ir.procedure import NumberOp
from bincurve.machine.program import ACCEPT, RELEASE, RESIDUE, Program, Step

_CYCLES_A_STEP = 3


def program(step: NumberOp, domain: Domain, m: int) -> Program:
    """The counts are those of residue_unit.sv, whose operands have m bits."""
    euclid_steps = (49 * m + 80) // 17
    bound = m + (euclid_steps // 2 + 1).bit_length()
    shifts = bound + 3 - domain.n.bit_length()
    steps = (euclid_steps + 2 if step is NumberOp.DIVIDE else 1 + m) + shifts + 2
    return Program(
        (
            Step({ACCEPT: 1, RESIDUE: 1}, "accept; start the residue unit"),
            Step({}, "", _CYCLES_A_STEP * steps, routine="arithmetic mod n"),
            Step({RELEASE: 1}, "release"),
        )
    )
