"""The driver's protocols against live oracles, on every input of small curves, and on bad input."""

from random import Random

import pytest
from asn1crypto.algos import DSASignature
from driving import device_of, encoded
from support import prime_order_curve, tool

import bincurve
from bincurve.interface.calls import CALLS, Returned
from examples.dstu.bouncy_castle import bouncy_castle
from examples.soc.openssl import Key

K163, K233, DSTU = map(bincurve.curve, ("K-163", "K-233", "dstu257pb"))


@pytest.fixture(scope="module", params=["none", "all"])
def call(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("core")
    options = {"digit": 32, "bus": "apb", "operations": request.param}
    bincurve.Design([K163, K233, DSTU], "word-serial", **options).write(path)
    with device_of(path) as device:
        yield device


def halves(signature, order):
    middle = len(signature) // 2
    return [f"{int.from_bytes(half, order):x}" for half in (signature[:middle], signature[middle:])]


@pytest.mark.slow
@pytest.mark.ci
def test_ecdsa_with_openssl(call, tmp_path):
    for curve, digest in ((K163, bytes(range(32))), (K233, b"\xff" * 20)):
        call.use(curve)
        key = Key(tmp_path / "key.pem", curve.name)
        key.verify(digest, call("ecdsa_to_der", call("ecdsa_sign", key.private(), digest)))
        theirs = call("ecdsa_from_der", key.sign(digest))
        assert call("ecdsa_verify", key.public("compressed"), digest, theirs) == b""
        assert call("ecdsa_verify", key.public(), digest[1:], theirs) == Returned.BAD_SIGNATURE


def test_dstu_and_mqv_with_bouncy_castle(call):
    random = Random(1)
    with bouncy_castle() as ask:
        call.use(DSTU)
        d, digest = random.randrange(DSTU.n), random.randbytes(32)
        key = call("public_key_dstu", d)
        ours = halves(call("dstu_sign", d, digest), "little")
        assert ask("dstu_verify", DSTU.oid, key, digest, *ours) == "true"
        theirs = ask("dstu_sign", DSTU.oid, f"{d:x}", digest).split()
        signature = b"".join(int(half, 16).to_bytes(32, "little") for half in theirs)
        assert call("dstu_verify", key, digest, signature) == b""
        packed = bytes.fromhex(ask("dstu_compress", DSTU.oid, key))[::-1]
        assert (call("dstu_compress", key), call("dstu_decompress", packed)) == (packed, key)

        call.use(K233)
        d, k, *others = (random.randrange(K233.n) for _ in range(4))
        own, *peer = (call("public_key", each) for each in (k, *others))
        secret = ask("mqv", K233.oid, f"{d:x}", f"{k:x}", *peer)
        assert int.from_bytes(call("mqv", d, k, own, *peer)) == int(secret, 16)


def mangled(octets, random):
    at = random.randrange(len(octets))
    flipped = octets[:at] + bytes([octets[at] ^ 1 << random.randrange(8)]) + octets[at + 1 :]
    return [None, b"", octets[:at], octets + b"\0", flipped, b"\xff" * len(octets), bytes(300)]


def test_malformed_signatures_and_points_are_refused(call):
    """The sanitizers end the driver at the first bad access."""
    random, digest = Random(2), bytes(range(1, 21))
    call.use(K163)
    point = call("public_key", 5)
    for scheme, key in (("ecdsa", point), ("dstu", call("public_key_dstu", 5))):
        signature = call(f"{scheme}_sign", 5, digest)
        for bad in mangled(signature, random):
            assert call(f"{scheme}_verify", key, digest, bad) == Returned.BAD_SIGNATURE
        for bad in mangled(key, random):
            assert call(f"{scheme}_verify", bad, digest, signature) == Returned.INVALID_POINT
    for bad in mangled(point, random):
        assert call("add", point, bad) == Returned.INVALID_POINT
        assert call("compress", bad) == Returned.INVALID_POINT
        assert call("dstu_compress", bad) == Returned.INVALID_POINT
        assert call("mqv", 5, 5, point, point, bad) == Returned.INVALID_POINT
        assert call("ecqv_public_key", digest, bad, point) == Returned.INVALID_POINT
    for name, shape in CALLS.items():
        for junk in (None, b"", b"\xff" * 300):
            assert not shape.inputs or isinstance(
                call(name, *[junk] * shape.inputs), Returned | bytes
            )
            call.running.control("abort")


def test_only_strict_der_is_read(call):
    random = Random(3)
    call.use(K233)
    for r, s in ((1, 127), (128, K233.n - 1), (1 << 223, 1 << 224)):
        der, fixed = DSASignature({"r": r, "s": s}).dump(), r.to_bytes(29) + s.to_bytes(29)
        assert (call("ecdsa_to_der", fixed), call("ecdsa_from_der", der)) == (der, fixed)
        for bad in (each for _ in range(30) for each in mangled(der, random)):
            read = call("ecdsa_from_der", bad)
            assert read == Returned.BAD_SIGNATURE or call("ecdsa_to_der", read) == bad
    for loose in (
        "3007020200010201 01",
        "3006020181020101",
        "308106020101020101",
        "30050200020101",
    ):
        assert call("ecdsa_from_der", bytes.fromhex(loose)) == Returned.BAD_SIGNATURE


@pytest.mark.parametrize(
    "curve", [prime_order_curve((5, 2, 0), 1, 1), prime_order_curve((7, 1, 0), 0, 1)]
)
def test_every_key_and_nonce_of_a_small_curve(curve, generate):
    n, bits = curve.n, curve.n.bit_length()
    with device_of(generate(curve, "hpecc", bus="apb")) as call:
        for k in range(1, n):
            r = curve._group.multiply(k, curve._base_point)[0] % n
            for d in range(1, n):
                e = (3 * d + k) % (1 << bits)
                s, digest = (e + r * d) * pow(k, -1, n) % n, bytes([e << 8 - bits])
                expected = bytes([r, s]) if r and s else Returned.BAD_ARGUMENT
                assert call("ecdsa_sign_with_nonce", d, digest, k) == expected


@pytest.mark.parametrize(
    "curve",
    [
        bincurve.curve("Oakley-EC2N-3"),
        # Its 968 points have two independent ones of order 11.
        bincurve.Curve(poly=(10, 6, 5, 1, 0), a=1, b=1, gx=0xC, gy=0x17F, n=11, h=88),
    ],
    ids=["n is even", "n divides h"],
)
@pytest.mark.slow
@pytest.mark.ci
def test_no_protocol_where_a_subgroup_test_is_unsound(curve, generate):
    order_2, base = curve._group.small_order_points()[2], curve._base_point
    with device_of(generate(curve, "word-serial", digit=32, bus="apb")) as call:
        requests = [("generate_key",), ("validate_public_key", order_2)]
        requests += [(name, d, order_2) for name in ("ecdh", "ecdh_cofactor") for d in (2, 3)]
        requests += [("mqv", 2, 3, base, base, base), ("ecqv_public_key", b"\1", base, base)]
        requests += [("ecqv_private_key", b"\1", 1, 1, base, base)]
        for scheme in ("ecdsa", "dstu"):
            requests += [(f"{scheme}_sign", 3, b"\1"), (f"{scheme}_verify", base, b"\1", b"\1\1")]
        assert {call(*request) for request in requests} == {Returned.UNSUPPORTED}
        assert call("multiply", 3, order_2) == encoded(order_2, curve)


def test_ecqv_refuses_a_private_key_that_is_not_the_certificates(call):
    call.use(K163)
    digest, k, j, issuer_d = bytes(range(16)), 0x1111, 0x2222, 0x4444
    point, issuer = call("public_key", k + j), call("public_key", issuer_d)
    r = (int.from_bytes(digest) * j + issuer_d) % K163.n
    d = call("ecqv_private_key", digest, k, r, point, issuer)
    assert call("public_key", d) == call("ecqv_public_key", digest, point, issuer)
    # The last gives -d, whose public key has the right x.
    for bad in (r ^ 1, 0, (r - 2 * int.from_bytes(d)) % K163.n):
        assert call("ecqv_private_key", digest, k, bad, point, issuer) == Returned.BAD_ARGUMENT
    assert call("ecqv_private_key", digest, k, r, issuer, point) == Returned.BAD_ARGUMENT


def test_each_job_links_alone(generate, tmp_path):
    sources = sorted(generate(K163, bus="apb").glob("driver/*.c"))
    tool("gcc", "-std=c99", "-ffreestanding", "-Os", "-c", *sources, cwd=tmp_path)
    tool(
        "ar", "rc", "driver.a", *(source.with_suffix(".o").name for source in sources), cwd=tmp_path
    )

    def linked(call):
        tool("ld", "-u", f"bincurve_{call}", "-e", "bincurve_init", "driver.a", cwd=tmp_path)
        return tool("nm", tmp_path / "a.out").stdout

    assert not any(part in linked("ecdh") for part in ("sign", "scalar_mac", "bincurve_add"))
    assert not any(part in linked("ecdsa_sign") for part in ("dstu_sign", "mqv", "ecqv", "_der"))
    assert "sign" not in linked("mqv")


def test_a_point_is_added_to_itself_and_its_opposite(call):
    call.use(K163)
    base, order_2 = K163._base_point, K163._group.small_order_points()[2]
    assert call("add", base, base) == call("public_key", 2)
    assert call("add", base, call("public_key_dstu", 1)) == Returned.INFINITY
    assert call("add", order_2, order_2) == Returned.INFINITY
    assert call("add", call("add", base, order_2), order_2) == encoded(base, K163)
