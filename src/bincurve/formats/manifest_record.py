"""The manifest's JSON as typed records, and the one place that knows of older manifests."""

import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from bincurve.algebra.field import MAX_DEGREE
from bincurve.errors import BadInput
from bincurve.interface.keys import MOST_SLOTS
from bincurve.interface.registers import WINDOW_WORDS

FORMAT = 1
MAX_SOURCES = 256
MAX_CYCLES = 1 << 40

Record = TypeVar("Record")
Cycles = Annotated[int, Meta(gt=0, le=MAX_CYCLES)] | None  # None where a user's program decides
Hex = Annotated[str, Meta(pattern=r"(?i)^(0x)?[0-9a-f]{1,300}\Z")]


class CurveEntry(Struct):
    """What a row of `curves` has beside the curve's own numbers."""

    cycles: Cycles
    port_field: Any = None
    basis_file: str | None = None
    operations: dict[str, Cycles] = {}
    key_offset: Hex = "0"


class SlotPortEntry(Struct):
    operations: list[str]
    curve_id: Annotated[int, Meta(ge=0, lt=1 << 32)]
    wipe_cycles: Annotated[int, Meta(ge=0, lt=1 << 20)]
    constant_words: Annotated[int, Meta(ge=0, le=WINDOW_WORDS)]
    constants: list[list[Hex]]
    entropy: bool = False


class StreamsEntry(Struct):
    threads: Annotated[int, Meta(gt=0, le=1 << 12)]
    wipe_cycles: Annotated[int, Meta(ge=0, lt=1 << 20)]


class OperationEntry(Struct):
    interval: Cycles = None


class Manifest(Struct):
    name: str
    core: str | None
    top: str
    sources: Annotated[list[str], Meta(min_length=1, max_length=MAX_SOURCES)]
    m: int
    port_basis: str
    ports: dict[str, Annotated[int, Meta(gt=0, le=MAX_DEGREE)]]
    cycles: Cycles
    constant_time: bool
    curves: Annotated[list[dict[str, Any]], Meta(min_length=1)]
    preset: str
    options: dict[str, Any]
    fabric: str
    bus: str | None = None
    memory: SlotPortEntry | None = None
    streams: StreamsEntry | None = None
    operations: dict[str, OperationEntry] = {}
    key_slots: Annotated[int, Meta(ge=0, le=MOST_SLOTS)] = 0
    holds_inputs: bool = False
    synchronous_top: str | None = None  # inside `top`, if that has an asynchronous reset
    apb_top: str | None = None  # inside those, if the bus is a serial line
    # `read` fills these in where a release did not write them.
    units: list[tuple[str, str]] = []
    register_revision: int = 0
    driver_revision: int = 0


def checked(entries: object, record: type[Record]) -> Record:
    try:
        return msgspec.convert(entries, record)
    except msgspec.ValidationError as error:
        raise BadInput(str(error)) from error


def read(entries: dict[str, Any], text_of: Callable[[str], str]) -> Manifest:
    """In today's form, whichever release wrote it. `text_of` reads a file of the folder."""
    if isinstance(entries.get("format"), int) and entries["format"] > FORMAT:
        raise BadInput(f"format {entries['format']} is unknown here; a later bincurve may read it")
    if entries.get("format") != FORMAT:
        raise BadInput(f"`format` is missing, or is not {FORMAT}")
    manifest = checked(entries, Manifest)
    if "driver_revision" not in entries:
        has_protocols = f"driver/{manifest.name}_ecdsa.c" in str(entries.get("files"))
        manifest.driver_revision = 1 if has_protocols else 0
    if "units" not in entries:
        manifest.units = _units_in("".join(map(text_of, manifest.sources)), manifest.name)
    return manifest


def _units_in(rtl: str, prefix: str) -> list[tuple[str, str]]:
    """The first releases did not list them, but named each instance for what it is."""
    instance = rf"^  {re.escape(prefix)}_(mul_\w+|square|power\d+) [^;]*?\b(u_\w+) \("
    return [(name, kind) for kind, name in re.findall(instance, rtl, re.MULTILINE)]
