"""The operations beside `multiply`: their mathematics, their RTL, and their limits."""

from itertools import product

import pytest
from support import (
    EXHAUSTIVE,
    TOY,
    assert_lint_clean,
    assert_right_everywhere,
    assert_verifies,
    cli,
    cli_json,
    every_request,
    in_ci,
    prime_order_curve,
    run_testbench,
    slow,
)

import bincurve
from bincurve.algebra.domain import Domain
from bincurve.algorithms.context import Context
from bincurve.errors import Unsupported
from bincurve.formats import manifest
from bincurve.interface.operations import ADD, DECOMPRESS, OPERATIONS, VALIDATE
from bincurve.ir.evaluate import Numbers, evaluate, status_of
from bincurve.procedures.lookup import single_call

FIVE, NINE = (5, 2, 0), (9, 1, 0)
COFACTOR_2, COFACTOR_4 = prime_order_curve(FIVE, 1, 9), prime_order_curve(FIVE, 0, 1)
COFACTOR_8, EVEN_M = prime_order_curve(FIVE, 0, 9), prime_order_curve((4, 3, 0), 1, 3)
ON_POINTS = "add,decompress,validate"
STATUS_NAMES = {None: "ok", "invalid": "invalid-point"}


@pytest.mark.parametrize("operation", [ADD, DECOMPRESS, VALIDATE], ids=lambda each: each.name)
def test_the_algorithm_on_every_input_of_many_curves(operation):
    curves = [prime_order_curve(FIVE, a, b) for a, b in product((0, 7), (1, 2, 9, 21))]
    cofactors = set()
    for domain in map(Domain.of, [*curves, *EXHAUSTIVE, EVEN_M]):
        try:
            algorithm = single_call(operation, Context(domain, float, check_result=True))
        except Unsupported:
            assert domain.m % 2 == 0
            continue
        cofactors.add(domain.h)
        for given in every_request(operation, domain):
            inputs = {port.removesuffix("_i"): value for port, value in given.by_port().items()}
            if algorithm.loop:
                inputs["k"] = algorithm.loop.constant_key
            outcome = evaluate(algorithm, Numbers(domain.field, inputs))
            status = status_of(algorithm, outcome.flags)
            found = (
                STATUS_NAMES.get(status, status),
                None if status else (*outcome.results.values(),),
            )
            assert found == operation.answer(domain, given), (domain, given)
    assert {2, 4, 8} <= cofactors


@pytest.mark.parametrize(
    ("preset", "curves", "options"),
    [
        slow("fast", COFACTOR_4, {}),
        in_ci("fast", [COFACTOR_8, EVEN_M, COFACTOR_2], {"randomize": True}),
        ("balanced", COFACTOR_2, {"fabric": "lut4"}),
        slow("small", COFACTOR_8, {}),
        slow("fastest", COFACTOR_4, {}),
        slow("fewest-cycles", COFACTOR_8, {"fabric": "gates"}),
        slow("bit-serial", COFACTOR_4, {}),
        slow("pdpa", COFACTOR_2, {}),
    ],
)
def test_the_rtl_on_every_input(preset, curves, options, generate):
    path = generate(curves, preset, operations="all", **options)
    assert len(manifest.load(path).operations) >= 5
    assert_lint_clean(path)
    assert_right_everywhere(path)
    assert_verifies(path)
    assert "PASS" in run_testbench(path).stdout


@pytest.mark.parametrize("only", [name for name, each in OPERATIONS.items() if each.is_in_all][1:])
@pytest.mark.slow
@pytest.mark.ci
def test_each_alone_leaves_nothing_unused(only, generate):
    for preset in ("fast", "small", "fastest"):
        assert_lint_clean(generate(COFACTOR_4, preset, operations=only))


@pytest.mark.slow
def test_on_a_bus_with_the_compact_machine_and_under_prove(generate):
    curve = prime_order_curve(NINE, 0, 1)
    path = generate(curve, "small", digit=1, operations="all", bus="apb")
    assert "*compact*" in (path / "datasheet.md").read_text()
    assert_lint_clean(path)
    assert_verifies(path)
    assert "PASS" in run_testbench(path).stdout
    assert {verdict["status"] for verdict in cli_json("prove", path)["properties"]} == {"proved"}


@pytest.mark.parametrize(
    ("preset", "curve"),
    [
        slow("balanced", "dstu173onb"),
        *(
            pytest.param(preset, curve, marks=pytest.mark.slow)
            for preset, curve in product(("small", "fast", "fastest"), ("K-163", "K-233"))
        ),
    ],
)
def test_full_size(preset, curve, generate):
    assert_verifies(generate(curve, preset, operations="all"))


@pytest.mark.parametrize("preset", [slow("small"), "balanced", slow("fast")])
def test_latencies_are_within_their_limits(preset):
    latencies = bincurve.Design("K-233", preset, operations="all")._spec.core.latencies
    cycles = {operation.name: each for operation, (each,) in latencies.items()}
    assert max(cycles[name] for name in ON_POINTS.split(",")) <= 0.4 * cycles["multiply"]
    assert cycles["scalar-mac"] <= 6 * 233
    assert cycles["scalar-divide"] <= 10 * 233


@pytest.mark.parametrize(
    ("curve", "preset", "options", "asked", "cause"),
    [
        (EVEN_M, "fast", {}, "decompress", "needs an odd m"),
        (TOY, "fast", {}, "scalar-divide", "not an odd prime"),
        (COFACTOR_2, "microcoded", {}, "add", "runs one program"),
        (COFACTOR_2, "pdpa", {"affine": False}, "validate", "needs affine=true"),
    ],
)
def test_what_cannot_be_had_is_refused_or_left_out(curve, preset, options, asked, cause, generate):
    with pytest.raises(bincurve.BincurveError, match=f"operation {asked}: .*{cause}"):
        bincurve.Design(curve, preset, operations=asked, **options)
    folder = manifest.load(generate(curve, preset, operations="all", **options))
    assert OPERATIONS[asked] not in folder.operations


def test_eight_words_are_too_few_for_an_addition():
    with pytest.raises(bincurve.BincurveError, match=r"operation add: .*has 8 words"):
        bincurve.Design("B-163", "bit-serial", operations="add")


def test_run_from_the_command_line_and_from_python(generate):
    curve = COFACTOR_4
    path, g = generate(curve, operations="all"), f"{curve.gx:x},{curve.gy:x}"
    doubled = cli_json("run", path, "add", "--point", g, "--point2", g)
    assert doubled["status"] == "ok"
    assert doubled | {"cycles": 0} == cli_json("mul", path, "--scalar", "2") | {"cycles": 0}
    assert cli_json("run", path, "validate", "--point", "0,1", status=1)["status"] != "ok"
    quotient = bincurve.simulate(path).run("scalar-divide", 3, (1, 0))
    assert 3 * quotient.x % curve.n == 1
    assert "there is no operation" in cli("run", path, "halve", status=2).stderr
    assert "operations=add" in cli("run", generate(curve), "add", "--point2", g, status=2).stderr


@pytest.mark.slow
@pytest.mark.ci
def test_the_cycle_that_chooses_a_program_does_not_make_a_request_wait_too_long(generate):
    """Here the scheduler would read entropy_i once more, a cycle too late."""
    assert_verifies(generate("K-233", "word-serial", digit=32, operations="all"), random_cases=0)
