"""A PicoRV32 with a generated core on its bus, and firmware to run on it."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import pythondata_cpu_picorv32

import bincurve
from bincurve.litex import Driver
from bincurve.tools.harness import Harness

HERE = Path(__file__).resolve().parent
CPU = Path(pythondata_cpu_picorv32.data_location) / "picorv32.v"
RAM_BYTES = 0x8000
ENTROPY_BYTES = 1024
HARNESS = Harness(
    "soc", {"clk_i": 1, "rst_i": 1}, {"console_o": 8, "console_valid_o": 1, "halted_o": 1}
)


def run(*command: str | Path, cwd: Path | None = None, given: bytes = b"") -> bytes:
    done = subprocess.run(command, cwd=cwd, input=given, capture_output=True)
    if done.returncode:
        sys.exit(f"error: {command[0]} failed:\n{(done.stdout + done.stderr).decode()[-3000:]}")
    return done.stdout


def write_inputs(folder: Path, inputs: Mapping[str, bytes]) -> None:
    """As arrays in inputs.h, with fresh entropy among them unless it is given."""
    arrays = {"entropy": os.urandom(ENTROPY_BYTES), **inputs}
    lines = [
        f"static const uint8_t {name}[] = {{{', '.join(map(hex, octets))}}};\n"
        for name, octets in arrays.items()
    ]
    (folder / "inputs.h").write_text("".join(lines))


def compile_firmware(folder: Path, *arguments: str | Path, driver: Driver | None = None) -> bytes:
    """By default with the driver in folder/core. The linker drops whatever is not called."""
    flags = ("-mabi=ilp32", "-ffreestanding", "-nostdlib", "-Wall", f"-I{HERE}")
    unused = ("-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections,-e,main")
    driver = driver or Driver(folder / "core/driver", sorted(folder.glob("core/driver/*.c")))
    files = ("-I.", f"-I{driver.include}", *driver.sources)
    command = ("riscv64-unknown-elf-gcc", *flags, *unused, *arguments, *files, "-lgcc")
    run(*command, "-o", "firmware.elf", cwd=folder)
    run("riscv64-unknown-elf-objcopy", "-O", "binary", "firmware.elf", "firmware.bin", cwd=folder)
    return (folder / "firmware.bin").read_bytes()


def build_model(folder: Path, *arguments: str | Path) -> None:
    """Of a top module named soc, on the same harness as the folder core/sim has for the core."""
    (folder / "harness.sv").write_text(HARNESS.source())
    sim = folder.resolve() / "core/sim"
    flags = [f"-I{sim}", "-DUSE_VERILATOR", f"-DREQUEST_WORDS={HARNESS.request.words}"]
    flags.append(f"-DRESPONSE_WORDS={HARNESS.response.words}")
    options = ("--cc", "--exe", "--build", "-j", "2", "-Wno-fatal", "-Wno-lint", "--no-timing")
    # conda-forge's Verilator names the compiler that it was built with.
    make = ("-MAKEFLAGS", "CXX=g++ LINK=g++ AR=ar OPT_FAST=-O2")
    top = ("--top-module", "harness", "--Mdir", "model", "-CFLAGS", " ".join(flags))
    bench = ("harness.sv", sim / "model.cpp", HERE / "bench.cpp")
    run("verilator", *options, *make, *top, *arguments, *bench, cwd=folder)


def run_model(folder: Path) -> dict[str, bytes]:
    """What the firmware shows, by name."""
    lines = run(folder / "model/Vharness", "-", *HARNESS.layout(), cwd=folder).decode().splitlines()
    return {name: bytes.fromhex(octets) for name, octets in (line.split("=") for line in lines)}


def run_yosys(folder: Path, sources: Sequence[str | Path], synthesis: str) -> None:
    files = " ".join(f'"{source}"' for source in sources)
    (folder / "soc.ys").write_text(f"read_verilog -sv -defer {files}\n{synthesis}\n")
    yosys = "from pyosys import libyosys as y; y.run_pass('script soc.ys', y.Design())"
    run(sys.executable, "-c", yosys, cwd=folder)


def core_sources(folder: Path) -> list[str]:
    return [f"core/{line}" for line in (folder / "core/files.f").read_text().split()]


def require(shown: Mapping[str, bytes]) -> Mapping[str, bytes]:
    if "error" in shown:
        sys.exit(f"error: a call of the driver gave the code {int.from_bytes(shown['error'])}")
    return shown


class System:
    def __init__(
        self, folder: Path, curves: str | list[str], preset: str = "balanced", **options: object
    ) -> None:
        self.folder = folder.resolve()
        design = bincurve.Design(curves, preset, bus="wishbone", name="ecc", **options)
        design.write(self.folder / "core", force=True)
        self.sources = [*core_sources(self.folder), CPU, HERE / "soc.sv"]
        self._model_has_core: bool | None = None

    def load(self, firmware: Sequence[str | Path], inputs: Mapping[str, bytes]) -> None:
        """`firmware` is its C files, and any flags for the compiler."""
        write_inputs(self.folder, inputs)
        target = ("-march=rv32i", "-O2", "-T", HERE / "link.ld")
        image = compile_firmware(self.folder, *target, *firmware).ljust(RAM_BYTES, b"\0")
        words = (image[at : at + 4][::-1].hex() for at in range(0, len(image), 4))
        (self.folder / "firmware.hex").write_text("\n".join(words) + "\n")

    def run(
        self, firmware: Sequence[str | Path], inputs: Mapping[str, bytes], *, with_core: bool = True
    ) -> dict[str, bytes]:
        self.load(firmware, inputs)
        if self._model_has_core != with_core:
            defines = [] if with_core else ["-DWITHOUT_CORE"]
            build_model(self.folder, *defines, *self.sources)
            self._model_has_core = with_core
        return run_model(self.folder)
