"""One DER structure: a key, a certificate or a curve's parameters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from asn1crypto.keys import PublicKeyAlgorithmId

from bincurve.algebra.affine import Group, Point
from bincurve.algebra.curve import Curve
from bincurve.errors import BadInput
from bincurve.formats import asn1, dstu, sec1, x962
from bincurve.formats.asn1 import BITS, FIELD_0, FIELD_1, INTEGER, OCTETS, OID, SEQUENCE, Node

ENCRYPTED = "the key is encrypted; decrypt it first, with `openssl pkey -in FILE -out plain.pem`"
UNKNOWN = "it is not an elliptic-curve key, certificate or parameter file in PEM or DER"

# id-ecPublicKey, and RFC 5480's id-ecDH and id-ecMQV.
_EC_ALGORITHMS = ("1.2.840.10045.2.1", "1.3.132.1.12", "1.3.132.1.13")
# The arcs of Ukraine and of IIT, whose ciphers OpenSSL lacks, as they begin an OID in DER.
_UKRAINIAN_ARCS = (bytes.fromhex("2a8624"), bytes.fromhex("2b06010401819746"))

PointReader = Callable[[Group], Point]


class Kind(Enum):
    PRIVATE_KEY = auto()
    PUBLIC_KEY = auto()  # a certificate's too
    PARAMETERS = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Item:
    """A `refusal` counts only if this item is the one that is needed from its file."""

    kind: Kind
    refusal: str | None = None
    curve: Curve | None = None
    scalar: int | None = None
    point: PointReader | None = None
    subject: Node | None = None
    issuer: Node | None = None


def read(der: bytes) -> Item:
    kind = Kind.OTHER
    try:
        node = asn1.parse(der)
        kind, reader = _classify(node)
        return reader(node)
    except BadInput as error:
        return Item(kind, str(error))
    except (ValueError, IndexError, TypeError):
        # Unpacking the wrong number of children fails in these ways too.
        return Item(kind, UNKNOWN)


def _classify(node: Node) -> tuple[Kind, Callable[[Node], Item]]:
    if x962.is_parameters(node):
        return Kind.PARAMETERS, lambda node: Item(Kind.PARAMETERS, curve=x962.curve(node))
    if dstu.is_parameters(node):
        return Kind.PARAMETERS, lambda n: Item(Kind.PARAMETERS, curve=dstu.curve_in_either_order(n))
    if _is_sec1_private_key(node):
        return Kind.PRIVATE_KEY, _sec1_private_key
    if node.has_shape(INTEGER, SEQUENCE, OCTETS, more=True):
        return Kind.PRIVATE_KEY, _pkcs8_private_key
    if node.has_shape(SEQUENCE, OCTETS) and node.children[0].has_shape(OID, more=True):
        return Kind.PRIVATE_KEY, _encrypted_key
    if node.has_shape(INTEGER, SEQUENCE, more=True) and node.children[0].integer == 3:
        return Kind.PRIVATE_KEY, _pkcs12_store
    if node.has_shape(SEQUENCE, BITS):
        return Kind.PUBLIC_KEY, _public_key
    if node.has_shape(SEQUENCE, SEQUENCE, BITS) and _subject_key(node):
        return Kind.PUBLIC_KEY, _certificate
    raise asn1.Malformed


def _is_sec1_private_key(node: Node) -> bool:
    return node.has_shape(INTEGER, OCTETS, more=True) and node.children[0].integer == 1


def _algorithm(identifier: Node) -> tuple[Curve, dstu.ByteOrder | None]:
    """The curve, and the byte order if it is a DSTU 4145 key."""
    algorithm, *parameters = identifier.children
    if order := dstu.BYTE_ORDERS.get(algorithm.oid):
        return dstu.curve(parameters[0], order), order
    if algorithm.oid not in _EC_ALGORITHMS:
        name = PublicKeyAlgorithmId.map(algorithm.oid)
        raise BadInput(f"it holds a key of type {name}; {x962.ONLY_BINARY}")
    return x962.curve(parameters[0]), None


def _point(bit_string: Node, order: dstu.ByteOrder | None) -> PointReader:
    if order is None:
        return partial(sec1.decode_point, bit_string.bits)
    return partial(dstu.decompress, asn1.parse(bit_string.bits).octets, order=order)


def _sec1_private_key(
    key: Node, curve: Curve | None = None, order: dstu.ByteOrder | None = None
) -> Item:
    _, secret, *rest = key.children
    optional = {node.tag: node.children[0] for node in rest}
    if FIELD_0 in optional:
        own = dstu.curve(optional[FIELD_0], order) if order else x962.curve(optional[FIELD_0])
        if curve not in (None, own):
            raise BadInput(f"its key names two curves, {curve} and {own}")
        curve = own
    point = _point(optional[FIELD_1], order) if FIELD_1 in optional else None
    return Item(Kind.PRIVATE_KEY, None, curve, int.from_bytes(secret.octets), point)


def _pkcs8_private_key(info: Node) -> Item:
    _, identifier, wrapped, *_ = info.children
    curve, order = _algorithm(identifier)
    try:
        inner = asn1.parse(wrapped.octets)
        is_structured = _is_sec1_private_key(inner)
    except asn1.Malformed:
        is_structured = False
    if is_structured:
        key = _sec1_private_key(inner, curve, order)
    elif order and wrapped.octets:
        key = Item(Kind.PRIVATE_KEY, None, curve, int.from_bytes(wrapped.octets, order))
    else:
        raise asn1.Malformed
    if order and key.scalar and key.scalar >> curve.m:
        # Such keys are issued, and only d mod n matters to a signature.
        return replace(key, scalar=key.scalar % curve.n)
    return key


def _encrypted_key(info: Node) -> Item:
    if any(arc in info.children[0].contents for arc in _UKRAINIAN_ARCS):
        raise BadInput(
            "the key is encrypted, with a cipher that OpenSSL lacks; export it without a password "
            "from the software that issued it"
        )
    raise BadInput(ENCRYPTED)


def _pkcs12_store(_: Node) -> Item:
    raise BadInput(
        "it is an encrypted PKCS #12 store; open it first, with "
        "`openssl pkcs12 -in FILE -noenc -out plain.pem`"
    )


def _public_key(info: Node) -> Item:
    identifier, bit_string = info.children
    curve, order = _algorithm(identifier)
    return Item(Kind.PUBLIC_KEY, curve=curve, point=_point(bit_string, order))


def _subject_key(signed: Node) -> Node | None:
    """Of a certificate, or of a request for one."""
    return next((n for n in signed.children[0].children if n.has_shape(SEQUENCE, BITS)), None)


def _certificate(signed: Node) -> Item:
    key, fields = _subject_key(signed), signed.children[0].children
    assert key
    position = fields.index(key)
    try:
        item = _public_key(key)
    except BadInput as error:
        item = Item(Kind.PUBLIC_KEY, str(error))
    # Before the key come the issuer, the validity and the subject; a request has only the last.
    issuer = fields[position - 3] if position >= 3 else None
    return replace(item, subject=fields[position - 1], issuer=issuer)
