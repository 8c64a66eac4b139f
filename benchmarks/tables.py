"""What is measured, and the limits and published figures that stand beside it."""

from benchmarks import experiments
from benchmarks.jobs import KOBLITZ_23, KOBLITZ_41, Job
from bincurve.catalogue.presets import PRESETS
from bincurve.interface import buses

TUNED = ("small", "balanced", "fast", "fastest")

# The job, its limits on cycles and LUTs, and what to compare it with.
HEADLINE = [
    (Job("small"), 36_000, 1_000, "Rashid et al.: 162,673 cycles, 1,473 LUTs"),
    (Job("balanced"), 3_400, 4_200, "cited by Khan and Benaissa: 4,168 cycles, 4,721 LUTs"),
    (Job("fast"), 1_119, 8_300, "HPECC, below"),
    (Job("fast", "K-163"), 960, 9_000, ""),
    (Job("fastest"), 360, 32_000, "LLECC, below"),
    (Job("fewest-cycles"), 195, 58_000, "PDPA, below"),
    (Job("bit-serial"), 164_302, 1_473, "162,673 cycles (164,302 by its formula), 1,473 LUTs"),
    (Job("word-serial"), 4_216, 5_000, "4,050 cycles (4,216 with conversion), 7,719 LUT4s"),
    (Job("microcoded"), None, None, ""),
    (Job("microcoded", options="ways=8"), 30_000, None, ""),
    (Job("hpecc"), 1_119, 16_300, "1,119 cycles, 14,202 LUTs"),
    (Job("llecc"), 450, 47_000, "450 cycles, 41,090 LUTs"),
    (Job("pdpa"), 275, 145_000, "163 cycles without conversion, 72,430 slices"),
    (Job("hpecc", "B-571"), 3_783, None, "3,783 cycles, 141,078 LUTs"),
    (Job("pdpa", "K-233"), 385, None, "233 cycles without conversion, 134,680 slices"),
]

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

# A tuned preset, the paper's design in its class, and the limit on their ratio of area x time.
RIVALS = [("fast", "hpecc", 0.8), ("balanced", "word-serial", 0.8), ("small", "bit-serial", 0.35)]
ROUTED = [Job(preset, target="ecp5") for pair in RIVALS for preset in pair[:2]]
ROUTED += [Job("microcoded", target="ecp5"), Job("small", target="ice40")]
ROUTED += [Job("fast", options="stages=3 randomize=false", target="ecp5")]
# With the block RAMs' own registers, and without.
STREAM_ROUTED = [Job("stream", target="ecp5", plain_rams=plain) for plain in (False, True)]
STREAM_AREA_TIME = 57_000
STREAM_JOBS = [Job("stream", curve, "operations=all") for curve in ("B-163", "dstu257pb")]
STREAM_JOBS.append(Job("stream", "dstu257pb", "keys=4 operations=dstu-sign"))
SOFTWARE = [Job("stream", curve) for curve in ("B-163", "dstu257pb")]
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
# It takes over an hour to route, and a limit rests on it, so it gets twice the time.
PATIENCE = {Job("hpecc", target="ecp5"): 2}
ROUTED_LARGE = [
    Job(preset, target="ecp5") for preset in ("fastest", "llecc", "fewest-cycles", "pdpa")
]

# The largest designs, on a field that is small enough to route them quickly.
ROUTED_DEGREE = 41
ROUTED_SMALLER = [
    Job(preset, ROUTED_DEGREE, target="ecp5")
    for preset in ("fast", "hpecc", "fastest", "llecc", "fewest-cycles", "pdpa")
]

ASIC = [
    Job(
        "tag", "B-163", "x-only=true digit=2 check-result=false wipe=false randomize=false", "asic"
    ),
    *(Job(name, target="asic") for name in ("tag", "tiny", "small", "bit-serial", "fast", "pdpa")),
]
LARGER = [Job(preset, curve) for curve in ("dstu257pb", "K-283", "B-571") for preset in TUNED]
BUSES = [Job("small", options=f"bus={bus}") for bus in buses.BUSES]
PAIRS = [
    (Job(preset, pair), Job(preset, pair[1]))
    for preset in ("bit-serial", "word-serial")
    for pair in (("K-163", "K-283"), ("dstu257pb", "dstu431pb"))
]

# Ansari and Hasan. Table 5: four-input LUTs and flip-flops; their cycles are 25(m - 1).
ANSARI_5 = [
    (Job("word-serial", curve), 25 * (m - 1), luts, ffs)
    for curve, m, luts, ffs in (
        (79, 79, 2_784, 701),
        (113, 113, 4_430, 1_117),
        ("B-163", 163, 7_719, 1_502),
        ("B-233", 233, 13_396, 2_219),
        ("B-283", 283, 19_972, 3_603),
        ("B-409", 409, 36_237, 4_013),
        ("B-571", 571, 66_594, 6_445),
    )
]
ANSARI_6 = [
    (Job("word-serial", options=f"digit={digit}"), slices)
    for digit, slices in ((41, 4_192), (21, 2_860), (11, 2_323), (6, 2_192))
]
ANSARI_7 = [
    (Job("word-serial", options="multiplier=schoolbook"), 7_559, 2_059),
    (Job("word-serial", options="multiplier=karatsuba"), 6_095, 2_398),
]
ANSARI_3 = [
    (Job("word-serial", options=f"subwords={k}"), path)
    for k, path in ((1, "AND + 6 XOR"), (2, "AND + 5 XOR"), (3, "AND + 4 XOR"))
]
ANSARI_CLOCKS = [
    Job("word-serial", 79, options, "ecp5")
    for options in ("subwords=1", "subwords=2", "subwords=3", "multipliers=2", "digit=40")
]

KHAN_SEGMENTS = [
    Job("hpecc", ROUTED_DEGREE, f"segment={bits}", "ecp5") for bits in (2, 4, 7, 14, 41)
]

# Leong and Leung. Table III: slices. Table VII: ways, slices and cycles.
LEONG_3 = [
    (Job("microcoded", m), slices)
    for m, slices in ((113, 1410), (155, 1868), (173, 2148), (281, 3315), (371, 4247), (473, 5264))
]
_WAYS = {
    113: [
        *((1, 1410, 134_484), (2, 1860, 71_204), (4, 1970, 39_564), (6, 2076, 28_264)),
        *((8, 2182, 23_744), (10, 2300, 20_354), (12, 2434, 18_094), (14, 2515, 16_964)),
        *((16, 2614, 15_833), (32, 3524, 12_188), (64, 5572, 10_375), (113, 8753, 9_187)),
    ],
    473: [
        *((1, 5264, 2_267_501), (2, 6928, 1_150_278), (4, 7396, 591_666), (6, 7872, 402_306)),
        *((8, 8340, 312_360), (10, 8799, 253_246), (12, 9288, 217_680), (14, 9752, 192_602)),
        *((16, 10_229, 170_340), (24, 12_160, 147_354)),
    ],
}
LEONG_7 = [
    (Job("microcoded", m, f"ways={ways}"), slices, cycles)
    for m, rows in _WAYS.items()
    for ways, slices, cycles in rows
]
# Table VII again: milliseconds on a Virtex, at m = 113.
LEONG_CLOCKS = [
    (Job("microcoded", 113, f"ways={ways}", "ecp5"), milliseconds)
    for ways, milliseconds in (
        (1, 4.3),
        (2, 2.6),
        (4, 1.7),
        (8, 1.06),
        (16, 0.81),
        (32, 0.79),
        (64, 0.77),
    )
]
# Table VI, whose totals are Table V: cycles of NOP, XOR, MUL, ROTL, TFR, SHFR and jumps.
LEONG_6 = {
    ("projective", 113): (291, 616, 128_820, 673, 3_625, 123, 335, 134_484),
    ("projective", 155): (391, 847, 242_112, 925, 4_972, 170, 461, 249_879),
    ("projective", 173): (444, 946, 301_368, 1_033, 5_548, 188, 515, 310_043),
    ("affine", 113): (291, 784, 127_680, 12_825, 5_432, 1_233, 335, 148_581),
    ("affine", 155): (391, 1_078, 288_288, 24_102, 7_931, 2_465, 461, 324_717),
    ("affine", 173): (444, 1_204, 359_136, 30_015, 8_858, 2_753, 515, 402_926),
}

# Hossain, Saeedi and Kong, Tables 1 and 2, on Virtex-7: cycles, slices and MHz.
HOSSAIN = [
    (Job("pdpa", "K-163"), 163, 57_390, 528.58),
    (Job("pdpa"), 163, 72_430, 528.58),
    (Job("pdpa", options="affine=false"), 163, 72_430, 528.58),
    (Job("pdpa", "K-163", "combined=false"), 163, 64_800, 46.41),
    (Job("pdpa", "K-233"), 233, 134_680, 76.50),
    (Job("pdpa", "B-233"), 233, 145_420, 65.48),
]
# Table 3, in 65 nm: thousands of gates, MHz and microjoules.
HOSSAIN_ASIC = [
    (Job("pdpa", curve, "affine=false", "asic"), *figures)
    for curve, *figures in (
        ("K-163", 1_649, 353, 0.22),
        ("B-163", 1_668, 353, 0.24),
        ("K-233", 3_635, 289, 0.88),
        ("B-233", 4_048, 289, 0.98),
    )
]
HOSSAIN_MULTIPLIERS = [
    Job("pdpa", ROUTED_DEGREE, f"affine=false multiplier={kind}", "asic")
    for kind in ("karatsuba", "interleaved")
]

PROFILED = {
    (program, m): Job("microcoded", m, f"program={program}")
    for program in ("projective", "affine", "ladder")
    for m in (113, 155, 173)
}
FAULT_DEGREE = 41
FAULTED = {
    experiments.core_faults: [
        Job("fast", FAULT_DEGREE, "check-result=false"),
        *(Job(preset, FAULT_DEGREE) for preset in ("tiny", "tag", *TUNED)),
        Job("tag", FAULT_DEGREE, "x-only=true"),
        *(Job(preset, KOBLITZ_41, "method=tau") for preset in TUNED),
        # These have the same unit for arithmetic mod n as `fastest`.
        *(Job(p, FAULT_DEGREE, "operations=base,add,decompress,validate") for p in TUNED[:-1]),
        *(Job(preset, FAULT_DEGREE, "operations=all") for preset in ("fastest", "tiny")),
    ],
    experiments.stream_faults: [Job("stream", FAULT_DEGREE)],
    experiments.wrapper_faults: [Job("fastest", FAULT_DEGREE, f"bus={bus}") for bus in buses.BUSES],
    experiments.signature_faults: [Job("fastest", FAULT_DEGREE, "bus=apb operations=all")],
}
MUTATED = [
    *(Job(preset, 7) for preset in ("fast", "balanced", "fastest", "microcoded")),
    # Only with this many digits has `small` the datapath that it has at full size.
    Job("small", 9, "digit=1"),
    *(Job("fastest", 7, f"bus={bus}") for bus in buses.BUSES),
]
LEAKAGE_DEGREE = 79
TRACED = [
    *(Job(preset, LEAKAGE_DEGREE) for preset in PRESETS),
    *(Job(preset, LEAKAGE_DEGREE, "randomize=false") for preset in ("tiny", *TUNED)),
]
WITH_KEYS = Job("tiny", "dstu257pb", "keys=4")
KEYED = [
    Job("tiny", KOBLITZ_23, "keys=2"),
    Job("stream", KOBLITZ_23, "keys=2 operations=ecdsa-sign,dstu-sign,ecdh"),
]
KEYS_TRACED = {
    experiments.dstu_key_leakage: "`dstu-sign`",
    experiments.ecdsa_key_leakage: "`ecdsa-sign`",
    experiments.ecdh_key_leakage: "`ecdh`",
    experiments.unrefreshed_key_leakage: "`dstu-sign`, with the refresh taken out",
}
SYSTEMS = [
    Job("balanced", "sect163k1", "operations=none"),
    Job("balanced", "sect283k1", "operations=none"),
    Job("balanced", "sect283k1", "operations=all"),
    Job("fast", "sect283k1", "operations=all method=tau"),
]
WORD_SERIAL, ANY = Job("word-serial"), Job("fast")
EXPERIMENTS = {
    experiments.ladder_schedules: [WORD_SERIAL],
    experiments.instruction_profile: list(PROFILED.values()),
    **FAULTED,
    experiments.mutant_outcomes: MUTATED,
    experiments.leakage: TRACED,
    **dict.fromkeys([*KEYS_TRACED, experiments.slot_faults], KEYED),
    experiments.system_calls: SYSTEMS,
    experiments.stream_jobs: STREAM_JOBS,
    experiments.software_rates: SOFTWARE,
    experiments.machine: [ANY],
}


def all_jobs() -> list[Job]:
    """The figures with limits first, and the slowest last."""
    tables = (HEADLINE[:13], BELOW_THE_LADDER, ANSARI_6, ANSARI_7, ANSARI_3, ANSARI_5, LEONG_3)
    jobs = [*ROUTED, *STREAM_ROUTED, WITH_KEYS]
    jobs += [*(row[0] for table in tables for row in table), *BUSES]
    jobs += [job for row in (*PAIRS, *ADDED, *CLOCKS) for job in row[:2]]
    jobs += [job for row in TINY for job in row[0]]
    jobs += [row[0] for table in (HEADLINE, HOSSAIN, LEONG_7) for row in table]
    jobs += [*ROUTED_SMALLER, *ANSARI_CLOCKS, *KHAN_SEGMENTS, *HOSSAIN_MULTIPLIERS]
    jobs += [row[0] for table in (LEONG_CLOCKS, HOSSAIN_ASIC) for row in table]
    return list(dict.fromkeys([*jobs, *LARGER[:-1], *ASIC, *LARGER, *ROUTED_LARGE]))
