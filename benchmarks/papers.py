"""`make bench-papers`: the papers' own studies, repeated, and their figures."""

from benchmarks import experiments
from benchmarks.jobs import Job

# The job, its limit on cycles, and the paper's figures.
OTHER_SIZES = [
    (Job("hpecc", "B-571"), 3_783, "3,783 cycles, 141,078 LUTs"),
    (Job("pdpa", "K-233"), 385, "233 cycles without conversion, 134,680 slices"),
    (Job("microcoded", options="ways=8"), 30_000, ""),
]

HPECC_ROUTED, FAST_ROUTED = Job("hpecc", target="ecp5"), Job("fast", target="ecp5").bare()
ROUTED_LARGE = [
    Job(preset, target="ecp5") for preset in ("fastest", "llecc", "fewest-cycles", "pdpa")
]

# The largest designs, on a field that is small enough to route them quickly.
ROUTED_DEGREE = 41
ROUTED_SMALLER = [
    Job(preset, ROUTED_DEGREE, target="ecp5")
    for preset in ("fast", "hpecc", "fastest", "llecc", "fewest-cycles", "pdpa")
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
WORD_SERIAL = Job("word-serial")
RASHID = [Job("bit-serial"), Job("bit-serial", target="asic")]

_TABLES = (ANSARI_3, ANSARI_5, ANSARI_6, ANSARI_7, LEONG_3, LEONG_7, LEONG_CLOCKS)
REPORTS = [
    *(row[0] for table in _TABLES for row in table),
    *(row[0] for table in (OTHER_SIZES, HOSSAIN, HOSSAIN_ASIC) for row in table),
    *(*RASHID, *ROUTED_SMALLER, *ANSARI_CLOCKS, *KHAN_SEGMENTS, *HOSSAIN_MULTIPLIERS),
    *(FAST_ROUTED, HPECC_ROUTED, *ROUTED_LARGE),
]
EXPERIMENTS = {
    experiments.ladder_schedules: [WORD_SERIAL],
    experiments.instruction_profile: list(PROFILED.values()),
}
