"""The presets. Each is a row of data: a back end and its options' defaults."""

from collections.abc import Mapping
from dataclasses import dataclass

from bincurve.algebra.basis import POLYNOMIAL
from bincurve.algorithms.context import Method
from bincurve.backends.accumulator.backend import Accumulator
from bincurve.backends.barrel.backend import Barrel
from bincurve.backends.direct.backend import Direct
from bincurve.backends.processor.backend import Processor
from bincurve.backends.protocol import AUTO, Backend, Core, CoreRequest, Setting
from bincurve.backends.register_file.backend import Pipelined, Serial
from bincurve.backends.word.backend import WordWide
from bincurve.catalogue.options import OPERATIONS_OPTION, OPTIONS, PROTECTIONS
from bincurve.errors import BadInput, excerpt

DEFAULT = "fast"


@dataclass
class _ByMultipliers:
    """One multiplier suits a register file, and several the direct datapath."""

    for_one: Backend
    basis: str = POLYNOMIAL

    def build(self, request: CoreRequest) -> Core:
        is_one = request.options.get("multipliers", 1) == 1
        return (self.for_one if is_one else Direct()).build(request)


def option_name(spelled: str) -> str:
    return spelled.strip().lower().replace("_", "-")


@dataclass(frozen=True)
class Preset:
    name: str
    summary: str
    backend: Backend
    defaults: Mapping[str, Setting]

    @property
    def optional(self) -> tuple[str, ...]:
        """Options that a folder records only if they were given."""
        if self.has_streams:
            return ("table", "keys")
        if self.loads_curves:
            return ("keys",)
        if "multiplier" not in self.defaults:
            return ()
        if "digit" in self.defaults:
            return ("method", "table", "multipliers")
        return ("table",) if "combined" in self.defaults else ("method", "table")

    @property
    def loads_curves(self) -> bool:
        """At run time, and so through a bus."""
        return "max-m" in self.defaults

    @property
    def has_streams(self) -> bool:
        """In place of wide ports or a bus."""
        return "engines" in self.defaults

    @property
    def fabric(self) -> str:
        """Unless the user names one."""
        return "gates" if "x-only" in self.defaults else "lut6"

    def configure(self, given: Mapping[str, object]) -> dict[str, Setting]:
        settings = dict(self.defaults)
        for spelled, value in given.items():
            name = option_name(spelled)
            if name == OPERATIONS_OPTION:
                continue
            if name not in (*settings, *self.optional):
                raise BadInput(
                    f"the preset {self.name} has no option {excerpt(spelled)}; "
                    f"it has {', '.join([*self.defaults, *self.optional, OPERATIONS_OPTION])}"
                )
            settings[name] = OPTIONS[name].parse(value)
        return settings


_OURS = dict.fromkeys(PROTECTIONS, True)
_PAPERS = dict.fromkeys(PROTECTIONS, False)


def _parallel(multipliers: int, kind: str, stages: int, powers: int = 0) -> dict[str, Setting]:
    sizes: dict[str, Setting] = {"multipliers": multipliers, "multiplier": kind, "stages": stages}
    return {**sizes, "segment": 14, "leaf": AUTO, "powers": powers}


def _serial(digit: Setting, kind: str, subwords: int, words: int) -> dict[str, Setting]:
    return {"digit": digit, "subwords": subwords, "multiplier": kind, "leaf": AUTO, "words": words}


_JACOBIAN: dict[str, Setting] = {
    "combined": True,
    "affine": True,
    "multiplier": "karatsuba",
    "leaf": AUTO,
    "powers": 0,
    **_PAPERS,
}

_ROWS: tuple[tuple[str, str, Backend, Mapping[str, Setting]], ...] = (
    (
        "fast",
        "one pipelined Karatsuba multiplier, shaped for the LUT",
        _ByMultipliers(Pipelined()),
        _parallel(1, "karatsuba", 2) | _OURS,
    ),
    (
        "tiny",
        "a word-wide processor over block RAM, which takes its curve at run time",
        WordWide(),
        {"width": 16, "max-m": AUTO, **_OURS},
    ),
    (
        "small",
        "five bits of a product each cycle, around one single-port RAM",
        _ByMultipliers(Serial(compact=True)),
        _serial(5, "schoolbook", 0, 16) | _OURS,
    ),
    (
        "balanced",
        "a Karatsuba word multiplier that takes three cycles a product",
        _ByMultipliers(Serial()),
        _serial("m/3", "karatsuba", 1, 16) | _OURS,
    ),
    (
        "fastest",
        "three Karatsuba multipliers, and matrices for the inversion",
        _ByMultipliers(Pipelined()),
        _parallel(3, "karatsuba", 1, powers=2) | _OURS,
    ),
    (
        "fewest-cycles",
        "a whole ladder round in one cycle, and matrices for the inversion",
        _ByMultipliers(Pipelined()),
        _parallel(6, "karatsuba", 0, powers=2) | _OURS,
    ),
    (
        "stream",
        "sixteen jobs at once on one deep multiplier, behind two AXI4-Stream ports",
        Barrel(),
        {"engines": 1, "leaf": AUTO, **_OURS},
    ),
    (
        "tag",
        "an accumulator with a few registers and gated clocks, for an ASIC",
        Accumulator(),
        {"digit": 4, "x-only": False, **_OURS},
    ),
    (
        "hpecc",
        "Khan and Benaissa's design with one segmented two-stage multiplier",
        _ByMultipliers(Pipelined()),
        _parallel(1, "schoolbook", 2) | _PAPERS,
    ),
    (
        "llecc",
        "Khan and Benaissa's design with three multipliers and two cycles a bit",
        _ByMultipliers(Pipelined()),
        _parallel(3, "schoolbook", 1) | _PAPERS,
    ),
    (
        "bit-serial",
        "a shift-and-add multiplier, an adder, a squarer and eight registers",
        _ByMultipliers(Serial()),
        _serial(1, "schoolbook", 0, 8) | _PAPERS,
    ),
    (
        "word-serial",
        "Ansari and Hasan's pseudo-pipelined multiplier, never idle in the ladder",
        _ByMultipliers(Serial()),
        _serial("m/4", "schoolbook", 1, 16) | _PAPERS,
    ),
    (
        "microcoded",
        "Leong and Leung's normal-basis processor, whose algorithm is software",
        Processor(),
        {"ways": 1, "program": "ladder", "store": AUTO, "loadable": False, **_PAPERS},
    ),
    (
        "pdpa",
        "Hossain, Saeedi and Kong's doubling and addition in one cycle",
        Direct(Method.DOUBLE_AND_ADD),
        _JACOBIAN,
    ),
)

PRESETS = {row[0]: Preset(*row) for row in _ROWS}


def preset(name: object) -> Preset:
    found = PRESETS.get(str(name).strip().lower().replace("_", "-"))
    if found is None:
        raise BadInput(f"there is no preset {excerpt(name)}; there are {', '.join(PRESETS)}")
    return found
