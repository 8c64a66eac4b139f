"""What the jobs on a key must answer, by affine arithmetic on the whole key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bincurve.algebra import derivation
from bincurve.algebra.derivation import Purpose
from bincurve.algebra.protocols import Protocols
from bincurve.formats.manifest import CoreCurve
from bincurve.interface import answers, keys
from bincurve.interface.answers import Answer, Operands
from bincurve.interface.keys import NEEDED_USE, SIMULATED_SECRET, Use
from bincurve.interface.operations import Operation
from bincurve.interface.ports import FAULT, INVALID, OK, REFUSED

_DONE = Answer(OK, (0, 0))


@dataclass(frozen=True)
class KeyRequest:
    job: Operation
    on: CoreCurve
    slot: int
    uses: int = 0
    operands: Mapping[str, int] = field(default_factory=dict)  # by port, with the entropy


class StoredKey(NamedTuple):
    on: CoreCurve
    uses: int
    d: int


class SlotModel:
    def __init__(self) -> None:
        self.slots: dict[int, StoredKey] = {}

    def answer(self, asked: KeyRequest) -> Answer:
        """It changes the slots as the job does. An output that the job lacks is zero."""
        if asked.job == keys.ERASE:
            self.slots.pop(asked.slot, None)
            return _DONE
        if asked.job in (keys.IMPORT, keys.DERIVE):
            return self._fill(asked)
        key = self.slots.get(asked.slot)
        if not key or key.on != asked.on or not key.uses & NEEDED_USE.get(asked.job, key.uses):
            return Answer(REFUSED)
        if asked.job == keys.PUBLIC_KEY:
            x, y = Protocols(asked.on.domain).times_base(key.d)
            return Answer(OK, (x, x ^ y if key.uses & Use.DSTU else y))
        if asked.operands["x_i"] >> asked.on.curve.m:
            return Answer(INVALID)
        return _shared_secret(asked, key.d) if asked.job == keys.ECDH else _signature(asked, key.d)

    def _fill(self, asked: KeyRequest) -> Answer:
        curve = asked.on.curve
        if not 0 < asked.uses <= sum(Use):
            return Answer(REFUSED)
        if asked.job == keys.IMPORT:
            d = asked.operands["k_i"]
        else:
            digest = asked.operands["x_i"] % (1 << curve.m)
            d = derivation.slot_key(curve, SIMULATED_SECRET, asked.uses, digest)
        if not 0 < d < curve.n:
            return Answer(INVALID)
        self.slots[asked.slot] = StoredKey(asked.on, asked.uses, d)
        return _DONE


def _shared_secret(asked: KeyRequest, d: int) -> Answer:
    domain, peer = asked.on.domain, (asked.operands["x_i"], asked.operands["y_i"])
    if answers.validate(domain, Operands(point=peer)).status != OK:
        return Answer(INVALID)
    shared = domain.group.multiply(domain.h * d, peer)
    assert shared
    return Answer(OK, (shared[0], 0))


def _signature(asked: KeyRequest, d: int) -> Answer:
    curve, digest, reference = asked.on.curve, asked.operands["x_i"], Protocols(asked.on.domain)
    is_ecdsa, entropy = asked.job == keys.ECDSA_SIGN, asked.operands["entropy_i"] % (1 << curve.m)
    nonce = derivation.nonce(curve, Purpose.ECDSA if is_ecdsa else Purpose.DSTU, d, digest, entropy)
    sign = reference.ecdsa_signature if is_ecdsa else reference.dstu_signature
    signature = sign(d, digest, nonce)
    return Answer(OK, signature) if signature else Answer(FAULT)
