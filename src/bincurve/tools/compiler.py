"""The system's C and C++ compiler."""

import os
import shutil
import sysconfig
from collections.abc import Sequence
from functools import cache as remembered
from importlib.resources import files
from pathlib import Path

from bincurve.tools import cache, process

CXX_FLAGS = ("-std=c++17", "-w")
PROGRAM = "program" + (sysconfig.get_config_var("EXE") or "")

_INSTALL = (
    "simulation needs a C++ compiler: `apt install g++`, `xcode-select --install` on macOS, "
    "or MinGW-w64's g++ on Windows"
)


def find() -> str:
    names = [os.environ["CXX"]] if os.environ.get("CXX") else ["g++", "clang++", "c++"]
    return process.find(next((name for name in names if shutil.which(name)), names[0]), _INSTALL)


@remembered
def version(tool: str) -> str:
    return process.attempt([tool, "--version"], f"asking {tool} for its version")[1]


def package_files(package: str | None, *names: str) -> dict[str, bytes]:
    assert package
    return {name: files(package).joinpath(name).read_bytes() for name in names}


def shared_build(inputs: cache.Files, flags: Sequence[str], output: str, what: str) -> Path:
    """Compiles the first of the inputs, which is the same for all cores, and so is built once."""
    cxx = find()

    def make(work: Path, result: Path) -> None:
        source = next(iter(inputs))
        process.run([cxx, *CXX_FLAGS, *flags, source, "-o", result / output], what, work)
        # A precompiled header is used only where it lies beside its source.
        shutil.copy(work / source, result)

    return cache.entry("runtimes", " ".join([version(cxx), *flags]), inputs, make) / output
