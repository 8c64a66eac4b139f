"""The schedulers, and that the checker can fail."""

from dataclasses import replace

import pytest
from support import TOY, small_curve

import bincurve
from bincurve.machine import checker
from bincurve.machine.interpreter import ProgramError
from bincurve.machine.program import ACCEPT, ADVANCE, Step, When


def core(curve, preset="fast", **options):
    plan = bincurve.Design(curve, preset, **options)._spec.core.plan
    return plan.machine, plan.entries[0].program


@pytest.mark.parametrize(
    ("multipliers", "stages", "general", "koblitz"),
    [(1, 1, 6, 5), (1, 2, 6, 5), (1, 3, 6, 6), (2, 1, 3, 3), (3, 1, 2, 2), (2, 2, 4, 4)],
)
def test_rounds_are_as_short_as_is_possible(multipliers, stages, general, koblitz):
    options = {"multipliers": multipliers, "stages": stages, "randomize": False}
    assert [core(c, **options)[1].cycles_per_bit for c in ("B-163", "K-163")] == [general, koblitz]


@pytest.mark.parametrize(
    ("curves", "preset", "options", "rounds"),
    [
        ("K-163", "fast", {}, [5]),
        ("B-163", "word-serial", {"digit": 24, "randomize": True}, [42]),
        (["K-163", "K-283"], "word-serial", {"digit": 24, "randomize": True}, [35, 60]),
        ("K-163", "bit-serial", {"digit": 24, "check_result": True}, [35]),
    ],
)
def test_the_protections_leave_the_multiplier_always_busy(curves, preset, options, rounds):
    plan = bincurve.Design(curves, preset, **options)._spec.core.plan
    assert [entry.program.cycles_per_bit for entry in plan.entries] == rounds


@pytest.mark.parametrize(
    ("preset", "options", "cause"),
    [
        ("fast", {"stages": 0}, "cannot be scheduled: .* at least one stage"),
        ("fast", {"stages": 9}, "takes 0 to 3"),
        ("fast", {"digit": 4}, "has no option 'digit'"),
        ("fast", {"powers": 1}, "no place for matrices"),
        ("pdpa", {"affine": False, "check_result": True}, "need affine=true"),
        ("word-serial", {"digit": 2, "subwords": 3}, "only 2 bits"),
        ("fast", {"name": "a b"}, "cannot begin a module's name"),
        ("fast", {"fabric": "lut5"}, "no fabric"),
        ("quick", {}, "no preset"),
    ],
)
def test_refusals_give_the_reason(preset, options, cause):
    with pytest.raises(bincurve.BincurveError, match=cause):
        bincurve.Design(TOY, preset, **options)


def check(machine, program, algorithm):
    checker.check_structure(machine, program)
    checker.check_meaning(machine, program, algorithm)


@pytest.mark.parametrize("preset", ["hpecc", "llecc", "bit-serial"])
def test_the_checker_misses_no_dropped_setting_of_the_loop(preset):
    plan = bincurve.Design(TOY, preset)._spec.core.plan
    (entry,) = plan.entries
    program = entry.program
    check(plan.machine, program, entry.algorithm)
    for index, step in enumerate(program.loop):
        for name in step.settings:
            broken = replace(step, settings={k: v for k, v in step.settings.items() if k != name})
            loop = (*program.loop[:index], broken, *program.loop[index + 1 :])
            with pytest.raises(ProgramError):
                check(plan.machine, replace(program, loop=loop), entry.algorithm)


def test_the_checker_sees_a_choice_that_is_wrong_for_rare_inputs_alone():
    """Such as k = n - 1, or x = 0, which no random trial would meet."""
    plan = bincurve.Design("K-163", operations="add,decompress")._spec.core.plan
    tried = 0
    for entry in plan.entries:
        section = "epilogue" if entry.program.loop else "prologue"
        steps = getattr(entry.program, section)
        for index, step in enumerate(steps):
            for name, setting in step.settings.items():
                if isinstance(setting, When):
                    usual = replace(step, settings={**step.settings, name: setting.otherwise})
                    changed = {section: (*steps[:index], usual, *steps[index + 1 :])}
                    tried += 1
                    with pytest.raises(ProgramError, match="does not compute"):
                        check(plan.machine, replace(entry.program, **changed), entry.algorithm)
    assert tried > 10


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
    machine, program = core(small_curve((6, 5, 0), a, b), preset, randomize=(a, b) == (1, 20))
    assert sum("product" in step.settings for step in program.loop) == 6 - (b == 1)
    assert machine.words <= 19


def test_a_curve_keeps_its_round_beside_one_that_needs_the_side_paths():
    entries = bincurve.Design(["K-163", "B-163"])._spec.core.plan.entries
    assert [entry.program.cycles_per_bit for entry in entries] == [5, 6]
