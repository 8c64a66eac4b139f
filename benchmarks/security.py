"""`make bench-security`: leakage, injected faults, and mutants of the RTL."""

from benchmarks import experiments
from benchmarks.jobs import KOBLITZ_23, KOBLITZ_41, Job
from benchmarks.options import TUNED
from bincurve.catalogue.presets import PRESETS
from bincurve.interface import buses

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

REPORTS: list[Job] = []
EXPERIMENTS = {
    **FAULTED,
    experiments.mutant_outcomes: MUTATED,
    experiments.leakage: TRACED,
    **dict.fromkeys([*KEYS_TRACED, experiments.slot_faults], KEYED),
}
