"""Runs Yosys from the `pyosys` wheel, so that figures do not depend on what else is installed."""

import sys
from collections.abc import Iterable
from importlib import metadata, util
from pathlib import Path

from bincurve.errors import ToolMissing
from bincurve.tools import process

# In a process of its own, because Yosys exits on an error.
_RUNNER = "from pyosys import libyosys as y; y.run_pass('script script.ys', y.Design())"

# ABC ends by proving its mapping equivalent, which on large XOR networks takes longer than all
# the rest. The netlist is the same without it, so this is no part of any cache key.
_NO_SELF_CHECK = "scratchpad -set abc9.verify false"

FLATTEN_ALL = ("setattr -mod -unset keep_hierarchy", "setattr -unset keep_hierarchy", "flatten")


def _package() -> Path:
    spec = util.find_spec("pyosys")
    if spec is None or spec.origin is None:
        raise ToolMissing("Yosys was not found; install it with `pip install pyosys`")
    return Path(spec.origin).parent


def version() -> str:
    _package()
    return f"Yosys {metadata.version('pyosys')}"


def cxxrtl_headers() -> Path:
    return _package() / "share/include/backends/cxxrtl/runtime"


def read(sources: Iterable[str]) -> str:
    return f"read_verilog -sv -defer {' '.join(name for name in sources if name.endswith('.sv'))}"


def command(script: Iterable[str], work: Path) -> process.Command:
    (work / "script.ys").write_text("\n".join([_NO_SELF_CHECK, *script]) + "\n")
    return [sys.executable, "-P", "-c", _RUNNER]


def run(
    script: Iterable[str], what: str, work: Path, timeout: float = process.DEFAULT_TIMEOUT
) -> str:
    return process.run(command(script, work), what, work, timeout)
