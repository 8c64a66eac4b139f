"""Multiples of a stored key: its public key, and cofactor Diffie-Hellman (SEC 1, section 3.3.2)."""

from bincurve.algorithms import addition
from bincurve.algorithms.context import Context
from bincurve.ir.algorithm import Algorithm
from bincurve.procedures.builder import Builder, Element, Key, Number, Point


def _multiple(core: Builder, key: Key, factor: Number, point: Point) -> Point:
    """Each share of the scalar has a ladder of its own, so no ladder walks the key's bits."""
    first, second = (core.multiple(share, point) for share in key.times(factor))
    x, y = core.call(
        addition.add, publishes_status=True, x=first.x, y=first.y, x2=second.x, y2=second.y
    )
    return Point(core.publish(x), core.publish(y))


def shared_secret(core: Builder, key: Key, x: Element, y: Element) -> tuple[Element]:
    core.require_sound_curve()
    core.validate(peer := Point(x, y))
    return (_multiple(core, key, core.cofactor.mod_n(), peer).x,)


def _negated_y(context: Context) -> Algorithm:
    """The y of -P, or of P if `negates` is zero."""
    graph = context.new_graph()
    x, y, negates = map(graph.input, ("x", "y", "negates"))
    with graph.routine("negation"):
        result = graph.choose("keeps_sign", y, x + y)
    return Algorithm(graph, {"y": result}, {"keeps_sign": negates}, {})


def public_key(core: Builder, key: Key, negates: Element) -> tuple[Element, Element]:
    core.require_sound_curve()
    x, y = _multiple(core, key, core.one, core.base_point)
    (signed_y,) = core.call(_negated_y, x=x, y=y, negates=negates)
    return x, signed_y
