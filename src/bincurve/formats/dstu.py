"""DSTU 4145's parameters and compressed points, in either byte order."""

from typing import Literal, NamedTuple

from bincurve.algebra.affine import Group, Point
from bincurve.algebra.curve import Curve
from bincurve.algebra.field import Field
from bincurve.algebra.normal import NormalField
from bincurve.errors import BadInput
from bincurve.formats import x962
from bincurve.formats.asn1 import FIELD_0, OCTETS, OID, SEQUENCE, Node

ByteOrder = Literal["little", "big"]


class KeyForm(NamedTuple):
    """What the OID of a key's algorithm says of its numbers."""

    order: ByteOrder
    in_normal_basis: bool


_ARC = "1.2.804.2.1.1.1.1.3.1"
KEY_FORMS = {
    f"{_ARC}.1": KeyForm("little", in_normal_basis=False),
    f"{_ARC}.1.1.1": KeyForm("big", in_normal_basis=False),
    f"{_ARC}.2": KeyForm("little", in_normal_basis=True),
    f"{_ARC}.2.1.1": KeyForm("big", in_normal_basis=True),
}


def is_parameters(node: Node) -> bool:
    """A name or the numbers, and perhaps a cipher's table."""
    if node.has_shape(OID) or node.has_shape(OID, OCTETS):
        return node.children[0].oid.startswith(_ARC)
    if node.has_shape(SEQUENCE) or node.has_shape(SEQUENCE, OCTETS):
        numbers = node.children[0]
        return any(numbers.has_shape(tag, more=True) for tag in (FIELD_0, SEQUENCE))
    return False


def curve(parameters: Node, form: KeyForm) -> Curve:
    """Bouncy Castle gives a bare OID, or X9.62's form, in place of the standard's."""
    if x962.is_parameters(parameters):
        return x962.curve(parameters)
    described = parameters.children[0]
    if described.tag == OID:
        return x962.named_curve(described.oid)
    field_id, a, b, n, base = (node for node in described.children if node.tag != FIELD_0)
    m, *middle = field_id.children
    # Libraries that compute in a polynomial basis write their polynomial into either kind of file.
    field: Field
    if form.in_normal_basis:
        field = NormalField.as_in_standards(m.integer)
    elif middle:
        field = x962.polynomial_field(m, *middle)
    else:
        raise BadInput("its algorithm is DSTU 4145 in a polynomial basis, but it has no polynomial")
    if a.integer not in (0, 1):
        raise BadInput("a must be 0 or 1 in DSTU 4145's parameters")
    group = x962.checked_group(
        field, field.one if a.integer else 0, int.from_bytes(b.octets, form.order)
    )
    base_point = decompress(base.octets, group, form.order)
    return x962.spelled_out_curve(group, base_point, n.integer, None)


def curve_in_any_form(parameters: Node) -> Curve:
    """Bare parameters say neither their byte order nor their basis. Misread, they are no curve."""
    found, problems = set(), []
    for form in KEY_FORMS.values():
        try:
            found.add(curve(parameters, form))
        except BadInput as error:
            problems.append(error)
    if len(found) > 1:
        raise BadInput("it reads as a curve in several ways; give a key or a certificate")
    if not found:
        raise problems[0]
    return found.pop()


def decompress(data: bytes, group: Group, order: ByteOrder) -> Point:
    """The stored number is x, with the trace of y/x in place of its lowest bit."""
    field, stored = group.field, int.from_bytes(data, order)
    if stored not in field or field.m % 2 == 0:
        raise BadInput(f"not a DSTU 4145 point of a {field.m}-bit field")
    lowest_is_wrong = field.trace(stored) != field.trace(group.a)
    point = group.lift(stored ^ 1 if lowest_is_wrong else stored)
    if point is None:
        raise BadInput("the compressed point is invalid: no point of the curve has this x")
    x, y = point
    if x and field.trace(field.mul(y, field.inverse(x))) != stored & 1:
        return x, x ^ y
    return point
