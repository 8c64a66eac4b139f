"""Reads a generated folder through its manifest, which it trusts no more than any other input."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bincurve.algebra.basis import NORMAL, Conversion
from bincurve.algebra.curve import Curve
from bincurve.algebra.domain import Domain
from bincurve.algebra.field import MAX_DEGREE, Field
from bincurve.algebra.normal import NormalField
from bincurve.algebra.polynomial import PolynomialField
from bincurve.errors import BadInput, excerpt
from bincurve.formats import basis_file, curves, folder_state, text
from bincurve.formats.folder_state import FILE_NAME
from bincurve.interface import operations
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES
from bincurve.interface.core_ports import Extras, core_ports
from bincurve.interface.operations import MULTIPLY, OPERATIONS, Operation

FORMAT = 1
FILE_LIST = "files.f"
MAX_SOURCES = 256
MAX_CYCLES = 1 << 40

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,127}")
_OFFSET = re.compile(r"0x[0-9a-f]{1,300}", re.IGNORECASE)


@dataclass(frozen=True)
class Memory:
    """Of a core that keeps its operands in RAM, and takes its curve through CONSTANTS."""

    operations: tuple[Operation, ...]  # with those that one of the curves cannot have
    has_entropy: bool
    curve_id: int
    wipe_cycles: int
    constant_words: int
    constants: tuple[tuple[int, ...], ...]  # by curve, one for each window


@dataclass(frozen=True)
class CoreCurve:
    curve: Curve
    index: int  # its value of curve_i
    latencies: Mapping[Operation, int | None] = field(compare=False)
    port_field_row: Any = field(compare=False)
    conversion: Conversion | None = None
    key_offset: int = 0  # which the core adds to k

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
    core: str | None  # None if it has a `memory` in place of ports
    top: str
    sources: tuple[str, ...]
    m: int
    ports: Mapping[str, int]  # or with a `memory`, those that its registers stand for
    cycles: int | None
    constant_time: bool
    curves: tuple[CoreCurve, ...]
    preset: str
    options: Mapping[str, Any]
    fabric: str
    bus: str | None
    normal_basis: bool  # at the ports
    units: Mapping[str, str] | None  # each arithmetic unit's kind by its instance, if listed
    register_revision: int
    driver_revision: int
    notes: tuple[str, ...]  # for the user
    memory: Memory | None = None

    @property
    def operations(self) -> list[Operation]:
        return list(self.curves[0].latencies)

    def ports_of(self, module: str) -> tuple[dict[str, int], dict[str, int]]:
        """The inputs and the outputs of the core or of the top, with their widths."""
        if self.bus and module == self.top:
            bus = BUSES[self.bus]
            inputs = {"clk_i": 1, "rst_i": 1, **bus.widths("input")}
            return inputs, {**bus.widths("output"), "irq_o": 1}
        inputs = {name: width for name, width in self.ports.items() if name.endswith("_i")}
        return inputs, {name: width for name, width in self.ports.items() if name not in inputs}

    @property
    def commands(self) -> Sequence[Operation]:
        """Those that the RTL has, of which the curves may not have all."""
        return self.memory.operations if self.memory else self.operations

    @property
    def longest(self) -> int | None:
        """The latency of the slowest operation, on the slowest curve."""
        latencies = [cycles for on in self.curves for cycles in on.latencies.values() if cycles]
        return max(latencies, default=None)

    def operation(self, name: object) -> Operation:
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
    def entry(key: str, kind: type) -> Any:
        if type(entries.get(key)) is not kind:
            raise BadInput(f"`{key}` is missing or is not of type {kind.__name__}")
        return entries[key]

    if entry("format", int) != FORMAT:
        raise BadInput(f"format {entries['format']} is unknown here; a later bincurve may read it")
    sources, ports, rows = entry("sources", list), entry("ports", dict), entry("curves", list)
    if not 0 < len(sources) <= MAX_SOURCES or not all(isinstance(s, str) for s in sources):
        raise BadInput(f"`sources` must list from 1 to {MAX_SOURCES} paths")
    memory = _memory(entry("memory", dict), len(rows)) if "memory" in entries else None
    core = None if memory else entry("core", str)
    if memory:
        extras = Extras(entropy=memory.has_entropy)
        ports = {p.name: p.width for p in core_ports(entry("m", int), 1, memory.operations, extras)}
        ports[regmap.CONSTANTS.port] = 32
    for name in (entry("name", str), entry("top", str), *ports, *([] if core is None else [core])):
        if not _IDENTIFIER.fullmatch(name):
            raise BadInput(f"{excerpt(name)} is not the name of a module or a port")
    if not all(type(width) is int and 0 < width <= MAX_DEGREE for width in ports.values()):
        raise BadInput(f"a port's width must be from 1 to {MAX_DEGREE}")
    most = curves.MAX_LOADABLE if memory else curves.MAX_PER_CORE
    if not 0 < len(rows) <= most:
        raise BadInput(f"`curves` must list from 1 to {most} curves")
    found = tuple(_core_curve(path, row, index) for index, row in enumerate(rows))
    m = max(on_core.curve.m for on_core in found)
    m = max(m, entries["m"]) if memory else m
    if entry("m", int) != m or any(ports.get(f"{p}_i") != m for p in "kxy"):
        raise BadInput(f"`m` and the operand ports must be as wide as the largest field, {m}")
    if any(ports.get(name) != width for name, width in (("x_o", m), ("y_o", m), ("status_o", 3))):
        raise BadInput("`ports` lacks a result port, or gives it a wrong width")
    if any(on.latencies.keys() != found[0].latencies.keys() for on in found):
        raise BadInput("every one of `curves` must have the same `operations`")
    needed = {port for operation in found[0].latencies for port in operation.inputs}
    if not needed <= ports.keys() or (len(found[0].latencies) > 1 and "op_i" not in ports):
        raise BadInput("`ports` lacks one that the `operations` need")
    bus = None if entries.get("bus") is None else entry("bus", str)
    if bus not in (None, *BUSES):
        raise BadInput(f"`bus` must be null or one of {', '.join(BUSES)}")
    if (bus is None) != (entries["top"] == core):
        raise BadInput("`top` must be another module than `core` if, and only if, there is a `bus`")
    units = None if entries.get("units") is None else _units(entry("units", list))
    return Folder(
        path=path,
        name=entries["name"],
        core=core,
        top=entries["top"],
        sources=tuple(sources),
        m=m,
        ports=ports,
        cycles=_cycles(entries),
        constant_time=entry("constant_time", bool),
        curves=found,
        preset=entry("preset", str),
        options=entry("options", dict),
        fabric=entry("fabric", str),
        bus=bus,
        normal_basis=entry("port_basis", str) == NORMAL,
        units=units,
        register_revision=entry("register_revision", int) if "register_revision" in entries else 0,
        driver_revision=_driver_revision(entries),
        notes=_file_list_notes(path, entries),
        memory=memory,
    )


def _driver_revision(entries: dict[str, Any]) -> int:
    if type(entries.get("driver_revision")) is int:
        return int(entries["driver_revision"])
    has_protocols = f"driver/{entries['name']}_ecdsa.c" in folder_state.digests(entries)
    return 1 if has_protocols else 0


def _memory(row: dict[str, Any], curve_count: int) -> Memory:
    problem = "`memory` lacks an entry, or has one of the wrong type or size"
    try:
        numbers = [row[key] for key in ("curve_id", "wipe_cycles", "constant_words")]
        constants = tuple(tuple(int(value, 16) for value in each) for each in row["constants"])
        known = tuple(OPERATIONS[name] for name in row["operations"])
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(problem) from error
    limits = (1 << 32, 1 << 20, regmap.WINDOW_WORDS + 1)
    if not all(type(n) is int and 0 <= n < limit for n, limit in zip(numbers, limits, strict=True)):
        raise BadInput(problem)
    if [len(each) for each in constants] != curve_count * [regmap.CONSTANTS.windows]:
        raise BadInput(problem)
    curve_id, wipe_cycles, words = numbers
    return Memory(known, row.get("entropy") is True, curve_id, wipe_cycles, words, constants)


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


def _units(rows: list[Any]) -> dict[str, str]:
    for row in rows:
        if not (isinstance(row, list) and [type(item) for item in row] == [str, str]):
            raise BadInput("each of `units` must be a pair: an instance and its kind")
    return dict(rows)


def _core_curve(path: Path, row: Any, index: int) -> CoreCurve:
    if not isinstance(row, dict):
        raise BadInput("each of `curves` must be an object")
    curve, conversion = curves.from_row(row, is_generated=True), None
    if row.get("basis_file") is not None:
        data = text.read_bytes(_locate(path, str(row["basis_file"])))
        conversion = basis_file.parse(data, curve.m)
    listed = row.get("operations", {})
    if not isinstance(listed, dict):
        raise BadInput("a curve's `operations` must be an object")
    added = {OPERATIONS[n]: _cycles({"cycles": c}) for n, c in listed.items() if n in OPERATIONS}
    latencies = {MULTIPLY: _cycles(row)} | {op: c for op, c in added.items() if op != MULTIPLY}
    offset = row.get("key_offset", "0x0")
    if not (isinstance(offset, str) and _OFFSET.fullmatch(offset)):
        raise BadInput("a curve's `key_offset` must be a number in hex, as `0x1f`")
    return CoreCurve(curve, index, latencies, row.get("port_field"), conversion, int(offset, 16))


def _cycles(entries: dict[str, Any]) -> int | None:
    cycles = entries.get("cycles", "")
    if cycles is None or (type(cycles) is int and 0 < cycles < MAX_CYCLES):
        return cycles
    raise BadInput("`cycles` must be a positive number or null")
