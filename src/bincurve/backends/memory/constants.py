"""The numbers by which software gives the word processor a curve."""

from bincurve.algebra.domain import Domain
from bincurve.algebra.linear import LinearMap
from bincurve.algebra.polynomial import carryless_product
from bincurve.backends.memory import isa
from bincurve.backends.memory.routines import chain_masks
from bincurve.backends.memory.shape import Scan


def _inverse_in_a_word(modulus: int, width: int) -> int:
    inverse = 1
    for bit in range(1, width):
        inverse |= carryless_product(modulus, inverse) & 1 << bit
    return inverse


def constants(domain: Domain, scan: Scan, variants: int) -> tuple[int, ...]:
    """One for each window of CONSTANTS."""
    field, m, width = scan.field, domain.m, scan.shape.width
    r = field.reduce(1 << scan.words * width)
    # Bit i of the image of g is bit 0 of g x^i.
    lowest_bits = sum((field.reduce(1 << n) & 1) << n for n in range(2 * m - 1))
    factor_for_mask = LinearMap([(lowest_bits >> j) % (1 << m) for j in range(m)]).inverse()
    products, increments = chain_masks(m)
    values = {
        "f": field.modulus,
        # Less 1, since the datapath adds its product to the word that it multiplies.
        "inverse of f": _inverse_in_a_word(field.modulus, width) ^ 1,
        "one": 1,
        "R^2": field.square(r),
        "chain products": products,
        "chain increments": increments,
        "c": field.mul(field.frobenius(domain.group.b, -2), r),
        "sqrt_a": field.mul(field.sqrt(domain.group.a), r),
        "trace": factor_for_mask(field.trace_mask),
        "lowest bit": factor_for_mask(domain.lowest_bit),
        "n": domain.n % (1 << m),
    }
    return *(values[name] for name in isa.CONSTANTS), scan.shape_word(variants)
