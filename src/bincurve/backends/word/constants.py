"""The numbers by which software gives the word processor a curve."""

from bincurve.algebra.domain import Domain
from bincurve.algebra.polynomial import PolynomialField, carryless_product
from bincurve.backends.programmed.machine import parity_factor
from bincurve.backends.programmed.routines import chain_masks
from bincurve.backends.word.program import ProgramStore
from bincurve.backends.word.shape import Scan
from bincurve.interface.registers import CONSTANT_WINDOWS, SHAPE_WINDOW, WINDOW_WORDS


def _inverse_in_a_word(modulus: int, width: int) -> int:
    inverse = 1
    for bit in range(1, width):
        inverse |= carryless_product(modulus, inverse) & 1 << bit
    return inverse


def constants(domain: Domain, store: ProgramStore, variants: int) -> dict[int, int]:
    """By the offset of each one's window. `variants` has a bit for each that the curve wants."""
    scan = Scan(domain.field, store.machine.shape)
    field, m, width = domain.field, domain.m, scan.shape.width
    assert isinstance(field, PolynomialField)
    r = field.reduce(1 << scan.words * width)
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
        "trace": parity_factor(field, field.trace_mask),
        "lowest bit": parity_factor(field, domain.lowest_bit),
        "n": domain.n % (1 << m),
        "gx": domain.base[0],
        "gy": domain.base[1],
        "h": domain.h,
    }
    slots = store.constant_slots
    by_offset = {4 * WINDOW_WORDS * slot: values[name] for name, slot in slots.items()}
    by_offset[SHAPE_WINDOW] = scan.shape_word(variants, len(store.compiler.variants))
    return {offset: by_offset[offset] for offset in CONSTANT_WINDOWS if offset in by_offset}
