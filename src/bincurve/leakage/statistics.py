"""Welch's t-test and two classifiers, in memory that does not grow with the number of traces."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

THRESHOLD = 4.5
# That of rounding to whole toggles. Without it, two sets that never vary would have no t.
_LEAST_VARIANCE = 1 / 12
_TELLING_SAMPLES = 256


class Moments:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.count = 0
        self._sums, self._squares = np.zeros(shape), np.zeros(shape)

    def add(self, trace: Samples) -> None:
        self.count += 1
        self._sums += trace
        self._squares += trace * trace

    @property
    def mean(self) -> Samples:
        return self._sums / max(1, self.count)

    @property
    def variance(self) -> Samples:
        spread = (self._squares - self._sums * self.mean) / max(1, self.count - 1)
        return np.maximum(spread, _LEAST_VARIANCE)


def welch_t(first: Moments, second: Moments) -> Samples:
    error = np.sqrt(first.variance / first.count + second.variance / second.count)
    return (first.mean - second.mean) / error


class BitReader:
    """Learns, for each bit, the one sample that follows it most closely, and a threshold there."""

    def __init__(self, bits: int, samples: int) -> None:
        self._all = Moments((samples,))
        self._ones, self._sums = np.zeros(bits), np.zeros((bits, samples), np.float32)
        self._rule: tuple[NDArray[np.intp], Samples, Samples] | None = None

    def learn(self, trace: Samples, bits: NDArray[np.bool_]) -> None:
        self._all.add(trace)
        self._ones += bits
        self._sums[bits] += trace

    def read(self, trace: Samples) -> NDArray[np.bool_]:
        if self._rule is None:
            ones, count = self._ones[:, None], self._all.count
            if_set = self._sums / np.maximum(ones, 1)
            if_clear = (count * self._all.mean - self._sums) / np.maximum(count - ones, 1)
            best = np.argmax(np.abs(if_set - if_clear) / np.sqrt(self._all.variance), axis=1)
            high, low = (means[np.arange(len(best)), best] for means in (if_set, if_clear))
            self._rule = best, (high + low) / 2, high - low
        best, threshold, direction = self._rule
        return (trace[best] - threshold) * direction > 0


class ClassReader:
    """Learns each class's mean trace, and picks the nearest where those differ most."""

    def __init__(self, classes: int, samples: int) -> None:
        self._classes = [Moments((samples,)) for _ in range(classes)]

    def learn(self, trace: Samples, label: int) -> None:
        self._classes[label].add(trace)

    def read(self, trace: Samples) -> int:
        means = np.array([each.mean for each in self._classes])
        noise = np.mean([each.variance for each in self._classes], axis=0)
        telling = np.argsort(means.var(axis=0) / noise)[-_TELLING_SAMPLES:]
        distances = ((means - trace) ** 2 / noise)[:, telling].sum(axis=1)
        return int(np.argmin(distances))
