"""`make bench-options`: what options, larger curves and whole systems cost."""

from benchmarks import experiments
from benchmarks.jobs import Job
from bincurve.interface import buses

TUNED = ("small", "balanced", "fast", "fastest")

# The job, the operation, and its limits on cycles and LUTs.
BELOW_THE_LADDER = [
    (Job("small", options="operations=base"), "base", 11_000, None),
    (Job("fast", options="operations=base"), "base", 420, 10_500),
    (Job("fast", "dstu257pb", "operations=base"), "base", 580, None),
    (Job("fastest", options="operations=base"), "base", 125, 37_000),
    (Job("fast", "K-163", "method=tau"), "multiply", 640, 11_000),
    (Job("fast", "K-283", "method=tau"), "multiply", 1_000, None),
    (Job("fastest", "K-163", "method=tau"), "multiply", 210, 38_000),
]

_POINTS, _MOD_N = "operations=add,decompress,validate", "operations=scalar-mac,scalar-divide"
# Each beside the same core without them.
ADDED = [
    (Job(preset, "K-163", options), Job(preset, "K-163"))
    for preset, options in (
        *((preset, _POINTS) for preset in ("small", "balanced", "fast")),
        ("balanced", _MOD_N),
    )
]

# The options, the limit on LUTs, and those on cycles for each of the curves.
TINY_CURVES = ("B-163", "dstu257pb")
TINY = [
    ([Job("tiny", curve, options) for curve in TINY_CURVES], luts, cycles)
    for options, luts, cycles in (
        ("max-m=257 width=8", None, (None, None)),
        ("max-m=257", 900, (260_000, 800_000)),
        ("max-m=257 operations=all", 1_200, (260_000, 800_000)),
        ("max-m=257 width=32", 1_600, (115_000, 310_000)),
        ("max-m=571", 990, (None, None)),
    )
]

# What an option does to the clock: a core with it, the core without, and the least ratio.
CLOCKS = [
    (
        Job(preset, curve, f"{base} {option}".strip(), target),
        Job(preset, curve, base, target),
        least,
    )
    for preset, curve, base, option, target, least in (
        ("fast", "B-163", "", "operations=base", "ecp5", 0.85),
        ("fast", "K-163", "", "method=tau", "ecp5", 0.85),
        ("balanced", "B-163", "", _MOD_N, "ecp5", 0.9),
        ("tiny", "B-163", "max-m=257", "operations=all", "ecp5", 0.8),
    )
]
OTHERS_ROUTED = [
    Job("small", target="ice40"),
    Job("fast", options="stages=3 randomize=false", target="ecp5"),
    Job("microcoded", target="ecp5"),
]
ON_A_CHIP = [Job(preset, target="asic") for preset in ("small", "fast")]
LARGER = [Job(preset, curve) for curve in ("dstu257pb", "K-283", "B-571") for preset in TUNED]
BUSES = [Job("small", options=f"bus={bus}") for bus in buses.BUSES]
PAIRS = [
    (Job(preset, pair), Job(preset, pair[1]))
    for preset in ("bit-serial", "word-serial")
    for pair in (("K-163", "K-283"), ("dstu257pb", "dstu431pb"))
]
SYSTEMS = [
    Job("balanced", "sect163k1", "operations=none"),
    Job("balanced", "sect283k1", "operations=none"),
    Job("balanced", "sect283k1", "operations=all"),
    Job("fast", "sect283k1", "operations=all method=tau"),
]
ANY = Job("fast")

REPORTS = [
    *(job for job, *_ in BELOW_THE_LADDER),
    *(job for row in (*PAIRS, *ADDED, *CLOCKS) for job in row[:2]),
    *(job for jobs, *_ in TINY for job in jobs),
    *BUSES,
    *OTHERS_ROUTED,
    *ON_A_CHIP,
    *LARGER,
]
EXPERIMENTS = {experiments.system_calls: SYSTEMS, experiments.machine: [ANY]}
