import pytest
from support import openssl_key, tool

import bincurve
from bincurve.formats import cavp, operands

CURVE = bincurve.curve("K-163")


@pytest.mark.parametrize("text", ["1aB", "0x01AB", "0X1ab", "01:ab", " 01 ab\n"])
def test_hex_scalars(text):
    assert operands.scalar(text, CURVE) == 0x1AB


@pytest.mark.parametrize("text", ["", "0x", "-1", "12g", "1_0", "missing.pem"])
def test_bad_scalars(text):
    with pytest.raises(bincurve.BincurveError, match="neither a hex number nor a file"):
        operands.scalar(text, CURVE)


def test_every_form_of_a_key_reads_alike(tmp_path):
    private, public = openssl_key(tmp_path, "sect163k1")
    k, point = operands.scalar(str(private), CURVE), operands.point(str(public), CURVE)
    out = tmp_path / "other"
    for command in ("pkey", "pkey -outform DER", "ec -outform DER", "ec -param_enc explicit"):
        tool("openssl", *command.split(), "-in", private, "-out", out)
        assert (operands.scalar(str(out), CURVE), operands.point(str(out), CURVE)) == (k, point)
    for form in ("compressed", "hybrid"):
        tool("openssl", "ec", "-in", private, "-pubout", "-conv_form", form, "-out", out)
        assert operands.point(str(out), CURVE) == point
    out.write_text("\n" + private.read_text().replace("\n", " \n\n"), "utf-8-sig", newline="\r\n")
    assert operands.scalar(str(out), CURVE) == k
    assert operands.point("04{:042x}{:042X}".format(*point), CURVE) == point
    assert operands.point("({:#x}, {:x})".format(*point), CURVE) == point


def test_wrong_key_files(tmp_path):
    other, _ = openssl_key(tmp_path, "sect233k1", "other")
    private, public = openssl_key(tmp_path, "sect163k1")
    locked = tmp_path / "locked"
    tool("openssl", "pkey", "-in", private, "-aes128", "-passout", "pass:test", "-out", locked)
    causes = {
        other: r"sect233k1 \(K-233\) key, but .* sect163k1",
        public: "no private key",
        locked: "encrypted",
    }
    for path, cause in causes.items():
        with pytest.raises(bincurve.BincurveError, match=cause):
            operands.scalar(str(path), CURVE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("00", "infinity"), ("04ab", "SEC 1"), ("02" + "ff" * 21, "does not fit"), ("1,2,3", "X,Y")],
)
def test_bad_points(text, cause):
    with pytest.raises(bincurve.BincurveError, match=cause):
        operands.point(text, CURVE)


def test_cavp_as_people_save_it(tmp_path):
    text = "# note\n[K-163]\n\n[B.4.2 Key Pairs]\nN = 1\n\nD = 0A\n\nqx=b\nQy =  00c \n"
    text += "[P-192]\nQx = 1\nQy = 2\nResult = F (2 - off the curve)"
    (tmp_path / "v").write_text(text, "utf-8-sig", newline="\r\n")
    pair, validation = cavp.read(tmp_path / "v")
    assert (pair.curve_name, pair.private, pair.public) == ("K-163", 10, (11, 12))
    assert (validation.curve_name, validation.valid) == ("P-192", False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no KeyPair"),
        ("[K-163]\nd = 1\nQx = 2\n", ":2: this vector lacks qy"),
        ("[K-163]\nd = 1\nQx = 2\nd = 1\nQx = 2\nQy = 3", ":2: this vector lacks qy"),
        ("[K-163]\nd = 1\nQx = z\nQy = 3", "qx is not a hex number"),
        ("[K-163]\nFoo = 00", ":2: 'Foo = 00' is no line"),
        ("[K-163,SHA-1]\nd = 1\nQx = 2\nQy = 3", ":2: this vector lacks k, msg, r, s"),
        ("[K-163,MD5]\nMsg = 00\nQx = 1\nQy = 2\nR = 3\nS = 4\nResult = P", "SHA-2 hash"),
        ("[K-163,SHA-1]\nMsg = 0\nQx = 1\nQy = 2\nR = 3\nS = 4\nResult = P", "whole bytes"),
        ("[K-163,SHA-1]\nQCAVSx=1\nQCAVSy=1\ndIUT=1\nQIUTx=1\nQIUTy=1\nZIUT=1", "lacks msg"),
        ("d = 1", "before any heading"),
    ],
)
def test_bad_cavp(text, cause, tmp_path):
    (tmp_path / "v").write_text(text)
    with pytest.raises(bincurve.BincurveError, match=cause):
        cavp.read(tmp_path / "v")
