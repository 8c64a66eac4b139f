"""A random design is refused if the manual says so; otherwise it builds, lints and verifies."""

import os
from math import ceil
from random import Random

import pytest
from support import assert_lint_clean, assert_verifies, irreducible, prime_order_curve, small_curve

import bincurve
from bincurve.algebra.basis import NORMAL, in_basis
from bincurve.catalogue.options import FABRICS, OPTIONS, PROTECTIONS
from bincurve.catalogue.presets import PRESETS
from bincurve.interface.buses import BUSES
from bincurve.machine.parts import Multiplier

DRAWS = int(os.environ.get("DRAWS", 5))


def random_curve(random):
    m = random.randint(4, 9)
    a, b = (
        random.choice([least, 1, *random.choices(range(least, 1 << m), k=2)]) for least in (0, 1)
    )
    curve = random.choice([small_curve, prime_order_curve])(random.choice(irreducible(m)), a, b)
    # Only a curve in another basis than the core's shows a mistake in the conversions.
    is_moved = m % 8 != 0 and random.random() < 0.25
    return in_basis(curve, NORMAL)[0] if is_moved else curve


def draw(seed):
    random = Random(seed)
    preset = random.choice(list(PRESETS.values()))
    options = {}
    for option in (OPTIONS[name] for name in preset.defaults if random.random() < 0.4):
        values = [True, False] if option.switch else [*option.numbers[:7], *option.words]
        options[option.name] = random.choice(values)
    options["operations"] = random.choice(["none", "none", "all"])
    if "method" in preset.optional and random.random() < 0.15:
        options["method"] = "tau"
    if "multipliers" in preset.optional and random.random() < 0.2:
        options["multipliers"] = random.choice([2, 3])
    options |= {"fabric": random.choice(FABRICS), "bus": random.choice([None, None, None, *BUSES])}
    if "method" in options and random.random() < 0.9:
        poly = random.choice(irreducible(random.choice([5, 7, 9])))
        return [prime_order_curve(poly, random.choice([0, 1]), 1)], preset, options
    return [random_curve(random) for _ in range(random.choice([1, 1, 1, 2]))], preset, options


def reasons_to_refuse(curves, settings):
    """The limits in docs/presets.md, each as words of its message. There may be no others."""
    m, several = max(curve.m for curve in curves), len(curves) > 1
    interleaved = settings.get("multiplier") == "interleaved"
    reasons = {"is given twice": len(set(curves)) < len(curves)}
    if "method" in settings:
        reasons["needs a Koblitz curve"] = any(c.a > 1 or c.b != 1 or c.m % 2 == 0 for c in curves)
        reasons["method is wired for one curve"] = several
    if "program" in settings:
        hardened = settings["check-result"] or settings["randomize"]
        reasons["holds one curve"] = several
        reasons["normal basis"] = any(curve.m % 8 == 0 for curve in curves)
        reasons["ways is"] = settings["ways"] > m
        reasons["only by the program ladder"] = hardened and settings["program"] != "ladder"
    elif "max-m" in settings:
        reasons["but max-m is"] = settings["max-m"] != "auto" and settings["max-m"] < m
    elif "engines" in settings:
        reasons["takes no bus"] = settings["bus"]
        reasons["takes one curve"] = several
    elif "x-only" in settings:
        reasons["takes one curve"] = several
        reasons["cannot have x-only"] = settings["x-only"] and settings["bus"]
    elif "digit" in settings:
        digit = {"m/3": ceil(m / 3), "m/4": ceil(m / 4)}.get(settings["digit"], settings["digit"])
        reasons["interleaves anyway"] = interleaved
        reasons["wired for one curve"] = several and "multipliers" in settings
        reasons["subwords is"] = settings["subwords"] > min(m, digit)
    elif "affine" in settings:
        reasons["wired for one curve"] = several
        reasons["no random coordinates"] = settings["randomize"]
        reasons["need affine=true"] = settings["check-result"] and not settings["affine"]
    else:
        one = settings["multipliers"] == 1
        reasons["needs stages=0"] = interleaved and settings["stages"] > 0
        reasons["at least one stage"] = one and settings["stages"] == 0
        reasons["set powers=0"] = one and settings["powers"] > 0
        reasons["wired for one curve"] = several and not one
    return [words for words, applies in reasons.items() if applies]


def design_unless_refused(seed):
    curves, preset, options = draw(seed)
    on_a_bus = dict.fromkeys(PROTECTIONS, True) if options["bus"] else {}
    reasons = reasons_to_refuse(curves, {**preset.defaults, **on_a_bus, **options})
    if not reasons:
        return bincurve.Design(curves, preset.name, **options)
    with pytest.raises(bincurve.BincurveError, match="|".join(reasons)):
        bincurve.Design(curves, preset.name, **options)
    return None


@pytest.mark.parametrize("seed", range(DRAWS))
def test_a_random_design_is_right(seed, tmp_path):
    if design := design_unless_refused(seed):
        design.write(tmp_path)
        assert_lint_clean(tmp_path)
        assert_verifies(tmp_path)


def test_decompress_takes_its_bit_from_the_curves_own_basis(generate):
    assert (
        "decompress"
        in (generate("K-163-nb", "tiny", operations="all") / "datasheet.md").read_text()
    )
    curve, _ = in_basis(prime_order_curve((7, 1, 0), 1, 9), NORMAL)
    assert_verifies(generate(curve, "tiny", operations="decompress"))


def test_validate_with_the_cofactor_2_and_an_even_order(generate):
    curve = small_curve((6, 4, 2, 1, 0), 11, 1)
    assert (curve.n, curve.h) == (28, 2)
    assert_verifies(generate(curve, "fastest", operations="validate"))


@pytest.mark.slow
def test_the_first_residue_after_power_up_with_no_wipe(generate):
    curve = prime_order_curve((8, 5, 3, 1, 0), 5, 178)
    options = {"stages": 2, "wipe": False, "operations": "all", "fabric": "gates"}
    assert_verifies(generate(curve, "fewest-cycles", bus="wishbone", **options))


def test_a_multiplier_that_no_operation_uses_is_left_out():
    curve = prime_order_curve((8, 5, 3, 1, 0), 5, 178)
    design = bincurve.Design(curve, "fewest-cycles", stages=2, operations="all", fabric="gates")
    assert len(design._spec.core.plan.machine.of_kind(Multiplier)) == 5


@pytest.mark.slow
def test_many_more_designs_build():
    built = [design_unless_refused(-seed) for seed in range(1, 13)]
    assert sum(design is not None for design in built) > len(built) / 2
