"""Every example in the README and the docs runs as it is written."""

import re
import sys
from pathlib import Path

import pytest
from support import tool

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


@pytest.mark.parametrize(("page", "language", "text"), examples())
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
    assert named <= set(re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.M))
