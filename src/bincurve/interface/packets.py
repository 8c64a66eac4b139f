"""The two streams of the preset `stream`, and the packets on them. These are a stored format."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bincurve.interface import keys
from bincurve.interface.operations import BASE, DSTU_VERIFY, ECDSA_VERIFY, MULTIPLY, Operation
from bincurve.interface.ports import Signal

THREADS = 16  # of one engine

STREAM_PORTS = (
    Signal("input", "clk_i", 1),
    Signal("input", "rst_i", 1),
    Signal("input", "s_axis_tvalid", 1),
    Signal("output", "s_axis_tready", 1),
    Signal("input", "s_axis_tdata", 32),
    Signal("input", "s_axis_tlast", 1),
    Signal("output", "m_axis_tvalid", 1),
    Signal("input", "m_axis_tready", 1),
    Signal("output", "m_axis_tdata", 32),
    Signal("output", "m_axis_tlast", 1),
)


class Layout(NamedTuple):
    operands: Mapping[str, str]  # in their order: the operation's port for each, by its name
    results: tuple[str, ...]  # which only status 0 brings
    summary: str

    @property
    def ports(self) -> list[str]:
        return list(self.operands.values())


_SIGNATURE_AND_KEY = {"r": "x2_i", "s": "y2_i", "x": "x_i", "y": "y_i"}
_ENTROPY = {"entropy": "entropy_i"}
_VERIFIES = "status 0 if (r, s) is the key's {} signature of the digest's {}"

LAYOUTS: Mapping[Operation, Layout] = {
    MULTIPLY: Layout(
        {"k": "k_i", "x": "x_i", "y": "y_i", "entropy": "entropy_i"}, ("x", "y"), "kP"
    ),
    BASE: Layout({"k": "k_i", "entropy": "entropy_i"}, ("x", "y"), "kG, from a table"),
    ECDSA_VERIFY: Layout(
        {"e": "k_i", **_SIGNATURE_AND_KEY}, (), _VERIFIES.format("ECDSA", "number e")
    ),
    DSTU_VERIFY: Layout(
        {"t": "k_i", **_SIGNATURE_AND_KEY}, (), _VERIFIES.format("DSTU 4145", "element t")
    ),
    **{
        job: Layout(operands, results, job.summary)
        for job, operands, results in (
            (keys.ECDSA_SIGN, {"e": "x_i", **_ENTROPY}, ("r", "s")),
            (keys.DSTU_SIGN, {"t": "x_i", **_ENTROPY}, ("r", "s")),
            (keys.ECDH, {"x": "x_i", "y": "y_i", **_ENTROPY}, ("x",)),
            (keys.PUBLIC_KEY, _ENTROPY, ("x", "y")),
            (keys.IMPORT, {"uses": "uses", "d": "k_i", **_ENTROPY}, ()),
            (keys.DERIVE, {"uses": "uses", "label's digest": "x_i", **_ENTROPY}, ()),
            (keys.ERASE, {}, ()),
        )
    },
}


def engine_ports(operation: Operation) -> list[str]:
    """The numbers of the packet that an engine gets, in their order."""
    if not operation.is_on_a_key:
        return LAYOUTS[operation].ports
    (second,) = {"y_i", "nonce_i", "negates_i"} & operation.inputs.keys()
    return ["x_i", second, *keys.KEY_PORTS, "entropy_i"]


class Header(NamedTuple):
    code: int
    middle: int  # a job's slot, or an answer's status
    tag: int

    @classmethod
    def of(cls, word: int) -> "Header":
        return cls(word & 0xFF, word >> 8 & 0xFF, word >> 16)

    @property
    def word(self) -> int:
        return self.tag << 16 | self.middle << 8 | self.code


def words_in(m: int) -> int:
    """Of each number."""
    return -(-m // 32)


def as_words(numbers: Sequence[int], m: int) -> list[int]:
    return [number >> 32 * index & 0xFFFFFFFF for number in numbers for index in range(words_in(m))]


def as_numbers(words: Sequence[int], m: int) -> list[int]:
    size = words_in(m)
    pieces = (words[first : first + size] for first in range(0, len(words), size))
    return [sum(word << 32 * index for index, word in enumerate(piece)) for piece in pieces]


def job_packet(operation: Operation, tag: int, by_port: Mapping[str, int], m: int) -> list[int]:
    numbers = [by_port.get(port, 0) for port in LAYOUTS[operation].ports]
    return [Header(operation.code, by_port.get("slot", 0), tag).word, *as_words(numbers, m)]
