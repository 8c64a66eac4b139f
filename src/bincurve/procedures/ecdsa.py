"""ECDSA (SEC 1, section 4.1). e is the digest as a number, cut to the length of n."""

from bincurve.procedures.builder import Builder, Element, Key, Number, Point


def sign(core: Builder, key: Key, e: Number, nonce: Number) -> tuple[Number, Number]:
    """The nonce is from 1 to n - 1. If it gives no signature, the status is `fault`."""
    core.require_sound_curve()
    r = core.publish(core.multiple(nonce, core.base_point).x.as_number().mod_n())
    w = core.one / nonce
    first, second = key.times(r * w)
    s = core.publish(core.add_reduced(e * w + first, second))
    for half in (r, s):
        core.fail_unless(core.is_nonzero(half), "fault")
    return r, s


def verify(core: Builder, e: Number, x: Element, y: Element, r: Number, s: Number) -> tuple[()]:
    core.require_sound_curve()
    core.validate(key := Point(x, y))
    for half in (r, s):
        core.fail_unless(core.is_in_range(half), "bad-signature")
    w = core.one / s
    x_of_sum, is_finite = core.x_of_sum(e * w, r * w, key)
    core.fail_unless(is_finite, "bad-signature")
    core.fail_if(core.differ(x_of_sum.as_number().mod_n(), r), "bad-signature")
    return ()
