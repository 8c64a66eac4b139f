"""What `verify` asks of the C calls on key slots, on a bus or through packets."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from bincurve.algebra import derivation
from bincurve.algebra.protocols import Protocols
from bincurve.formats import sec1
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import answers, keys
from bincurve.interface.calls import Output, Returned
from bincurve.interface.keys import MOST_LABEL_BYTES, Use
from bincurve.interface.operations import Operation
from bincurve.interface.ports import FAULT, INVALID, REFUSED
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.driver import Driver
from bincurve.simulation.driver_checks import Expected
from bincurve.simulation.packer import Packer
from bincurve.simulation.slot_checks import TOY_ORDER
from bincurve.simulation.slot_model import KeyRequest, SlotModel
from bincurve.simulation.streams import Streams

_RETURNED = {INVALID: Returned.INVALID_POINT, FAULT: Returned.FAULT, REFUSED: Returned.REFUSED}
_CALLS = {job: f"slot_{job.label.lower()}" for job in keys.KEY_JOBS.values()}


class SlotCall(NamedTuple):
    job: Operation
    slot: int
    uses: int
    given: bytes | None  # the key, the label, the digest or the peer's key
    entropy: bytes

    @property
    def name(self) -> str:
        return _CALLS[self.job]


Caller = Callable[[SlotCall], tuple[int, bytes]]  # what a call returns, and its output


def over_a_bus(driver: Driver) -> Caller:
    def call(asked: SlotCall) -> tuple[int, bytes]:
        with driver.drawing([asked.entropy]):
            return driver.call(asked.name, asked.given, number=asked.uses << 8 | asked.slot)

    return call


def through_packets(packer: Packer, top: Streams) -> Caller:
    def call(asked: SlotCall) -> tuple[int, bytes]:
        returned, packet = packer.pack(
            asked.name, 0, asked.given, asked.entropy, slot=asked.slot, uses=asked.uses
        )
        if returned:
            return returned, b""
        (answer,) = top.exchange([packet], 2 * max(top.folder.curves[0].key_latencies.values()))
        if not answer:
            raise Mismatch(f"{asked.name} got no answer")
        unpacked = packer.unpack(answer.words)
        return unpacked.returned, unpacked.output

    return call


class SlotDriverChecks:
    def __init__(self, folder: Folder, on: CoreCurve, caller: Caller, random: Random) -> None:
        self._interface, self._on, self._caller = folder.interface, on, caller
        self._random, self._model = random, SlotModel()

    def run(self) -> None:
        """On slots that are empty."""
        for asked, wanted in self._calls():
            returned, output = self._caller(asked)
            found = output if returned == Returned.OK else returned
            is_unlucky = returned == Returned.FAULT and self._on.curve.n < TOY_ORDER
            if (found != wanted and not is_unlucky) or (returned and any(output)):
                raise Mismatch(f"{asked.name} gave {found!r}, not {wanted!r}")

    def _calls(self) -> Iterator[tuple[SlotCall, Expected]]:
        curve, random, last = self._on.curve, self._random, self._interface.key_slots - 1
        size, digest = Output.SCALAR.size(curve), random.randbytes(32)
        d, too_large = (each.to_bytes(size) for each in (random.randrange(1, curve.n), curve.n))
        base, off_curve = (
            sec1.encode_point(point, curve.m)
            for point in (self._on.domain.base, answers.off_curve(self._on.domain))
        )
        for job, slot, uses, given in (
            (keys.IMPORT, last + 1, Use.DSTU, d),
            (keys.IMPORT, 0, 0, d),
            (keys.IMPORT, 0, Use.DSTU, too_large),
            (keys.DERIVE, 0, 8, b""),
            (keys.DERIVE, 0, Use.DSTU, bytes(MOST_LABEL_BYTES + 1)),
        ):
            yield self.call(job, slot, uses, given), Returned.BAD_ARGUMENT
        for job, slot, uses, operand in (
            (keys.IMPORT, last, Use.DSTU | Use.ECDH, d),
            (keys.DSTU_SIGN, last, 0, digest),
            (keys.ECDSA_SIGN, last, 0, digest),
            (keys.ECDH, last, 0, base),
            (keys.ECDH, last, 0, off_curve),
            (keys.DERIVE, 0, Use.ECDSA, random.randbytes(MOST_LABEL_BYTES)),
            (keys.PUBLIC_KEY, 0, 0, None),
            (keys.ECDSA_SIGN, 0, 0, digest),
            (keys.ERASE, 0, 0, None),
            (keys.PUBLIC_KEY, 0, 0, None),
        ):
            asked, is_there = self.call(job, slot, uses, operand), job in self._interface.key_jobs
            yield asked, self.expected(asked) if is_there else Returned.UNSUPPORTED

    def call(self, job: Operation, slot: int, uses: int, given: bytes | None) -> SlotCall:
        entropy = self._random.randbytes(Output.COORDINATE.size(self._on.curve))
        return SlotCall(job, slot, int(uses), given, entropy)

    def _operands(self, asked: SlotCall) -> dict[str, int]:
        curve, reference, given = self._on.curve, Protocols(self._on.domain), asked.given or b""
        if asked.job == keys.ECDH:
            half = len(given) // 2
            return {"x_i": int.from_bytes(given[1:-half]), "y_i": int.from_bytes(given[-half:])}
        return {
            keys.IMPORT: {"k_i": int.from_bytes(given)},
            keys.DERIVE: {"x_i": derivation.label_digest(curve, given)},
            keys.ECDSA_SIGN: {"x_i": reference.ecdsa_number(given)},
            keys.DSTU_SIGN: {"x_i": reference.dstu_number(given)},
        }.get(asked.job, {})

    def expected(self, asked: SlotCall) -> Expected:
        curve, size = self._on.curve, Output.SCALAR.size(self._on.curve)
        operands = self._operands(asked) | {"entropy_i": int.from_bytes(asked.entropy)}
        request = KeyRequest(asked.job, self._on, asked.slot, asked.uses, operands)
        status, result = self._model.answer(request)
        if result is None:
            return _RETURNED[status]
        return {
            keys.ECDSA_SIGN: lambda: b"".join(half.to_bytes(size) for half in result),
            keys.DSTU_SIGN: lambda: b"".join(half.to_bytes(size, "little") for half in result),
            keys.ECDH: lambda: result[0].to_bytes(Output.COORDINATE.size(curve)),
            keys.PUBLIC_KEY: lambda: sec1.encode_point(result, curve.m),
        }.get(asked.job, bytes)()
