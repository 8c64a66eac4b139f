"""Compiles RTL and a bench into a simulator, with Verilator or else with CXXRTL."""

import os
import re
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache as remembered
from functools import partial
from pathlib import Path

from bincurve.errors import BadInput, ToolMissing, excerpt
from bincurve.tools import cache, compiler, gated_clocks, process, progress, yosys
from bincurve.tools.harness import Harness

_BUILD = "building the RTL"
_INSTALL_VERILATOR = "install version 5 or later, as with `apt install verilator`"
_BENCH_HEADERS = ("device.h", "requesters.h", "model.h")
_JOBS = min(4, os.cpu_count() or 1)

Compilation = Callable[[], Path]  # gives an object file


def native_files(*names: str) -> dict[str, bytes]:
    found = compiler.package_files(__package__, *(f"native/{name}" for name in names))
    return dict(zip(names, found.values(), strict=True))


def _verilator() -> str | None:
    wanted = os.environ.get("BINCURVE_SIMULATOR", "").strip().lower()
    if wanted not in ("", "verilator", "cxxrtl"):
        raise BadInput(f"BINCURVE_SIMULATOR is {excerpt(wanted)}; it takes verilator or cxxrtl")
    path = None if wanted == "cxxrtl" else shutil.which("verilator")
    found = re.search(r"Verilator (\d+)", compiler.version(path)) if path else None
    if path and found and int(found[1]) >= 5:
        return str(Path(path).absolute())
    if wanted == "verilator":
        raise ToolMissing(f"BINCURVE_SIMULATOR asks for Verilator; {_INSTALL_VERILATOR}")
    return None


def simulator(
    rtl: cache.Files, harness: Harness, bench: str, waves: Path | None = None
) -> process.Command:
    """The command that runs the RTL under a bench of the folder `native`."""
    cxx, verilator = compiler.find(), _verilator()
    defines = [f"-DREQUEST_WORDS={harness.request.words}"]
    defines += [f"-DRESPONSE_WORDS={harness.response.words}"]
    if waves:
        defines.append("-DWAVES")
    sources = {
        **(rtl if verilator else gated_clocks.as_enables(rtl)),
        "harness.sv": harness.source().encode(),
    }
    bench_files = native_files(bench, *_BENCH_HEADERS)

    def make(work: Path, result: Path) -> None:
        progress.report(f"building a simulator with {'Verilator' if verilator else 'CXXRTL'}")
        command = [cxx, *compiler.CXX_FLAGS, *defines]
        if verilator:
            compilations = _by_verilator(verilator, command, list(sources), work, bool(waves))
        else:
            compilations = _by_cxxrtl(command, list(sources), work, bool(waves))
        compilations.append(
            partial(compiler.shared_build, bench_files, ["-O1", "-c"], "bench.o", _BUILD)
        )
        objects = _in_parallel(compilations)
        process.run([cxx, *objects, "-pthread", "-o", result / compiler.PROGRAM], _BUILD, work)

    engine = compiler.version(verilator) if verilator else yosys.version()
    tools = " ".join([engine, compiler.version(cxx), *defines])
    inputs = sources | bench_files | native_files("model.cpp")
    program = cache.entry("simulators", tools, inputs, make) / compiler.PROGRAM
    if waves:
        _create_private(waves)
    return [program, waves or "-", *harness.layout()]


def netlist_simulator(harness: Harness, bench: str) -> Path:
    """A bench around netlist_model.cpp, which reads its netlist when it starts."""
    model = native_files("netlist_model.cpp", "model.h")
    bench_files = native_files(bench, *_BENCH_HEADERS)
    flags = ["-O2", f"-DREQUEST_WORDS={harness.request.words}"]
    flags.append(f"-DRESPONSE_WORDS={harness.response.words}")
    flags.append(str(compiler.shared_build(bench_files, ["-O1", "-c"], "bench.o", _BUILD)))
    return compiler.shared_build(model, flags, compiler.PROGRAM, _BUILD)


def _create_private(waves: Path) -> None:
    """A VCD holds the scalar, so only its owner may read it.

    An older file is replaced and not rewritten, since whoever has it open could still read that.
    """
    if waves.is_file() or not waves.exists():
        target = waves.resolve()
        target.unlink(missing_ok=True)
        target.touch(mode=0o600, exist_ok=False)


def _in_parallel(compilations: list[Compilation]) -> list[Path]:
    pool = ThreadPoolExecutor(_JOBS)
    try:
        return list(pool.map(lambda compilation: compilation(), compilations))
    except (KeyboardInterrupt, SystemExit):
        # The compilers are in process groups of their own, so Ctrl-C has not reached them.
        pool.shutdown(wait=False, cancel_futures=True)
        process.stop_all()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _compile(command: list[str], source: str, work: Path) -> Path:
    output = (work / source).with_suffix(".o")
    process.run([*command, "-c", source, "-o", output], _BUILD, work)
    return output


def _by_cxxrtl(cxx: list[str], sources: list[str], work: Path, waves: bool) -> list[Compilation]:
    script = [
        yosys.read(sources),
        "hierarchy -check -top harness",
        # Tiles stay modules, and so compile once; the rest is flattened, and so runs faster.
        "setattr -mod -unset keep_hierarchy *lut_edge*",
        # Constant folding would cut word-wide logic into bits, which CXXRTL is slow at.
        "proc -noopt",
        "flatten",
        "opt_clean" if waves else "opt_clean -purge",
        f"write_cxxrtl -noflatten -noproc -g{4 if waves else 0} harness.cc",
    ]
    yosys.run(script, _BUILD, work)
    flags = ["-O1", "-DCXXRTL_NDEBUG", f"-I{yosys.cxxrtl_headers()}"]
    return [partial(_compile, [*cxx, *flags], "model.cpp", work)]


def _by_verilator(
    verilator: str, cxx: list[str], sources: list[str], work: Path, waves: bool
) -> list[Compilation]:
    options = ["--cc", "--top-module", "harness", "--Mdir", "model", "--no-timing"]
    options += ["-Wno-fatal", "-Wno-lint", "-Wno-style", "--x-initial", "unique", "--assert"]
    options += ["--output-split", "20000", "--output-split-cfuncs", "2000"]
    if waves:
        options.append("--trace")
    process.run([verilator, *options, *sources], _BUILD, work)

    # A few large translation units: Verilator's headers take longer than most of its files.
    generated = sorted(f"model/{path.name}" for path in (work / "model").glob("*.cpp"))
    slow = [name for name in generated if name.endswith("Slow.cpp")]
    fast = [name for name in generated if name not in slow]
    shares = min(_JOBS, 1 + len(fast) // 8)
    units = [("-O1", fast[share::shares]) for share in range(shares)]
    units[0][1].append("model.cpp")
    if shares == 1:
        units[0][1].extend(slow)
    else:
        units.append(("-O0", slow))

    headers = _verilator_headers(verilator)

    def compile_unit(index: int) -> Path:
        level, names = units[index]
        (work / f"unit{index}.cpp").write_text("".join(f'#include "{name}"\n' for name in names))
        flags = [level, "-DUSE_VERILATOR", "-Imodel", *headers]
        if level == "-O1":
            flags += ["-include", str(_precompiled_header(verilator))]
        return _compile([*cxx, *flags], f"unit{index}.cpp", work)

    own: list[Compilation] = [partial(compile_unit, index) for index in range(len(units))]
    return [partial(_verilator_runtime, verilator), *own]


@remembered
def _verilator_headers(verilator: str) -> tuple[str, ...]:
    root = process.run([verilator, "--getenv", "VERILATOR_ROOT"], "locating Verilator").strip()
    include = Path(root) / "include"
    return f"-I{include}", f"-I{include / 'vltstd'}"


def _including(verilator: str, *names: str) -> bytes:
    """A source that names Verilator's version too, and so is built anew for another."""
    version = " ".join(compiler.version(verilator).split())
    return "".join([f"// {version}\n", *(f'#include "{name}"\n' for name in names)]).encode()


def _precompiled_header(verilator: str) -> Path:
    """Parsing it takes longer than compiling a small core."""
    source = {"prelude.h": _including(verilator, "verilated.h")}
    flags = ["-O1", *_verilator_headers(verilator), "-x", "c++-header"]
    return compiler.shared_build(source, flags, "prelude.h.gch", _BUILD).with_suffix("")


def _verilator_runtime(verilator: str) -> Path:
    parts = ("verilated.cpp", "verilated_threads.cpp", "verilated_vcd_c.cpp")
    source = {"runtime.cpp": _including(verilator, *parts)}
    flags = ["-O1", *_verilator_headers(verilator), "-c"]
    return compiler.shared_build(source, flags, "runtime.o", "building Verilator's runtime")
