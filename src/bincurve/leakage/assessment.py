"""Runs a folder's RTL on chosen scalars, and measures what its toggles show of them."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from random import Random
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bincurve.errors import BadInput
from bincurve.formats.manifest import CoreCurve, Folder
from bincurve.interface.operations import MULTIPLY, Kind, Operation
from bincurve.leakage.bit_readers import PooledReader, SingleBitReader, Survey
from bincurve.leakage.statistics import (
    THRESHOLD,
    ClassReader,
    Moments,
    Samples,
    welch_t,
)
from bincurve.simulation.requests import Request
from bincurve.simulation.switching import Recorder, Switching
from bincurve.tools import progress

Toggles = NDArray[np.uint16]

# Past these, a sample is the sum of several cycles: for the t-test, and for the readers of bits.
MOST_SAMPLES = 40_000
_MOST_SURVEY_ENTRIES = 50_000_000
_MOST_LENGTHS = 16
REGISTERS_SHOWN = 10

CAVEAT = "A toggle model can show a leak, never its absence in silicon."


@dataclass(frozen=True)
class Assessment:
    operation: str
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
        worst = list(self.by_register.items())[:REGISTERS_SHOWN]
        return {
            "operation": self.operation,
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


class _Recordings:
    """Toggles by cycle and register, all as long as those of the scalar with every bit set."""

    def __init__(
        self, record: Recorder, on: CoreCurve, operation: Operation, registers: int, random: Random
    ) -> None:
        self._record, self._on, self._operation = record, on, operation
        self._registers, self._random = registers, random
        self.cycles = len(self._counts((1 << on.curve.m) - 1))

    def _counts(self, k: int) -> Toggles:
        """A point is always G. Integers beside k are random, as a protocol's are."""
        on, m = self._on, self._on.curve.m
        others = on.domain.base
        if self._operation.inputs.get("x_i") is Kind.INTEGER:
            others = self._random.getrandbits(m), self._random.getrandbits(m)
        entropy = {"entropy_i": self._random.getrandbits(m)}
        request = Request(on, k, others, entropy, operation=self._operation)
        return np.frombuffer(self._record(request), np.uint16).reshape(-1, self._registers)

    def __call__(self, k: int) -> Toggles:
        counts = self._counts(k)[: self.cycles]
        return np.pad(counts, ((0, self.cycles - len(counts)), (0, 0)))


def summed(toggles: NDArray[Any], cycles_per_sample: int, kind: DTypeLike = np.float64) -> Samples:
    if cycles_per_sample == 1:
        return toggles.astype(kind)
    starts = np.arange(0, len(toggles), cycles_per_sample)
    return np.asarray(np.add.reduceat(toggles, starts, dtype=kind))


class _BitTrial:
    """Trains both readers on the first of its traces, and judges them on the rest."""

    def __init__(self, bits: int, cycles: int, traces: int) -> None:
        self._bits = bits
        self._cycles_per_sample = ceil(bits * cycles / _MOST_SURVEY_ENTRIES)
        self._survey = Survey(bits, ceil(cycles / self._cycles_per_sample))
        self._surveyed, self._trained = traces * 2 // 5, traces * 3 // 5
        self._seen = 0
        self._right = np.zeros(2)
        self._judged = 0

    def add(self, total_toggles: NDArray[Any], number: int) -> None:
        trace = summed(total_toggles, self._cycles_per_sample)
        wanted = np.array([number >> position & 1 for position in range(self._bits)], bool)
        if self._seen == self._surveyed:
            self._pooled = PooledReader(self._survey, self._cycles_per_sample)
        if self._seen == self._trained:
            self._single = SingleBitReader(self._survey)
        if self._seen >= self._trained:
            readers = (self._single, self._pooled)
            self._right += [np.mean(reader.read(trace) == wanted) for reader in readers]
            self._judged += 1
        else:
            self._survey.learn(trace, wanted)
            if self._seen >= self._surveyed:
                self._pooled.learn(trace, wanted)
        self._seen += 1

    @property
    def share_read(self) -> float:
        """By the better reader."""
        return float(self._right.max() / self._judged)


def assess(
    folder: Folder,
    on: CoreCurve,
    traces: int,
    operation: Operation = MULTIPLY,
    first_set: Callable[[Random], int] | None = None,
) -> Assessment:
    """Half of the traces have a fixed scalar, or those of `first_set`, and half a random one.

    The readers of bits get the random half. That of the length has as many traces of its own.
    """
    if operation.inputs.get("k_i") is not Kind.INTEGER:
        raise BadInput(f"{operation.name} takes no scalar, so it has no secret to show")
    switching, random, m = Switching(folder), Random(1), on.curve.m
    fixed_scalar, pairs = random.getrandbits(m), traces // 2
    # The number that the core walks gives k away as well.
    key_offset = on.key_offset if operation == MULTIPLY else 0
    with switching.recording() as record:
        toggles_of = _Recordings(record, on, operation, len(switching.registers), random)
        cycles_per_sample = ceil(toggles_of.cycles / MOST_SAMPLES)
        samples = ceil(toggles_of.cycles / cycles_per_sample)
        # The last column is the sum of the others.
        sets = [Moments((samples, len(switching.registers) + 1)) for _ in range(2)]
        of_bits, of_changes = (_BitTrial(m, toggles_of.cycles, pairs) for _ in range(2))
        for index in range(pairs):
            progress.report(f"trace {2 * index + 1} of {traces}")
            k = random.getrandbits(m)
            scalars = [first_set(random) if first_set else fixed_scalar, k]
            totals = {}
            # In a random order, so that what one request leaves behind favours neither set.
            for which in random.sample((0, 1), 2):
                toggles = toggles_of(scalars[which])
                totals[which] = toggles.sum(axis=1, dtype=np.uint32)
                with_total = np.column_stack([toggles, totals[which]])
                sets[which].add(summed(with_total, cycles_per_sample))
            walked = k + key_offset
            of_bits.add(totals[1], walked)
            of_changes.add(totals[1], walked ^ walked >> 1)
        lengths = min(_MOST_LENGTHS, m // 2, pairs // 4)
        length_read, example = _read_lengths(toggles_of, m, lengths, pairs, random)
    t = welch_t(*sets)
    worst = zip(switching.registers, np.abs(t).max(axis=0).tolist(), strict=False)
    return Assessment(
        operation=operation.name,
        traces=2 * pairs,
        cycles_per_sample=cycles_per_sample,
        t=t[:, -1],
        example=summed(example, cycles_per_sample),
        by_register=dict(sorted(worst, key=lambda item: -item[1])),
        bits_read=of_bits.share_read,
        changes_read=of_changes.share_read,
        length_read=length_read,
        lengths=lengths,
    )


def _read_lengths(
    toggles_of: _Recordings, m: int, lengths: int, count: int, random: Random
) -> tuple[float, Samples]:
    """How often it reads the number of leading zeros, which is below `lengths`."""
    reader, right = ClassReader(lengths, toggles_of.cycles), 0
    # Each length in turn, but in a new order each time. In a fixed order the reader could learn
    # whatever else goes round, as the threads of `stream` do.
    turns = (random.sample(range(lengths), lengths) for _ in range(ceil(count / lengths)))
    order = [zeros for turn in turns for zeros in turn][:count]
    for index, zeros in enumerate(order):
        progress.report(f"trace {index + 1} of {count} for the length")
        k = (random.getrandbits(m) | 1 << m - 1) >> zeros
        trace = toggles_of(k).sum(axis=1, dtype=np.float64)
        if zeros == lengths - 1:
            example = trace
        if index < count // 2:
            reader.learn(trace, zeros)
        else:
            right += reader.read(trace) == zeros
    return right / (count - count // 2), example
