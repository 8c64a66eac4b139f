"""ECDSA (SEC 1, section 4.1). e is the digest as a number, cut to the length of n."""

from bincurve.procedures.builder import Builder, Element, Number, Point


def sign(core: Builder, d: Number, nonce: Number, e: Number) -> tuple[Number, Number]:
    """The status is `invalid` if this key, or this nonce, gives no signature."""
    core.require_sound_curve()
    for secret in (d, nonce):
        core.fail_unless(core.publish(core.is_in_range(secret)), "invalid")
    r = core.publish(core.multiple(nonce, core.base_point).x.as_number().mod_n())
    s = core.publish((e + r * d) / nonce)
    for half in (r, s):
        core.fail_unless(core.is_nonzero(half), "invalid")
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
