"""A curve as ANSI X9.62 and SEC 1 give it in DER: by its OID, or spelled out."""

import re

from asn1crypto.keys import NamedCurve

from bincurve.algebra import catalogue
from bincurve.algebra.affine import Group
from bincurve.algebra.curve import Curve
from bincurve.algebra.field import Field
from bincurve.algebra.normal import NormalField
from bincurve.algebra.polynomial import PolynomialField
from bincurve.errors import BadInput
from bincurve.formats.asn1 import INTEGER, OCTETS, OID, SEQUENCE, Malformed, Node
from bincurve.formats.sec1 import decode_point

ONLY_BINARY = "only binary curves, over GF(2^m), are supported"

_PRIME_NAME = re.compile(
    r"p\d{3}|secp\d{3}[rk]\d|prime\d{3}v\d|brainpool.*|sm2|(ed|x|curve)(25519|448)"
    r"|1\.2\.840\.10045\.3\.1\.\d|1\.2\.156\.10197\.1\.301|1\.3\.36\.3\.3\.2\.8\.1\.1\.\d+"
    r"|1\.3\.132\.0\.([6-9]|10|2[89]|3[0-5])|(wapwsgidmecidwtls|2\.23\.43\.1\.4\.)([6-9]|12)"
)
_BINARY_FIELD = "1.2.840.10045.1.2"
_NORMAL_BASIS = f"{_BINARY_FIELD}.3.1"
_POLYNOMIAL_BASES = (f"{_BINARY_FIELD}.3.2", f"{_BINARY_FIELD}.3.3")


def refuse_prime_curve(name: str) -> None:
    if _PRIME_NAME.fullmatch(catalogue.squeeze(name)):
        raise BadInput(f"{name} is a prime curve; {ONLY_BINARY}")


def is_parameters(node: Node) -> bool:
    spelled_out = node.has_shape(INTEGER, SEQUENCE, SEQUENCE, OCTETS, INTEGER, more=True)
    return node.tag == OID or spelled_out


def curve(parameters: Node) -> Curve:
    if not is_parameters(parameters):
        raise BadInput("its key names no curve")
    if parameters.tag == OID:
        return named_curve(parameters.oid)
    _, field_id, coefficients, base, order, *rest = parameters.children
    field = _field(field_id)
    a, b = (int.from_bytes(node.octets) for node in coefficients.children[:2])
    group = checked_group(field, a, b)
    cofactor = rest[0].integer if rest and rest[0].tag == INTEGER else None
    return spelled_out_curve(group, decode_point(base.octets, group), order.integer, cofactor)


def named_curve(oid: str) -> Curve:
    if found := catalogue.find(oid):
        return found
    name = NamedCurve.map(oid)
    refuse_prime_curve(name)
    raise BadInput(
        f"the curve {name} is not built in; if it is a binary curve, have OpenSSL write its "
        "numbers into the file with `-param_enc explicit`"
    )


def checked_group(field: Field, a: int, b: int) -> Group:
    if a not in field or b not in field:
        raise BadInput(f"a or b does not fit the field's {field.m} bits")
    return Group(field, a, b)


def spelled_out_curve(group: Group, base: tuple[int, int], n: int, h: int | None) -> Curve:
    """Under its name, if it is a built-in curve."""
    field = group.field
    if h is None:
        if n < 1 or n * n <= 16 << field.m:
            raise BadInput("it gives no cofactor, and n is too small to determine one")
        h = ((1 << field.m) + 1 + n // 2) // n
    poly = field.exponents if isinstance(field, PolynomialField) else None
    gnb_type = field.gnb_type if isinstance(field, NormalField) else None
    gx, gy = base
    catalogue.rows()  # so that a built-in curve is known, and not checked again
    return catalogue.recognise(
        Curve(poly=poly, gnb_type=gnb_type, m=field.m, a=group.a, b=group.b, gx=gx, gy=gy, n=n, h=h)
    )


def polynomial_field(m: Node, middle: Node) -> PolynomialField:
    """`middle` is one exponent, or a SEQUENCE of three."""
    exponents = [node.integer for node in middle.children or (middle,)]
    if any(abs(exponent) >> 32 for exponent in (m.integer, *exponents)):
        raise Malformed
    return PolynomialField.checked([m.integer, *exponents, 0])


def _field(field_id: Node) -> Field:
    kind, described = field_id.children
    if kind.oid != _BINARY_FIELD:
        raise BadInput(f"it holds a prime curve; {ONLY_BINARY}")
    m, basis, *middle = described.children
    if basis.oid == _NORMAL_BASIS:
        return NormalField.as_in_standards(m.integer)
    if basis.oid not in _POLYNOMIAL_BASES or not middle:
        raise BadInput("its field is given by no trinomial, pentanomial or Gaussian normal basis")
    return polynomial_field(m, middle[0])
