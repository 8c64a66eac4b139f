"""Every example in the README and the docs runs as it is written."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import TOY, cli, cli_json, edit, run_testbench, tool

from bincurve.algebra import catalogue
from bincurve.catalogue.options import OPTIONS
from bincurve.catalogue.presets import PRESETS
from bincurve.interface import registers as regmap
from bincurve.interface.operations import OPERATIONS

ROOT = Path(__file__).parent.parent
SLOW_COMMANDS = ("bincurve report", "bincurve explore", "bincurve patch", "bincurve prove")


def blocks(page):
    """The language and the text of each block, and the file name that its lead-in gives, if any."""
    for lead, language, text in re.findall(r"(.*)\n\n```(\w+)\n((?:.*\n)*?)```", page.read_text()):
        yield language, text, next(iter(re.findall(r"as `([\w.]+)`", lead)), None)


def examples():
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        for index, (language, text, _) in enumerate(blocks(page)):
            # `make` targets are this test run, and those that test_install.py runs.
            if language in ("sh", "python") and not text.startswith("make "):
                marks = [pytest.mark.slow] if any(slow in text for slow in SLOW_COMMANDS) else []
                yield pytest.param(page, language, text, id=f"{page.stem}-{index}", marks=marks)


@pytest.mark.parametrize(("page", "language", "text"), list(examples()))
def test_an_example(page, language, text, tmp_path, monkeypatch):
    for _, contents, name in blocks(page):
        if name:
            (tmp_path / name).write_text(contents)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    tool(*(("bash", "-e") if language == "sh" else (sys.executable,)), "-c", text, cwd=tmp_path)


def test_the_makefile_has_every_target_that_the_docs_name():
    pages = "".join(page.read_text() for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    named = set(re.findall(r"(?:`|^)make ([a-z-]+)", pages, re.M))
    assert named
    assert named <= set(
        " ".join(re.findall(r"^([a-z -]+):", (ROOT / "Makefile").read_text(), re.M)).split()
    )


def test_the_tables_are_those_of_the_code():
    integration, presets = ((ROOT / f"docs/{n}.md").read_text() for n in ("integration", "presets"))
    rows = [f"| 0x{r.offset:03X} | {r.name} | {r.access} | {r.meaning} |" for r in regmap.REGISTERS]
    rows += [f"| {each.code} | `{each.name}` | {each.summary} |" for each in OPERATIONS.values()]
    commands = {f"COMMAND_{each.label}" for each in OPERATIONS.values()}
    codes = [code for code in regmap.CODES if code.name not in commands]
    rows += [f"| {code.name} | 0x{code.value:02X} | {code.meaning} |" for code in codes]
    assert set(re.findall(r"^\| (?:0x|\d \| `|[A-Z]+_).*", integration, re.M)) == set(rows)
    first_cells = "".join(re.findall(r"^\| (`[^|]*)\|", presets, re.M))
    assert set(re.findall(r"`([\w-]+)`", first_cells)) == {*OPTIONS, *PRESETS}


@pytest.mark.parametrize("preset", ["fast", "fastest", "tiny"])
def test_the_guide_to_adding_an_operation(preset, tmp_path, monkeypatch):
    package = shutil.copytree(ROOT / "src/bincurve", tmp_path / "bincurve")
    guide = blocks(ROOT / "docs/architecture.md")
    mathematics, record = (text for language, text, _ in guide if language == "py")
    (package / "algorithms/negation.py").write_text(mathematics)
    edit(package / "interface/operations.py", ")\n\nOPERATIONS =", f"{record},)\n\nOPERATIONS =")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (tmp_path / "c.json").write_text(json.dumps(catalogue.to_row(TOY)))
    options = ("--preset", preset, "--set", "operations=negate", "--bus", "apb")
    cli("generate", "--curve", "c.json", *options, "-o", "core", cwd=tmp_path)
    assert int(cli_json("run", tmp_path / "core", "negate")["y"], 16) == TOY.gx ^ TOY.gy
    assert "COMMAND_NEGATE" in (tmp_path / "core/driver/bincurve_registers.h").read_text()
    assert "ok: negate" in run_testbench(tmp_path / "core").stdout
    if preset == "fast":
        cli("verify", tmp_path / "core")
        cli("prove", tmp_path / "core")
