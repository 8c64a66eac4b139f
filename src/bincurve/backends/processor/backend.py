"""The microcoded normal-basis processor (Leong and Leung), sized for a curve and a program."""

from collections.abc import Mapping
from dataclasses import dataclass

from bincurve.algebra.basis import NORMAL
from bincurve.algebra.curve import Curve
from bincurve.algebra.normal import NormalField
from bincurve.backends.processor import rtl, source
from bincurve.backends.processor.expand import Target
from bincurve.backends.processor.image import Image
from bincurve.backends.processor.model import Hardware, Model
from bincurve.backends.protocol import AUTO, Core, CoreRequest, Setting
from bincurve.errors import BadInput
from bincurve.formats.manifest_record import MAX_CYCLES
from bincurve.hdl import verilog
from bincurve.hdl.module import Module
from bincurve.interface.core_ports import Extras
from bincurve.interface.fault_checks import FaultCheck
from bincurve.interface.isa import TRAP
from bincurve.interface.operations import MULTIPLY

PROGRAM_SOURCE = "program.s"

_SMALLEST_STORE = 1024  # one block RAM on xc7 and ECP5, and room for a later program


@dataclass(frozen=True)
class ProcessorSettings:
    ways: int
    program: str
    store: int | str
    loadable: bool
    check_result: bool
    wipe: bool
    randomize: bool

    def target(self, curve: Curve) -> Target:
        return Target(curve, self.check_result, self.randomize)


@dataclass(frozen=True, kw_only=True)
class ProcessorCore(Core):
    settings: ProcessorSettings
    hardware: Hardware
    source: source.Source
    image: Image
    profile: Mapping[str, int]  # cycles by instruction, in the worst case of a built-in program

    @property
    def whole_store(self) -> list[int]:
        return [*self.image.words, *[TRAP] * (self.hardware.store - len(self.image.words))]

    @property
    def stored_options(self) -> Mapping[str, Setting]:
        """A user's program has its place in the folder."""
        options = self.request.options
        return options if self.source.built_in else {**options, "program": PROGRAM_SOURCE}

    @property
    def program_words(self) -> int:
        return self.hardware.store

    def files(self) -> dict[str, str]:
        return {
            PROGRAM_SOURCE: self.source.text,
            "program.lst": self.image.listing(),
            "program.hex": self.image.hex_file(),
        }

    def modules(self) -> list[Module]:
        request, field = self.request, self.hardware.field
        assert isinstance(field, NormalField)
        loadable, for_fpga = self.settings.loadable, request.fabric != "gates"
        store = rtl.store(
            self.image.words, self.hardware.store, loadable=loadable, for_fpga=for_fpga
        )
        return [rtl.times_beta(field), store, rtl.core(request, self.ports, store)]

    def units(self) -> list[tuple[str, str]]:
        return [("u_product", "mul_normal")]

    def datasheet_section(self) -> str:
        return verilog.render(__package__, "program.md", core=self)

    def estimated_luts(self) -> float:
        return 100 + self.request.m * (8 + self.hardware.ways)


class Processor:
    basis = NORMAL

    def build(self, request: CoreRequest) -> ProcessorCore:
        settings = request.settings(ProcessorSettings)
        if len(request.curves) > 1:
            raise BadInput("the processor holds one curve; another of its field is another program")
        for operation in request.added:
            request.cannot_have(operation, "the processor runs one program, which is its microcode")
        (curve,) = request.port_curves
        if settings.ways > curve.m:
            raise BadInput(f"ways is {settings.ways}, but the field has only {curve.m} bits")
        program = source.load(settings.program)
        if program.built_in and program.name != "ladder":
            reason = "that is done in software, and only by the program ladder"
            request.cannot_protect(["check-result", "randomize"], reason)
        image = program.image(settings.target(curve))
        needed = 1 << (len(image.words) - 1).bit_length()
        store = max(needed, _SMALLEST_STORE) if settings.store == AUTO else int(settings.store)
        if store < len(image.words):
            raise BadInput(
                f"{program.name} has {len(image.words)} words, but the store only {store}"
            )
        hardware = Hardware(request.domains[0].field, settings.ways, store, settings.randomize)

        model = Model(hardware, image.words)
        is_known = program.built_in and not settings.loadable
        for _ in model.run(MAX_CYCLES) if is_known else ():
            pass
        address_bits = verilog.bits(store) if settings.loadable else 0
        extras = Extras(entropy=settings.randomize, program_address_bits=address_bits)
        return ProcessorCore(
            interface=request.wide_interface([MULTIPLY], extras),
            request=request,
            latencies={MULTIPLY: (model.cycles if is_known else None,)},
            constant_time=is_known and not model.time_depends_on_request,
            fault_checks=(FaultCheck.RESULT_ALGEBRA,) if settings.check_result else (),
            extras=extras,
            settings=settings,
            hardware=hardware,
            source=program,
            image=image,
            profile=dict(model.profile.most_common()),
        )
