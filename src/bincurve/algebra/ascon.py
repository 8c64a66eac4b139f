"""Ascon-XOF128 (NIST SP 800-232), as a reference for the driver's."""

from collections.abc import Iterator
from itertools import islice

_RATE_BYTES = 8
_INITIAL_VALUE = 0x0000080000CC0003
_ROUNDS = 12
_ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))
_ONES = (1 << 64) - 1


def _substituted(x0: int, x1: int, x2: int, x3: int, x4: int) -> tuple[int, ...]:
    """The S-box in its algebraic normal form, on all 64 columns at once."""
    return (
        (x4 & x1) ^ x3 ^ (x2 & x1) ^ x2 ^ (x1 & x0) ^ x1 ^ x0,
        x4 ^ (x3 & x2) ^ (x3 & x1) ^ x3 ^ (x2 & x1) ^ x2 ^ x1 ^ x0,
        (x4 & x3) ^ x4 ^ x2 ^ x1 ^ _ONES,
        (x4 & x0) ^ x4 ^ (x3 & x0) ^ x3 ^ x2 ^ x1 ^ x0,
        (x4 & x1) ^ x4 ^ x3 ^ (x1 & x0) ^ x1,
    )


def _rotated(word: int, bits: int) -> int:
    return (word >> bits | word << 64 - bits) & _ONES


def _permuted(state: list[int]) -> list[int]:
    for index in range(_ROUNDS):
        x0, x1, x2, x3, x4 = state
        constant = (15 - index) << 4 | index
        words = _substituted(x0, x1, x2 ^ constant, x3, x4)
        state = [
            word ^ _rotated(word, first) ^ _rotated(word, second)
            for word, (first, second) in zip(words, _ROTATIONS, strict=True)
        ]
    return state


class Xof:
    """The endless output for one message."""

    def __init__(self, message: bytes) -> None:
        self._octets = self._output(message + b"\1")

    def read(self, size: int) -> bytes:
        return bytes(islice(self._octets, size))

    @staticmethod
    def _output(padded: bytes) -> Iterator[int]:
        state = _permuted([_INITIAL_VALUE, 0, 0, 0, 0])
        for first in range(0, len(padded), _RATE_BYTES):
            state[0] ^= int.from_bytes(padded[first : first + _RATE_BYTES], "little")
            state = _permuted(state)
        while True:
            yield from state[0].to_bytes(_RATE_BYTES, "little")
            state = _permuted(state)
