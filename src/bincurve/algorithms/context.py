"""What an algorithm is told by the back end that asks for it."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from importlib import import_module

from bincurve.algebra.chains import LinkCost
from bincurve.algebra.domain import Domain
from bincurve.interface.operations import Operation
from bincurve.ir.algorithm import Algorithm, ResidueCall
from bincurve.ir.graph import Graph, ParametricGraph


class Method(Enum):
    """Of multiplying a point."""

    LADDER = auto()
    DOUBLE_AND_ADD = auto()
    TAU = auto()


@dataclass(frozen=True)
class Context:
    domain: Domain
    link_cost: LinkCost  # the cycles for x^(2^link) y, by which addition chains are chosen
    check_result: bool = False
    randomize: bool = False
    method: Method = Method.LADDER
    one_addend: bool = False  # no sum in a ladder round adds two stored values
    mixed_addition: bool = True  # double-and-add knows that P is affine
    affine_result: bool = True
    unrolls: bool = False  # rounds that take digits are written out, one after the other
    in_place: bool = False  # every step on a point leaves it in the loop's variables
    sums_cost_a_product: bool = False  # unless one of the terms is a product
    table_points: int = 128  # the most, for the comb
    recoder_steps: int = 4  # of the tau-adic expansion, in each cycle
    parametric: bool = False  # the curve is loaded at run time, and `domain` is one of its kind

    def new_graph(self) -> Graph:
        return (ParametricGraph if self.parametric else Graph)(self.domain.field)


def algorithm_for(operation: Operation, context: Context) -> Algorithm | ResidueCall:
    """Raises Unsupported if this curve cannot have the operation."""
    module, _, function = operation.algorithm.partition(".")
    algorithm = getattr(import_module(f"{__package__}.{module}"), function)(context)
    assert isinstance(algorithm, Algorithm | ResidueCall)
    if context.check_result and isinstance(algorithm, Algorithm):
        # One with no test of its own still has its results checksummed.
        return replace(algorithm, status={"fault": (), **algorithm.status})
    return algorithm
