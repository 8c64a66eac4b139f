"""The schedulers, and that the checker can fail."""

from dataclasses import replace

import pytest
from support import EXHAUSTIVE, TOY, points, small_curve

import bincurve
from bincurve.machine import checker, interpreter
from bincurve.machine.interpreter import ProgramError
from bincurve.machine.program import ACCEPT, ADVANCE, Step


def core(curve, preset="fast", **options):
    built = bincurve.Design(curve, preset, **options)._spec.core
    return built.machine, built.programs[0]


@pytest.mark.parametrize(
    ("multipliers", "stages", "general", "koblitz"),
    [(1, 1, 6, 5), (1, 2, 6, 5), (1, 3, 7, 7), (2, 1, 3, 3), (3, 1, 2, 2), (2, 2, 4, 4)],
)
def test_rounds_are_as_short_as_is_possible(multipliers, stages, general, koblitz):
    options = {"multipliers": multipliers, "stages": stages}
    assert [core(c, **options)[1].cycles_per_bit for c in ("B-163", "K-163")] == [general, koblitz]


@pytest.mark.parametrize(
    ("preset", "options", "cause"),
    [
        ("fast", {"stages": 0}, "cannot be scheduled: .* at least one stage"),
        ("fast", {"stages": 9}, "takes 0 to 3"),
        ("fast", {"digit": 4}, "has no option 'digit'"),
        ("fast", {"powers": 1}, "no place for matrices"),
        ("pdpa", {"affine": False, "check_result": True}, "needs affine=true"),
        ("word-serial", {"digit": 2, "subwords": 3}, "only 2 bits"),
        ("fast", {"name": "a b"}, "cannot begin a module's name"),
        ("fast", {"fabric": "lut5"}, "no fabric"),
        ("quick", {}, "no preset"),
    ],
)
def test_refusals_give_the_reason(preset, options, cause):
    with pytest.raises(bincurve.BincurveError, match=cause):
        bincurve.Design(TOY, preset, **options)


@pytest.mark.parametrize("preset", ["fast", "llecc", "word-serial"])
def test_the_interpreter_agrees_with_the_reference(preset):
    curve = EXHAUSTIVE[0]
    machine, program = core(curve, preset)
    for x, y in points(curve._group):
        for k in range(16):
            inputs = {"x": x, "y": y}
            outcome = interpreter.run(machine, program, curve._group.field, k, inputs)
            found = tuple(outcome.results.values()) if outcome.status == "ok" else None
            assert (found, outcome.cycles) == (curve._group.multiply(k, (x, y)), program.cycles)


@pytest.mark.parametrize("preset", ["hpecc", "llecc", "bit-serial"])
def test_the_checker_misses_no_dropped_setting_of_the_loop(preset):
    machine, program = core("sect113r1", preset)
    curve = bincurve.curve("sect113r1")
    for index, step in enumerate(program.loop):
        for name in step.settings:
            broken = replace(step, settings={k: v for k, v in step.settings.items() if k != name})
            loop = (*program.loop[:index], broken, *program.loop[index + 1 :])
            with pytest.raises(ProgramError):
                checker.check_structure(machine, replace(program, loop=loop))
                checker.rehearse(
                    machine, replace(program, loop=loop), curve._group, curve._base_point
                )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"product": 1}, "while busy"),
        ({"port": 31}, "cannot be set"),
        ({ACCEPT: 1}, "accepted once"),
        ({ADVANCE: 1}, "once a round"),
    ],
)
def test_the_checker_holds_the_machines_rules(settings, cause):
    machine, program = core(TOY, "bit-serial")
    broken = replace(program, loop=(Step(settings), *program.loop))
    with pytest.raises(ProgramError, match=cause):
        checker.check_structure(machine, broken)


@pytest.mark.parametrize("preset", ["small", "balanced", "fast"])
@pytest.mark.parametrize("a", [0, 1, 5])
@pytest.mark.parametrize("b", [1, 20])
def test_every_shape_of_constants_is_scheduled_in_the_fewest_products(preset, a, b):
    machine, program = core(small_curve((6, 5, 0), a, b), preset, randomize=a == 1)
    assert sum("product" in step.settings for step in program.loop) == 6 - (b == 1)
    assert machine.words <= 19


def test_a_curve_keeps_its_round_beside_one_that_needs_the_side_paths():
    programs = bincurve.Design(["K-163", "B-163"])._spec.core.programs
    assert [program.cycles_per_bit for program in programs] == [5, 6]
