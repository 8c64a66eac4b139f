"""Compiles the C driver of a folder with streams, and has it pack jobs and unpack answers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bincurve.formats.manifest import Folder
from bincurve.simulation import driver
from bincurve.tools import process


class Unpacked(NamedTuple):
    returned: int
    tag: int
    code: int
    output: bytes


class Packer:
    def __init__(self, program: process.Dialogue) -> None:
        self._program = program

    def pack(
        self, call: str, tag: int, *inputs: bytes | None, slot: int = 0, uses: int = 0
    ) -> tuple[int, list[int]]:
        """What `pack_CALL` returns, and the packet. None is a null pointer."""
        line = f"{call} {tag} {slot} {uses:d} {driver.as_buffers(inputs)}"
        returned, *words = self._program.ask(line).split()
        return int(returned), [int(word, 16) for word in words]

    def unpack(self, words: Sequence[int]) -> Unpacked:
        octets = b"".join(word.to_bytes(4, "little") for word in words)
        returned, tag, code, *output = self._program.ask(
            f"unpack 0 0 0 {driver.as_buffers([octets])}"
        ).split()
        return Unpacked(int(returned), int(tag), int(code), bytes.fromhex("".join(output)))


@contextmanager
def running(folder: Folder, flags: Sequence[str] = ()) -> Iterator[Packer]:
    """`flags` go to the compiler and the linker."""
    names = f'#include "driver/{folder.name}.h"\n#define NAMED(suffix) {folder.name}_##suffix\n'
    command = [driver.with_host(folder, "packer_host.c", names.encode(), flags)]
    with process.dialogue(command, "the driver") as program:
        yield Packer(program)
