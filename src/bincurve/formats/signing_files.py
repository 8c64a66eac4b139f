"""Public keys and signatures, in the forms that OpenSSL and DSTU 4145's tools read."""

from asn1crypto import core, pem
from asn1crypto.parser import emit

from bincurve.algebra.affine import Point
from bincurve.algebra.curve import Curve
from bincurve.errors import BadInput
from bincurve.formats import asn1, sec1

_EC_PUBLIC_KEY = "1.2.840.10045.2.1"
_DSTU_ARC = "1.2.804.2.1.1.1.1.3.1."
_UNIVERSAL, _CONSTRUCTED, _SEQUENCE = 0, 1, 16


def is_dstu(curve: Curve) -> bool:
    return (curve.oid or "").startswith(_DSTU_ARC)


def _sequence(*parts: bytes) -> bytes:
    return bytes(emit(_UNIVERSAL, _CONSTRUCTED, _SEQUENCE, b"".join(parts)))


def _oid(dotted: str) -> bytes:
    return bytes(core.ObjectIdentifier(dotted).dump())


def octet_string(octets: bytes) -> bytes:
    return bytes(core.OctetString(octets).dump())


def _as_pem(algorithm: bytes, key: bytes) -> bytes:
    return bytes(pem.armor("PUBLIC KEY", _sequence(algorithm, core.OctetBitString(key).dump())))


def public_key(curve: Curve, point: Point) -> bytes:
    """X.509's SubjectPublicKeyInfo. A curve with no OID is spelled out."""
    parameters = _oid(curve.oid) if curve.oid else _spelled_out(curve)
    return _as_pem(_sequence(_oid(_EC_PUBLIC_KEY), parameters), sec1.encode_point(point, curve.m))


def dstu_public_key(curve: Curve, compressed: bytes) -> bytes:
    """In the little-endian form of certificates. A curve's OID begins with its algorithm's."""
    assert curve.oid
    algorithm = _DSTU_ARC + curve.oid.removeprefix(_DSTU_ARC).partition(".")[0]
    return _as_pem(_sequence(_oid(algorithm), _sequence(_oid(curve.oid))), octet_string(compressed))


def _spelled_out(curve: Curve) -> bytes:
    def integers(*values: int) -> list[bytes]:
        return [core.Integer(value).dump() for value in values]

    if not curve.poly or len(curve.poly) not in (3, 5):
        raise BadInput(f"{curve} has no OID, and neither a trinomial nor a pentanomial to write")
    middle, size = integers(*sorted(curve.poly[1:-1])), (curve.m + 7) // 8
    basis = [_oid("1.2.840.10045.1.2.3.2"), *middle]
    if len(middle) > 1:
        basis = [_oid("1.2.840.10045.1.2.3.3"), _sequence(*middle)]
    return _sequence(
        *integers(1),
        _sequence(_oid("1.2.840.10045.1.2"), _sequence(*integers(curve.m), *basis)),
        _sequence(*(octet_string(value.to_bytes(size)) for value in (curve.a, curve.b))),
        octet_string(sec1.encode_point((curve.gx, curve.gy), curve.m)),
        *integers(curve.n, curve.h),
    )


def dstu_signature_in(data: bytes) -> bytes:
    """The contents of the OCTET STRING that a certificate has."""
    try:
        return bytes(core.OctetString.load(data, strict=True).native)
    except (ValueError, TypeError) as error:
        raise BadInput("a DSTU 4145 signature must be an OCTET STRING, in DER") from error


def is_signature(data: bytes) -> bool:
    """Of either scheme, by its shape. A private key in DER has more parts."""
    try:
        node = asn1.parse(data)
        return node.tag == asn1.OCTETS or node.has_shape(asn1.INTEGER, asn1.INTEGER)
    except asn1.Malformed:
        return False
