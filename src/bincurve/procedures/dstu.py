"""DSTU 4145-2002. t is the digest as an element of the field, and the public key is -dG."""

from bincurve.algorithms.context import Context
from bincurve.ir.algorithm import Algorithm
from bincurve.procedures.builder import Builder, Element, Key, Number, Point


def _times_digest(context: Context) -> Algorithm:
    """The kernel for tx, where a t of zero counts as 1."""
    graph = context.new_graph()
    t, x = graph.input("t"), graph.input("x")
    with graph.routine("digest times x"):
        product = graph.choose("t_zero", x, t * x)
    return Algorithm(graph, {"x": product}, {"t_zero": t}, {})


def _r_of(core: Builder, t: Element, x: Element) -> Number:
    (product,) = core.call(_times_digest, t=t, x=x)
    return core.low_bits(product.as_number())


def sign(core: Builder, key: Key, t: Element, nonce: Number) -> tuple[Number, Number]:
    """The nonce is from 1 to n - 1. If it gives no signature, the status is `fault`."""
    core.require_sound_curve()
    r = core.publish(_r_of(core, t, core.multiple(nonce, core.base_point).x))
    first, second = key.times(r)
    # The nonce goes in between, so that the two shares are never added alone.
    s = core.publish(core.add_reduced(core.add_reduced(first, nonce), second))
    for half in (r, s):
        core.fail_unless(core.is_nonzero(half), "fault")
    return r, s


def verify(core: Builder, t: Element, x: Element, y: Element, r: Number, s: Number) -> tuple[()]:
    core.require_sound_curve()
    core.validate(key := Point(x, y))
    for half in (r, s):
        core.fail_unless(core.is_in_range(half), "bad-signature")
    x_of_sum, is_finite = core.x_of_sum(s, r, key)
    core.fail_unless(is_finite, "bad-signature")
    core.fail_if(core.differ(_r_of(core, t, x_of_sum), r), "bad-signature")
    return ()
