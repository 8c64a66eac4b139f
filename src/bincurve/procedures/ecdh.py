"""Cofactor Diffie-Hellman (SEC 1, section 3.3.2), with full validation of the peer's key."""

from bincurve.procedures.builder import Builder, Element, Number, Point


def shared_secret(core: Builder, d: Number, x: Element, y: Element) -> tuple[Element]:
    core.require_sound_curve()
    core.fail_unless(core.publish(core.is_in_range(d)), "invalid")
    core.validate(peer := Point(x, y))
    return (core.publish(core.multiple(core.cofactor * d, peer).x),)
