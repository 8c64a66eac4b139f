"""Which ports a core has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bincurve.interface.operations import CODE_BITS, Operation
from bincurve.interface.ports import TEST_ENABLE, Port


@dataclass(frozen=True)
class Extras:
    """What a back end's options add."""

    entropy: bool = False
    jacobian: bool = False
    program_address_bits: int = 0
    is_tag: bool = False  # it copies no input, and has clock gates
    x_only: bool = False


def core_ports(
    m: int, curve_count: int, operations: Sequence[Operation], extras: Extras
) -> Iterator[Port]:
    yield Port("clk_i", 1, "clock, rising edge")
    yield Port("rst_i", 1, "synchronous reset, active high; one cycle suffices, at any moment")
    yield Port("in_valid_i", 1, "a request is offered; hold it until `in_ready_o` is high")
    when = "it comes with the result" if extras.is_tag else "it waits for `in_valid_i`"
    yield Port("in_ready_o", 1, f"the request is taken; {when}")
    if len(operations) > 1:
        yield Port("op_i", CODE_BITS, "the operation; a code that the core lacks gives status 2")
    if curve_count > 1:
        meaning = "the curve; an unused value, or an operand too wide for it, gives status 2"
        yield Port("curve_i", (curve_count - 1).bit_length(), meaning)
    yield Port("k_i", m, "the scalar, of any value")
    yield Port("x_i", m, "x of the point P")
    if not extras.x_only:
        yield Port("y_i", m, "y of the point P")
    if any("x2_i" in operation.inputs for operation in operations):
        yield Port("x2_i", m, "x of the second point, P2")
        yield Port("y2_i", m, "y of P2")
    if extras.entropy:
        yield Port("entropy_i", m, "fresh random bits with each request; any value is safe")
    yield Port("out_valid_o", 1, "a result is offered, and held until `out_ready_i` is high")
    yield Port("out_ready_i", 1, "the result is taken")
    yield Port("x_o", m, "x of the result; zero unless a result with status 0 is offered")
    if not extras.x_only:
        yield Port("y_o", m, "y of the result; likewise")
    if extras.jacobian:
        yield Port("z_o", m, "the result is Jacobian: kP = (x_o / z_o^2, y_o / z_o^3)")
    yield Port("status_o", 3, "0 ok, 1 infinity, 2 invalid input, 3 fault detected")
    if extras.is_tag:
        yield Port(TEST_ENABLE.name, 1, "opens every clock gate, for scan; tie it low in use")
    if extras.program_address_bits:
        yield Port("program_write_i", 1, "stores a word of the program; use it only while idle")
        yield Port("program_address_i", extras.program_address_bits, "that word's address")
        yield Port("program_data_i", 16, "the word")
