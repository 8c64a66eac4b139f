"""Linear classifiers that read a scalar's bits from one trace, after learning from others.

Both start from a survey of how each sample follows each bit. One then treats every bit alone, which
assumes nothing about the core. The other pools the rounds of a loop, so it has m times as much to
learn from, and finds a difference of a toggle or two under the noise of a whole multiplier.
"""

import numpy as np
from numpy.typing import NDArray

from bincurve.leakage.statistics import Moments, Samples

Bits = NDArray[np.bool_]  # the lowest first

_BATCH = 32  # traces; one matrix product for these is far quicker than a sum for each
_SIGNIFICANT = 4.5  # standard errors
_PERIODS_TRIED = 12
_TELLING_SAMPLES = 24  # of a round


class Survey:
    """For each bit and each sample, how far the bit moves that sample."""

    def __init__(self, bits: int, samples: int) -> None:
        self.traces = Moments((samples,))
        self._first: Samples | None = None  # is taken off every trace, to keep the sums small
        self._sign_sums = np.zeros(bits)
        self._product_sums = np.zeros((bits, samples), np.float32)
        self._batch: list[tuple[Samples, Samples]] = []

    def learn(self, trace: Samples, bits: Bits) -> None:
        self._first = trace if self._first is None else self._first
        self.traces.add(trace)
        self._batch.append((trace - self._first, np.where(bits, 1.0, -1.0)))
        if len(self._batch) == _BATCH:
            self._add_batch()

    def _add_batch(self) -> None:
        if self._batch:
            traces, signs = (np.array(part, np.float32) for part in zip(*self._batch, strict=True))
            self._sign_sums += signs.sum(axis=0)
            self._product_sums += signs.T @ traces
            self._batch.clear()

    def scores(self) -> NDArray[np.float32]:
        """The covariance of each bit with each sample, in standard errors."""
        self._add_batch()
        assert self._first is not None
        mean = (self.traces.mean - self._first).astype(np.float32)
        scores = self._product_sums - np.outer(self._sign_sums.astype(np.float32), mean)
        scores /= np.sqrt(self.traces.count * self.traces.variance)
        return scores


class SingleBitReader:
    """Reads each bit from the sample that follows it best, and from any other that clearly does."""

    def __init__(self, survey: Survey) -> None:
        self._mean, self._deviation = survey.traces.mean, np.sqrt(survey.traces.variance)
        self._rules: list[tuple[NDArray[np.intp], NDArray[np.float32]]] = []
        for scores in survey.scores():
            sizes = np.abs(scores)
            telling = np.flatnonzero(sizes >= min(_SIGNIFICANT, sizes.max()))
            self._rules.append((telling, scores[telling]))

    def read(self, trace: Samples) -> Bits:
        standard = (trace - self._mean) / self._deviation
        return np.array([standard[telling] @ weights > 0 for telling, weights in self._rules])


class PooledReader:
    """Reads every bit by one rule, from the same few samples of that bit's own round.

    The survey shows how long a round is, and which of its samples tell. Further traces then give
    those their weights, by least squares, so that the noise which they share cancels.
    """

    def __init__(self, survey: Survey, cycles_per_sample: int) -> None:
        scores, self._mean = survey.scores(), survey.traces.mean
        bits = len(scores)
        layouts = [
            _round_starts(period, bits) // cycles_per_sample
            for period in _likely_periods(self._mean, bits, cycles_per_sample)
        ]
        pooled = [np.abs(_pooled_scores(scores, starts)) for starts in layouts]
        best = int(np.argmax([each.max() for each in pooled]))
        telling = np.argsort(pooled[best])[-_TELLING_SAMPLES:]
        with_neighbours = np.concatenate([telling - 1, telling, telling + 1])
        offsets = np.unique(with_neighbours.clip(0, len(pooled[best]) - 1))
        self._positions = layouts[best][:, None] + offsets  # by bit and feature
        # With a little of the identity, so that a sample that never varies does no harm.
        self._gram, self._moments = np.eye(len(offsets)), np.zeros(len(offsets))

    def _features(self, trace: Samples) -> Samples:
        return np.asarray((trace - self._mean)[self._positions])

    def learn(self, trace: Samples, bits: Bits) -> None:
        features = self._features(trace)
        self._gram += features.T @ features
        self._moments += features.T @ np.where(bits, 1.0, -1.0)

    def read(self, trace: Samples) -> Bits:
        return np.asarray(self._features(trace) @ np.linalg.solve(self._gram, self._moments) > 0)


def _likely_periods(mean: Samples, bits: int, cycles_per_sample: int) -> list[int]:
    """In cycles: those at which the mean trace repeats best, in both directions, and zero.

    A period of zero stands for a sample that follows all bits at once, as a register's load does.
    """
    spectrum = np.fft.rfft(mean - mean.mean(), 2 * len(mean))
    likeness = np.fft.irfft(np.abs(spectrum) ** 2)
    periods = np.arange(1, (len(mean) - 1) * cycles_per_sample // max(1, bits - 1) + 1)
    by_likeness = periods[np.argsort(likeness[periods // cycles_per_sample])]
    return [0, *(sign * int(p) for p in by_likeness[-_PERIODS_TRIED:] for sign in (1, -1))]


def _round_starts(period: int, bits: int) -> NDArray[np.intp]:
    """The cycle of each bit's round, from the first round. A negative period starts at the top."""
    starts = period * np.arange(bits)
    return np.asarray(starts - starts.min())


def _pooled_scores(scores: NDArray[np.float32], starts: NDArray[np.intp]) -> Samples:
    """For each offset from its round's start, the sum of every bit's score there."""
    offsets = scores.shape[1] - int(starts.max())
    total = np.zeros(offsets)
    for of_bit, start in zip(scores, starts, strict=True):
        total += of_bit[start : start + offsets]
    return total
