"""The files of a generated folder."""

import json
from collections.abc import Mapping
from typing import Any

from bincurve._version import VERSION
from bincurve.algebra import catalogue
from bincurve.algebra.basis import NORMAL, POLYNOMIAL
from bincurve.emit import processor, rtl, verilog
from bincurve.emit.assertions import assertions
from bincurve.emit.datasheet import datasheet
from bincurve.emit.driver import driver
from bincurve.emit.spec import Spec
from bincurve.emit.testbench import testbench
from bincurve.formats import basis_file, folder_state, manifest
from bincurve.interface import registers as regmap


def contents(spec: Spec, more: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
    name = spec.name
    sources = {f"rtl/{name}_{m}.sv": spec.banner + text for m, text in rtl.modules(spec).items()}
    texts = sources | {
        f"tb/{name}_tb.sv": spec.banner + testbench(spec),
        f"sva/{name}_assertions.sv": spec.banner + assertions(spec),
        manifest.FILE_LIST: "".join(f"{path}\n" for path in sources),
        f"{name}.core": verilog.render(
            "fusesoc.core", spec=spec, name=name, sources=sources, version=VERSION
        ),
        "datasheet.md": datasheet(spec),
    }
    for index, curve in enumerate(spec.curves):
        if path := spec.curve_file(index):
            texts[path] = json.dumps(catalogue.to_row(curve), indent=2) + "\n"
        if (conversion := spec.conversions[index]) and (path := spec.basis_file(index)):
            texts[path] = basis_file.render(conversion)
    if spec.bus:
        texts |= driver(spec)
    if spec.processor:
        texts |= processor.program_files(spec.processor)
    files = {path: text.encode() for path, text in texts.items()} | dict(more or {})
    return files | {
        folder_state.FILE_NAME: folder_state.sealed(_manifest(spec, list(sources)), files)
    }


def _manifest(spec: Spec, sources: list[str]) -> dict[str, Any]:
    return {
        "format": manifest.FORMAT,
        "version": VERSION,
        "name": spec.name,
        "core": f"{spec.name}_core",
        "top": spec.top,
        "sources": sources,
        "m": spec.m,
        "port_basis": POLYNOMIAL if spec.port_curves[0].poly else NORMAL,
        "ports": {port.name: port.width for port in spec.ports},
        "cycles": spec.cycles,
        "constant_time": spec.constant_time,
        "curves": [
            catalogue.to_row(curve)
            | {
                "cycles": spec.latencies[index],
                "port_field": catalogue.field_row(spec.port_curves[index]),
                "basis_file": spec.basis_file(index),
            }
            for index, curve in enumerate(spec.curves)
        ],
        "preset": spec.preset.name,
        "options": spec.options,
        "fabric": spec.fabric,
        "bus": spec.bus,
        "register_revision": regmap.REVISION,
        "units": rtl.units(spec),
    }
