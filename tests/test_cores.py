"""Every preset's RTL, exhaustively on small fields and by `verify` at full size."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    EXHAUSTIVE,
    TOY,
    WITH_PORTS,
    assert_lint_clean,
    assert_right_everywhere,
    assert_verifies,
    cli,
    cli_json,
    irreducible,
    prime_order_curve,
    slow,
    small_curve,
    tool,
)

import bincurve
from bincurve.algebra import orders
from bincurve.algebra.affine import Group
from bincurve.algebra.polynomial import PolynomialField
from bincurve.catalogue.options import FABRICS
from bincurve.formats import manifest
from bincurve.machine.parts import Multiplier

NIST = [f"{kind}-{m}" for m in (163, 233, 283, 409, 571) for kind in "KB"]


@pytest.mark.parametrize(
    ("index", "preset"),
    [
        slow(index, preset) if preset == "tag" and index > 0 else (index, preset)
        for index in range(len(EXHAUSTIVE))
        for preset in WITH_PORTS
    ],
)
def test_every_scalar_on_every_point(preset, index, generate):
    path = generate(EXHAUSTIVE[index], preset, fabric=FABRICS[index])
    assert_lint_clean(path)
    assert_right_everywhere(path)


@pytest.mark.parametrize(
    ("preset", "curve"),
    [
        *(slow(preset, "B-163") for preset in ("hpecc", "llecc", "bit-serial", "fastest")),
        *(slow(preset, "K-163") for preset in ("hpecc", "llecc")),
        *((preset, "B-163") for preset in ("small", "balanced", "fast")),
        slow("microcoded", "dstu173onb"),
        ("word-serial", "dstu173onb"),
        slow("fewest-cycles", "B-163"),
    ],
)
def test_full_size(preset, curve, generate):
    path = generate(curve, preset)
    assert_lint_clean(path)
    assert_verifies(path)


@pytest.mark.parametrize(
    ("preset", "curve"),
    [
        *(("fast", curve) for curve in NIST[:2]),
        *(("word-serial", curve) for curve in ("B-163", "K-233")),
        *(slow("bit-serial", curve) for curve in ("B-163", "K-233")),
        *(slow("fast", curve) for curve in NIST[2:]),
        *(slow("pdpa", curve) for curve in NIST[:4]),
        *(slow("microcoded", curve) for curve in ("B-163", "K-233")),
    ],
)
def test_nist_vectors(preset, curve, generate, nist_files):
    path = generate(curve, preset)
    assert_lint_clean(path)
    summary = assert_verifies(path, nist_files, random_cases=0)
    assert summary.skipped == 14 * (10 + 12 + 25)


def test_an_openssl_curve_with_even_m_and_a_large_cofactor(generate, tmp_path):
    options = ("-name", "c2pnb176v1", "-param_enc", "explicit")
    tool("openssl", "ecparam", *options, "-out", tmp_path / "p")
    assert_verifies(generate(tmp_path / "p", "word-serial", digit=13))


@pytest.mark.slow
@settings(max_examples=10)
@given(st.data())
def test_any_digit_and_subwords(tmp_path_factory, data):
    m = data.draw(st.integers(4, 10))
    poly = data.draw(st.sampled_from(irreducible(m)))
    a, b = (data.draw(st.integers(least, (1 << m) - 1)) for least in (0, 1))
    digit = data.draw(st.integers(1, m))
    options = {"digit": digit, "subwords": data.draw(st.integers(0, min(digit, 4))), "leaf": 2}
    options["multiplier"] = data.draw(st.sampled_from(["schoolbook", "karatsuba"]))
    path = tmp_path_factory.mktemp("core")
    bincurve.Design(small_curve(poly, a, b), "word-serial", **options).write(path)
    assert_lint_clean(path)
    assert_verifies(path)


@pytest.mark.parametrize(("curve", "per_bit"), [("B-163", 24), slow("K-163", 20)])
def test_the_word_serial_multiplier_is_never_idle_in_the_ladder(curve, per_bit, generate, tmp_path):
    cli("mul", generate(curve, "word-serial"), "--scalar", "5a5a", "--waves", tmp_path / "w.vcd")
    waves = (tmp_path / "w.vcd").read_text()
    busy = re.search(r"\$var \w+ +1 (\S+) fetching_q ", waves)[1]
    advance = re.search(r"\$var \w+ +1 (\S+) advance_i ", waves)[1]
    cycle, stops, advances = 0, [], []
    for line in waves.split("$enddefinitions")[1].split():
        if line.startswith("#") and line[1:].isdigit():
            cycle = int(line[1:]) // 10
        if line == f"0{busy}":
            stops.append(cycle)
        if line == f"1{advance}":
            advances.append(cycle)
    advances = advances[-163:]
    assert advances == list(range(advances[0], advances[0] + 163 * per_bit, per_bit))
    assert stops
    assert not [cycle for cycle in stops if advances[0] <= cycle <= advances[-1]]


@pytest.mark.parametrize("preset", ["fast", slow("bit-serial"), slow("word-serial")])
def test_three_curves_in_one_core(preset, generate):
    path = generate([EXHAUSTIVE[1], TOY, EXHAUSTIVE[0]], preset)
    assert_lint_clean(path)
    assert_verifies(path)
    assert_right_everywhere(path)


@pytest.mark.slow
def test_the_zigbee_pair(generate):
    path = generate(["K-163", "K-283"], "word-serial")
    assert_verifies(path)
    assert "choose one with --curve" in cli("mul", path, "--scalar", "1", status=2).stderr
    assert "not for sect163r2" in cli("verify", path, "--curve", "B-163", status=2).stderr
    small, large = (cli_json("mul", path, "--scalar", "1", "--curve", c) for c in ("k163", "k283"))
    assert (small["x"][:6], large["x"][:8]) == ("02fe13", "0503213f")
    assert small["cycles"] < large["cycles"]


def test_the_direct_datapath_refuses_several_curves():
    with pytest.raises(bincurve.BincurveError, match="wired for one curve"):
        bincurve.Design(["K-163", "B-163"], "llecc")


@pytest.mark.parametrize(
    ("preset", "options", "index"),
    [
        ("pdpa", {"combined": False, "check_result": True, "wipe": True}, 0),
        ("pdpa", {"affine": False, "multiplier": "interleaved"}, 1),
        ("microcoded", {"program": "affine"}, 0),
        ("microcoded", {"program": "affine", "ways": 5}, 1),
        ("microcoded", {"program": "projective", "ways": 3}, 0),
        ("microcoded", {"program": "projective", "ways": 2}, 2),
        ("microcoded", {"check_result": True, "randomize": True, "wipe": True}, 1),
        ("bit-serial", {"check_result": True, "randomize": True}, 0),
        ("word-serial", {"multipliers": 2}, 2),
        ("fast", {"stages": 3, "leaf": 2}, 2),
    ],
)
def test_options_on_every_scalar_and_point(preset, options, index, generate):
    path = generate(EXHAUSTIVE[index], preset, **options)
    assert_lint_clean(path)
    assert_right_everywhere(path)
    assert_verifies(path)


@pytest.mark.parametrize(
    ("preset", "options"),
    [("fast", {"operations": "validate"}), slow("balanced", {}), slow("fastest", {})],
)
def test_a_padded_key_changes_no_result_even_outside_the_subgroup(preset, options, generate):
    path = generate(prime_order_curve((7, 1, 0), 1, 1), preset, randomize=True, **options)
    assert manifest.load(path).curves[0].key_offset == 2 * 142
    assert_lint_clean(path)
    assert_right_everywhere(path)


# `small` passes y, a constant and its zero tests through the multiplier only if that is slow.
OCTET = (8, 4, 3, 1, 0)


@pytest.mark.parametrize(
    ("curves", "options"),
    [
        (small_curve(OCTET, 0x20, 0x53), {"digit": 1}),
        (small_curve(OCTET, 0, 1), {"digit": 1, "subwords": 1, "randomize": True}),
        ([small_curve(OCTET, 1, 7), small_curve((9, 1, 0), 0, 3)], {"digit": 1, "wipe": False}),
        (small_curve((15, 1, 0), 1, 9), {"digit": 2, "fabric": "lut4", "check_result": False}),
    ],
)
def test_small_with_a_slow_multiplier(curves, options, generate):
    path = generate(curves, "small", **options)
    assert ".OTHER(1'b1)" in (path / "rtl/bincurve_datapath.sv").read_text()
    assert_lint_clean(path)
    assert_verifies(path)


@pytest.mark.slow
def test_small_with_a_slow_multiplier_on_every_input(generate):
    assert_right_everywhere(generate(small_curve(OCTET, 0x20, 0x53), "small", digit=1))


def test_pages_in_which_no_step_repeats(generate):
    path = generate(small_curve(OCTET, 0x20, 0x53))
    pages = [page.read_text() for page in path.glob("rtl/bincurve_control_page*.sv")]
    assert any("extra_cycles =" not in page for page in pages)
    assert_lint_clean(path)


def test_operand_replicas_change_no_result(generate):
    path = generate(TOY, "hpecc", fabric="lut4", segment=3)
    assert (path / "rtl/bincurve_replica.sv").exists()
    assert_lint_clean(path)
    assert_verifies(path)


@pytest.mark.slow
def test_koblitz_curves_drop_multipliers():
    def multipliers(curve, **options):
        machine = bincurve.Design(curve, "pdpa", **options)._spec.core.plan.machine
        return sum(isinstance(node, Multiplier) for node in machine.nodes.values())

    assert [multipliers(curve) for curve in ("sect163r1", "B-163", "K-163")] == [16, 15, 14]
    assert multipliers("B-163", combined=False) > 15


@pytest.mark.slow
def test_the_largest_field_with_high_middle_terms(generate):
    # y^2 + xy = x^3 + 1 is defined over GF(2), so a recurrence counts its points.
    previous, trace = 2, -1
    for _ in range(1023):
        previous, trace = trace, -trace - 2 * previous
    poly = (1024, 1023, 1018, 1005, 0)
    group = Group(PolynomialField(poly), 0, 1)
    gx, gy = group.random_point(Random(1))
    count = n = 2**1024 + 1 - trace
    while factor := orders.needless_factor(group, (gx, gy), n):
        n //= factor
    curve = bincurve.Curve(poly=poly, a=0, b=1, gx=gx, gy=gy, n=n, h=count // n)
    result = bincurve.simulate(generate(curve, "word-serial", digit=16)).multiply(0x5A3)
    assert (result.x, result.y) == group.multiply(0x5A3, (gx, gy))
