"""One record for each operation.

Its ports, COMMAND code, manifest entry, datasheet row, testbench cases, `verify`'s cases and the
driver's constants all follow from it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random
from typing import NoReturn

from bincurve.algebra.domain import Domain
from bincurve.errors import BadInput, excerpt
from bincurve.interface import answers, signatures
from bincurve.interface.answers import Answer, Cases, Operands

CODE_BITS = 4
_KEY_CODES = range(18, 25)


class Kind(Enum):
    COORDINATE = auto()  # changes with the basis
    INTEGER = auto()
    BIT = auto()  # only bit 0 counts


def _depends_on_a_key(*_: object) -> NoReturn:
    raise TypeError("simulation/slot_model.py has the answers of the jobs on a key")


@dataclass(frozen=True)
class Operation:
    name: str
    code: int  # its value of op_i
    summary: str = field(compare=False)
    inputs: Mapping[str, Kind] = field(compare=False)  # by port; the others are ignored
    result: Kind | None = field(compare=False)  # a point, an integer on x_o, or only the status
    answer: Callable[[Domain, Operands], Answer] = field(default=_depends_on_a_key, compare=False)
    edge_cases: Callable[[Domain, Random], Cases] = field(default=_depends_on_a_key, compare=False)
    # One of these says how it is computed, as "module.function".
    algorithm: str = field(default="", compare=False)  # one kernel, in bincurve.algorithms
    procedure: str = field(default="", compare=False)  # in bincurve.procedures; it takes the inputs
    secrets: tuple[str, ...] = field(default=("k_i",), compare=False)  # those of the inputs

    @property
    def is_in_all(self) -> bool:
        """The protocols, whose codes do not fit `op_i`, must be asked for by name."""
        return self.code < 1 << CODE_BITS

    @property
    def is_on_a_key(self) -> bool:
        """One of the jobs of keys.py."""
        return self.code in _KEY_CODES

    @property
    def command(self) -> int:
        return self.code + 1

    @property
    def label(self) -> str:
        """For constants in RTL and C."""
        return self.name.upper().replace("-", "_")

    def random_operands(self, domain: Domain, random: Random) -> Operands:
        """Valid ones, with noise on the ports that it ignores."""

        def pair(port: str) -> tuple[int, int]:
            if self.inputs.get(port) is Kind.COORDINATE:
                return domain.group.random_point(random)
            return random.getrandbits(domain.m), random.getrandbits(domain.m)

        return Operands(random.getrandbits(domain.m), pair("x_i"), pair("x2_i"))

    def at_ports(self, given: Operands, convert: Callable[[int], int]) -> dict[str, int]:
        """By port, with each coordinate converted to the ports' basis."""
        return {
            port: convert(value) if self.inputs.get(port) is Kind.COORDINATE else value
            for port, value in given.by_port().items()
        }


_POINT = {"x_i": Kind.COORDINATE, "y_i": Kind.COORDINATE}
_POINT2 = {"x2_i": Kind.COORDINATE, "y2_i": Kind.COORDINATE}
_SIGNATURE = {"x2_i": Kind.INTEGER, "y2_i": Kind.INTEGER}

_RECORDS = (
    MULTIPLY := Operation(
        name="multiply",
        code=0,
        summary="kP; status 2 if P is off the curve",
        inputs={"k_i": Kind.INTEGER, **_POINT},
        result=Kind.COORDINATE,
        algorithm="multiplication.multiply",
        answer=answers.multiply,
        edge_cases=answers.multiply_cases,
    ),
    BASE := Operation(
        name="base",
        code=1,
        summary="kG, from a table",
        inputs={"k_i": Kind.INTEGER},
        result=Kind.COORDINATE,
        algorithm="comb.fixed_base",
        answer=answers.base,
        edge_cases=answers.base_cases,
    ),
    ADD := Operation(
        name="add",
        code=2,
        summary="P + P2; status 2 if either is off the curve",
        inputs=_POINT | _POINT2,
        result=Kind.COORDINATE,
        algorithm="addition.add",
        answer=answers.add,
        edge_cases=answers.add_cases,
    ),
    DECOMPRESS := Operation(
        name="decompress",
        code=3,
        summary="the point above x that bit 0 of k selects, as in SEC 1; status 2 if there is none",
        inputs={"k_i": Kind.BIT, "x_i": Kind.COORDINATE},
        result=Kind.COORDINATE,
        algorithm="decompression.decompress",
        answer=answers.decompress,
        edge_cases=answers.decompress_cases,
    ),
    VALIDATE := Operation(
        name="validate",
        code=4,
        summary="P if it is in the subgroup of G, and else status 2",
        inputs=_POINT,
        result=Kind.COORDINATE,
        algorithm="validation.validate",
        answer=answers.validate,
        edge_cases=answers.validate_cases,
    ),
    SCALAR_MAC := Operation(
        name="scalar-mac",
        code=5,
        summary="(k x + y) mod n, for any integers",
        inputs=dict.fromkeys(("k_i", "x_i", "y_i"), Kind.INTEGER),
        result=Kind.INTEGER,
        procedure="scalars.multiply_add",
        answer=answers.scalar_mac,
        edge_cases=answers.scalar_cases,
    ),
    SCALAR_DIVIDE := Operation(
        name="scalar-divide",
        code=6,
        summary="x / k mod n; status 2 if n divides k",
        inputs=dict.fromkeys(("k_i", "x_i"), Kind.INTEGER),
        result=Kind.INTEGER,
        procedure="scalars.divide",
        answer=answers.scalar_divide,
        edge_cases=answers.scalar_cases,
    ),
    ECDSA_VERIFY := Operation(
        name="ecdsa-verify",
        code=16,
        summary="status 4 unless (x2, y2) is the key P's ECDSA signature of the number k",
        inputs={"k_i": Kind.INTEGER, **_POINT, **_SIGNATURE},
        secrets=(),
        result=None,
        procedure="ecdsa.verify",
        answer=signatures.ecdsa_verify,
        edge_cases=signatures.ecdsa_cases,
    ),
    DSTU_VERIFY := Operation(
        name="dstu-verify",
        code=17,
        summary="status 4 unless (x2, y2) is the key P's DSTU 4145 signature of the element k",
        inputs={"k_i": Kind.COORDINATE, **_POINT, **_SIGNATURE},
        secrets=(),
        result=None,
        procedure="dstu.verify",
        answer=signatures.dstu_verify,
        edge_cases=signatures.dstu_cases,
    ),
)

# What `multiply` is on a core with `x-only`.
MULTIPLY_X = replace(
    MULTIPLY,
    summary="the x of kP; status 2 if no point of the curve has this x",
    inputs={"k_i": Kind.INTEGER, "x_i": Kind.COORDINATE},
    algorithm="x_only.multiply_x",
    answer=answers.multiply_x,
    edge_cases=answers.multiply_x_cases,
)

OPERATIONS = {operation.name: operation for operation in _RECORDS}


def operation(name: object) -> Operation:
    found = OPERATIONS.get(str(name).strip().lower().replace("_", "-"))
    if found is None:
        raise BadInput(f"there is no operation {excerpt(name)}; there are {', '.join(OPERATIONS)}")
    return found
