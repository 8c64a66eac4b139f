"""The files of a generated folder."""

import json
from collections.abc import Mapping
from typing import Any

from bincurve._version import VERSION
from bincurve.algebra import catalogue
from bincurve.algebra.basis import NORMAL, POLYNOMIAL
from bincurve.emit import asynchronous_top
from bincurve.emit.assertions import assertions
from bincurve.emit.bus import serial_top, top
from bincurve.emit.datasheet import datasheet
from bincurve.emit.driver import driver, packet_driver
from bincurve.emit.integration import integration_files
from bincurve.emit.simulator import simulator
from bincurve.emit.spec import Spec
from bincurve.emit.testbench import testbench
from bincurve.formats import basis_file, folder_state, manifest, manifest_record
from bincurve.hdl import library, printer, verilog
from bincurve.interface import registers as regmap
from bincurve.interface.calls import DRIVER_REVISION
from bincurve.interface.host import PortKind
from bincurve.interface.operations import MULTIPLY


def _rtl(spec: Spec) -> dict[str, str]:
    """The text of each module by its path, in compile order."""
    modules = spec.core.modules()
    if spec.bus:
        modules += top.modules(spec, spec.bus, core=modules[-1])
    if spec.is_serial:
        modules += serial_top.modules(spec, modules.pop())
    if spec.has_asynchronous_reset:
        modules += asynchronous_top.modules(spec, modules.pop())
    texts = library.needed_by(modules, spec.name, for_luts=spec.request.fabric != "gates")
    texts |= {module.name: printer.written(module, spec.name) for module in modules}
    return {f"rtl/{spec.name}_{name}.sv": spec.banner + text for name, text in texts.items()}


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
        texts |= driver(spec) | simulator(spec, list(sources))
    if spec.interface.has_streams:
        texts |= packet_driver(spec)
    texts |= integration_files(spec, sources) | spec.core.files()
    files = {path: text.encode() for path, text in texts.items()} | dict(more or {})
    sealed = folder_state.sealed(_manifest(spec, list(sources)), files)
    return files | {folder_state.FILE_NAME: sealed}


def _manifest(spec: Spec, sources: list[str]) -> dict[str, Any]:
    core, request, interface = spec.core, spec.request, spec.interface
    ports = core.ports if spec.bus else spec.shipped_ports
    latencies = {**core.latencies, **core.key_latencies}
    operations = {each: {"code": each.code, "cycles": core.cycles(each)} for each in latencies}
    for operation, interval in interface.intervals.items():
        operations[operation]["interval"] = interval
    where_present = {
        "key_slots": interface.key_slots,
        "holds_inputs": interface.holds_inputs,
        "reset": spec.has_asynchronous_reset and spec.reset,
        "synchronous_top": spec.has_asynchronous_reset and spec.synchronous_top,
        "apb_top": spec.is_serial and spec.inner_top,
    }
    return {
        "format": manifest_record.FORMAT,
        "version": VERSION,
        "name": spec.name,
        "core": f"{spec.name}_core" if interface.has_wide_ports else None,
        "top": spec.top,
        "sources": sources,
        "m": spec.m,
        "port_basis": POLYNOMIAL if request.port_curves[0].poly else NORMAL,
        "ports": {}
        if interface.kind is PortKind.SLOT
        else {port.name: port.width for port in ports},
        "cycles": core.cycles(),
        "operations": {operation.name: entry for operation, entry in operations.items()},
        "constant_time": core.constant_time,
        "curves": [
            catalogue.to_row(curve)
            | {
                "cycles": core.latencies[MULTIPLY][index],
                "operations": {each.name: cycles[index] for each, cycles in latencies.items()},
                "port_field": catalogue.field_row(request.port_curves[index]),
                "basis_file": spec.basis_file(index),
                "key_offset": hex(core.key_offset(index)),
            }
            for index, curve in enumerate(spec.curves)
        ],
        "preset": request.preset,
        "options": spec.options,
        "fabric": request.fabric,
        "bus": spec.named_bus,
        "register_revision": regmap.REVISION,
        "driver_revision": DRIVER_REVISION,
        "units": core.units(),
        **{key: value for key, value in where_present.items() if value},
    } | _by_port_kind(spec)


def _by_port_kind(spec: Spec) -> dict[str, Any]:
    interface = spec.interface
    match interface.kind:
        case PortKind.SLOT:
            return {"memory": _slot_port(spec)}
        case PortKind.STREAM:
            return {"streams": {"threads": interface.threads, "wipe_cycles": interface.wipe_cycles}}
    return {}


def _slot_port(spec: Spec) -> dict[str, Any]:
    interface = spec.interface
    return {
        "operations": [operation.name for operation in interface.commands],
        "entropy": spec.core.extras.entropy,
        "curve_id": interface.curve_id,
        "wipe_cycles": interface.wipe_cycles,
        "constant_words": interface.constant_words,
        "constants": [[f"{value:x}" for value in each.values()] for each in interface.constants],
    }
