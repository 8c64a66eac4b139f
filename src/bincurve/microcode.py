"""The processor's software tools at work on folders: loading, tracing and patching a program."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bincurve.algebra import catalogue
from bincurve.algebra.affine import Point
from bincurve.algebra.basis import NORMAL, in_basis
from bincurve.algebra.curve import Curve
from bincurve.backends.processor import source
from bincurve.backends.processor.backend import PROGRAM_SOURCE, ProcessorCore, ProcessorSettings
from bincurve.backends.processor.image import Image, instruction
from bincurve.backends.processor.model import Model
from bincurve.backends.protocol import as_record
from bincurve.catalogue import presets
from bincurve.design import specify
from bincurve.emit import folder
from bincurve.emit.spec import Spec
from bincurve.emit.write import write_folder
from bincurve.errors import BadInput, excerpt
from bincurve.formats import curves
from bincurve.formats.manifest import Folder
from bincurve.interface.ports import OK, STATUSES
from bincurve.measure import bitstream
from bincurve.simulation.requests import Result

PRESET = "microcoded"


def assemble(program: str, curve: str | None, options: Mapping[str, str]) -> Image:
    settings = as_record(ProcessorSettings, presets.preset(PRESET).configure(options))
    normal = None if curve is None else in_basis(curves.curve(curve), NORMAL)[0]
    return source.load(program).image(settings.target(normal) if normal else None)


def processor_of(spec: Spec) -> ProcessorCore:
    if not isinstance(spec.core, ProcessorCore):
        raise BadInput(f"the folder holds the preset {spec.request.preset}, which has no microcode")
    return spec.core


def specify_again(stored: Folder, curve: str | None, changes: Mapping[str, object]) -> Spec:
    """A generated folder's request, perhaps with another curve or other options."""
    options = dict(stored.options)
    if "program" in options:
        # The folder's own text counts, even where a later release has changed that built-in.
        path, name = stored.locate(PROGRAM_SOURCE), options["program"]
        unchanged = (
            name in source.BUILT_IN and source.load(name).text == source.load(str(path)).text
        )
        options["program"] = name if unchanged else path
    given: list[Curve | str] = [curve] if curve else [on.curve for on in stored.curves]
    return specify(
        given, stored.preset, options | dict(changes), stored.fabric, stored.name, stored.bus
    )


def store_contents(stored: Folder, program: str | None) -> list[int]:
    """The whole store's new contents, so that nothing of the old program is left."""
    if program is None:
        return []
    if "program_write_i" not in stored.ports:
        raise BadInput("--program needs a microcoded core that was generated with loadable=true")
    changes = {"program": program, "store": 1 << stored.ports["program_address_i"]}
    return processor_of(specify_again(stored, None, changes)).whole_store


@dataclass(frozen=True)
class Moment:
    """Just before an instruction runs."""

    cycle: int
    address: int
    registers: dict[str, str]  # all at a stop; at a step, those that the last instruction changed
    instruction: str
    line: str


class Trace:
    def __init__(self, core: ProcessorCore, k: int, point: Point) -> None:
        self._core, self._conversion = core, core.request.conversions[0]
        x, y = map(self._conversion.to_ports, point) if self._conversion else point
        self._model = Model(core.hardware, core.image.words, k, (x, y), entropy=0)

    def run(self, max_cycles: int, labels: Sequence[str], *, every_step: bool) -> Iterator[Moment]:
        model, image = self._model, self._core.image
        if unknown := [label for label in labels if label.lower() not in image.labels]:
            known = ", ".join(image.labels)
            raise BadInput(f"there is no label {excerpt(unknown[0])}; there are {known}")
        stops = {image.labels[label.lower()] for label in labels}
        before: list[int | None] = [None] * len(model.registers)
        for address in model.run(max_cycles):
            if not every_step and address not in stops:
                continue
            registers = {
                image.register_names.get(index, f"r{index}"): f"{value:x}"
                for index, value in enumerate(model.registers)
                if address in stops or value != before[index]
            }
            before = list(model.registers)
            in_program = address < len(image.words)
            word = instruction(image.words[address]) if in_program else "no instruction"
            yield Moment(model.cycles, address, registers, word, image.lines.get(address, ""))

    @property
    def result(self) -> Result:
        model, status = self._model, STATUSES[self._model.status]
        x, y = model.result
        if status != OK or x is None or y is None:
            return Result(status, None, None, model.cycles)
        if self._conversion:
            x, y = map(self._conversion.from_ports, (x, y))
        return Result(status, x, y, model.cycles)

    @property
    def profile(self) -> dict[str, int]:
        return {"load": self._core.hardware.load_cycles, **dict(self._model.profile.most_common())}


@dataclass(frozen=True)
class Patch:
    program: str | None
    curve: str | None
    device: str | None
    pcf: Path | None


def patch(old: Folder, new_path: Path, wanted: Patch, timeout: float, *, force: bool) -> Spec:
    if old.preset != PRESET or old.options.get("loadable") or old.fabric == "gates":
        raise BadInput("patch needs a microcoded core for an FPGA, with loadable=false")
    if new_path.resolve() == old.path.resolve():
        raise BadInput(f"that would overwrite the input {old.path}; choose another folder")
    # The store keeps its size, or the logic around it would change.
    changes: dict[str, object] = {"store": specify_again(old, None, {}).core.program_words}
    if wanted.program:
        changes["program"] = wanted.program
    spec = specify_again(old, wanted.curve, changes)
    field = catalogue.field_row(spec.request.port_curves[0])
    if field != old.curves[0].port_field_row or spec.m != old.m:
        raise BadInput(f"{spec.curves[0]} is not over the field of {old.curves[0].curve}")
    fresh = {name: data for name, data in folder.contents(spec).items() if name.startswith("rtl/")}
    if bitstream.logic_of(fresh) != bitstream.logic_of(old.rtl()):
        raise BadInput(
            f"the RTL in {old.path} was edited, or is another release's; generate it again"
        )
    store = processor_of(spec).whole_store
    routed = bitstream.patched(old, store, wanted.device, wanted.pcf, timeout)
    inputs = [*spec.inputs, wanted.pcf] if wanted.pcf else spec.inputs
    write_folder(new_path, folder.contents(spec, routed), force=force, inputs=inputs)
    return spec
