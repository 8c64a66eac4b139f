"""The presets' cycle counts change only on purpose, and within their limits."""

import pytest

import bincurve
from benchmarks.jobs import Job
from benchmarks.papers import LEONG_6, LEONG_7

# The preset, curve and options; the recorded count; the limit. test_cores.py shows that the RTL
# takes the count that its design states.
RECORDED = [
    ("fast", "B-163", {}, 1_117, 1_119),
    ("fast", "K-163", {}, 951, 960),
    ("fast", "B-163", {"stages": 3, "randomize": False}, 1_123, 1_130),
    ("tiny", "B-163", {"max_m": 257}, 244_029, 260_000),
    ("tiny", "dstu257pb", {"operations": "all"}, 735_732, 800_000),
    ("tiny", "B-163", {"max_m": 257, "width": 32}, 107_623, 115_000),
    ("tiny", "dstu257pb", {"width": 32}, 283_444, 310_000),
    ("small", "B-163", {}, 34_119, 36_000),
    ("balanced", "B-163", {}, 3_231, 3_400),
    ("fastest", "B-163", {}, 359, 360),
    ("fewest-cycles", "B-163", {}, 187, 195),
    ("hpecc", "B-163", {}, 1_096, 1_119),
    ("hpecc", "B-571", {}, 3_749, 3_783),
    ("llecc", "B-163", {}, 414, 450),
    ("bit-serial", "B-163", {}, 162_891, 164_302),
    ("word-serial", "B-163", {}, 4_190, 4_216),
    ("word-serial", "B-163", {"multipliers": 2}, 2_605, 2_700),
    ("pdpa", "B-163", {}, 251, 275),
    ("pdpa", "K-233", {}, 356, 385),
    ("pdpa", "B-163", {"affine": False}, 169, 163 + 8),
    ("microcoded", "B-163", {"ways": 8}, 24_377, 30_000),
    ("microcoded", "sect113r1", {}, 81_247, 94_000),
    ("microcoded", "sect113r1", {"ways": 16}, 7_957, 11_000),
    ("microcoded", "dstu173onb", {}, 186_962, 217_000),
]


@pytest.mark.parametrize(("preset", "curve", "options", "recorded", "limit"), RECORDED)
def test_cycles(preset, curve, options, recorded, limit):
    cycles = bincurve.Design(curve, preset, **options).cycles
    assert cycles <= limit
    assert cycles == recorded


def test_the_ladder_beats_leong_and_leung_at_every_size_and_parallelism():
    limits = [(job, cycles) for job, _, cycles in LEONG_7]
    limits += [(Job("microcoded", m), LEONG_6["projective", m][-1]) for m in (155, 173)]
    assert all(job.design().cycles <= 0.7 * cycles for job, cycles in limits)
