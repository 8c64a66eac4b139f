"""One trace above the t-test."""

import io

import numpy as np
from matplotlib.figure import Figure

from bincurve.leakage.assessment import CAVEAT, Assessment
from bincurve.leakage.statistics import THRESHOLD
from bincurve.leakage.stored_key import KeyAssessment


def plot(found: Assessment | KeyAssessment, title: str) -> bytes:
    if isinstance(found, Assessment):
        example, secret = f"One trace, with {found.lengths - 1} leading zeros", "scalar"
    else:
        example, secret = "One trace", "key"
    figure = Figure(figsize=(10, 6), layout="constrained")
    above, below = figure.subplots(2, sharex=True)
    cycles = found.cycles_per_sample * np.arange(len(found.t))
    figure.suptitle(f"{title}\n{CAVEAT}", parse_math=False)
    above.plot(cycles, found.example / found.cycles_per_sample, linewidth=0.6)
    above.set(title=example, ylabel="toggles a cycle")
    below.plot(cycles, found.t, linewidth=0.6)
    for level in (THRESHOLD, -THRESHOLD):
        below.axhline(level, color="C3", linestyle="--", linewidth=1)
    heading = f"A fixed {secret} against random ones, {found.traces:,} traces; lines at {THRESHOLD}"
    below.set(title=heading, xlabel="cycle", ylabel="Welch's t")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110, metadata={"Software": None})
    return image.getvalue()
