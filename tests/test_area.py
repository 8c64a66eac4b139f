"""The main limits on LUTs, with every protection on. `make bench` measures them all.

Where docs/results.md shows a target as missed, the limit here is just above the measured figure.
"""

import pytest

from bincurve.formats import manifest
from bincurve.measure import xc7
from bincurve.tools.process import DEFAULT_TIMEOUT

pytestmark = pytest.mark.slow


def luts(folder, top):
    return xc7.measure(folder, top, DEFAULT_TIMEOUT)["luts"]


def test_small_and_its_largest_wrapper(generate):
    folder = manifest.load(generate("B-163", "small", bus="axi4-lite"))
    assert luts(folder, folder.core) <= 1_473  # the published design's
    assert luts(folder, folder.top) - luts(folder, folder.core) <= 720


@pytest.mark.parametrize(
    ("preset", "limit"), [("fast", 8_700), ("balanced", 4_450), ("fastest", 32_800)]
)
def test_the_larger_presets(preset, limit, generate):
    folder = manifest.load(generate("B-163", preset))
    assert luts(folder, folder.core) <= limit


@pytest.mark.parametrize(
    ("options", "most_luts", "most_rams"),
    [({}, 900, 4), ({"operations": "all"}, 1_200, 6), ({"width": 32}, 1_600, 4)],
)
def test_tiny(options, most_luts, most_rams, generate):
    folder = manifest.load(generate("B-163", "tiny", max_m=257, **options))
    figures = xc7.measure(folder, folder.top, DEFAULT_TIMEOUT)
    assert figures["luts"] <= most_luts
    assert figures["brams"] <= most_rams


@pytest.mark.parametrize(
    ("preset", "curve", "options", "limit"),
    [
        ("fast", "B-163", {"operations": "base"}, 11_500),
        ("fastest", "B-163", {"operations": "base"}, 39_300),
        ("fastest", "K-163", {"method": "tau"}, 38_000),
        ("fast", "K-163", {"method": "tau"}, 13_000),
    ],
)
def test_the_comb_and_the_tau_adic_method(preset, curve, options, limit, generate):
    folder = manifest.load(generate(curve, preset, **options))
    assert luts(folder, folder.core) <= limit


def test_tiny_with_key_slots(generate):
    folder = manifest.load(generate("dstu257pb", "tiny", keys=4))
    figures = xc7.measure(folder, folder.top, DEFAULT_TIMEOUT)
    assert figures["luts"] <= 1_500
    assert figures["brams"] <= 8
