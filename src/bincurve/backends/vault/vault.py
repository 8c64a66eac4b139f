"""One vault's sizes, and its instance in a generated module."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, log2

from bincurve.algebra import derivation
from bincurve.algebra.curve import Curve
from bincurve.backends.protocol import CoreRequest
from bincurve.errors import BadInput, Unsupported
from bincurve.hdl import rom
from bincurve.hdl.fault_checks import with_parity
from bincurve.hdl.module import Module, joined
from bincurve.hdl.verilog import bits
from bincurve.interface.packets import words_in

MOST_CURVES = 8
_FAILURE_BITS = 48  # once in 2^48 signatures, no candidate for the nonce is in range
_TABLE = """\
The built-in curves, a cycle after their address, which is a curve, a row and a word. Row 0 is \
the curve's fingerprint, for the hash. Each word has a bit for odd parity."""


def check_request(request: CoreRequest) -> None:
    for option in ("check-result", "wipe", "randomize"):
        if not request.options[option]:
            raise BadInput(f"key slots need all three protections, but {option} is off")
    if len(request.curves) > MOST_CURVES:
        raise BadInput(f"with key slots the curves are built in, and at most {MOST_CURVES} fit")
    for curve, domain in zip(request.curves, request.domains, strict=True):
        if not domain.suits_protocols:
            raise Unsupported(
                f"{curve} cannot have key slots: its n is not an odd prime below 2^m that "
                "does not divide h"
            )
        if domain.is_in_another_basis:
            raise Unsupported(f"{curve} cannot have key slots, since it is in a normal basis")


def candidates(curve: Curve) -> int:
    """For each nonce. Their number is fixed, so that a signature has one latency."""
    size = 1 << derivation.candidate_bits(curve.n)
    refused = size - min(size, curve.n) + 1
    return ceil(_FAILURE_BITS / (log2(size) - log2(refused)))


@dataclass(frozen=True)
class Vault:
    slots: int
    curves: Sequence[Curve]
    width: int  # of a word in the machine's RAM
    lanes: int
    index_bits: int
    window_words: int
    # By curve: the table's rows from 1 on, each with its name. One of them is "n".
    rows: Sequence[Sequence[tuple[str, int]]]
    constants_at: Sequence[int] = ()  # by row, if the machine gets them

    @property
    def slot_bits(self) -> int:
        return bits(self.slots)

    @property
    def curve_bits(self) -> int:
        return bits(len(self.curves))

    def number_words(self, curve: Curve) -> int:
        return 32 * words_in(curve.m) // self.width

    def table(self, fabric: str) -> Module:
        row_bits, words = bits(1 + len(self.rows[0])), []
        for curve, rows in zip(self.curves, self.rows, strict=True):
            header = int.from_bytes(b"\0" + derivation.fingerprint(curve), "little")
            named = dict(enumerate([("fingerprint", header), *rows]))
            for row in range(1 << row_bits):
                name, value = named.get(row, ("", 0))
                for index in range(1 << self.index_bits):
                    word = (value >> self.width * index) % (1 << self.width)
                    labels = [f"curve {self.curves.index(curve)}, {name}"] if name else []
                    note = labels if index == 0 else []
                    words.append(rom.RomWord(with_parity(word, self.width), "", note))
        return rom.store(
            _TABLE,
            words,
            with_parity(0, self.width),
            sizes=(bits(len(words)), self.width + 1),
            for_fpga=fabric != "gates" and bool(self.constants_at),
            name="curves",
            holds="constant",
        )

    def add_to(
        self, module: Module, table: Module, places: Mapping[str, int], **connections: str
    ) -> None:
        """It declares a signal `vault_...` for each output. The module must have `secret_i`."""
        flags = ("busy", "done", "is_refused", "is_invalid", "lacks_nonce", "write")
        outputs = dict.fromkeys(flags, 1) | {"job": 3, "place": 6, "row": 4}
        outputs |= {"index": self.index_bits, "word": self.width}
        wired = {f"{name}_o": module.signal(f"vault_{name}", w) for name, w in outputs.items()}

        row_bits = bits(1 + len(self.rows[0]))
        address = [f"vault_row[{row_bits - 1}:0]", "vault_index"]
        if row_bits < 4:
            module.signal("row", value=f"^vault_row[3:{row_bits}]", used=False)
        if len(self.curves) > 1:
            address.insert(0, connections["curve_i"])
        module.instantiate(table, "u_curves", address_i=joined(*address))

        parameters = self._parameters() | {f"{name}_AT": f"6'd{at}" for name, at in places.items()}
        ports = {"constant_i": "constant", **connections, **wired}
        module.instance("vault", "u_vault", parameters, "clk_i", "secret_i", **ports)

    def _parameters(self) -> dict[str, object]:
        def by_curve(values: Sequence[int]) -> str:
            padded = [*values, *[values[-1]] * ((1 << self.curve_bits) - len(values))]
            return joined(*(f"16'd{value}" for value in reversed(padded)))

        curves, row_names = self.curves, [name for name, _ in self.rows[0]]
        parameters: dict[str, object] = {
            "W": self.width,
            "LANES": self.lanes,
            "INDEX_BITS": self.index_bits,
            "WINDOW_WORDS": self.window_words,
            "SLOTS": self.slots,
            "SLOT_BITS": self.slot_bits,
            "CURVE_BITS": self.curve_bits,
            "M": by_curve([curve.m for curve in curves]),
            "LAST_WORD": by_curve([self.number_words(curve) - 1 for curve in curves]),
            "CANDIDATE_BITS": by_curve([derivation.candidate_bits(c.n) for c in curves]),
            "LAST_CANDIDATE": by_curve([candidates(curve) - 1 for curve in curves]),
            "DERIVED_BITS": by_curve([derivation.derived_bits(c.n) for c in curves]),
            "ROW_OF_N": f"4'd{1 + row_names.index('n')}",
        }
        if self.constants_at:
            places = [*self.constants_at, *[0] * (16 - len(self.constants_at))]
            parameters["CONSTANT_ROWS"] = len(self.constants_at)
            parameters["CONSTANTS_AT"] = joined(*(f"6'd{at}" for at in reversed(places)))
        return parameters
