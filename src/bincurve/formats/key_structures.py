"""One DER structure: a key, a certificate or a curve's parameters."""

from collections.abc import Callable, Sequence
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
_UKRAINIAN_ARCS = (bytes.fromhex("2a862402010101"), bytes.fromhex("2b06010401819746"))
_UKRAINIAN_CIPHER = (
    "is encrypted, with a cipher that OpenSSL lacks; export the key without a password from the "
    "software that issued it"
)
_SIGNED_DATA = "1.2.840.113549.1.7.2"  # of PKCS #7
JAVA_STORE_MAGICS = (bytes.fromhex("feedfeed"), bytes.fromhex("cececece"))  # JKS and JCEKS

# Unpacking the wrong number of children fails in these ways, as well as with asn1.Malformed.
_SHAPE_ERRORS = (ValueError, IndexError, TypeError)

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
    is_dstu: bool = False  # of a private key: its public key is -dG


def read(data: bytes) -> list[Item]:
    """One item, or one for each certificate of a bundle."""
    if data.startswith(JAVA_STORE_MAGICS):
        return [Item(Kind.OTHER, _java_store_refusal(data))]
    try:
        node, rest = asn1.split_first(data)
        items = [_item(each) for each in _unbundled(node)]
    except BadInput as error:
        return [Item(Kind.OTHER, str(error))]
    except _SHAPE_ERRORS:
        return [Item(Kind.OTHER, UNKNOWN)]
    if items[0].kind is Kind.OTHER or _is_padding(rest) or _is_trust_settings(items[0], rest):
        return items
    refusal = f"{len(rest)} bytes follow its DER, and are no padding; give a file with one item"
    return [Item(items[0].kind, refusal)]


def _item(node: Node) -> Item:
    kind = Kind.OTHER
    try:
        kind, reader = _classify(node)
        return reader(node)
    except BadInput as error:
        return Item(kind, str(error))
    except _SHAPE_ERRORS:
        return Item(kind, UNKNOWN)


def _unbundled(node: Node) -> Sequence[Node]:
    """The certificates of a PKCS #7 bundle, or else the node itself."""
    if not (node.has_shape(OID, FIELD_0) and node.children[0].oid == _SIGNED_DATA):
        return [node]
    (signed_data,) = node.children[1].children
    for field in signed_data.children:
        if field.tag == FIELD_0 and field.children:
            return field.children
    raise BadInput("it is a PKCS #7 bundle with no certificate")


def _is_padding(rest: bytes) -> bool:
    """A card pads a file to the size of its slot."""
    return set(rest) <= {0x00} or set(rest) == {0xFF}


def _is_trust_settings(first: Item, rest: bytes) -> bool:
    """OpenSSL's trusted certificate is followed by one SEQUENCE, which holds no key."""
    try:
        settings = asn1.parse(rest)
    except asn1.Malformed:
        return False
    is_certificate = first.subject is not None
    return is_certificate and settings.tag == SEQUENCE and _item(settings).kind is Kind.OTHER


def _is_ukrainian(data: bytes) -> bool:
    return any(arc in data for arc in _UKRAINIAN_ARCS)


def _java_store_refusal(data: bytes) -> str:
    if _is_ukrainian(data):
        return f"it is a Java key store, and {_UKRAINIAN_CIPHER}"
    return (
        "it is a Java key store, which is encrypted; open it first, with `keytool -importkeystore "
        "-srckeystore FILE -destkeystore store.p12` and `openssl pkcs12 -in store.p12 -noenc "
        "-out plain.pem`"
    )


def _classify(node: Node) -> tuple[Kind, Callable[[Node], Item]]:
    if x962.is_parameters(node):
        return Kind.PARAMETERS, lambda node: Item(Kind.PARAMETERS, curve=x962.curve(node))
    if dstu.is_parameters(node):
        return Kind.PARAMETERS, lambda n: Item(Kind.PARAMETERS, curve=dstu.curve_in_any_form(n))
    if _is_sec1_private_key(node):
        return Kind.PRIVATE_KEY, _sec1_private_key
    if node.has_shape(INTEGER, SEQUENCE, OCTETS, more=True):
        return Kind.PRIVATE_KEY, _pkcs8_private_key
    if node.has_shape(SEQUENCE, OCTETS) and node.children[0].has_shape(OID, more=True):
        return Kind.PRIVATE_KEY, _encrypted_key
    if node.has_shape(INTEGER, SEQUENCE, more=True) and node.children[0].integer == 3:
        return Kind.OTHER, _pkcs12_store
    if node.has_shape(SEQUENCE, BITS):
        return Kind.PUBLIC_KEY, _public_key
    if node.has_shape(SEQUENCE, SEQUENCE, BITS) and _subject_key(node):
        return Kind.PUBLIC_KEY, _certificate
    raise asn1.Malformed


def _is_sec1_private_key(node: Node) -> bool:
    return node.has_shape(INTEGER, OCTETS, more=True) and node.children[0].integer == 1


def _algorithm(identifier: Node) -> tuple[Curve, dstu.KeyForm | None]:
    """The curve, and the form if it is a DSTU 4145 key."""
    algorithm, *parameters = identifier.children
    if form := dstu.KEY_FORMS.get(algorithm.oid):
        return dstu.curve(parameters[0], form), form
    if algorithm.oid not in _EC_ALGORITHMS:
        name = PublicKeyAlgorithmId.map(algorithm.oid)
        raise BadInput(f"it holds a key of type {name}; {x962.ONLY_BINARY}")
    return x962.curve(parameters[0]), None


def _point(bit_string: Node, form: dstu.KeyForm | None) -> PointReader:
    if form is None:
        return partial(sec1.decode_point, bit_string.bits)
    return partial(dstu.decompress, asn1.parse(bit_string.bits).octets, order=form.order)


def _sec1_private_key(
    key: Node, curve: Curve | None = None, form: dstu.KeyForm | None = None
) -> Item:
    _, secret, *rest = key.children
    optional = {node.tag: node.children[0] for node in rest}
    if FIELD_0 in optional:
        own = dstu.curve(optional[FIELD_0], form) if form else x962.curve(optional[FIELD_0])
        if curve not in (None, own):
            raise BadInput(f"its key names two curves, {curve} and {own}")
        curve = own
    point = _point(optional[FIELD_1], form) if FIELD_1 in optional else None
    return Item(Kind.PRIVATE_KEY, None, curve, int.from_bytes(secret.octets), point)


def _pkcs8_private_key(info: Node) -> Item:
    _, identifier, wrapped, *_ = info.children
    curve, form = _algorithm(identifier)
    try:
        inner = asn1.parse(wrapped.octets)
        is_structured = _is_sec1_private_key(inner)
    except asn1.Malformed:
        is_structured = False
    if is_structured:
        key = _sec1_private_key(inner, curve, form)
    elif form and wrapped.octets:
        key = Item(Kind.PRIVATE_KEY, None, curve, int.from_bytes(wrapped.octets, form.order))
    else:
        raise asn1.Malformed
    if form and key.scalar and key.scalar >> curve.m:
        # Such keys are issued, and only d mod n matters to a signature.
        key = replace(key, scalar=key.scalar % curve.n)
    return replace(key, is_dstu=form is not None)


def _encrypted_key(info: Node) -> Item:
    is_ukrainian = _is_ukrainian(info.children[0].contents)
    raise BadInput(f"the key {_UKRAINIAN_CIPHER}" if is_ukrainian else ENCRYPTED)


def _pkcs12_store(store: Node) -> Item:
    if _is_ukrainian(store.contents):
        raise BadInput(f"it is a PKCS #12 store, and {_UKRAINIAN_CIPHER}")
    raise BadInput(
        "it is an encrypted PKCS #12 store; open it first, with "
        "`openssl pkcs12 -in FILE -noenc -out plain.pem` (an older one needs `-legacy` too)"
    )


def _public_key(info: Node) -> Item:
    identifier, bit_string = info.children
    curve, form = _algorithm(identifier)
    return Item(Kind.PUBLIC_KEY, curve=curve, point=_point(bit_string, form))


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
