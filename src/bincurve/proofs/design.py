"""Holds the elaborated design to its manifest, and finds the arithmetic units in it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from bincurve.formats.manifest import Folder
from bincurve.interface.host import PortKind
from bincurve.proofs import engine
from bincurve.proofs.subject import Subject

Module = Mapping[str, Any]  # as in Yosys's JSON


@dataclass(frozen=True)
class Unit:
    path: str  # the instances from the core down, joined by dots
    kind: str
    module: str
    parameters: Mapping[str, int]
    ports: tuple[str, ...]

    @property
    def is_serial(self) -> bool:
        return self.kind in ("mul_serial", "mul_normal")

    def latency(self, m: int) -> int:
        if self.kind == "mul_normal":
            return ceil(m / self.parameters.get("WAYS", 1))
        if self.kind == "mul_serial":
            return self._digits(m) + (3 if self.parameters.get("SUBWORDS") else 2)
        return self.parameters.get("STAGES", 0)

    def interval(self, m: int) -> int:
        """The fewest cycles from one start of a serial multiplier to the next."""
        return self.latency(m) + 1 if self.kind == "mul_normal" else max(2, self._digits(m))

    def _digits(self, m: int) -> int:
        return ceil(m / self.parameters.get("DIGIT", 1))


@dataclass(frozen=True)
class Survey:
    units: list[Unit]
    missing_units: list[str]
    port_problems: list[str]
    instances: Mapping[str, str] = field(default_factory=dict)  # each one's module, by its path


def survey(subject: Subject) -> Survey:
    folder = subject.folder
    only_instances = ["delete t:$* t:$paramod* %d", "setattr -set keep 1 c:*", "opt_clean -purge"]
    script = [*subject.elaborate(folder.top), *only_instances, "write_json modules.json"]
    listing = subject.run(script, ["modules.json"]) / "modules.json"
    modules = json.loads(listing.read_text())["modules"]
    if problems := list(_port_problems(folder, modules)):
        return Survey([], [], problems)
    instances = dict(_instances(modules, folder.measured_module))
    units = [
        Unit(path, kind, module, _parameters(modules[module]), tuple(modules[module]["ports"]))
        for path, module in instances.items()
        if (kind := _kind(folder, path.rpartition(".")[2], modules[module]))
    ]
    return Survey(units, list(_missing(folder, units)), [], instances)


def _instances(modules: Mapping[str, Module], parent: str) -> Iterator[tuple[str, str]]:
    """The path and the module of everything below a module."""
    for name, cell in modules[parent]["cells"].items():
        if cell["type"] in modules:
            yield name, cell["type"]
            yield from ((f"{name}.{path}", m) for path, m in _instances(modules, cell["type"]))


def _port_problems(folder: Folder, modules: Mapping[str, Module]) -> Iterator[str]:
    has_own_ports = folder.interface.kind is not PortKind.SLOT
    expected = {folder.measured_module: dict(folder.ports)} if has_own_ports else {}
    inner = folder.core or engine.module_of(folder)
    if folder.bus:
        cores = [path for path, module in _instances(modules, folder.top) if module == inner]
        if len(cores) != 1:
            yield f"{folder.top} holds {len(cores)} instances of {inner}"
            return
        expected[folder.top] = {
            port.name: port.width for port in folder.interface.top_ports(folder.bus)
        }
    for module, ports in expected.items():
        found = {name: len(port["bits"]) for name, port in modules[module]["ports"].items()}
        if differing := sorted({name for name, _ in found.items() ^ ports.items()}):
            yield f"{module} differs in {', '.join(differing)}"


def _parameters(module: Module) -> dict[str, int]:
    given = module.get("parameter_default_values", {})
    return {key: int(bits, 2) for key, bits in given.items() if bits and set(bits) <= set("01")}


def _kind(folder: Folder, instance: str, module: Module) -> str | None:
    """What the manifest says that an instance is. One that a user added is known by its ports."""
    if instance in folder.units:
        return folder.units[instance]
    ports = module["ports"].keys()
    if "square_o" in ports:
        return "square"
    if {"start_i", "a_i", "b_i", "p_o"} <= ports:
        return "mul_serial" if "field_i" in ports else "mul_normal"
    if {"field_i", "a_i", "b_i", "p_o"} <= ports:
        return "mul_parallel" if "STAGES" in _parameters(module) else "mul_interleaved"
    return None


def _missing(folder: Folder, units: list[Unit]) -> Iterator[str]:
    instances = {unit.path.rpartition(".")[2] for unit in units}
    for instance, kind in folder.units.items():
        if instance not in instances:
            yield f"there is no {instance}, a {kind}"
    if not any(unit.kind.startswith("mul_") for unit in units):
        yield "there is no multiplier"
