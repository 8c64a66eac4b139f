"""Holds the emitted RTL still while the generator is restructured."""

import hashlib
import json
from pathlib import Path

import pytest

from bincurve.arch.presets import PRESETS

PINS = Path(__file__).with_name("pinned_rtl.json")
REQUESTS = [(["sect113r1"], preset, bus) for preset in PRESETS for bus in (None, "apb")]
REQUESTS += [(["K-163"], "fast", None), (["K-163", "sect113r1"], "balanced", "wishbone")]


@pytest.mark.parametrize(("curves", "preset", "bus"), REQUESTS)
def test_the_rtl_is_unchanged(curves, preset, bus, generate):
    sources = sorted(generate(curves, preset, bus=bus).glob("rtl/*"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    assert digest == json.loads(PINS.read_text())[f"{'+'.join(curves)} {preset} {bus}"]
