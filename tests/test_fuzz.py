"""Mangled files give a refusal with a reason, or the right value."""

import json
import os
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import TOY, tool

import bincurve
from bincurve.algebra import catalogue
from bincurve.algebra.basis import NORMAL, in_basis
from bincurve.backends.processor import source
from bincurve.backends.processor.expand import Target
from bincurve.formats import cavp, folder_state, manifest, operands

K163 = bincurve.curve("K-163")


@st.composite
def mangled(draw, original):
    data = bytearray(original)
    pieces = st.binary(max_size=4) | st.sampled_from(
        [b"null", b"-1", b"[]", b'"', b"\n", b"9" * 5000]
    )
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 12))] = draw(pieces)
    return bytes(data)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    explicit = ("-name", "sect163k1", "-param_enc", "explicit", "-outform")
    tool("openssl", "ecparam", *explicit, "DER", "-out", folder / "parameters")
    tool("openssl", "ecparam", *explicit, "DER", "-genkey", "-noout", "-out", folder / "der")
    tool("openssl", "pkey", "-inform", "DER", "-in", folder / "der", "-out", folder / "pem")
    (folder / "json").write_text(json.dumps(catalogue.to_row(TOY)))
    (folder / "cavp").write_text("[K-163]\nd = 1\nQx = 2\nQy = 3\n\nQx = 1\nQy = 2\nResult = P")
    (folder / "assembly").write_text(source.load("ladder").text)
    (folder / "hex").write_text("// bincurve microcode, encoding 1\n1101\nd001\n")
    bincurve.Design(TOY, "microcoded").write(folder / "core")
    return folder


def read_program(path):
    return source.load(str(path)).image(Target(in_basis(TOY, NORMAL)[0]))


def read_folder(path):
    folder = manifest.load(path.parent)
    return (
        folder.rtl(),
        folder.curves[0].port_field(),
        folder_state.inspect(path.parent).is_untouched,
    )


READERS = {
    "parameters": bincurve.curve,
    "json": bincurve.curve,
    "der": lambda path: operands.point(str(path), K163),
    "pem": lambda path: operands.scalar(str(path), K163),
    "cavp": cavp.read,
    "assembly": read_program,
    "hex": read_program,
    "core/manifest.json": read_folder,
    "core/basis0.json": read_folder,
}


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=10 * int(os.environ.get("DRAWS", 12)))
@given(data=st.data())
def test_mangled_files(name, samples, data):
    path = samples / name
    original = path.read_bytes()
    assert READERS[name](path)
    path.write_bytes(data.draw(mangled(original)))
    try:
        with suppress(bincurve.BincurveError):
            assert READERS[name](path) is not None
    finally:
        path.write_bytes(original)


@given(st.text() | st.text("0123456789abcdefx,: ()", max_size=90))
def test_mangled_operands(text):
    for reader in (operands.scalar, operands.point):
        with suppress(bincurve.BincurveError):
            assert reader(text, K163) is not None
