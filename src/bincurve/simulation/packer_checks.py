"""Runs cases from octets to octets: through the driver's packing, the RTL, and its unpacking."""

from collections.abc import Iterator, Sequence
from random import Random

from bincurve.formats import sec1
from bincurve.interface.calls import Returned
from bincurve.interface.operations import BASE, DSTU_VERIFY, MULTIPLY
from bincurve.interface.packets import LAYOUTS, Header
from bincurve.interface.ports import BAD_SIGNATURE, INFINITY, INVALID, OK
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.cases import Case
from bincurve.simulation.packer import Packer
from bincurve.simulation.requests import Request, patience
from bincurve.simulation.stream_checks import Finding
from bincurve.simulation.streams import Streams

_RETURNED = {
    OK: Returned.OK,
    INFINITY: Returned.INFINITY,
    INVALID: Returned.INVALID_POINT,
    BAD_SIGNATURE: Returned.BAD_SIGNATURE,
}
_CASES_OF_EACH_JOB = 4


class PackerChecks:
    def __init__(self, packer: Packer, top: Streams, random: Random) -> None:
        self._packer, self._top, self._random = packer, top, random
        self._on = top.folder.curves[0]
        self._m, self._n_bits = self._on.curve.m, self._on.curve.n.bit_length()
        self._field_bytes = (self._m + 7) // 8

    def findings(self, results: Sequence[Case]) -> Iterator[Finding]:
        planned = []
        for operation in self._top.folder.operations:
            planned += [case for case in results if case.request.operation == operation][
                :_CASES_OF_EACH_JOB
            ]
        try:
            yield from self._whole_jobs(planned)
        except Mismatch as mismatch:
            yield "whole jobs", str(mismatch)
        yield from self._refusals()

    def _octets(self, request: Request) -> list[bytes]:
        entropy, k = (
            self._random.randbytes(self._field_bytes),
            request.k.to_bytes(self._field_bytes),
        )
        point = sec1.encode_point(request.point, self._m)
        if request.operation in (MULTIPLY, BASE):
            return [k, point, entropy] if request.operation == MULTIPLY else [k, entropy]
        if request.operation == DSTU_VERIFY:
            halves = (half.to_bytes(self._field_bytes, "little") for half in request.point2)
            return [point, k[::-1], b"".join(halves)]
        # Bits follow e, which the driver must cut off.
        size = (self._n_bits + 7) // 8
        digest = (request.k << 8 * size - self._n_bits).to_bytes(size) + b"\xff"
        return [point, digest, b"".join(half.to_bytes(size) for half in request.point2)]

    def _whole_jobs(self, planned: Sequence[Case]) -> Iterator[Finding]:
        packets = []
        for tag, case in enumerate(planned, 0xFF00):
            call = case.request.operation.label.lower()
            returned, packet = self._packer.pack(call, tag, *self._octets(case.request))
            if returned != Returned.OK:
                raise Mismatch(f"pack_{call} gave the code {returned}")
            packets.append(packet)
        answers = self._top.exchange(packets, patience(self._on, None))
        for tag, (case, answer) in enumerate(zip(planned, answers, strict=True), 0xFF00):
            operation, point = case.request.operation, b""
            if case.point and LAYOUTS[operation].results:
                point = sec1.encode_point(case.point, self._m)
            found = answer and self._packer.unpack(answer.words)
            is_right = found == (_RETURNED[case.status], tag, operation.code, point)
            yield case.title, None if is_right else f"it unpacked {found}"

    def _refusals(self) -> Iterator[Finding]:
        entropy, base = bytes(self._field_bytes), sec1.encode_point(self._on.domain.base, self._m)
        wide = (1 << self._m).to_bytes(self._field_bytes + 1)
        refused = {
            "a scalar that is too wide": (Returned.BAD_ARGUMENT, wide, base, entropy),
            "a point that is cut short": (Returned.INVALID_POINT, b"\1", base[:-1], entropy),
        }
        if self._top.folder.options.get("randomize"):
            refused["no entropy"] = (Returned.NO_ENTROPY, b"\1", base, None)  # type: ignore[assignment]
        for title, (wanted, *inputs) in refused.items():
            found = self._packer.pack(MULTIPLY.name, 1, *inputs)
            yield title, None if found == (wanted, []) else f"pack_multiply gave {found}"
        answers = {
            "an answer that is cut short": (Returned.FAULT, [Header(MULTIPLY.code, 0, 7).word, 1]),
            "a refusal": (Returned.REFUSED, [Header(0x80, 5, 7).word]),
        }
        for title, (wanted, words) in answers.items():
            unpacked = self._packer.unpack(words)
            is_right = (unpacked.returned, unpacked.tag) == (wanted, 7) and not unpacked.output
            yield title, None if is_right else f"it unpacked {unpacked}"
