"""A folder's driver, built for a microcontroller and run on Unicorn against the folder's RTL."""

from dataclasses import dataclass

import unicorn
from driving import octets
from elftools.elf.elffile import ELFFile
from support import tool
from unicorn import arm_const, riscv_const

from bincurve.formats import sec1
from bincurve.interface import registers as regmap
from bincurve.interface.calls import CALLS

CODE, DATA, STACK_TOP, CORE = 0x10000, 0x40000, 0x50000, 0x60000
MEMORY_BYTES = STACK_TOP - CODE
SLOT_BYTES = 0x200  # for each buffer that a call is given

# It has the arguments in memory, so that nothing here need know a calling convention.
FIRMWARE = """
#include "bincurve.h"
typedef uintptr_t word;
typedef word any_call(word, word, word, word, word, word, word, word, word, word, word, word);
volatile word arguments[12], callee, returned, in_software;
volatile uint8_t entropy[64];
bincurve_device device;
static size_t used;
static int source(void *context, uint8_t *buffer, size_t size) {
  (void)context;
  while (size--) *buffer++ = entropy[used++ % 64];
  return 0;
}
void run(void) {
  volatile word *a = arguments;
  used = 0;
  device.random = source;
  device.mod_n_in_software = (int)in_software;
  returned = ((any_call *)callee)(a[0], a[1], a[2], a[3], a[4], a[5],
                                  a[6], a[7], a[8], a[9], a[10], a[11]);
}
"""


@dataclass(frozen=True)
class Cpu:
    compilers: dict
    engine: tuple
    stack_pointer: int
    return_address: int


CPUS = {
    "cortex-m0": Cpu(
        {
            "gcc": "arm-linux-gnueabi-gcc -mcpu=cortex-m0 -mthumb -fno-pie",
            "clang": "clang --target=thumbv6m-none-eabi",
        },
        (unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS),
        arm_const.UC_ARM_REG_SP,
        arm_const.UC_ARM_REG_LR,
    ),
    "rv32": Cpu(
        {
            "gcc": "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -mno-relax",
            "clang": "clang --target=riscv32 -march=rv32imc -mno-relax",
        },
        (unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32),
        riscv_const.UC_RISCV_REG_SP,
        riscv_const.UC_RISCV_REG_RA,
    ),
}


def build(folder, cpu, compiler, flags, work):
    """With no library at all, so a call of one, whose time nobody has checked, fails to link."""
    (work / "firmware.c").write_text(FIRMWARE)
    sources = [work / "firmware.c", *sorted(folder.path.glob("driver/*.c"))]
    command = [*cpu.compilers[compiler].split(), "-std=c99", "-ffreestanding", *flags]
    tool(*command, f"-I{folder.path}/driver", "-c", *sources, cwd=work)
    objects = [source.with_suffix(".o").name for source in sources]
    tool("ld.lld", "-N", f"-Ttext={CODE:#x}", "-e", "run", *objects, "-o", "driver.elf", cwd=work)
    return work / "driver.elf"


class Microcontroller:
    def __init__(self, cpu, program, folder, top):
        self._cpu, self._top, self._on = cpu, top, folder.curves[0]
        self._longest = folder.longest
        self._machine = machine = unicorn.Uc(*cpu.engine)
        machine.mem_map(CODE, MEMORY_BYTES)
        with program.open("rb") as file:
            elf = ELFFile(file)
            for segment in elf.iter_segments("PT_LOAD"):
                machine.mem_write(segment["p_vaddr"], segment.data())
            symbols = elf.get_section_by_name(".symtab").iter_symbols()
            self._symbols = {symbol.name: symbol["st_value"] for symbol in symbols}
        machine.mmio_map(CORE, 0x1000, self._read, None, self._write, None)
        self._blocks = []
        machine.hook_add(unicorn.UC_HOOK_BLOCK, lambda _, at, *rest: self._blocks.append(at))
        assert self._run("init", [CORE, 0]) == 0

    def _read(self, machine, offset, size, _):
        return self._top.read(offset).data

    def _write(self, machine, offset, size, value, _):
        self._top.write(offset, value)
        if offset == regmap.COMMAND.offset and value != regmap.COMMAND_ABORT.value:
            self._top.idle(self._longest + 64)

    def _store(self, symbol, words):
        data = b"".join(word.to_bytes(4, "little") for word in words)
        self._machine.mem_write(self._symbols[symbol], data)

    def _run(self, name, arguments):
        machine, entry = self._machine, self._symbols["run"]
        self._store("arguments", [self._symbols["device"], *arguments])
        self._store("callee", [self._symbols[f"bincurve_{name}"]])
        machine.reg_write(self._cpu.stack_pointer, STACK_TOP)
        # Bit 0 of a code address says that the code is Thumb.
        machine.reg_write(self._cpu.return_address, DATA - 4 | entry & 1)
        self._blocks.clear()
        machine.emu_start(entry, DATA - 4)
        return int.from_bytes(machine.mem_read(self._symbols["returned"], 4), "little") & 0xFF

    def divide_in_software(self, wanted):
        self._store("in_software", [wanted])

    def path_of(self, name, inputs, entropy):
        """The address of each basic block that a call passes through. The call must succeed."""
        curve, arguments = self._on.curve, []
        assert len(inputs) == CALLS[name].inputs
        self._machine.mem_write(self._symbols["entropy"], entropy)
        for index, given in enumerate(inputs):
            if isinstance(given, int):
                given = octets(given, curve)
            elif isinstance(given, tuple):
                given = sec1.encode_point(given, curve.m)
            self._machine.mem_write(DATA + SLOT_BYTES * index, given)
            arguments += [DATA + SLOT_BYTES * index, len(given)]
        assert self._run(name, [*arguments, DATA + SLOT_BYTES * len(inputs)]) == 0, name
        return list(self._blocks)
