"""Runs NIST's vectors through a core's ports, and through its driver."""

from collections.abc import Sequence
from pathlib import Path

from bincurve.algebra import catalogue
from bincurve.algebra.protocols import Protocols
from bincurve.errors import BadInput
from bincurve.formats import cavp
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface.answers import Operands
from bincurve.interface.calls import CALLS, Returned
from bincurve.interface.operations import ECDSA_VERIFY
from bincurve.interface.ports import INFINITY, OK
from bincurve.simulation import cases
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.cases import Case
from bincurve.simulation.driver_checks import DriverChecks
from bincurve.simulation.protocol_checks import ProtocolChecks
from bincurve.simulation.requests import Request


def for_curves(
    path: Path, curves: Sequence[CoreCurve]
) -> tuple[list[tuple[cavp.Vector, CoreCurve]], int]:
    """The file's vectors on these curves, and how many others it has."""
    vectors = cavp.read(path)
    names = dict.fromkeys(vector.curve_name for vector in vectors)
    ours = {n: on for n in names for on in curves if catalogue.is_named(on.curve, n)}
    if not ours:
        raise BadInput(
            f"{path} has vectors for {', '.join(names)[:300]}, but none for "
            f"{' or '.join(str(on.curve) for on in curves)}"
        )
    found = [(vector, ours[vector.curve_name]) for vector in vectors if vector.curve_name in ours]
    return found, len(vectors) - len(found)


def require_driver(path: Path, vectors: Sequence[cavp.Vector], folder: Folder) -> None:
    if not any(isinstance(vector, cavp.Signed) for vector in vectors):
        return
    if folder.interface.has_streams:
        folder.operation(ECDSA_VERIFY.name)
        return
    if not folder.bus:
        raise BadInput(f"{path} holds signatures, which take the driver: generate with --bus")
    if CALLS["ecdsa_verify"].since > folder.driver_revision:
        raise BadInput(f"{path} holds signatures, but this driver has no ECDSA: generate it anew")


def as_cases(vector: cavp.Vector, on: CoreCurve) -> list[Case] | str:
    """The requests that test the vector, or else what is wrong with the vector itself."""
    curve = on.curve
    if isinstance(vector, cavp.Signed):
        return _verification(vector, on) if ECDSA_VERIFY in on.latencies else []
    if isinstance(vector, cavp.Validation):
        return _validation(vector, on)
    assert isinstance(vector, cavp.KeyPair | cavp.Agreement)
    if vector.private >> curve.m:
        return "the private key is wider than the field"
    public = Case("", Request(on, vector.private, curve._base_point), OK, vector.public)
    if isinstance(vector, cavp.KeyPair):
        return [public]
    if vector.peer not in curve._group:
        return "the peer's key is not on the curve"
    # h d may not fit the port, so this is d (h Q).
    cleared = cases.by_reference("", on, curve.h, vector.peer)
    shared = cleared.point and curve._group.lift(vector.secret % (1 << curve.m))
    if cleared.point is None or shared is None or shared[0] != vector.secret:
        return "the secret is not the x of a point that these keys could share"
    request = Request(on, vector.private, cleared.point)
    return [public, cleared, Case("", request, OK, shared, either_sign=True)]


def _verification(vector: cavp.Signed, on: CoreCurve) -> list[Case] | str:
    if max(*vector.public, *vector.signature) >> on.curve.m:
        return "the signature is out of range, but marked valid" if vector.valid else []
    e = Protocols(on.domain).ecdsa_number(vector.digest)
    case = cases.case_of("", on, ECDSA_VERIFY, Operands(e, vector.public, vector.signature))
    return [case] if (case.status == OK) == vector.valid else "its verdict is not the reference's"


def _validation(vector: cavp.Validation, on: CoreCurve) -> list[Case] | str:
    if max(vector.public) >> on.curve.m:
        # Such a key is refused before the ports, which cannot carry it.
        return "the key is out of range, but marked valid" if vector.valid else []
    if on.x_only and not vector.valid:
        return []  # its fault may be in y alone
    if vector.valid:
        return [Case("", Request(on, on.curve.n, vector.public), INFINITY)]
    case = cases.by_reference("", on, on.curve.n, vector.public)
    return "the key is valid, but marked invalid" if case.status == INFINITY else [case]


def through_driver(vector: cavp.Vector, checks: DriverChecks) -> None:
    if isinstance(vector, cavp.Signed):
        _signed(vector, checks)
        return
    if isinstance(vector, cavp.Validation):
        key = b"\4" + b"".join(map(checks.scalar, vector.public))
        gives = b"" if vector.valid else Returned.INVALID_POINT
        checks.expect("validate_public_key", key, gives=gives)
        return
    assert isinstance(vector, cavp.KeyPair | cavp.Agreement)
    d = checks.scalar(vector.private)
    checks.expect("public_key", d, gives=checks.point(vector.public))
    if isinstance(vector, cavp.Agreement):
        peer, secret = checks.point(vector.peer), checks.scalar(vector.secret)
        checks.expect("ecdh_cofactor", d, peer, gives=secret)


def _signed(vector: cavp.Signed, checks: DriverChecks) -> None:
    signature = ProtocolChecks(checks).signature(vector.signature)
    if isinstance(vector, cavp.Signing):
        d, nonce = checks.scalar(vector.private), checks.scalar(vector.nonce)
        checks.expect("ecdsa_sign_with_nonce", d, vector.digest, nonce, gives=signature)
    refusals = (Returned.BAD_SIGNATURE, Returned.INVALID_POINT)
    key = b"\4" + b"".join(map(checks.scalar, vector.public))
    inputs = (key, vector.digest, signature)
    if vector.valid:
        checks.expect("ecdsa_verify", *inputs, gives=b"")
    elif (returned := checks.driver.call("ecdsa_verify", *inputs)[0]) not in refusals:
        raise Mismatch(f"ecdsa_verify gave the code {returned} for a bad signature")
