"""Every option of every preset, documented in one form."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bincurve.algebra.field import MAX_DEGREE
from bincurve.backends.processor.source import BUILT_IN
from bincurve.backends.protocol import AUTO, Setting
from bincurve.errors import BadInput, excerpt
from bincurve.interface.keys import KEY_JOBS, MOST_SLOTS, NEEDED_USE
from bincurve.interface.operations import MULTIPLY, OPERATIONS, Operation, operation

Settings = Mapping[str, Setting]

OPERATIONS_OPTION = "operations"  # every preset takes it
PROTECTIONS = ("check-result", "wipe", "randomize")  # and these
ALL, NONE = "all", "none"
FABRICS = ("lut6", "lut4", "gates")
METHODS = ("ladder", "tau")
SHARES = ("m/3", "m/4")
MULTIPLIERS = ("karatsuba", "schoolbook", "interleaved")

_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Option:
    name: str
    meaning: str
    numbers: Sequence[int] = ()
    words: tuple[str, ...] = ()
    switch: bool = False
    or_path: bool = False

    @property
    def allowed(self) -> str:
        numbers = self.numbers
        span = (
            [f"{numbers[0]} to {numbers[-1]}"] if isinstance(numbers, range) else map(str, numbers)
        )
        words = ("true", "false") if self.switch else self.words
        return ", ".join([*span, *words, *(["a file"] if self.or_path else [])])

    def parse(self, given: object) -> Setting:
        text = str(given).strip().lower()
        if self.switch and text in _TRUTH:
            return _TRUTH[text]
        if text in self.words:
            return text
        if self.or_path and isinstance(given, str | os.PathLike):
            return os.fspath(given)
        if re.fullmatch("[0-9]{1,9}", text) and int(text) in self.numbers:
            return int(text)
        raise BadInput(f"{self.name} cannot be {excerpt(given)}; it takes {self.allowed}")


def parse_operations(given: object) -> tuple[tuple[Operation, ...], bool]:
    """Those beside `multiply`, by their codes; and whether `all` was asked for."""
    items = given if isinstance(given, list | tuple | set | frozenset) else str(given).split(",")
    names = {str(item).strip().lower() for item in items} - {"", NONE}
    wanted = [
        *(
            KEY_JOBS.get(name.replace("_", "-")) or operation(name)
            for name in sorted(names - {ALL})
        ),
        *(each for each in OPERATIONS.values() if ALL in names and each.is_in_all),
    ]
    added = sorted(set(wanted) - {MULTIPLY}, key=lambda each: each.code)
    return tuple(added), ALL in names


def spell(setting: Setting) -> str:
    """As typed after `--set`."""
    return str(setting).lower() if isinstance(setting, bool) else str(setting)


_UP_TO_M = range(1, MAX_DEGREE + 1)

OPTIONS = {
    option.name: option
    for option in (
        Option("multipliers", "how many; more than one needs the direct datapath", range(1, 33)),
        Option("multiplier", "how polynomials are multiplied", words=MULTIPLIERS),
        Option("stages", "pipeline registers in a multiplier", range(4)),
        Option("segment", "bits of each segment of a schoolbook multiplier", _UP_TO_M),
        Option("leaf", "Karatsuba splits down to this many bits", _UP_TO_M[1:], (AUTO,)),
        Option("digit", "bits multiplied in a cycle; a share of m is rounded up", _UP_TO_M, SHARES),
        Option("subwords", "parts of a digit whose products are registered; 0 for none", range(65)),
        Option("words", "the most words of the register file, before hardening", range(8, 25)),
        Option("powers", "the most x^(2^s) matrices, which shorten the inversion", range(7)),
        Option("combined", "false for separate, general doubling and addition", switch=True),
        Option("affine", "false for a Jacobian result, with a z_o port", switch=True),
        Option("width", "bits in a word of the RAM and the multiplier", (8, 16, 32)),
        Option("max-m", "the largest field that can be loaded", range(4, MAX_DEGREE), (AUTO,)),
        Option("x-only", "no y goes in or comes out", switch=True),
        Option("engines", "barrel processors behind the same two ports", range(1, 17)),
        Option("keys", "slots for keys that software cannot read", range(MOST_SLOTS + 1)),
        Option("ways", "bits that the normal-basis multiplier takes in a cycle", _UP_TO_M),
        Option("program", "the microcode", words=BUILT_IN, or_path=True),
        Option("store", "words of the program store", words=(AUTO, "512", "1024", "2048", "4096")),
        Option("loadable", "add ports that write the program store", switch=True),
        Option(
            OPERATIONS_OPTION,
            "operations beside `multiply`, with commas between them",
            words=(NONE, ALL, *list(OPERATIONS)[1:], *(job.name for job in NEEDED_USE)),
        ),
        Option("method", "how `multiply` works; tau needs a Koblitz curve", words=METHODS),
        Option("table", "the most points in the table of `base`", range(2, 1025), (AUTO,)),
        Option("check-result", "test the result, the key and the timing for faults", switch=True),
        Option("wipe", "clear all that depends on the scalar after use", switch=True),
        Option("randomize", "hide the key from one trace, with an entropy_i port", switch=True),
    )
}
