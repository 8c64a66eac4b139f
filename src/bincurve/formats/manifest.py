"""Reads a generated folder through its manifest, which it trusts no more than any other input."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bincurve.algebra.basis import NORMAL, Conversion
from bincurve.algebra.curve import Curve
from bincurve.algebra.domain import Domain
from bincurve.algebra.field import MAX_DEGREE, Field
from bincurve.algebra.normal import NormalField
from bincurve.algebra.polynomial import PolynomialField
from bincurve.errors import BadInput, excerpt
from bincurve.formats import basis_file, curves, folder_state, manifest_record, text
from bincurve.formats.folder_state import FILE_NAME
from bincurve.formats.manifest_record import CurveEntry, Manifest, SlotPortEntry, StreamsEntry
from bincurve.interface import operations
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES, widths_of
from bincurve.interface.core_ports import Extras, core_ports
from bincurve.interface.host import HostInterface, PortKind
from bincurve.interface.keys import KEY_JOBS, NEEDED_USE
from bincurve.interface.operations import MULTIPLY, MULTIPLY_X, OPERATIONS, Operation
from bincurve.interface.packets import LAYOUTS
from bincurve.interface.ports import TEST_ENABLE
from bincurve.interface.resets import ASYNCHRONOUS, SYNCHRONOUS, with_pin
from bincurve.interface.serial_frames import SERIAL_PORTS, UART

FILE_LIST = "files.f"

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,127}")


@dataclass(frozen=True)
class CoreCurve:
    curve: Curve
    index: int  # its value of curve_i
    latencies: Mapping[Operation, int | None] = field(compare=False)
    port_field_row: Any = field(compare=False)
    conversion: Conversion | None = None
    key_offset: int = 0  # which the core adds to k
    key_latencies: Mapping[Operation, int] = field(default_factory=dict, compare=False)
    x_only: bool = False

    def meaning(self, operation: Operation) -> Operation:
        """The record that says what this core takes and gives for the operation."""
        return MULTIPLY_X if self.x_only else operation

    @property
    def cycles(self) -> int | None:
        return self.latencies[MULTIPLY]

    @property
    def domain(self) -> Domain:
        return Domain.of(self.curve)

    def port_field(self) -> Field:
        row, m = self.port_field_row, self.curve.m
        if isinstance(row, dict) and type(row.get("gnb_type")) is int:
            return NormalField.checked(m, row["gnb_type"])
        poly = row.get("poly") if isinstance(row, dict) else None
        if not isinstance(poly, list) or poly[:1] != [m] or any(type(e) is not int for e in poly):
            raise BadInput(f"the manifest's `port_field` is not a field of degree {m}")
        return PolynomialField.checked(poly)

    def to_ports(self, value: int) -> int:
        """Bits above the field stay, so that a core can be shown an operand that is too wide."""
        low = value % (1 << self.curve.m)
        return value ^ low ^ self.conversion.to_ports(low) if self.conversion else value

    def from_ports(self, value: int) -> int:
        low = value % (1 << self.curve.m)
        return value ^ low ^ self.conversion.from_ports(low) if self.conversion else value


def default_max_cycles(m: int) -> int:
    """For a program of unknown latency: three times what the slowest built-in one takes."""
    return 100 * m * m + 100_000


def _locate(folder: Path, relative: str) -> Path:
    try:
        path = (folder / relative).resolve()
        inside = path.is_relative_to(folder.resolve()) and not Path(relative).is_absolute()
        regular = inside and path.is_file()
    except (OSError, ValueError, RuntimeError):
        inside, regular = True, False
    if not regular:
        problem = "is missing from" if inside else "lies outside"
        raise BadInput(f"the file {excerpt(relative, 200)} {problem} {folder}")
    return path


@dataclass(frozen=True)
class Folder:
    path: Path
    name: str
    core: str | None  # None unless it has wide ports
    top: str  # with a synchronous reset
    sources: tuple[str, ...]
    m: int
    ports: Mapping[str, int]  # or with a slot port, those that its registers stand for
    interface: HostInterface
    cycles: int | None
    constant_time: bool
    curves: tuple[CoreCurve, ...]
    preset: str
    options: Mapping[str, Any]
    fabric: str
    bus: str | None
    normal_basis: bool  # at the ports
    units: Mapping[str, str]  # each arithmetic unit's kind, by its instance
    register_revision: int
    driver_revision: int
    notes: tuple[str, ...]  # for the user
    # Any such modules wrap `top`, in this order. With a serial line, `bus` is APB.
    serial_top: str | None = None
    asynchronous_top: str | None = None

    def synchronous(self, module: str) -> tuple[str, dict[str, int], dict[str, int]]:
        """The outermost module with rst_i, for the core or top: its name, inputs and outputs."""
        if module == self.top and self.serial_top:
            ports = [*SERIAL_PORTS, *self.interface.further_inputs]
            return self.serial_top, widths_of(ports, "input"), widths_of(ports, "output")
        return module, *self.ports_of(module)

    def shipped(self, module: str) -> tuple[str, dict[str, int], dict[str, int]]:
        """The core or the top as a user instantiates it."""
        name, inputs, outputs = self.synchronous(module)
        if module == self.top and self.asynchronous_top:
            return self.asynchronous_top, with_pin(inputs, ASYNCHRONOUS), outputs
        return name, inputs, outputs

    @property
    def operations(self) -> list[Operation]:
        return list(self.curves[0].latencies)

    def ports_of(self, module: str) -> tuple[dict[str, int], dict[str, int]]:
        """The inputs and the outputs of the core or of the top, with their widths."""
        if (self.bus and module == self.top) or self.interface.has_streams:
            ports = self.interface.top_ports(self.bus)
            return widths_of(ports, "input"), widths_of(ports, "output")
        inputs = {name: width for name, width in self.ports.items() if name.endswith("_i")}
        return inputs, {name: width for name, width in self.ports.items() if name not in inputs}

    @property
    def measured_module(self) -> str:
        """The module that is measured and driven: the core if it has wide ports, else the top."""
        return self.top if self.core is None else self.core

    @property
    def longest(self) -> int | None:
        """The latency of the slowest operation, on the slowest curve."""
        latencies = [cycles for on in self.curves for cycles in on.latencies.values() if cycles]
        return max(latencies, default=None)

    def key_job(self, name: object) -> Operation | None:
        """None unless that is the name of a job on a key."""
        job = KEY_JOBS.get(str(name).strip().lower().replace("_", "-"))
        if job and job not in self.interface.key_jobs:
            wanted = f"operations={job.name}" if self.interface.key_slots else "keys=N"
            raise BadInput(f"this core has no {job.name}; generate it with --set {wanted}")
        return job

    def operation(self, name: object) -> Operation:
        if job := self.key_job(name):
            raise BadInput(f"{job.name} works on a key slot: call it through the folder's driver")
        found = operations.operation(name)
        if found not in self.operations:
            raise BadInput(
                f"this core has {', '.join(each.name for each in self.operations)}, but not "
                f"{found.name}; generate it with --set operations={found.name}"
            )
        return found

    def choose(self, wanted: Curve | str | os.PathLike[str] | None) -> CoreCurve:
        """The curve that a user names; it may go unnamed if it is the only one."""
        offered = " and ".join(str(on.curve) for on in self.curves)
        if wanted is None:
            if len(self.curves) > 1:
                raise BadInput(f"this core has the curves {offered}; choose one with --curve")
            return self.curves[0]
        named = [on for on in self.curves if on.curve.name == wanted]
        curve = named[0].curve if len(named) == 1 else wanted
        curve = curve if isinstance(curve, Curve) else curves.curve(curve)
        for on in self.curves:
            if on.curve == curve:
                return on
        raise BadInput(f"this core was generated for {offered}, not for {curve}")

    def choose_for_keys(self, wanted: str | None, of_files: Mapping[Path, Curve]) -> CoreCurve:
        """As `choose`, but key files pick their own curve."""
        chosen = self.choose(wanted) if wanted is not None or not of_files else None
        for path, curve in of_files.items():
            own = next((on for on in self.curves if on.curve == curve), None)
            if own is None:
                offered = " and ".join(str(on.curve) for on in self.curves)
                raise BadInput(
                    f"{path}: it holds a {curve} key, but this core was generated for {offered}"
                )
            if chosen and chosen != own:
                advice = f"use --curve {own.curve.name}" if wanted else "give keys of one curve"
                raise BadInput(
                    f"{path}: it holds a {curve} key, not one of {chosen.curve}; {advice}"
                )
            chosen = own
        assert chosen
        return chosen

    def locate(self, relative: str) -> Path:
        return _locate(self.path, relative)

    def read(self, relative: str) -> bytes:
        return text.read_bytes(self.locate(relative), folder_state.MAX_FILE_BYTES)

    def rtl(self) -> dict[str, bytes]:
        """The sources as they are now, under names that are safe in a tool script."""
        renamed: dict[str, bytes] = {}
        for index, source in enumerate(self.sources):
            name = re.sub(r"\W", "_", Path(source).stem, flags=re.ASCII)[:100]
            unique = f"rtl/{name}_{index}.sv" if f"rtl/{name}.sv" in renamed else f"rtl/{name}.sv"
            renamed[unique] = text.decode(self.read(source)).encode()
        return renamed

    def driver(self) -> dict[str, bytes]:
        """The C driver's files, as they are now."""
        names = {f"driver/{self.name}.h", f"driver/{self.name}.c"}
        names.update(f"driver/{path.name}" for path in self.path.glob("driver/*.[ch]"))
        return {name: text.decode(self.read(name)).encode() for name in sorted(names)}


def load(path: Path) -> Folder:
    entries = folder_state.read_manifest(path)
    try:
        return _folder(path, entries)
    except BadInput as error:
        raise BadInput(f"{path / FILE_NAME}: {error}") from error


def _folder(path: Path, entries: dict[str, Any]) -> Folder:
    def text_of(source: str) -> str:
        return text.decode(text.read_bytes(_locate(path, source), folder_state.MAX_FILE_BYTES))

    manifest = manifest_record.read(entries, text_of)
    most = curves.MAX_LOADABLE if manifest.memory else curves.MAX_PER_CORE
    if len(manifest.curves) > most:
        raise BadInput(f"`curves` must list from 1 to {most} curves")
    found = tuple(_core_curve(path, row, index) for index, row in enumerate(manifest.curves))
    if (manifest.bus == UART) != bool(manifest.apb_top):
        raise BadInput(f"there must be an `apb_top` if, and only if, the `bus` is {UART}")
    ports, outer = with_pin(manifest.ports, SYNCHRONOUS), manifest.synchronous_top or manifest.top
    top = manifest.apb_top or outer
    if manifest.memory:
        interface = _with_keys(_slot_port(manifest.memory, len(found)), manifest, found)
        stood_for = core_ports(manifest.m, 1, interface.commands, Extras(manifest.memory.entropy))
        ports = {p.name: p.width for p in stood_for} | dict.fromkeys(
            interface.further_registers, 32
        )
    elif manifest.streams:
        interface = _with_keys(_streams(manifest, manifest.streams, found), manifest, found)
    else:
        on_curves = [on.curve for on in found]
        interface = HostInterface.of_wide_ports(on_curves, ports, list(found[0].latencies))
        interface = replace(interface, holds_inputs=manifest.holds_inputs)
        found = tuple(
            replace(on, x_only=manifest.holds_inputs and "y_i" not in ports) for on in found
        )
    folder = Folder(
        path=path,
        name=manifest.name,
        core=top if manifest.core == manifest.top else manifest.core,
        top=top,
        sources=tuple(manifest.sources),
        m=manifest.m,
        ports=ports,
        interface=interface,
        cycles=manifest.cycles,
        constant_time=manifest.constant_time,
        curves=found,
        preset=manifest.preset,
        options=manifest.options,
        fabric=manifest.fabric,
        bus="apb" if manifest.apb_top else manifest.bus,
        normal_basis=manifest.port_basis == NORMAL,
        units=dict(manifest.units),
        register_revision=manifest.register_revision,
        driver_revision=manifest.driver_revision,
        notes=_file_list_notes(path, entries),
        serial_top=outer if manifest.apb_top else None,
        asynchronous_top=manifest.top if manifest.synchronous_top else None,
    )
    _check_consistency(folder)
    return folder


def _check_consistency(folder: Folder) -> None:
    ports, has_wide_ports = folder.ports, folder.interface.has_wide_ports
    for name in (
        folder.name,
        folder.top,
        folder.serial_top or folder.top,
        folder.asynchronous_top or folder.top,
        folder.measured_module,
        *ports,
    ):
        if not _IDENTIFIER.fullmatch(name):
            raise BadInput(f"{excerpt(name)} is not the name of a module or a port")
    if (folder.core is not None) != has_wide_ports:
        raise BadInput("`core` must be null if, and only if, there is a `memory` or `streams`")
    largest = max(on.curve.m for on in folder.curves)
    if folder.interface.has_streams:
        has_its_ports = ports == {
            port.name: port.width for port in folder.interface.top_ports(None)
        }
        if not has_its_ports or folder.m != largest or folder.bus:
            raise BadInput(
                "with `streams` there must be their `ports`, the curve's `m`, and no `bus`"
            )
        return
    fits = folder.m == largest if has_wide_ports else largest <= folder.m <= MAX_DEGREE
    coordinates = "x" if folder.curves[0].x_only else "xy"
    if not fits or any(ports.get(f"{p}_i") != folder.m for p in f"k{coordinates}"):
        raise BadInput(f"`m` and the operand ports must be as wide as the largest field, {largest}")
    if ports.get("status_o") != 3 or any(ports.get(f"{p}_o") != folder.m for p in coordinates):
        raise BadInput("`ports` lacks a result port, or gives it a wrong width")
    if any(list(on.latencies) != folder.operations for on in folder.curves):
        raise BadInput("every one of `curves` must have the same `operations`")
    if folder.interface.holds_inputs != (TEST_ENABLE.name in ports):
        raise BadInput(f"`ports` must have {TEST_ENABLE.name} if, and only if, it `holds_inputs`")
    needed = {port for each in folder.operations for port in folder.curves[0].meaning(each).inputs}
    if not needed <= ports.keys() or (len(folder.operations) > 1 and "op_i" not in ports):
        raise BadInput("`ports` lacks one that the `operations` need")
    if folder.bus not in (None, *BUSES):
        raise BadInput(f"`bus` must be null or one of {', '.join(BUSES)}")
    if (folder.bus is None) != (folder.top == folder.core):
        raise BadInput("`top` must be another module than `core` if, and only if, there is a `bus`")


def _with_keys(
    interface: HostInterface, manifest: Manifest, found: Sequence[CoreCurve]
) -> HostInterface:
    jobs = tuple(found[0].key_latencies)
    always_there = set(KEY_JOBS.values()) - (set(NEEDED_USE) if interface.has_streams else set())
    is_whole = always_there <= set(jobs) if manifest.key_slots else not jobs
    if not is_whole or any(tuple(on.key_latencies) != jobs for on in found):
        raise BadInput("the `operations` must have the jobs on a key just if there are `key_slots`")
    return replace(interface, key_slots=manifest.key_slots, key_jobs=jobs)


def _slot_port(entry: SlotPortEntry, curve_count: int) -> HostInterface:
    sizes = {len(each) for each in entry.constants}
    allowed = ({regmap.CONSTANTS.windows}, {len(regmap.CONSTANT_WINDOWS)})
    if len(entry.constants) != curve_count or sizes not in allowed:
        raise BadInput("`memory` must have as many `constants` for each curve as there are windows")
    return HostInterface(
        PortKind.SLOT,
        commands=tuple(map(operations.operation, entry.operations)),
        curve_id=entry.curve_id,
        wipe_cycles=entry.wipe_cycles,
        constant_words=entry.constant_words,
        constants=tuple(
            {offset: int(v, 16) for offset, v in zip(regmap.CONSTANT_WINDOWS, each, strict=False)}
            for each in entry.constants
        ),
    )


def _streams(manifest: Manifest, entry: StreamsEntry, found: Sequence[CoreCurve]) -> HostInterface:
    latencies, intervals = found[0].latencies, {}
    for operation, cycles in {**latencies, **found[0].key_latencies}.items():
        listed = manifest.operations.get(operation.name)
        if operation not in LAYOUTS or not (cycles and listed and listed.interval):
            raise BadInput(
                f"with `streams`, {operation.name} must be a job with `cycles` and an `interval`"
            )
        intervals[operation] = listed.interval
    if len(found) > 1:
        raise BadInput("with `streams` there must be one of `curves`")
    return HostInterface(
        PortKind.STREAM,
        commands=tuple(latencies),
        curve_id=0,
        wipe_cycles=entry.wipe_cycles,
        threads=entry.threads,
        intervals=intervals,
    )


def _file_list_notes(path: Path, entries: dict[str, Any]) -> tuple[str, ...]:
    """The commands follow `sources`, but the user's other tools follow the file list."""
    file_list, sources = path / FILE_LIST, entries["sources"]
    digest = folder_state.digests(entries).get(FILE_LIST, "")
    if not file_list.is_file() or folder_state.is_as_generated(file_list, digest):
        return ()
    content = text.decode(text.read_bytes(_locate(path, FILE_LIST)))
    listed = [word.removeprefix("./") for word in re.sub(r"(//|#).*", "", content).split()]
    if missing := [source for source in sources if source not in listed]:
        raise BadInput(
            f"`sources` has {excerpt(missing[0], 200)}, but {FILE_LIST} was edited and has not; "
            "make the two agree"
        )
    if listed == sources:
        return ()
    return (f"{FILE_LIST} was edited; only the `sources` of {FILE_NAME} are used, in their order",)


def _core_curve(path: Path, row: dict[str, Any], index: int) -> CoreCurve:
    curve, entry = curves.from_row(row, is_generated=True), manifest_record.checked(row, CurveEntry)
    conversion = None
    if entry.basis_file is not None:
        conversion = basis_file.parse(text.read_bytes(_locate(path, entry.basis_file)), curve.m)
    listed = {OPERATIONS[name]: c for name, c in entry.operations.items() if name in OPERATIONS}
    latencies = {MULTIPLY: entry.cycles} | {op: c for op, c in listed.items() if op != MULTIPLY}
    on_keys = {KEY_JOBS[name]: c for name, c in entry.operations.items() if name in KEY_JOBS and c}
    key_offset = int(entry.key_offset, 16)
    return CoreCurve(curve, index, latencies, entry.port_field, conversion, key_offset, on_keys)
