"""`make bench`: the figures on docs/results.md, and the project's main targets."""

from typing import NamedTuple

from benchmarks import experiments
from benchmarks.jobs import Job

SEEDS = 3  # a headline clock rate is the median of this many placements


class Published(NamedTuple):
    """A paper's own figures for kP on B-163, from a vendor's tools."""

    design: str
    cycles: int
    area: str


RASHID = Published("Rashid et al.", 162_673, "1,473 LUTs")
ANSARI = Published("Ansari and Hasan", 4_050, "7,719 LUT4s")
DIGIT_SERIAL = Published("digit-serial, cited by Khan and Benaissa", 4_168, "4,721 LUTs")
HPECC = Published("Khan and Benaissa's HPECC", 1_119, "14,202 LUTs")
LLECC = Published("their LLECC", 450, "41,090 LUTs")
PDPA = Published("Hossain et al.", 163, "72,430 slices")


def routed(preset: str) -> Job:
    return Job(preset, target="ecp5", seeds=SEEDS)


TINY = Job("tiny", options="max-m=257")
# Each core on xc7, and the same one on the ECP5 if it can be routed in 20 minutes.
FOR_A_SYSTEM = [
    (TINY, Job("tiny", options="max-m=257", target="ecp5", seeds=SEEDS)),
    *((Job(preset), routed(preset)) for preset in ("small", "balanced", "fast")),
    (Job("fastest"), None),
]
FAST_BASE = Job("fast", options="operations=base")
FAST_TAU = Job("fast", "K-163", "method=tau")

TOKENS = [Job("tiny", curve, "keys=4") for curve in ("K-163", "dstu257pb")]

STREAM = routed("stream")
STREAM_WITH_PLAIN_RAMS = Job("stream", target="ecp5", plain_rams=True)
STREAM_JOBS = [
    Job("stream", "B-163", "operations=all"),
    Job("stream", "dstu257pb", "operations=all"),
    Job("stream", "dstu257pb", "keys=4 operations=dstu-sign"),
]
SOFTWARE = Job("stream")  # it only names the curve

SMALLEST_TAG = Job("tag", options="x-only=true digit=2", target="asic").bare()
TAG, BIT_SERIAL_ON_A_CHIP = Job("tag", target="asic"), Job("bit-serial", target="asic")
ON_A_CHIP = [SMALLEST_TAG, TAG, Job("tiny", target="asic"), BIT_SERIAL_ON_A_CHIP]

# A published design, the preset that builds it, and our own preset in its class.
BESIDE_THE_PAPERS = [
    (RASHID, Job("bit-serial"), Job("small")),
    (ANSARI, Job("word-serial"), None),
    (DIGIT_SERIAL, None, Job("balanced")),
    (HPECC, Job("hpecc"), Job("fast")),
    (LLECC, Job("llecc"), Job("fastest")),
    (PDPA, Job("pdpa"), Job("fewest-cycles")),
]
MICROCODED = Job("microcoded")

# Targets. The job, and its limits on cycles and on LUTs.
BARE_LIMITS = [
    (Job("small").bare(), 36_000, 1_000),
    (Job("balanced").bare(), 3_400, 4_200),
    (Job("fast").bare(), 1_119, 8_300),
    (Job("fastest").bare(), 360, 32_000),
    (Job("fewest-cycles").bare(), 195, 58_000),
    (Job("bit-serial"), 164_302, 1_473),
    (Job("word-serial"), 4_216, 5_000),
    (Job("hpecc"), 1_119, 16_300),
    (Job("llecc"), 450, 47_000),
    (Job("pdpa"), 275, 145_000),
]
# With its protections, a core must still beat the published design of its class.
DEFAULT_LIMITS = [
    (Job("small"), 162_673, 1_473),
    (Job("balanced"), 4_168, 4_721),
    (Job("fast"), 1_119, 14_202),
    (Job("fastest"), 450, 41_090),
    (TINY, 260_000, 900),
]
WITHOUT_MOD_N = Job("balanced", "K-163").bare()
WITH_MOD_N = Job("balanced", "K-163", "operations=scalar-mac,scalar-divide").bare()
MOD_N_LUTS = 1_630
# One of our presets, the paper's in its class, and the limit on their ratio of area x time.
RIVALS = [
    (routed("balanced"), routed("word-serial"), 0.8),
    (routed("small"), routed("bit-serial"), 0.35),
]

# The slowest first, so that both workers end together.
REPORTS = [
    STREAM,
    *(on_ecp5 for _, on_ecp5 in reversed(FOR_A_SYSTEM) if on_ecp5),
    *(job for ours, theirs, _ in RIVALS for job in (ours.bare(), theirs)),
    STREAM_WITH_PLAIN_RAMS,
    *(job for job, *_ in reversed(BARE_LIMITS)),
    *(ours for *_, ours in reversed(BESIDE_THE_PAPERS) if ours),
    *(FAST_BASE, FAST_TAU, TINY, MICROCODED, WITH_MOD_N, WITHOUT_MOD_N),
    *ON_A_CHIP,
    *TOKENS,
]
EXPERIMENTS = {experiments.stream_jobs: STREAM_JOBS, experiments.software_rates: [SOFTWARE]}
