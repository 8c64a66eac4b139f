"""The plots of docs/results.md. Each takes a function that gives a job's stored figures."""

import io
from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

import bincurve
from benchmarks import headline
from bincurve.explore import present

Lookup = Callable[..., dict[str, Any]]


def area_against_cycles(of: Lookup) -> bytes:
    ours = [
        present.Mark(job.preset, of(job)["cycles"], of(job)["luts"])
        for job, *_ in headline.BARE_LIMITS
        if "error" not in of(job)
    ]
    theirs = present.published(bincurve.curve("B-163"))
    title = "kP on B-163, bare cores, Xilinx 7-series"
    return present.plot(ours, theirs, title, ("cycles", "LUTs"))


def throughput(of: Lookup) -> bytes:
    rates = {
        f"{job.preset}, on an ECP5": of(job).get("results_per_second", 0)
        for job in (headline.STREAM, headline.routed("fast"))
    }
    in_software = dict(of(headline.SOFTWARE, "software_rates").get("rows", []))
    figure = Figure(figsize=(9, 2.6), layout="constrained")
    axes = figure.subplots()
    for group, colour in ((rates, "C0"), (in_software, "C7")):
        bars = axes.barh(list(group), list(group.values()), color=colour)
        axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set(xlabel="kP a second, on B-163")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110, metadata={"Software": None})
    return image.getvalue()
