from math import isqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TOY, irreducible, openssl_key, order, points, small_curve

import bincurve
from bincurve.algebra import catalogue, orders
from bincurve.algebra.affine import Group
from bincurve.algebra.basis import NORMAL, POLYNOMIAL, in_basis
from bincurve.algebra.chains import addition_chain
from bincurve.algebra.normal import NormalField, lowest_type
from bincurve.algebra.polynomial import PolynomialField
from bincurve.algebra.roots import smallest_root
from bincurve.formats import operands


def slow_product(a, b, field):
    total = 0
    for bit in range(field.m):
        total ^= a * (b >> bit & 1)
        a = a << 1 ^ field.modulus * (a >> field.m - 1)
    return total


@given(st.sampled_from([(4, 3, 0), (8, 4, 3, 1, 0), (163, 7, 6, 3, 0), (239, 158, 0)]), st.data())
def test_field_arithmetic(poly, data):
    field = PolynomialField(poly)
    a, b = (data.draw(st.integers(1, (1 << field.m) - 1)) for _ in "ab")
    assert field.mul(a, b) == slow_product(a, b, field)
    assert field.square(field.sqrt(a)) == a
    assert field.mul(a, field.inverse(a)) == 1
    assert field.solve_quadratic(field.square(a) ^ a) in (a, a ^ 1)


def test_irreducibility_agrees_with_known_tables():
    assert irreducible(4) == [(4, 3, 0), (4, 1, 0), (4, 3, 2, 1, 0)]
    assert not any(len(poly) == 3 for poly in irreducible(8))
    assert len(irreducible(5)) == 6


@pytest.mark.parametrize("name", [row["name"] for row in catalogue.rows()])
def test_built_in_curves_pass_the_checks_that_they_are_spared(name):
    curve = bincurve.curve(name)
    assert curve.poly is None or curve._group.field.is_irreducible()
    curve._check_group()


@pytest.mark.parametrize("name", ["sect113r2", "sect163k1", "sect239k1", "sect283r1"])
def test_reference_agrees_with_openssl(name, tmp_path):
    curve = bincurve.curve(name)
    private, public = openssl_key(tmp_path, name)
    k = operands.scalar(str(private), curve)
    assert curve._group.multiply(k, curve._base_point) == operands.point(str(public), curve)


def test_small_order_points_have_their_orders():
    group = bincurve.curve("K-233")._group
    assert {n: order(group, p) for n, p in group.small_order_points().items()} == {2: 2, 4: 4}
    assert all(point in TOY._group for point in points(TOY._group))


@pytest.mark.parametrize(("m", "links"), [(163, 9), (233, 10), (283, 11), (409, 10), (571, 12)])
def test_inversion_chains_are_as_short_as_known(m, links):
    chain = addition_chain(m - 1, lambda link: 1)
    assert (1 + sum(chain), len(chain)) == (m - 1, links)


def test_lowest_gaussian_types_are_those_of_fips_186():
    assert [lowest_type(m) for m in (4, 113, 163, 233, 283, 409, 571)] == [1, 2, 4, 2, 6, 4, 10]
    with pytest.raises(bincurve.BincurveError, match="no Gaussian normal basis, because 8"):
        bincurve.Design(small_curve((8, 4, 3, 1, 0), 0, 1), "microcoded")


@pytest.mark.parametrize("name", ["K-163", "B-163", "B-233"])
def test_conversion_gives_a_conjugate_of_nists_normal_basis_curve(name):
    converted, nists = in_basis(bincurve.curve(name), NORMAL)[0], bincurve.curve(f"{name}-nb")
    rotate = nists._group.field.frobenius
    ours = (converted.b, converted.gx, converted.gy)
    assert any(
        ours == tuple(rotate(v, s) for v in (nists.b, nists.gx, nists.gy)) for s in range(nists.m)
    )
    assert in_basis(converted, POLYNOMIAL)[0] == bincurve.curve(name)


@pytest.mark.parametrize("m", [4, 5, 6, 7, 9, 12])
def test_conversion_maps_beta_to_the_smallest_root(m):
    normal, field = NormalField(m, lowest_type(m)), PolynomialField(irreducible(m)[0])

    def is_root(x):
        total = 0
        for digit in f"{normal.minimal_polynomial:b}":
            total = field.mul(total, x) ^ int(digit)
        return total == 0

    assert smallest_root(normal.minimal_polynomial, field) == next(filter(is_root, range(1 << m)))


@pytest.mark.parametrize("poly", [(4, 1, 0), (6, 1, 0), (9, 1, 0), (10, 3, 0)])
def test_of_all_counts_in_hasses_interval_only_the_true_one_passes(poly):
    size = 1 << poly[0]
    interval = range(size + 1 - isqrt(4 * size), size + 2 + isqrt(4 * size))
    for a, b in ((0, 1), (1, 1), (8, 2), (1, 11)):
        group = Group(PolynomialField(poly), a, b)
        passing = [count for count in interval if orders.has_point_count(group, count)]
        assert passing == [len(points(group)) + 1]


def test_primes_against_trial_division_and_a_strong_pseudoprime():
    by_division = [n for n in range(2000) if n > 1 and all(n % d for d in range(2, n))]
    assert list(filter(orders.is_prime, range(2000))) == by_division
    # It passes Miller and Rabin's test for every prime base up to 37.
    assert not orders.is_prime(399165290221 * 798330580441)
