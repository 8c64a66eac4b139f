import json
import re

import pytest
from support import TOY, cli, cli_json, tool

import bincurve
from bincurve.algebra import catalogue
from bincurve.formats import curves

K163 = catalogue.to_row(bincurve.curve("K-163"))


@pytest.mark.parametrize(
    "name", ["B-163", "b163", "SECT163R2", "nistb163", "NIST B-163", "1.3.132.0.15"]
)
def test_usual_spellings(name):
    assert bincurve.curve(name).name == "sect163r2"


def test_the_names_of_dstu_curves():
    assert bincurve.curve("DSTU_ONB_173").name == "dstu173onb"
    assert bincurve.curve("DSTU_PB_257").name == "dstu257pb"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"poly": [163, 7, 6, 3]}, "constant term"),
        ({"poly": [163, 163, 0]}, "repeats"),
        ({"poly": [163, 1, 0]}, "reducible"),
        ({"poly": [163, 7, 6, 0]}, "trinomial or a pentanomial"),
        ({"poly": [3, 1, 0]}, "from 4 to 1024"),
        ({"poly": [10**12, 1, 0]}, "from 4 to 1024"),
        ({"poly": "163"}, "exponents"),
        ({"b": "0"}, "b is zero"),
        ({"gy": "1"}, "not on the curve"),
        ({"n": "4000000000000000000020108a2e0cc0d99f8a5ed"}, "nG is not"),
        ({"h": "4"}, "cofactor"),
        ({"a": "f" * 41}, "does not fit"),
        ({"a": 17}, "hex in quotes"),
        ({"m": 164}, "degree 163"),
        ({"gx": None}, "lacks gx"),
    ],
)
def test_a_bad_curve_is_refused_with_its_cause(change, cause, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(K163 | change))
    with pytest.raises(bincurve.BincurveError, match=cause):
        bincurve.curve(tmp_path / "c.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_as_people_save_it(encoding, tmp_path):
    row = {key.upper(): value for key, value in K163.items()} | {"GX": "0X" + K163["gx"].upper()}
    text = "\n\n" + json.dumps(row, indent=1)
    (tmp_path / "c.json").write_text(text, encoding=encoding, newline="\r\n")
    assert bincurve.curve(tmp_path / "c.json") == bincurve.curve("K-163")


@pytest.mark.parametrize("form", ["PEM", "DER"])
@pytest.mark.parametrize("encoding", ["named_curve", "explicit"])
def test_openssl_parameters(form, encoding, tmp_path):
    options = ("-param_enc", encoding, "-outform", form, "-conv_form", "compressed")
    tool("openssl", "ecparam", "-name", "sect233k1", *options, "-out", tmp_path / "p")
    assert bincurve.curve(tmp_path / "p").name == "sect233k1"


def test_every_curve_that_openssl_names(tmp_path):
    listing = tool("openssl", "ecparam", "-list_curves").stdout
    binary = []
    for name in re.findall(r"^  (\S+?) *:", listing, re.M):
        command = ("openssl", "ecparam", "-name", name, "-out", tmp_path / "p")
        tool(*command, "-param_enc", "explicit", "-text")
        if "prime-field" in (tmp_path / "p").read_text():
            with pytest.raises(bincurve.BincurveError, match="prime curve"):
                bincurve.curve(name)
            continue
        spelled_out = bincurve.curve(tmp_path / "p")
        assert (spelled_out, spelled_out.name) == (bincurve.curve(name), bincurve.curve(name).name)
        if not name.startswith("Oakley"):  # which have no OID
            tool(*command)
            assert bincurve.curve(tmp_path / "p") == spelled_out
        binary.append(name)
    assert len(binary) >= 42


def test_an_unknown_oid_needs_explicit_parameters(tmp_path):
    (tmp_path / "p").write_bytes(bytes.fromhex("06032a0304"))
    with pytest.raises(bincurve.BincurveError, match="param_enc explicit"):
        bincurve.curve(tmp_path / "p")


@pytest.mark.parametrize("comment", ["// mine", "# mine", "/* mine */"])
def test_json_with_a_comment_is_called_bad_json(comment, tmp_path):
    (tmp_path / "c").write_text(f"{comment}\n{json.dumps(K163)}")
    with pytest.raises(bincurve.BincurveError, match="not valid JSON"):
        bincurve.curve(tmp_path / "c")


@pytest.mark.parametrize(
    ("name", "encoding"), [("Крива №1", "utf-8"), ("Крива №1", "utf-16"), ("Café €", "cp1252")]
)
def test_a_name_in_any_script_reaches_the_datasheet(name, encoding, generate, tmp_path):
    row = catalogue.to_row(TOY) | {"name": name}
    (tmp_path / "c.json").write_text(json.dumps(row, ensure_ascii=False), encoding)
    assert f"### {name}\n" in (generate(tmp_path / "c.json") / "datasheet.md").read_text("utf-8")


@pytest.mark.parametrize("encoding", ["named_curve", "explicit"])
def test_prime_curves_are_refused(encoding, tmp_path):
    options = ("-name", "prime256v1", "-param_enc", encoding)
    tool("openssl", "ecparam", *options, "-out", tmp_path / "p")
    for given in (tmp_path / "p", "P-256", "secp256k1"):
        with pytest.raises(bincurve.BincurveError, match="only binary curves"):
            bincurve.curve(given)


def test_a_typo_gets_a_hint(tmp_path):
    done = cli("generate", "--curve", "sect163r3", "-o", tmp_path / "x", status=2)
    assert "did you mean" in done.stderr
    assert not (tmp_path / "x").exists()


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "c.json").write_bytes(b" " * (2 << 20))
    with pytest.raises(bincurve.BincurveError, match="limit of 1 MiB"):
        bincurve.curve(tmp_path / "c.json")


def test_a_curves_name_stays_text(tmp_path):
    hostile = 'x\nendmodule `include "/etc/passwd" */ <b> $(id) {{ 7 }}'
    (tmp_path / "c.json").write_text(json.dumps(catalogue.to_row(TOY) | {"name": hostile}))
    cli_json("generate", "--curve", tmp_path / "c.json", "-o", tmp_path / "core")
    for path in (tmp_path / "core").rglob("*.*"):
        if path.suffix != ".json":
            assert not any(piece in path.read_text() for piece in ("`include", "<b>", "$(id)"))
    assert bincurve.curve(tmp_path / "core/curve0.json").name == hostile


TWICE_THE_ORDER = {"poly": [13, 4, 3, 1, 0], "a": "1", "b": "9", "gx": "180d", "gy": "6c0"}
TWICE_THE_ORDER |= {"n": "1ff6", "h": "1"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (TWICE_THE_ORDER, r"\(n/2\)G is infinity already"),
        (K163 | {"n": f"{2 * int(K163['n'], 16):x}", "h": "1"}, r"\(n/2\)G is infinity already"),
        # It has 22 points, and 44 is in Hasse's interval too.
        (
            {"poly": [5, 2, 0], "a": "1", "b": "1", "gx": "8", "gy": "17", "n": "b", "h": "4"},
            "does not have h times n points",
        ),
    ],
)
def test_an_n_or_h_that_only_seems_right_is_refused(row, cause, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(row))
    with pytest.raises(bincurve.BincurveError, match=cause):
        bincurve.curve(tmp_path / "c.json")


def test_a_folder_that_was_generated_for_such_a_curve_still_opens(generate):
    path = generate(curves.from_row(TWICE_THE_ORDER, is_generated=True), "hpecc")
    assert cli_json("mul", path, "--scalar", "1")["x"] == "180d"


def test_generate_says_when_a_curve_is_weak(tmp_path):
    def warnings(curve):
        return cli("generate", "--curve", curve, "--preset", "hpecc", "-o", tmp_path / curve).stderr

    assert "warning: sect163r2 (B-163) is a weak curve. The group is small" in warnings("B-163")
    assert "n is not prime" in warnings("Oakley-EC2N-3")
    assert "weak" not in warnings("K-233")
