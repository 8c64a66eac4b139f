"""Nonces, masks and new keys, above all when the random source is bad."""

import ctypes
import re
from collections import Counter
from itertools import count
from random import Random

import pytest
from driving import device_of
from support import prime_order_curve, tool

import bincurve
from bincurve.algebra import derivation
from bincurve.algebra.ascon import Xof
from bincurve.algebra.derivation import Purpose
from bincurve.algebra.protocols import Protocols
from bincurve.interface import registers as regmap
from bincurve.interface.calls import Returned

CURVES = [bincurve.curve(name) for name in ("sect113r1", "sect113r2")]


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    path = tmp_path_factory.mktemp("core")
    bincurve.Design(CURVES, "word-serial", digit=16, bus="apb").write(path)
    return path


@pytest.fixture
def call(core):
    with device_of(core) as device:
        yield device


@pytest.fixture
def drivers_xof(core, tmp_path):
    tool("gcc", "-shared", "-fPIC", "-O2", core / "driver/bincurve.c", "-o", tmp_path / "ecc.so")
    library = ctypes.CDLL(str(tmp_path / "ecc.so"))

    def xof(message, size):
        state = ctypes.create_string_buffer(64)
        library.bincurve_private_xof_begin(state)
        for octet in message:
            library.bincurve_private_xof_absorb(state, octet)
        library.bincurve_private_xof_end_input(state)
        return bytes(library.bincurve_private_xof_squeeze(state) & 0xFF for _ in range(size))

    return xof


def test_ascon_on_the_empty_message(drivers_xof):
    known = bytes.fromhex("473d5e6164f58b39dfd84aacdb8ae42e")
    assert drivers_xof(b"", 16) == Xof(b"").read(16) == known


def test_ascon_on_its_designers_vectors(drivers_xof, vector_file):
    cases = re.findall(r"Msg = (\w*)\s+MD = (\w+)", vector_file("ascon-xof128.txt").read_text())
    assert len(cases) > 100
    for message, output in (map(bytes.fromhex, case) for case in cases):
        assert drivers_xof(message, len(output)) == Xof(message).read(len(output)) == output


def nonce_of(call, scheme, d, digest):
    """Solved from the signature, as anyone who has d can."""
    signature, n = call(f"{scheme}_sign", d, digest), call.curve.n
    order = "big" if scheme == "ecdsa" else "little"
    r, s = (int.from_bytes(half, order) for half in (signature[:15], signature[15:]))
    if scheme == "dstu":
        return (s - d * r) % n
    e = Protocols(call.folder.choose(call.curve).domain).ecdsa_number(digest)
    return (e + r * d) * pow(s, -1, n) % n


def test_a_stuck_source_repeats_no_nonce(call):
    """Each digest is the same number in both schemes, so only the scheme tells those apart."""
    call.running.entropy = lambda size: b"\x5a" * size
    nonces = []
    for curve in CURVES:
        call.use(curve)
        requests = [(s, d, e) for s in ("ecdsa", "dstu") for d in (5, 6) for e in (b"\1", b"\2")]
        nonces += [nonce_of(call, *request) for request in requests]
    assert len(set(nonces)) == len(nonces)
    assert min(nonces).bit_length() > 100


def test_a_sound_source_gives_a_new_nonce_each_time(call):
    assert len({nonce_of(call, "ecdsa", 5, b"\1") for _ in range(4)}) == 4


def test_every_nonce_is_as_likely():
    """n is 11, so reducing four bits would make five of the nonces twice as likely."""
    curve = prime_order_curve((5, 2, 0), 1, 1)
    requests = [(d, e, entropy) for d in range(1, 5) for e in range(16) for entropy in range(32)]
    counts = Counter(derivation.nonce(curve, Purpose.ECDSA, *request) for request in requests)
    assert sorted(counts) == list(range(1, curve.n))
    expected = len(requests) / len(counts)
    # Chi-squared with 9 degrees of freedom exceeds this once in a thousand times.
    assert sum((seen - expected) ** 2 / expected for seen in counts.values()) < 27.9


def test_candidates_leave_out_only_a_negligible_share_of_the_numbers():
    for name, bits in (("K-163", 162), ("B-571", 570), ("dstu257pb", 255), ("c2tnb191v3", 189)):
        n = bincurve.curve(name).n
        assert derivation.candidate_bits(n) == bits
        assert n - (1 << bits) < n >> 48


def cycling(pattern):
    octets = (pattern[index % len(pattern)] for index in count())
    return lambda size: bytes(next(octets) for _ in range(size))


def test_generate_key_refuses_a_source_that_is_stuck(call):
    random = Random(1)
    keys = {int.from_bytes(call("generate_key")) for _ in range(8)}
    assert len(keys) == 8
    assert all(1 << 100 < key < call.curve.n for key in keys)

    patterns = [bytes(1), b"\x5a", *map(random.randbytes, (2, 3, 4, 7, 16, 32))]
    sources = [*map(cycling, patterns), lambda size: bytes(range(size)), lambda size: None]
    sources.append(lambda size: random.randbytes(4).ljust(size, b"\0"))
    for source in sources:
        call.running.entropy = source
        assert call("generate_key") == Returned.NO_ENTROPY
    call.running.control("set_random", 0)
    assert call("generate_key") == Returned.NO_ENTROPY


@pytest.mark.parametrize("source", ["none", "stuck"])
def test_masks_stay_secret_without_a_sound_source(source, call, monkeypatch):
    """They then differ with the key and with the peer. No call on public values draws one."""
    top, masks, draws = call.running.bus, [], []
    write = top.write

    def spy(address, data):
        if address == regmap.ENTROPY.offset:
            masks.append(data)
        return write(address, data)

    monkeypatch.setattr(top, "write", spy)
    call.running.entropy = lambda size: draws.append(size) or bytes(size)
    call.running.control("set_random", int(source == "stuck"))
    keys = [call("public_key", d) for d in (5, 6)]
    assert call("ecdh", 5, keys[1]) == call("ecdh", 6, keys[0]) != call("ecdh", 5, keys[0])
    signature = call("ecdsa_sign_with_nonce", 5, b"\1", 7)
    assert len(set(masks) - {0}) == 6

    draws.clear()
    assert call("ecdsa_verify", keys[0], b"\1", signature) == b""
    assert call("validate_public_key", keys[0]) == b""
    assert draws == []
