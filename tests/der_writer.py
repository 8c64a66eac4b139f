"""Writes the DER that OpenSSL cannot: DSTU 4145's files, and normal-basis parameters."""

import base64

from asn1crypto import core, parser

DSTU = "1.2.804.2.1.1.1.1.3.1"


def sequence(*parts):
    return parser.emit(0, 1, 16, b"".join(parts))


def tagged(number, *parts):
    return parser.emit(2, 1, number, b"".join(parts))


def integer(value):
    return core.Integer(value).dump()


def oid(dotted):
    return core.ObjectIdentifier(dotted).dump()


def octets(data):
    return core.OctetString(data).dump()


def bits(data):
    return core.OctetBitString(data).dump()


def pem(label, der):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(der).decode()}-----END {label}-----\n"


def element(value, curve, order="big"):
    return value.to_bytes((curve.m + 7) // 8, order)


def dstu_compressed(point, curve, order):
    field, (x, y) = curve._group.field, point
    return element(x & ~1 | field.trace(field.mul(y, field.inverse(x))), curve, order)


def dstu_parameters(curve, order, *, explicit):
    table = octets(bytes(range(64)))
    if not explicit:
        return sequence(oid(curve.oid), table)
    middle = [integer(exponent) for exponent in sorted((curve.poly or ())[1:-1])]
    field = sequence(integer(curve.m), *([sequence(*middle)] if len(middle) > 1 else middle))
    b, base = element(curve.b, curve, order), dstu_compressed(curve._base_point, curve, order)
    numbers = sequence(field, integer(int(curve.a != 0)), octets(b), integer(curve.n), octets(base))
    return sequence(numbers, table)


def dstu_algorithm(curve, order, *, explicit=False):
    name = f"{DSTU}.{1 if curve.poly else 2}{'.1.1' if order == 'big' else ''}"
    return sequence(oid(name), dstu_parameters(curve, order, explicit=explicit))


def dstu_private_key(d, curve, order, **form):
    secret = octets(d.to_bytes(d.bit_length() // 8 + 3, order))
    return sequence(integer(0), dstu_algorithm(curve, order, **form), secret, tagged(0))


def dstu_public_key(point, curve, order, **form):
    compressed = bits(octets(dstu_compressed(point, curve, order)))
    return sequence(dstu_algorithm(curve, order, **form), compressed)


def certificate(public_key, subject="user", issuer="authority"):
    """Its signature is no signature: a reader of keys does not look at it."""

    def name(text):
        return sequence(
            parser.emit(0, 1, 17, sequence(oid("2.5.4.3"), core.UTF8String(text).dump()))
        )

    algorithm = sequence(oid(f"{DSTU}.1"))
    validity = sequence(*[parser.emit(0, 0, 23, b"260101000000Z")] * 2)
    fields = (tagged(0, integer(2)), integer(1), algorithm, name(issuer), validity, name(subject))
    return sequence(sequence(*fields, public_key), algorithm, bits(octets(bytes(64))))
