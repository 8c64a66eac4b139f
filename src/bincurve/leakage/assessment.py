"""Runs a folder's RTL on chosen scalars, and measures what its toggles show of them."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from random import Random

import numpy as np
from numpy.typing import NDArray

from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.leakage.statistics import (
    THRESHOLD,
    BitReader,
    ClassReader,
    Moments,
    Samples,
    welch_t,
)
from bincurve.simulation.requests import Request
from bincurve.simulation.switching import Recorder, Switching
from bincurve.tools import progress

_MOST_SAMPLES = 40_000  # in a longer trace, a sample is the sum of several cycles
_MOST_LENGTHS = 16
_REGISTERS_SHOWN = 10

CAVEAT = "A toggle model can show a leak, never its absence in silicon."


@dataclass(frozen=True)
class Assessment:
    traces: int
    cycles_per_sample: int
    t: Samples  # of all toggles, by sample
    example: Samples  # one trace, of a scalar with the most leading zeros that were tried
    by_register: dict[str, float]  # the largest |t| of each, the largest first
    bits_read: float  # the share that is right, where guessing gets half
    changes_read: float  # likewise, of whether a bit differs from the one above
    length_read: float
    lengths: int

    def figures(self) -> dict[str, object]:
        worst = list(self.by_register.items())[:_REGISTERS_SHOWN]
        return {
            "traces": self.traces,
            "max_t": round(float(np.abs(self.t).max()), 1),
            "threshold": THRESHOLD,
            "share_over_threshold": round(float(np.mean(np.abs(self.t) > THRESHOLD)), 3),
            "cycles_per_sample": self.cycles_per_sample,
            "bits_read": round(self.bits_read, 3),
            "bit_changes_read": round(self.changes_read, 3),
            "bits_by_guessing": 0.5,
            "length_read": round(self.length_read, 3),
            "length_by_guessing": round(1 / self.lengths, 3),
            "registers": {name: round(t, 1) for name, t in worst},
        }


class _Traces:
    """By sample and register. All are as long as that of the scalar with every bit set."""

    def __init__(self, record: Recorder, on: CoreCurve, registers: int, random: Random) -> None:
        self._record, self._on, self._registers, self._random = record, on, registers, random
        cycles = len(self._counts((1 << on.curve.m) - 1))
        self.cycles_per_sample = ceil(cycles / _MOST_SAMPLES)
        self.samples = ceil(cycles / self.cycles_per_sample)

    def _counts(self, k: int) -> NDArray[np.uint16]:
        on = self._on
        entropy = {"entropy_i": self._random.getrandbits(on.curve.m)}
        counts = np.frombuffer(self._record(Request(on, k, on.domain.base, entropy)), np.uint16)
        return counts.reshape(-1, self._registers)

    def __call__(self, k: int) -> Samples:
        padded = np.zeros((self.samples * self.cycles_per_sample, self._registers), np.uint16)
        counts = self._counts(k)[: len(padded)]
        padded[: len(counts)] = counts
        by_sample = padded.reshape(self.samples, self.cycles_per_sample, self._registers)
        return np.asarray(by_sample.sum(axis=1, dtype=np.float64))


def _bits_and_changes(k: int, on: CoreCurve) -> NDArray[np.bool_]:
    """Of the number that the core walks, since that gives k away as well."""
    walked = k + on.key_offset
    numbers = walked, walked ^ walked >> 1
    return np.array([number >> i & 1 for number in numbers for i in range(on.curve.m)], bool)


def assess(
    folder: Folder, on: CoreCurve, traces: int, first_set: Callable[[Random], int] | None = None
) -> Assessment:
    """Half of the traces have a fixed scalar, or those of `first_set`, and half a random one.

    The classifiers learn from the first half of their traces, and are judged on the second. That of
    the length has further traces, half as many again.
    """
    switching, random, m = Switching(folder), Random(1), on.curve.m
    fixed_scalar, pairs = random.getrandbits(m), traces // 2
    with switching.recording() as record:
        trace_of = _Traces(record, on, len(switching.registers), random)
        # The last column is the sum of the others.
        sets = [Moments((trace_of.samples, len(switching.registers) + 1)) for _ in range(2)]
        bit_reader, right = BitReader(2 * m, trace_of.samples), np.zeros(2 * m)
        for index in range(pairs):
            progress.report(f"trace {2 * index + 1} of {traces}")
            k = random.getrandbits(m)
            scalars = [first_set(random) if first_set else fixed_scalar, k]
            totals = {}
            # In a random order, so that what one request leaves behind favours neither set.
            for which in random.sample((0, 1), 2):
                trace = trace_of(scalars[which])
                totals[which] = trace.sum(axis=1)
                sets[which].add(np.column_stack([trace, totals[which]]))
            if index < pairs // 2:
                bit_reader.learn(totals[1], _bits_and_changes(k, on))
            else:
                right += bit_reader.read(totals[1]) == _bits_and_changes(k, on)
        lengths = min(_MOST_LENGTHS, m // 2, pairs // 4)
        length_read, example = _read_lengths(trace_of, m, lengths, pairs, random)
    t, right = welch_t(*sets), right / (pairs - pairs // 2)
    worst = zip(switching.registers, np.abs(t).max(axis=0).tolist(), strict=False)
    return Assessment(
        traces=2 * pairs,
        cycles_per_sample=trace_of.cycles_per_sample,
        t=t[:, -1],
        example=example,
        by_register=dict(sorted(worst, key=lambda item: -item[1])),
        bits_read=float(right[:m].mean()),
        changes_read=float(right[m:].mean()),
        length_read=length_read,
        lengths=lengths,
    )


def _read_lengths(
    trace_of: _Traces, m: int, lengths: int, count: int, random: Random
) -> tuple[float, Samples]:
    """How often it reads the number of leading zeros, which is below `lengths`."""
    reader, right = ClassReader(lengths, trace_of.samples), 0
    for index in range(count):
        progress.report(f"trace {index + 1} of {count} for the length")
        zeros = index % lengths
        trace = trace_of((random.getrandbits(m) | 1 << m - 1) >> zeros).sum(axis=1)
        if zeros == lengths - 1:
            example = trace
        if index < count // 2:
            reader.learn(trace, zeros)
        else:
            right += reader.read(trace) == zeros
    return right / (count - count // 2), example
