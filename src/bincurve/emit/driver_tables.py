"""The numbers of each curve, as members of the driver's `curve_table`."""

from collections.abc import Iterable
from math import ceil

from bincurve.algebra import derivation
from bincurve.algebra.basis import POLYNOMIAL, in_basis
from bincurve.algebra.domain import Domain
from bincurve.algebra.linear import LinearMap
from bincurve.emit.spec import Spec
from bincurve.formats import sec1
from bincurve.formats.manifest import default_max_cycles

_LIMB_BITS, _SPARE_BITS = 30, 15  # as in bincurve_private.h


def _array(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def _split(value: int, bits: int, count: int) -> str:
    return _array(f"0x{(value >> bits * i) % (1 << bits):08x}u" for i in range(count))


class Tables:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self.matrices: dict[tuple[int, ...], str] = {}  # the name of each, by its columns
        self.most_taps = 0
        self.curves = [self._members(index) for index in range(len(spec.curves))]

    def element(self, value: int) -> str:
        return _split(value, 32, ceil(self._spec.m / 32))

    def base_point(self) -> list[str]:
        """The octets of the first curve's G."""
        curve = self._spec.curves[0]
        return [f"0x{octet:02x}" for octet in sec1.encode_point(curve._base_point, curve.m)]

    def constants(self) -> list[list[str]]:
        """By curve, the words for each window of its constants."""
        words = self._spec.interface.constant_words
        return [
            [_split(value, 32, words).strip("{}") for value in of_curve.values()]
            for of_curve in self._spec.interface.constants
        ]

    def _matrix(self, linear: LinearMap) -> str:
        return self.matrices.setdefault(linear.columns, f"matrix{len(self.matrices)}")

    def _members(self, index: int) -> dict[str, object]:
        """Those that are left out are zero or null."""
        spec, curve = self._spec, self._spec.curves[index]
        domain, (software, moved) = Domain.of(curve), in_basis(curve, POLYNOMIAL)
        field, (m, *taps) = Domain.of(software).field, software.poly or ()
        self.most_taps = max(self.most_taps, len(taps))
        by_operation = {**spec.core.latencies, **spec.core.key_latencies}
        latencies = [each[index] or default_max_cycles(m) for each in by_operation.values()]
        members: dict[str, object] = {
            "m": m,
            "n_bits": curve.n.bit_length(),
            # A poll takes at least one cycle of the core's clock.
            "timeout": f"{2 * max(latencies) + 1000}u",
            "suits_protocols": int(domain.suits_protocols),
            "fingerprint": _array(f"0x{octet:02x}" for octet in derivation.fingerprint(curve)),
            "candidate_bits": derivation.candidate_bits(curve.n),
            "trace_of_a": domain.field.trace(curve.a),
            "taps": _array(map(str, taps)),
            "tap_count": len(taps),
            "folds": ceil(32 / (m - taps[0])),
        }
        elements = {
            "gx": curve.gx,
            "gy": curve.gy,
            "n": 0 if curve.n >> m else curve.n,
            "h": curve.h,
            "last_multiple": ((1 << m) - 1) // curve.n * curve.n,
            "n_widened": curve.n << m >> curve.n.bit_length(),
            "trace_mask": domain.field.trace_mask,
            "a": software.a,
            "b": software.b,
            "root_b": field.sqrt(software.b),
            "trace_one": field.element_of_trace_one,
        }
        members |= {member: self.element(value) for member, value in elements.items()}
        for place, conversion in (("ports", spec.request.conversions[index]), ("software", moved)):
            if conversion:
                members[f"to_{place}"] = self._matrix(conversion.to_ports)
                members[f"from_{place}"] = self._matrix(conversion.from_ports)
        if spec.interface.constants:
            members["constants"] = f"constants{index}"
        return members | self._for_residues(curve.n)

    def _for_residues(self, n: int) -> dict[str, object]:
        limbs = ceil((self._spec.m + _SPARE_BITS) / _LIMB_BITS)
        bound = _LIMB_BITS * limbs - 2
        return {
            "big": _split((3 << bound - 2) // n * n, _LIMB_BITS, limbs),
            "n_at_top": _split(n << bound + 1 - n.bit_length(), _LIMB_BITS, limbs),
            # Wuille's bound, for delta = 1/2 at the start. The driver checks that it sufficed.
            "divsteps": (45907 * n.bit_length() + 30179) // 19929,
        }
