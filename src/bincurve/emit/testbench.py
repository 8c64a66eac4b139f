"""The folder's own testbench, with answers from the affine reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from bincurve.algebra.domain import Domain
from bincurve.emit.spec import Spec
from bincurve.formats.manifest import default_max_cycles
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.answers import Operands
from bincurve.interface.buses import BUSES
from bincurve.interface.operations import MULTIPLY, Kind, Operation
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
        bus=BUSES[spec.bus] if spec.bus else None,
        operands=[port.removesuffix("_i") for port in operands],
        vectors=[list(_vectors(spec, index, operands)) for index in range(len(spec.curves))],
    )


def _for_streams(spec: Spec) -> str:
    """Each job has its number for a tag."""
    ports, exchanges = list(Operands().by_port()), []
    for tag, vector in enumerate(_vectors(spec, 0, ports)):
        operation, by_port = vector.operation, dict(zip(ports, vector.inputs, strict=True))
        by_port["entropy_i"] = by_port["k_i"] ^ by_port["y_i"]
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
        packed=packed,
        most_words=max(len(job) for _, job, _ in exchanges),
    )


def _vectors(spec: Spec, index: int, ports: Sequence[str]) -> Iterator[Vector]:
    domain, conversion = Domain.of(spec.curves[index]), spec.request.conversions[index]
    convert = conversion.to_ports if conversion else int
    for operation, latencies in spec.core.latencies.items():
        latency = latencies[index] or default_max_cycles(spec.m)
        cases = operation.edge_cases(domain, Random(domain.m))
        for title, given in islice(cases, _MULTIPLICATIONS if operation == MULTIPLY else None):
            answer, inputs = operation.answer(domain, given), operation.at_ports(given, convert)
            result = list(answer.point or (0, 0))
            yield Vector(
                f"{operation.name}, {title}",
                operation,
                latency,
                [inputs[port] for port in ports],
                STATUSES.index(answer.status),
                list(map(convert, result)) if operation.result is Kind.COORDINATE else result,
            )
