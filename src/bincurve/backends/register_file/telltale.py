"""Finds where a round's schedule would show the key in one trace.

A register takes a value that the key chose, just before or after one of the two candidates. For one
choice no bit of it then switches, and for the other half of them do, however random the values are.
"""

from collections.abc import Mapping

from bincurve.backends.register_file.router import Claim, Router
from bincurve.ir.graph import KEY_CONDITIONS, Op, Value
from bincurve.machine import parts


def shows_key(router: Router, variables: Mapping[Value, Value], *, is_complete: bool) -> bool:
    """`variables` has each loop variable by its update.

    In a complete round, a factor's idle cycle counts too: its register then takes any word.
    """
    assert router.period
    for chosen in filter(_is_chosen, router.claims.values()):
        assert chosen.value
        for cycle in _neighbouring_loads(router, chosen, is_complete):
            other = router.claims.get(router.slot(chosen.node, cycle))
            if other and other.value:
                rounds_later = (cycle - other.cycle) // router.period
                meant = {0: other.value, -1: variables.get(other.value)}.get(rounds_later)
                if meant in chosen.value.args:
                    return True
            elif is_complete and chosen.node in router.multiplier.sources:
                return True
    return False


def _is_chosen(claim: Claim) -> bool:
    value = claim.value
    return value is not None and value.op is Op.CHOICE and value.label in KEY_CONDITIONS


def _neighbouring_loads(router: Router, claim: Claim, is_complete: bool) -> tuple[int, ...]:
    """The cycles at which the register that takes this claim's value takes its last and next."""
    multiplier, period = router.multiplier, router.period
    assert period
    if claim.node not in multiplier.sources or not multiplier.unit.serial:
        is_register = isinstance(router.machine.nodes[claim.node], parts.Register)
        is_loaded = is_register or claim.node in multiplier.sources
        return (claim.cycle - 1, claim.cycle + 1) if is_loaded else ()
    # A serial multiplier takes its second factor a cycle later, from a port that serves others too.
    shows = list(router.products.values())
    latency = multiplier.unit.latency
    own = next((c for c in shows if c - claim.cycle in (latency, latency - 1)), None)
    if own is None or not is_complete:
        return ()
    gaps = sorted((other - own) % period for other in shows if other != own)
    return claim.cycle + gaps[-1] - period, claim.cycle + gaps[0]
