"""The proofs hold on every preset. test_planted_faults.py shows that each can fail."""

import pytest
from support import EXHAUSTIVE, TOY, in_ci, slow, small_curve

from bincurve.catalogue.presets import PRESETS
from bincurve.formats import manifest
from bincurve.proofs.prove import prove
from bincurve.proofs.subject import Subject

# One for each back end and kind of multiplier.
QUICK = ("fast", "small", "fastest", "microcoded", "tiny")
WITH_A_BUS = [name for name, preset in PRESETS.items() if not preset.has_streams]


def statuses(path):
    return {verdict.status for verdict in prove(Subject(manifest.load(path)))}


@pytest.mark.parametrize("preset", [name if name in QUICK else slow(name) for name in WITH_A_BUS])
def test_every_preset(preset, generate):
    options = {"randomize": False} if preset == "pdpa" else {}  # it has no random coordinates
    assert statuses(generate(TOY, preset, bus="apb", **options)) == {"proved"}


@pytest.mark.parametrize(
    ("curves", "preset", "options"),
    [
        in_ci("B-163", "bit-serial", {}),
        slow("sect113r1", "small", {}),
        (TOY, "hpecc", {"fabric": "lut4", "segment": 3}),
        slow([TOY, EXHAUSTIVE[0]], "balanced", {"leaf": 2}),
        (TOY, "pdpa", {"multiplier": "interleaved"}),
        slow("sect113r1", "microcoded", {"ways": 7}),
        (small_curve((8, 4, 3, 1, 0), 0x20, 0x53), "small", {"digit": 1, "subwords": 1}),
        slow("B-571", "fast", {}),
    ],
)
def test_larger_and_other_cores(curves, preset, options, generate):
    assert statuses(generate(curves, preset, **options)) == {"proved", "not applicable"}


@pytest.mark.slow
@pytest.mark.ci
def test_the_default_core_on_a_bus(generate):
    assert statuses(generate("B-163", bus="axi4-lite")) == {"proved"}
