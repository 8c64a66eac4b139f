"""The t-test of a stored key: one that is used again and again, against a new one each time."""

from dataclasses import dataclass, replace
from math import ceil
from random import Random

import numpy as np

from bincurve.errors import BadInput, CheckFailed
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface import keys
from bincurve.interface.keys import Use
from bincurve.interface.operations import Operation
from bincurve.interface.ports import OK
from bincurve.leakage.assessment import MOST_SAMPLES, REGISTERS_SHOWN, summed
from bincurve.leakage.statistics import THRESHOLD, Moments, Samples, welch_t
from bincurve.simulation.slot_model import KeyRequest
from bincurve.simulation.switching import Switching
from bincurve.tools import progress

_MOST_SPANS = 10  # that are listed


@dataclass(frozen=True)
class KeyAssessment:
    operation: str
    traces: int
    cycles_per_sample: int
    t: Samples  # of all toggles, by sample
    example: Samples
    by_register: dict[str, float]  # the largest |t| of each, the largest first

    @property
    def leaking_spans(self) -> list[tuple[int, int]]:
        """The first and the last cycle of each stretch in which t is over the threshold.

        Stretches that are less than a hundredth of the trace apart count as one.
        """
        over = np.flatnonzero(np.abs(self.t) > THRESHOLD)
        groups = np.split(over, 1 + np.flatnonzero(np.diff(over) > len(self.t) / 100))
        size = self.cycles_per_sample
        return [(int(g[0]) * size, (int(g[-1]) + 1) * size - 1) for g in groups if len(g)]

    def figures(self) -> dict[str, object]:
        worst = list(self.by_register.items())[:REGISTERS_SHOWN]
        spans = [f"{first} to {last}" for first, last in self.leaking_spans[:_MOST_SPANS]]
        return {
            "operation": self.operation,
            "traces": self.traces,
            "cycles": len(self.t) * self.cycles_per_sample,
            "max_t": round(float(np.abs(self.t).max()), 1),
            "threshold": THRESHOLD,
            "samples_over_threshold": int(np.sum(np.abs(self.t) > THRESHOLD)),
            "cycles_over_threshold": ", ".join(spans) or "none",
            "cycles_per_sample": self.cycles_per_sample,
            "registers": {name: round(t, 1) for name, t in worst},
        }


def assess_key(
    folder: Folder, on: CoreCurve, traces: int, job: Operation, seed: int = 1
) -> KeyAssessment:
    """Every trace has fresh entropy, and the same digest or the same peer's key.

    The fixed key is imported once, so only the refresh keeps its shares from being the same in
    every trace. Halfway the two keys change slots, so that a slot's number favours neither.
    """
    if not job.inputs:
        raise BadInput(f"{job.name} does not use a slot's key")
    if folder.interface.key_slots < 2:
        raise BadInput("the test needs two slots: one for the fixed key, and one for the others")
    switching, random, curve, pairs = Switching(folder), Random(seed), on.curve, traces // 2
    fixed_key = random.randrange(1, curve.n)
    x, y = on.domain.base if job == keys.ECDH else (random.getrandbits(curve.m), 0)
    cycles = on.key_latencies[job]
    cycles_per_sample = ceil(cycles / MOST_SAMPLES)
    samples, registers = ceil(cycles / cycles_per_sample), len(switching.registers)
    totals = [Moments((samples,)) for _ in range(2)]
    of_registers = [Moments((samples, registers), np.float32) for _ in range(2)]

    def request(asked: Operation, slot: int, **operands: int) -> KeyRequest:
        entropy = {"entropy_i": random.getrandbits(curve.m)}
        return KeyRequest(asked, on, slot, sum(Use), operands | entropy)

    with switching.recording_key_jobs() as record:
        for index in range(pairs):
            progress.report(f"trace {2 * index + 1} of {traces}")
            slots = (0, 1) if index < pairs // 2 else (1, 0)
            if index in (0, pairs // 2):
                record(request(keys.IMPORT, slots[0], k_i=fixed_key))
            record(request(keys.IMPORT, slots[1], k_i=random.randrange(1, curve.n)))
            # What one job leaves behind must favour neither set. So their order is random, and
            # before each a job that is refused picks a slot at random.
            for which in random.sample((0, 1), 2):
                record(replace(request(keys.IMPORT, random.randrange(2), k_i=1), uses=0))
                status, counts = record(request(job, slots[which], x_i=x, y_i=y))
                if status != OK and curve.n > traces << 8:
                    raise CheckFailed(f"{job.name} gave the status {status}")
                toggles = np.frombuffer(counts, np.uint16).reshape(-1, registers)[:cycles]
                example = summed(toggles.sum(axis=1, dtype=np.uint32), cycles_per_sample)
                totals[which].add(example)
                of_registers[which].add(summed(toggles, cycles_per_sample, np.float32))
    worst = zip(
        switching.registers, np.abs(welch_t(*of_registers)).max(axis=0).tolist(), strict=True
    )
    return KeyAssessment(
        operation=job.name,
        traces=2 * pairs,
        cycles_per_sample=cycles_per_sample,
        t=welch_t(*totals),
        example=example,
        by_register=dict(sorted(worst, key=lambda item: -item[1])),
    )
