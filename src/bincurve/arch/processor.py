"""The microcoded normal-basis processor (Leong and Leung), sized for a curve and a program."""

from dataclasses import dataclass

from bincurve.algebra.curve import Curve
from bincurve.arch.options import AUTO, Settings
from bincurve.asm import source
from bincurve.asm.expand import Target
from bincurve.asm.image import Image
from bincurve.asm.model import Hardware, Model
from bincurve.errors import BadInput
from bincurve.formats.manifest import MAX_CYCLES
from bincurve.interface.isa import TRAP

_SMALLEST_STORE = 1024  # one block RAM on xc7 and ECP5, and room for a later program


@dataclass(frozen=True)
class Processor:
    hardware: Hardware
    source: source.Source
    image: Image
    cycles: int | None  # the worst case; None for a program that is not ours
    constant_time: bool

    @property
    def whole_store(self) -> list[int]:
        return [*self.image.words, *[TRAP] * (self.hardware.store - len(self.image.words))]


def target(curve: Curve, settings: Settings) -> Target:
    return Target(curve, bool(settings["check-result"]), bool(settings["randomize"]))


def build(curves: tuple[Curve, ...], settings: Settings) -> Processor:
    if len(curves) > 1:
        raise BadInput("the processor holds one curve; another of its field is another program")
    (curve,) = curves
    ways = int(settings["ways"])
    if ways > curve.m:
        raise BadInput(f"ways is {ways}, but the field has only {curve.m} bits")
    program = source.load(str(settings["program"]))
    if program.built_in and program.name != "ladder":
        for option in ("check-result", "randomize"):
            if settings[option]:
                raise BadInput(f"{option} is done in software, and only by the program ladder")
    image = program.image(target(curve, settings))
    needed = 1 << (len(image.words) - 1).bit_length()
    store = max(needed, _SMALLEST_STORE) if settings["store"] == AUTO else int(settings["store"])
    if store < len(image.words):
        raise BadInput(f"{program.name} has {len(image.words)} words, but the store only {store}")
    hardware = Hardware(curve._group.field, ways, store, bool(settings["randomize"]))
    if settings["loadable"] or not program.built_in:
        return Processor(hardware, program, image, None, False)
    model = Model(hardware, image.words)
    for _ in model.run(MAX_CYCLES):
        pass
    return Processor(hardware, program, image, model.cycles, not model.time_depends_on_request)
