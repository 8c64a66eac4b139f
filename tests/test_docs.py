"""Every example in the README and the docs runs as it is written."""

import json
import re
import shutil
import sys
from itertools import count
from pathlib import Path

import pytest
from support import TOY, cli, cli_json, edit, in_ci, run_testbench, slow, tool

from bincurve.algebra import catalogue
from bincurve.algebra.domain import Domain
from bincurve.algorithms.context import Context
from bincurve.backends.programmed.checker import Checker
from bincurve.backends.programmed.code import addresses
from bincurve.backends.programmed.compiler import Compiler
from bincurve.backends.programmed.machine import Layout
from bincurve.catalogue.options import OPTIONS
from bincurve.catalogue.presets import PRESETS
from bincurve.interface import registers as regmap
from bincurve.interface.fault_checks import FaultCheck
from bincurve.interface.keys import KEY_JOBS
from bincurve.interface.operations import ECDSA_VERIFY, MULTIPLY, OPERATIONS
from bincurve.procedures.lookup import procedure_for

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("benchmarks/*.md")]
SLOW_COMMANDS = (
    "bincurve report",
    "bincurve explore",
    "bincurve patch",
    "bincurve prove",
    "bincurve leakage",
)


def blocks(page):
    """The language and the text of each block, and the file name that its lead-in gives, if any."""
    for lead, language, text in re.findall(r"(.*)\n\n```(\w+)\n((?:.*\n)*?)```", page.read_text()):
        yield language, text, next(iter(re.findall(r"as `([\w.]+)`", lead)), None)


def examples():
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        for index, (language, text, _) in enumerate(blocks(page)):
            # `make` targets are this test run, and those that test_install.py runs.
            if language in ("sh", "python") and not text.startswith("make "):
                marks = [pytest.mark.slow] if any(each in text for each in SLOW_COMMANDS) else []
                yield pytest.param(page, language, text, id=f"{page.stem}-{index}", marks=marks)


def prepare_for(page, folder, monkeypatch):
    for _, contents, name in blocks(page):
        if name:
            (folder / name).write_text(contents)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")


@pytest.mark.parametrize(("page", "language", "text"), list(examples()))
def test_an_example(page, language, text, tmp_path, monkeypatch):
    prepare_for(page, tmp_path, monkeypatch)
    tool(*(("bash", "-e") if language == "sh" else (sys.executable,)), "-c", text, cwd=tmp_path)


@pytest.mark.parametrize(
    "name", [*map(in_ci, ("soc", "gateway")), *map(slow, ("token", "tag", "baseline"))]
)
def test_a_guide(name, tmp_path, monkeypatch):
    """Its steps build on each other, so they run in order, in one folder."""
    page = ROOT / f"docs/guides/{name}.md"
    prepare_for(page, tmp_path, monkeypatch)
    steps = [text for language, text, _ in blocks(page) if language == "sh"]
    assert len(steps) >= 2
    for step in steps:
        tool("bash", "-e", "-c", step, cwd=tmp_path)


def anchors_of(page):
    """As Git hosts make them from the headings."""
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([^)]*))?\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_makefile_has_every_target_that_the_docs_name():
    pages = "".join(page.read_text() for page in PAGES)
    named = set(re.findall(r"(?:`|^)make ([a-z][a-z-]*)", pages, re.M))
    assert named
    assert named <= set(
        " ".join(re.findall(r"^([a-z -]+):", (ROOT / "Makefile").read_text(), re.M)).split()
    )


def test_the_tables_are_those_of_the_code():
    integration, presets = ((ROOT / f"docs/{n}.md").read_text() for n in ("integration", "presets"))
    rows = [f"| 0x{r.offset:03X} | {r.name} | {r.access} | {r.meaning} |" for r in regmap.REGISTERS]
    rows += [f"| {each.code} | `{each.name}` | {each.summary} |" for each in OPERATIONS.values()]
    commands = {f"COMMAND_{each.label}" for each in (*OPERATIONS.values(), *KEY_JOBS.values())}
    codes = [code for code in regmap.CODES if code.name not in commands]
    rows += [f"| {code.name} | 0x{code.value:02X} | {code.meaning} |" for code in codes]
    assert set(re.findall(r"^\| (?:0x|\d+ \| `|[A-Z]+_).*", integration, re.M)) == set(rows)
    first_cells = "".join(re.findall(r"^\| (`[^|]*)\|", presets, re.M))
    assert set(re.findall(r"`([\w-]+)`", first_cells)) == {*OPTIONS, *PRESETS}


GUIDE = [text for language, text, _ in blocks(ROOT / "docs/architecture.md") if language == "py"]


def add_to_package(tmp_path, monkeypatch, file_name, source, record):
    package = shutil.copytree(ROOT / "src/bincurve", tmp_path / "bincurve")
    (package / file_name).write_text(source)
    edit(package / "interface/operations.py", ")\n\n# What", f"{record},)\n\n# What")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_the_guide_to_adding_a_protocol(tmp_path, monkeypatch):
    add_to_package(tmp_path, monkeypatch, "procedures/schnorr.py", *GUIDE[2:4])
    options = ("--preset", "tiny", "--set", "operations=respond")
    cli("generate", "--curve", "sect113r1", *options, "-o", tmp_path / "core")
    refused = cli_json(
        "run", tmp_path / "core", "respond", "--scalar", "5", "--point", "0", status=1
    )
    assert refused["status"] == "invalid-point"
    request = """
from bincurve import simulate
from bincurve.simulation.requests import Request
core = simulate("core")
folder = core._folder
respond = folder.operation("respond")
asked = Request(folder.curves[0], 5, (7, 0), {"entropy_i": 11}, operation=respond)
print(next(core._run([asked])).result.x)"""
    assert int(tool(sys.executable, "-c", request, cwd=tmp_path).stdout) == 11 + 7 * 5

    edit(tmp_path / "bincurve/procedures/schnorr.py", "core.publish(", "(")
    leaky = cli("generate", "--curve", "sect113r1", *options, "-o", tmp_path / "leaky", status=1)
    assert "is secret" in leaky.stderr


def test_the_guide_to_adding_a_machine():
    exec(GUIDE[4], defined := {})
    names = ("one", "n", "gx", "gy", "c", "sqrt_a", "trace", "chain products", "chain increments")
    ports = ("k_i", "x_i", "y_i", "x2_i", "y2_i", "entropy_i")
    slots = count()
    fixed = [dict(zip(each, slots, strict=False)) for each in (ports, "xy", names)]
    layout = Layout(*fixed, scratch=next(slots), free=range(next(slots), 64))
    machine = defined["OneCycleMachine"](layout, check_result=True, randomize=True)

    domain = Domain.of(catalogue.find("B-163"))
    context = Context(domain, check_result=True, randomize=True, parametric=True)
    procedures = [(each, procedure_for(each, context)) for each in (MULTIPLY, ECDSA_VERIFY)]
    compiler = Compiler(machine, procedures)
    program, labels = compiler.instructions, addresses(compiler.instructions)
    assert defined["Fused"].MUL_ADD in {each.opcode for each in program}
    for variant, (_, procedure) in zip(compiler.variants, procedures, strict=True):
        cycles = Checker(machine, domain).check(program, labels[variant.label], procedure)
        assert cycles["ladder"] > 10 * domain.m


def test_each_fault_check_is_documented_and_named_in_its_module():
    security = (ROOT / "docs/security.md").read_text()
    for check in FaultCheck:
        assert f"| `{check.label}` |" in security
        assert check.label in (ROOT / "src/bincurve" / check.module).read_text()


@pytest.mark.parametrize("preset", [slow("fast"), slow("fastest"), "tiny"])
def test_the_guide_to_adding_an_operation(preset, tmp_path, monkeypatch):
    add_to_package(tmp_path, monkeypatch, "algorithms/negation.py", *GUIDE[:2])
    (tmp_path / "c.json").write_text(json.dumps(catalogue.to_row(TOY)))
    options = ("--preset", preset, "--set", "operations=negate", "--bus", "apb")
    cli("generate", "--curve", "c.json", *options, "-o", "core", cwd=tmp_path)
    assert int(cli_json("run", tmp_path / "core", "negate")["y"], 16) == TOY.gx ^ TOY.gy
    assert "COMMAND_NEGATE" in (tmp_path / "core/driver/bincurve_registers.h").read_text()
    assert "ok: negate" in run_testbench(tmp_path / "core").stdout
    if preset == "fast":
        cli("verify", tmp_path / "core")
        cli("prove", tmp_path / "core")
