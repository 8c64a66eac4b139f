"""The folder's own testbench, with answers from the affine reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from bincurve.algebra import derivation
from bincurve.algebra.domain import Domain
from bincurve.algebra.protocols import Protocols
from bincurve.emit.spec import Spec
from bincurve.formats.manifest import default_max_cycles
from bincurve.hdl import verilog
from bincurve.interface import keys
from bincurve.interface import registers as regmap
from bincurve.interface.answers import Operands
from bincurve.interface.buses import BUSES
from bincurve.interface.operations import MULTIPLY, MULTIPLY_X, Kind, Operation
from bincurve.interface.packets import LAYOUTS, Header, as_words, job_packet
from bincurve.interface.ports import STATUSES

# Event-driven simulators are slow, so `multiply`, which takes longest, runs only its first few.
_MULTIPLICATIONS = 5


@dataclass(frozen=True)
class Vector:
    title: str
    operation: Operation
    latency: int
    inputs: list[int]  # in the order of the core's operand ports
    status: int
    result: list[int]


@dataclass(frozen=True)
class DerivedKey:
    """For ECDSA, on the first curve."""

    digest: int  # of its label
    public: tuple[int, int]
    secret: int = keys.SIMULATED_SECRET
    uses: int = int(keys.Use.ECDSA)


def _derived_key(spec: Spec) -> DerivedKey:
    curve = spec.curves[0]
    digest = derivation.label_digest(curve, b"testbench")
    d = derivation.slot_key(curve, DerivedKey.secret, DerivedKey.uses, digest)
    return DerivedKey(digest, Protocols(Domain.of(curve)).times_base(d))


def _jobs_on_a_key(spec: Spec, ports: Sequence[str]) -> Iterator[Vector]:
    derived = _derived_key(spec)
    for job, result in ((keys.DERIVE, (0, 0)), (keys.PUBLIC_KEY, derived.public)):
        inputs = [derived.digest if port == "x_i" else 0 for port in ports]
        yield Vector(job.name, job, spec.core.key_latencies[job][0], inputs, 0, list(result))


def testbench(spec: Spec) -> str:
    if spec.interface.has_streams:
        return _for_streams(spec)
    operands = [port for port in Operands().by_port() if port in spec.port_names]
    return verilog.render(
        __package__,
        "bus_testbench.sv" if spec.bus else "core_testbench.sv",
        spec=spec,
        name=spec.name,
        regmap=regmap,
        keys=keys,
        derived=_derived_key(spec) if spec.interface.key_slots else None,
        bus=BUSES[spec.bus] if spec.bus else None,
        operands=[port.removesuffix("_i") for port in operands],
        vectors=[list(_vectors(spec, index, operands)) for index in range(len(spec.curves))],
    )


def _for_streams(spec: Spec) -> str:
    """Each job has its number for a tag."""
    ports, exchanges = list(Operands().by_port()), []
    on_a_key = _jobs_on_a_key(spec, ports) if spec.interface.key_slots else ()
    for tag, vector in enumerate([*_vectors(spec, 0, ports), *on_a_key]):
        operation, by_port = vector.operation, dict(zip(ports, vector.inputs, strict=True))
        by_port["entropy_i"] = by_port["k_i"] ^ by_port["y_i"]
        by_port["uses"] = DerivedKey.uses
        results = vector.result[: len(LAYOUTS[operation].results)] if vector.status == 0 else []
        answer = [Header(operation.code, vector.status, tag).word, *as_words(results, spec.m)]
        exchanges.append((vector, job_packet(operation, tag, by_port, spec.m), answer))

    def packed(words: Sequence[int]) -> int:
        return sum(word << 32 * index for index, word in enumerate(words))

    return verilog.render(
        __package__,
        "stream_testbench.sv",
        spec=spec,
        name=spec.name,
        exchanges=exchanges,
        secret=DerivedKey.secret,
        packed=packed,
        most_words=max(len(job) for _, job, _ in exchanges),
    )


def _vectors(spec: Spec, index: int, ports: Sequence[str]) -> Iterator[Vector]:
    domain, conversion = Domain.of(spec.curves[index]), spec.request.conversions[index]
    convert = conversion.to_ports if conversion else int
    for operation, latencies in spec.core.latencies.items():
        latency = latencies[index] or default_max_cycles(spec.m)
        meant = MULTIPLY_X if spec.core.extras.x_only else operation
        cases = meant.edge_cases(domain, Random(domain.m))
        for title, given in islice(cases, _MULTIPLICATIONS if operation == MULTIPLY else None):
            answer, inputs = meant.answer(domain, given), operation.at_ports(given, convert)
            result = list(answer.point or (0, 0))
            yield Vector(
                f"{operation.name}, {title}",
                operation,
                latency,
                [inputs[port] for port in ports],
                STATUSES.index(answer.status),
                list(map(convert, result)) if operation.result is Kind.COORDINATE else result,
            )
