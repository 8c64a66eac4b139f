"""Welch's t-test and a classifier, in memory that does not grow with the number of traces."""

import numpy as np
from numpy.typing import DTypeLike, NDArray

Samples = NDArray[np.float64]

THRESHOLD = 4.5
# That of rounding to whole toggles. Without it, two sets that never vary would have no t.
_LEAST_VARIANCE = 1 / 12
_TELLING_SAMPLES = 256


class Moments:
    def __init__(self, shape: tuple[int, ...], kind: DTypeLike = np.float64) -> None:
        self.count = 0
        self._sums, self._squares = np.zeros(shape, kind), np.zeros(shape, kind)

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
