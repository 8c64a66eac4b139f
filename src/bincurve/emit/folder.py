"""The files of a generated folder."""

import json
from collections.abc import Mapping
from typing import Any

from bincurve._version import VERSION
from bincurve.algebra import catalogue
from bincurve.algebra.basis import NORMAL, POLYNOMIAL
from bincurve.backends.protocol import Memory
from bincurve.emit import bus
from bincurve.emit.assertions import assertions
from bincurve.emit.datasheet import datasheet
from bincurve.emit.driver import driver
from bincurve.emit.integration import integration_files
from bincurve.emit.spec import Spec
from bincurve.emit.testbench import testbench
from bincurve.formats import basis_file, folder_state, manifest
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.calls import DRIVER_REVISION
from bincurve.interface.operations import MULTIPLY


def _rtl(spec: Spec) -> dict[str, str]:
    """The text of each module by its path, in compile order."""
    generated = spec.core.modules() | (bus.modules(spec, spec.bus) if spec.bus else {})
    for_luts = spec.request.fabric != "gates"
    plain = verilog.library(generated.values(), spec.name, keep_hierarchy=for_luts)
    return {
        f"rtl/{spec.name}_{m}.sv": spec.banner + text for m, text in (plain | generated).items()
    }


def contents(spec: Spec, more: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
    name, sources = spec.name, _rtl(spec)
    texts = sources | {
        f"tb/{name}_tb.sv": spec.banner + testbench(spec),
        f"sva/{name}_assertions.sv": spec.banner + assertions(spec),
        manifest.FILE_LIST: "".join(f"{path}\n" for path in sources),
        f"{name}.core": verilog.render(
            __package__, "fusesoc.core", spec=spec, name=name, sources=sources, version=VERSION
        ),
        "datasheet.md": datasheet(spec),
    }
    for index, curve in enumerate(spec.curves):
        if path := spec.curve_file(index):
            texts[path] = json.dumps(catalogue.to_row(curve), indent=2) + "\n"
        if (conversion := spec.request.conversions[index]) and (path := spec.basis_file(index)):
            texts[path] = basis_file.render(conversion)
    if spec.bus:
        texts |= driver(spec)
    texts |= integration_files(spec) | spec.core.files()
    files = {path: text.encode() for path, text in texts.items()} | dict(more or {})
    sealed = folder_state.sealed(_manifest(spec, list(sources)), files)
    return files | {folder_state.FILE_NAME: sealed}


def _manifest(spec: Spec, sources: list[str]) -> dict[str, Any]:
    core, request = spec.core, spec.request
    return {
        "format": manifest.FORMAT,
        "version": VERSION,
        "name": spec.name,
        "core": None if core.memory else f"{spec.name}_core",
        "top": spec.top,
        "sources": sources,
        "m": spec.m,
        "port_basis": POLYNOMIAL if request.port_curves[0].poly else NORMAL,
        "ports": {} if core.memory else {port.name: port.width for port in core.ports},
        "cycles": core.cycles(),
        "operations": {
            each.name: {"code": each.code, "cycles": core.cycles(each)} for each in core.operations
        },
        "constant_time": core.constant_time,
        "curves": [
            catalogue.to_row(curve)
            | {
                "cycles": core.latencies[MULTIPLY][index],
                "operations": {each.name: core.latencies[each][index] for each in core.operations},
                "port_field": catalogue.field_row(request.port_curves[index]),
                "basis_file": spec.basis_file(index),
                "key_offset": hex(core.key_offset(index)),
            }
            for index, curve in enumerate(spec.curves)
        ],
        "preset": request.preset,
        "options": spec.options,
        "fabric": request.fabric,
        "bus": spec.bus,
        "register_revision": regmap.REVISION,
        "driver_revision": DRIVER_REVISION,
        "units": core.units(),
    } | ({"memory": _memory(core.memory, core.extras.entropy)} if core.memory else {})


def _memory(memory: Memory, has_entropy: bool) -> dict[str, Any]:
    return {
        "operations": [operation.name for operation in memory.operations],
        "entropy": has_entropy,
        "curve_id": memory.identity,
        "wipe_cycles": memory.wipe_cycles,
        "constant_words": memory.constant_words,
        "constants": [[f"{value:x}" for value in of_curve] for of_curve in memory.constants],
    }
