"""protocols.json, SigGen.txt and SigVer.rsp, through the C driver and the RTL."""

import ctypes
import json
from collections import defaultdict

import pytest
from driving import device_of
from support import assert_verifies, in_ci, slow, tool

import bincurve
from bincurve.algebra import catalogue
from bincurve.formats import curves
from bincurve.interface.calls import Returned
from examples.zigbee.run import HERE as ZIGBEE

REFUSED = {"refused": True}
NIST_CURVES = [f"{kind}-{m}" for kind in "KB" for m in (163, 233, 283, 409, 571)]
SAMPLE = {"sect163k1": "all", "dstu163pb": "none"}


class Case:
    """Each method is an `op`, and gives its outputs as the file has them, or the driver's error."""

    def __init__(self, call, given, mmo=None):
        self.call, self.given, self.mmo = call, given, mmo
        self.field_bytes = call.running.control("field_bytes")
        self.scalar_bytes = call.running.control("scalar_bytes")

    def __getitem__(self, name):
        return bytes.fromhex(self.given[name])

    def number(self, name, size, order="big"):
        value = int(self.given[name], 16)
        return value.to_bytes(max(size, (value.bit_length() + 7) // 8), order)

    def point(self, prefix):
        return b"\4" + b"".join(self.number(prefix + axis, self.field_bytes) for axis in "xy")

    def signature(self, order):
        size = max(len(self.number(half, self.scalar_bytes)) for half in "rs")
        return self.number("r", size, order) + self.number("s", size, order)

    def ask(self, *request):
        output = self.call(*request)
        if isinstance(output, Returned):
            raise LookupError(output)
        return output

    def split(self, octets, names, order="big"):
        middle = len(octets) // 2
        parts = (octets[:middle], octets[middle:])
        return {name: int.from_bytes(part, order) for name, part in zip(names, parts, strict=True)}

    def key(self, *request):
        return self.split(self.ask(*request)[1:], ("qx", "qy"))

    def valid(self, *request):
        return {"valid": self.ask(*request) == b""}

    def ecdsa_sign(self):
        made = self.ask("ecdsa_sign_with_nonce", self["d"], self["digest"], self["nonce"])
        return self.split(made, "rs") | {"der": self.ask("ecdsa_to_der", made)}

    def ecdsa_rfc6979(self):
        """Deriving the nonce takes a hash, so it is the caller's."""
        return self.ecdsa_sign() | {"nonce": self["nonce"]}

    def ecdsa_verify(self):
        return self.valid("ecdsa_verify", self.point("q"), self["digest"], self.signature("big"))

    def dstu_public_key(self):
        return self.key("public_key_dstu", self["d"])

    def dstu_sign(self):
        made = self.ask("dstu_sign_with_nonce", self["d"], self["digest"], self["nonce"])
        return self.split(made, "rs", "little")

    def dstu_verify(self):
        return self.valid("dstu_verify", self.point("q"), self["digest"], self.signature("little"))

    def dstu_verify_bytes(self):
        step = 1 if self.given["order"] == "little" else -1
        key = self.ask("dstu_decompress", self["key"][::step])
        return self.valid("dstu_verify", key, self["digest"], self["signature"][::step])

    def dstu_compress(self):
        return {"packed": self.ask("dstu_compress", self.point("q"))[::-1]}

    def dstu_decompress(self):
        return self.key("dstu_decompress", self["packed"][::-1])

    def sec1_decompress(self):
        return self.key("decompress", self["point"])

    def mqv(self, *peer):
        own = self.ask("public_key", self["ephemeral_d"])
        peer = peer or (self.point("q"), self.point("e"))
        return {"z": self.ask("mqv", self["d"], self["ephemeral_d"], own, *peer)}

    def ecqv_public_key(self):
        return self.key("ecqv_public_key", self["digest"], self.point("p"), self.point("ca"))

    def ecqv_private_key(self):
        # The cases have no certificate. With P = kG, the issuer's r is its own private key.
        points = [self.ask("public_key", self[name]) for name in "kr"]
        return {"d": self.ask("ecqv_private_key", self["digest"], self["k"], self["r"], *points)}

    def cbke(self):
        certificate, suite1 = self["peer_certificate"], self.field_bytes == 21
        point = certificate[:22] if suite1 else certificate[37:]
        key = self.ask("ecqv_public_key", self.mmo.hash(certificate), point, self["ca"])
        z = self.mqv(key, self["peer_ephemeral"])["z"]
        ephemeral = self.ask("compress", self.ask("public_key", self["ephemeral_d"]))
        subject = slice(22, 30) if suite1 else slice(28, 36)
        sides = [(self["certificate"][subject], ephemeral)]
        sides.append((certificate[subject], self["peer_ephemeral"]))
        (u, eu), (v, ev) = sides if self.given["role"] == "initiator" else sides[::-1]
        mac_key, link_key = (self.mmo.hash(z + counter.to_bytes(4)) for counter in (1, 2))
        return {
            **{"ephemeral": ephemeral, "z": z, "mac_key": mac_key, "key": link_key},
            "mac_u": self.mmo.hmac(mac_key, b"\2" + u + v + eu + ev),
            "mac_v": self.mmo.hmac(mac_key, b"\3" + v + u + ev + eu),
        }


class Mmo:
    """The Zigbee example's hash."""

    def __init__(self, folder):
        tool("gcc", "-shared", "-fPIC", "-O1", ZIGBEE / "aes_mmo.c", "-o", folder / "mmo.so")
        self.library = ctypes.CDLL(str(folder / "mmo.so"))

    def hash(self, message):
        state, digest = ctypes.create_string_buffer(64), ctypes.create_string_buffer(16)
        self.library.mmo_add(state, message, ctypes.c_size_t(len(message)))
        self.library.mmo_finish(state, digest)
        return digest.raw

    def hmac(self, key, message):
        tag = ctypes.create_string_buffer(16)
        self.library.hmac(key, message, ctypes.c_size_t(len(message)), tag)
        return tag.raw


@pytest.fixture
def mmo(tmp_path):
    return Mmo(tmp_path)


@pytest.fixture
def by_curve(vector_file):
    found = defaultdict(list)
    for case in json.loads(vector_file("protocols.json").read_text()):
        curve = case["curve"] and bincurve.curve(case["curve"])
        if "gx" in case["in"]:
            base = {axis: case["in"][axis] for axis in ("gx", "gy")}
            curve = curves.from_row(catalogue.to_row(curve) | base | {"name": "other-base"})
        found[curve].append(case)
    return found


def assert_all_pass(path, cases, mmo):
    with device_of(path) as call:
        for case in cases:
            expected = case["out"]
            given = {"nonce": expected.get("nonce"), **case["in"]}
            try:
                found = getattr(Case(call, given, mmo), case["op"])()
            except LookupError as refusal:
                assert isinstance(refusal.args[0], Returned)
                assert refusal.args[0] not in (Returned.FAULT, Returned.TIMEOUT)
                may_refuse = case.get("may_refuse") and "gx" not in given
                assert may_refuse or expected in (REFUSED, {"valid": False}), case["id"]
                continue
            for name, value in expected.items():
                number = int.from_bytes(found[name]) if type(found[name]) is bytes else found[name]
                assert number == (value if type(value) is bool else int(value, 16)), case["id"]


def core_for(curve, operations, generate):
    return generate(curve, "word-serial", digit=32, bus="apb", operations=operations)


@pytest.mark.parametrize(
    ("name", "operations"), [slow(*case) if case[1] == "all" else case for case in SAMPLE.items()]
)
def test_a_sample(name, operations, by_curve, generate, mmo):
    curve = bincurve.curve(name)
    assert len(by_curve[curve]) > 50
    assert_all_pass(core_for(curve, operations, generate), by_curve[curve], mmo)


def test_the_hash_of_the_zigbee_example(by_curve, mmo):
    assert len(by_curve[None]) > 5
    for case in by_curve[None]:
        assert mmo.hash(bytes.fromhex(case["in"]["message"])).hex() == case["out"]["digest"]


@pytest.mark.slow
@pytest.mark.parametrize("operations", ["none", "all"])
def test_every_case(operations, by_curve, generate, mmo):
    for curve in filter(None, by_curve):
        assert_all_pass(core_for(curve, operations, generate), by_curve[curve], mmo)


@pytest.mark.parametrize(
    "name", [in_ci(name) if name == "K-163" else slow(name) for name in NIST_CURVES]
)
def test_nists_signatures(name, vector_file, generate):
    files = [vector_file("SigGen.txt"), vector_file("SigVer.rsp")]
    operations = "all" if name.startswith("B") else "none"
    summary = assert_verifies(core_for(name, operations, generate), files, random_cases=0)
    assert summary.skipped == 9 * 2 * 75
