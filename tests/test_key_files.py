"""Keys, certificates and parameters, as they are found in the field."""

import json
import re
from itertools import pairwise
from pathlib import Path

import der_writer as der
import pytest
from support import cli, openssl_key, tool

import bincurve
from bincurve.formats import operands

K163 = bincurve.curve("K-163")


@pytest.fixture
def saved(tmp_path):
    def save(*contents):
        path = tmp_path / f"file{len(list(tmp_path.iterdir()))}"
        path.write_bytes(b"".join(c.encode() if isinstance(c, str) else c for c in contents))
        return str(path)

    return save


def test_the_files_from_the_field(shared_inputs, monkeypatch):
    monkeypatch.chdir(shared_inputs)

    def product(case):
        curve = bincurve.curve(case["curve"])
        k = operands.scalar(case["scalar"], curve)
        point = operands.checked(curve, k, case["point"] and operands.point(case["point"], curve))
        return curve._group.multiply(k, point)

    cases = json.loads((shared_inputs / "cases.json").read_text())
    assert len(cases) >= 28
    for case in cases:
        if "refused" in case:
            with pytest.raises(bincurve.BincurveError, match=case["refused"]):
                product(case)
        else:
            assert product(case) == (int(case["x"], 16), int(case["y"], 16)), case["name"]


@pytest.mark.parametrize("name", ["dstu163pb", "dstu257pb", "dstu179onb"])
@pytest.mark.parametrize("order", ["little", "big"])
@pytest.mark.parametrize("explicit", [False, True])
def test_dstu_files(name, order, explicit, saved):
    curve, form = bincurve.curve(name), {"order": order, "explicit": explicit}
    assert bincurve.curve(saved(der.dstu_parameters(curve, **form))).name == name
    for d, read in ((0x1234, 0x1234), (curve.n + 5, curve.n + 5), (99 * curve.n + 7, 7)):
        assert operands.scalar(saved(der.dstu_private_key(d, curve, **form)), curve) == read
    x, y = curve._group.multiply(5, curve._base_point)
    for point in ((x, y), (x, x ^ y)):
        key = der.dstu_public_key(point, curve, **form)
        for file in (saved(key), saved(der.pem("CERTIFICATE", der.certificate(key)))):
            assert operands.point(file, curve) == point
            assert bincurve.curve(file).name == name


@pytest.mark.parametrize("size", [16, 64, 200])
@pytest.mark.parametrize(
    ("algorithm", "advice"),
    [
        (der.sequence(der.oid("1.2.840.113549.1.5.13"), der.sequence()), "openssl pkey"),
        (der.sequence(der.oid("1.3.6.1.4.1.19398.1.1.1.2"), der.sequence()), "OpenSSL lacks"),
    ],
)
def test_ciphertext_is_never_a_scalar(size, algorithm, advice, saved):
    with pytest.raises(bincurve.BincurveError, match=f"encrypted.*{advice}"):
        locked = der.sequence(algorithm, der.octets(bytes([1] * size)))
        operands.scalar(saved(locked), bincurve.curve("K-571"))


@pytest.mark.parametrize(
    "command", ["pkcs8 -topk8 -outform DER", "ec -aes128", "pkcs12 -export -nocerts"]
)
def test_what_openssl_encrypts(command, tmp_path):
    private, _ = openssl_key(tmp_path, "sect163k1")
    files = ("-inkey" if "pkcs12" in command else "-in", private, "-out", tmp_path / "locked")
    tool("openssl", *command.split(), *files, "-passout", "pass:test")
    with pytest.raises(bincurve.BincurveError, match=r"encrypted.*`openssl "):
        operands.scalar(str(tmp_path / "locked"), K163)


def test_certificates_requests_and_bundles(saved, tmp_path):
    def openssl(command):
        return tool("openssl", *command.split(), cwd=tmp_path).stdout

    private, public = openssl_key(tmp_path, "sect163k1")
    _, stranger = openssl_key(tmp_path, "sect163k1", "stranger")
    d, point = operands.scalar(str(private), K163), operands.point(str(public), K163)
    openssl("req -x509 -newkey rsa:1024 -noenc -keyout ca.key -subj /CN=ca -out ca.pem")
    openssl("req -new -key key.pem -subj /CN=user -out request.pem")
    leaf = openssl("x509 -req -in request.pem -CA ca.pem -CAkey ca.key")
    key, authority, request = (
        (tmp_path / name).read_text() for name in ("key.pem", "ca.pem", "request.pem")
    )
    locked = openssl("pkey -in key.pem -aes128 -passout pass:test")
    for blocks in ([leaf], [request], [authority, leaf], [key, leaf, authority], [locked, leaf]):
        assert operands.point(saved(*blocks), K163) == point
        assert bincurve.curve(saved(*blocks)) == K163
    assert operands.scalar(saved(leaf, key, authority), K163) == d
    refusals = [
        (operands.point, [authority], "type rsa"),
        (operands.point, [leaf, stranger.read_text()], "more than one public key"),
        (operands.scalar, [key, (tmp_path / "stranger.pem").read_text()], "more than one private"),
        (operands.scalar, [locked, leaf], "encrypted"),
        (operands.scalar, [leaf], "no private key"),
        (operands.scalar, [key, leaf[:200]], "cut short"),
    ]
    for reader, blocks, cause in refusals:
        with pytest.raises(bincurve.BincurveError, match=cause):
            reader(saved(*blocks), K163)


@pytest.mark.parametrize("algorithm", ["1.3.132.1.12", "1.3.132.1.13"])
def test_keys_for_ecdh_and_ecmqv(algorithm, saved):
    identifier = der.sequence(der.oid(algorithm), der.oid(K163.oid))
    point = b"\4" + der.element(K163.gx, K163) + der.element(K163.gy, K163)
    assert (
        operands.point(saved(der.sequence(identifier, der.bits(point))), K163) == K163._base_point
    )
    key = der.octets(der.sequence(der.integer(1), der.octets(b"\x12\x34")))
    assert operands.scalar(saved(der.sequence(der.integer(0), identifier, key)), K163) == 0x1234


@pytest.mark.parametrize("name", ["B-163-nb", "K-233-nb"])
def test_parameters_in_a_normal_basis(name, saved):
    curve = bincurve.curve(name)
    basis = der.sequence(der.integer(curve.m), der.oid("1.2.840.10045.1.2.3.1"), b"\5\0")
    a, b, x, y = (der.element(v, curve) for v in (curve.a, curve.b, curve.gx, curve.gy))
    parameters = der.sequence(
        der.integer(1),
        der.sequence(der.oid("1.2.840.10045.1.2"), basis),
        der.sequence(der.octets(a), der.octets(b)),
        der.octets(b"\4" + x + y),
        der.integer(curve.n),
    )
    assert bincurve.curve(saved(parameters)).name == name


def test_the_containers_that_users_are_issued(shared_inputs, monkeypatch):
    monkeypatch.chdir(shared_inputs / "containers")

    def outcome(command):
        words = command.split()
        given = dict(pairwise(words))
        curve = bincurve.curve(given["--curve"])
        if "generate" in words:
            return {"manifest.curves[0].name": curve.name}
        point = given.get("--point") and operands.point(given["--point"], curve)
        k = operands.scalar(given["--scalar"], curve)
        x, y = curve._group.multiply(k, operands.checked(curve, k, point))
        return {"x": f"{x:x}", "y": f"{y:x}"}

    cases = json.loads(Path("cases.json").read_text())["cases"]
    assert len(cases) >= 9
    for case in cases:
        right = case["right"]
        if right["exit"] == 0:
            assert outcome(case["command"]).items() <= right.items(), case["id"]
            continue
        with pytest.raises(
            bincurve.BincurveError, match=right["says"].split(", or ")[0]
        ) as refusal:
            outcome(case["command"])
        assert right.get("must_not_say", "\0") not in str(refusal.value)


def test_what_may_follow_a_certificate(saved, tmp_path):
    private, public = openssl_key(tmp_path, "sect163k1")
    point, plain = operands.point(str(public), K163), tmp_path / "certificate"
    tool("openssl", "req", "-x509", "-key", private, "-subj", "/CN=a", "-out", plain)
    forms = {
        "trusted": ("x509", "-in", plain, "-addtrust", "serverAuth", "-trustout"),
        "bundle": ("crl2pkcs7", "-nocrl", "-certfile", plain),
        "der": ("x509", "-in", plain, "-outform", "DER"),
    }
    for name, command in forms.items():
        tool("openssl", *command, "-out", tmp_path / name)
        assert operands.point(str(tmp_path / name), K163) == point
    data = (tmp_path / "der").read_bytes()
    for padding in (bytes(99), b"\xff" * 99):
        assert operands.point(saved(data, padding), K163) == point
    with pytest.raises(bincurve.BincurveError, match=f"{len(data)} bytes follow"):
        operands.point(saved(data, data), K163)


def test_the_advice_for_a_java_key_store_works(tmp_path):
    private, _ = openssl_key(tmp_path, "sect163k1")
    tool(
        "openssl", "req", "-x509", "-key", private, "-subj", "/CN=a", "-out", "c.pem", cwd=tmp_path
    )
    export = ("-export", "-inkey", private, "-in", "c.pem", "-passout", "pass:sample")
    tool("openssl", "pkcs12", *export, "-out", "first.p12", cwd=tmp_path)
    passwords = ("-srcstorepass", "sample", "-deststorepass", "sample")
    stores = ("-srckeystore", "first.p12", "-destkeystore", "FILE", "-deststoretype", "JKS")
    tool("keytool", "-importkeystore", *stores, *passwords, cwd=tmp_path)
    with pytest.raises(bincurve.BincurveError, match="Java key store") as refusal:
        operands.scalar(str(tmp_path / "FILE"), K163)
    keytool, openssl = re.findall("`(.*?)`", str(refusal.value))
    tool(*keytool.split(), *passwords, cwd=tmp_path)
    tool(*openssl.split(), "-passin", "pass:sample", cwd=tmp_path)
    assert operands.scalar(str(tmp_path / "plain.pem"), K163) == operands.scalar(str(private), K163)


@pytest.mark.parametrize(
    ("spelled", "name"), [("c2pnb176w1", "c2pnb176v1"), ("1.2.840.10045.3.0.8", "c2onb191v4")]
)
def test_other_names_of_x962s_curves(spelled, name):
    assert bincurve.curve(spelled).name == name


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\r\n"])
def test_an_empty_file_gets_one_line(content, saved, tmp_path):
    path = saved(content)
    said = cli("generate", "--curve", path, "-o", tmp_path / "core", status=2).stderr
    assert said == f"error: {path}: the file is empty\n"
    with pytest.raises(bincurve.BincurveError, match="the file is empty"):
        operands.scalar(path, K163)


def test_a_key_file_picks_its_curve_and_a_dstu_key_gets_a_note(generate, saved, tmp_path):
    dstu = bincurve.curve("dstu163pb")
    core = generate(["sect113r1", dstu], "tiny", width=32)
    private, public = openssl_key(tmp_path, "sect113r1")
    done = cli("mul", core, "--scalar", private, "--json")
    x, _ = operands.point(str(public), bincurve.curve("sect113r1"))
    assert int(json.loads(done.stdout)["x"], 16) == x
    assert "negative" not in done.stderr

    dstu_key = saved(der.dstu_private_key(5, dstu, "little"))
    assert "public key is its negative" in cli("mul", core, "--scalar", dstu_key).stderr
    mismatch = cli("mul", core, "--scalar", private, "--curve", "dstu163pb", status=2)
    assert "use --curve sect113r1" in mismatch.stderr
    mixed = cli("mul", core, "--scalar", dstu_key, "--point", public, status=2)
    assert "keys of one curve" in mixed.stderr
