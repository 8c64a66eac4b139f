"""What an algorithm is told by the back end that asks for it."""

from dataclasses import dataclass
from enum import Enum, auto

from bincurve.algebra.chains import LinkCost
from bincurve.algebra.domain import Domain
from bincurve.ir.graph import Graph, ParametricGraph


class Method(Enum):
    """Of multiplying a point."""

    LADDER = auto()
    DOUBLE_AND_ADD = auto()
    TAU = auto()


def _one_for_each_squaring(link: int) -> int:
    return link


@dataclass(frozen=True)
class Context:
    domain: Domain
    # The cycles for x^(2^link) y, by which addition chains are chosen. With None the chain is the
    # binary one, which keeps the fewest values.
    link_cost: LinkCost | None = _one_for_each_squaring
    check_result: bool = False
    randomize: bool = False
    method: Method = Method.LADDER
    one_addend: bool = False  # no sum in a ladder round adds two stored values
    carries_roots: bool = (
        False  # the ladder keeps each Z as its square root: operands square for free
    )
    mixed_addition: bool = True  # double-and-add knows that P is affine
    affine_result: bool = True
    unrolls: bool = False  # rounds that take digits are written out, one after the other
    in_place: bool = False  # every step on a point leaves it in the loop's variables
    sums_cost_a_product: bool = False  # unless one of the terms is a product
    table_points: int = 128  # the most, for the comb
    most_tables: int = 2  # of the comb, unless it unrolls: a datapath has inputs for each addition
    most_key_bits: int | None = None  # that the comb may read, with the zeros above the scalar
    recoder_steps: int = 4  # of the tau-adic expansion, in each cycle
    swaps_points: bool = False  # a ladder round begins by swapping its points, as addresses can
    has_no_adder: bool = False  # for integers, so k cannot be padded
    is_in_subgroup: bool = False  # the point of a multiplication is, and its scalar is below n
    parametric: bool = False  # the curve is loaded at run time, and `domain` is one of its kind

    def new_graph(self) -> Graph:
        return (ParametricGraph if self.parametric else Graph)(self.domain.field)
