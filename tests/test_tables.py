"""The comb and the tau-adic method: their mathematics, their RTL, and their limits."""

from random import Random

import pytest
from support import (
    EXHAUSTIVE,
    TOY,
    assert_lint_clean,
    assert_right_everywhere,
    assert_verifies,
    cli_json,
    in_ci,
    points,
    prime_order_curve,
    run_testbench,
    slow,
)

import bincurve
from bincurve.algebra.domain import Domain
from bincurve.algorithms.context import Context, Method
from bincurve.formats import cavp, manifest
from bincurve.interface.answers import Operands
from bincurve.interface.operations import BASE, MULTIPLY
from bincurve.ir.evaluate import Numbers, evaluate, status_of
from bincurve.machine import parts
from bincurve.procedures.lookup import single_call

FIVE, SEVEN = (5, 2, 0), (7, 1, 0)
KOBLITZ = [prime_order_curve(FIVE, a, 1) for a in (0, 1)]
# a of trace 0 and 1, for odd and for even m.
OTHERS = [prime_order_curve(SEVEN, 6, 5), prime_order_curve(SEVEN, 3, 9)]
OTHERS += [prime_order_curve((8, 4, 3, 1, 0), 3, 7), prime_order_curve((6, 1, 0), 0x21, 5)]


def assert_computes(operation, curve, requests, **context):
    domain = Domain.of(curve)
    algorithm = single_call(operation, Context(domain, float, check_result=True, **context))
    for given in requests:
        inputs = {"k": given.k, "x": given.point[0], "y": given.point[1], "entropy": 3}
        outcome = evaluate(algorithm, Numbers(domain.field, inputs))
        status = status_of(algorithm, outcome.flags)
        found = (status or "ok", None if status else tuple(outcome.results.values()))
        assert found == operation.answer(domain, given), given


@pytest.mark.parametrize("curve", OTHERS, ids=str)
def test_the_comb_on_every_scalar(curve):
    scalars = [Operands(k) for k in range(1 << curve.m)]
    assert_computes(BASE, curve, scalars, unrolls=True, table_points=12)
    assert_computes(BASE, curve, scalars, randomize=True, table_points=4)
    assert_computes(BASE, curve, scalars, in_place=True, table_points=4)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("a", [0, 1])
def test_tau_adic_on_every_scalar_and_every_kind_of_point(a, in_place):
    curve = prime_order_curve(SEVEN, a, 1)
    some = [*curve._group.small_order_points().values(), *Random(a).sample(points(curve._group), 8)]
    requests = [Operands(k, point) for k in range(128) for point in some]
    assert_computes(MULTIPLY, curve, requests, method=Method.TAU, in_place=in_place)


@pytest.mark.parametrize(
    ("preset", "curve", "options"),
    [
        in_ci("fast", KOBLITZ[0], {"method": "tau"}),
        slow("fast", KOBLITZ[0], {"method": "tau", "operations": "base", "randomize": True}),
        slow("fastest", KOBLITZ[0], {"method": "tau", "operations": "base", "fabric": "lut4"}),
        slow("fastest", KOBLITZ[1], {"method": "tau", "check_result": False, "wipe": False}),
        slow("balanced", KOBLITZ[1], {"method": "tau", "bus": "apb", "operations": "base"}),
        slow("fast", KOBLITZ[1], {"method": "tau", "fabric": "gates"}),
        slow("fewest-cycles", KOBLITZ[0], {"method": "tau", "randomize": True}),
        slow("small", KOBLITZ[0], {"method": "tau"}),
        slow("fast", prime_order_curve(SEVEN, 0, 1), {"method": "tau"}),
    ],
)
def test_the_rtl_on_every_input(preset, curve, options, generate):
    path = generate(curve, preset, **options)
    assert_lint_clean(path)
    assert_right_everywhere(path)
    assert_verifies(path)
    assert "PASS" in run_testbench(path).stdout
    statuses = {verdict["status"] for verdict in cli_json("prove", path)["properties"]}
    assert statuses <= {"proved", "not applicable"}


@pytest.mark.parametrize(
    ("preset", "curve", "options"),
    [
        in_ci("fast", "K-163", {"method": "tau", "operations": "base"}),
        slow("fastest", "K-163", {"method": "tau", "operations": "base"}),
        slow("fast", "K-283", {"method": "tau"}),
        *(slow(preset, "B-163", {"operations": "base"}) for preset in ("small", "fast", "fastest")),
    ],
)
def test_nist_vectors(preset, curve, options, generate, nist_files):
    path = generate(curve, preset, **options)
    assert_lint_clean(path)
    assert_verifies(path, nist_files)
    if "operations" in options:
        pairs = [vector for vector in cavp.read(nist_files[0]) if vector.curve_name == curve]
        simulation = bincurve.simulate(path)
        assert len(pairs) == 10
        assert all(simulation.run("base", each.private)[1:3] == each.public for each in pairs)


@pytest.mark.parametrize(
    ("preset", "curve", "operation", "limit"),
    [
        ("fast", "B-163", BASE, 420),
        ("fastest", "B-163", BASE, 125),
        slow("small", "B-163", BASE, 11_000),
        ("fast", "K-163", MULTIPLY, 640),
        ("fastest", "K-163", MULTIPLY, 210),
        ("fast", "K-283", MULTIPLY, 1_000),
    ],
)
def test_cycles(preset, curve, operation, limit):
    options = {"operations": "base"} if operation == BASE else {"method": "tau"}
    assert bincurve.Design(curve, preset, **options)._spec.core.cycles(operation) <= limit


def test_randomize_costs_the_comb_one_scaling_of_its_first_point():
    plain, masked = (
        bincurve.Design("dstu257pb", operations="base", randomize=on)._spec.core.cycles(BASE)
        for on in (False, True)
    )
    assert plain <= 580
    assert masked == plain + 6


@pytest.mark.parametrize("stages", [slow(1), 2])
def test_a_round_that_needs_its_first_point_late(stages, generate):
    options = {"multipliers": 2, "stages": stages, "powers": 0, "operations": "base"}
    assert_verifies(generate(OTHERS[1], "fastest", **options))


@pytest.mark.slow
@pytest.mark.parametrize("randomize", [False, True])
def test_rounds_so_short_that_the_table_runs_on(randomize, generate):
    options = {"multipliers": 8, "stages": 0, "powers": 0, "method": "tau", "randomize": randomize}
    assert_verifies(generate(KOBLITZ[0], "fastest", **options))
    assert_verifies(generate(prime_order_curve((9, 1, 0), 0, 1), "fastest", **options))


@pytest.mark.parametrize("options", [{"method": "tau"}, {"operations": "base"}], ids=str)
@pytest.mark.slow
def test_steps_on_a_point_share_the_direct_datapaths_logic(options):
    def sums_and_squarers(**options):
        machine = bincurve.Design("K-163", "fastest", **options)._spec.core.plan.machine
        return len(machine.of_kind(parts.Sum) + machine.of_kind(parts.Power))

    # With logic of its own for each step, either has more than twice the ladder's.
    assert sums_and_squarers(**options) <= 1.7 * sums_and_squarers()


def test_the_tau_adic_table_is_built_within_one_lut_ram():
    design = bincurve.Design("K-163", "fast", method="tau", fabric="lut4", randomize=False)
    assert design._spec.core.plan.machine.words <= 16


def test_a_larger_table_takes_fewer_cycles():
    designs = (bincurve.Design("sect113r1", operations="base", table=n) for n in (8, 64, 256))
    few, more, most = (design._spec.core.cycles(BASE) for design in designs)
    assert few > more > most


@pytest.mark.parametrize(
    ("curves", "preset", "options", "cause"),
    [
        ("B-163", "fast", {"method": "tau"}, "needs a Koblitz curve"),
        (KOBLITZ, "fast", {"method": "tau"}, "wired for one curve"),
        (KOBLITZ[0], "tiny", {"method": "tau"}, "no option 'method'"),
        (KOBLITZ, "small", {"operations": "base"}, "wired for one curve"),
        (KOBLITZ[0], "tiny", {"operations": "base"}, "needs a table"),
        (EXHAUSTIVE[1], "fast", {"operations": "base"}, "n must be odd"),
    ],
)
def test_refusals(curves, preset, options, cause):
    with pytest.raises(bincurve.BincurveError, match=cause):
        bincurve.Design(curves, preset, **options)


def test_all_leaves_the_comb_out_where_it_cannot_be(generate):
    assert BASE in manifest.load(generate(OTHERS[0], operations="all")).operations
    assert BASE not in manifest.load(generate([TOY, OTHERS[0]], operations="all")).operations
