"""An assembled program, its hex file, and its way back to text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bincurve.errors import BadInput, excerpt
from bincurve.interface import isa

HEADER = "// bincurve microcode, encoding"


@dataclass(frozen=True)
class Image:
    words: Sequence[int]
    labels: Mapping[str, int] = field(default_factory=dict)
    lines: Mapping[int, str] = field(default_factory=dict)  # source, by its first word's address
    register_names: Mapping[int, str] = field(default_factory=dict)

    def hex_file(self) -> str:
        return f"{HEADER} {isa.ENCODING}\n" + "".join(f"{word:04x}\n" for word in self.words)

    def listing(self) -> str:
        rows = (
            f"{address:03x}  {word:04x}  {instruction(word):<22}{self.lines.get(address, '')}"
            for address, word in enumerate(self.words)
        )
        return "".join(row.rstrip() + "\n" for row in rows)

    def disassembly(self) -> str:
        """Text that assembles to the same words."""
        jumps = [word & 0xFFF for word in self.words if instruction(word).startswith("J")]
        labels = {target: f"L{target:03x}" for target in jumps if target < len(self.words)}
        rows = (
            f"{labels[at] + ':' if at in labels else '':<8}{instruction(word, labels)}\n"
            for at, word in enumerate(self.words)
        )
        return "".join(rows)


def instruction(word: int, labels: Mapping[int, str] | None = None) -> str:
    decoded = isa.decode(word)
    if decoded is None or isa.encode(decoded[0], *decoded[1]) != word or word & 0xF003 == 0xC000:
        return f".word 0x{word:04x}"
    opcode, values = decoded

    def operands() -> Iterator[str]:
        for operand, value in zip(isa.OPERANDS[opcode], values, strict=True):
            names = {"status": isa.STATUS_CODES, "test": isa.TESTS}.get(operand.kind, {})
            if names:
                yield next(name for name, code in names.items() if code == value)
            elif operand.kind == "register":
                yield f"r{value}"
            else:
                yield (
                    (labels or {}).get(value, hex(value)) if operand.kind == "label" else hex(value)
                )

    return f"{opcode.name:<5}{', '.join(operands())}".rstrip()


def is_hex_file(text: str) -> bool:
    return text.lstrip().lower().startswith(HEADER)


def parse_hex_file(text: str, name: str) -> Image:
    numbered = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    version = numbered[0][1][len(HEADER) :].strip()
    if version != str(isa.ENCODING):
        raise BadInput(
            f"{name}: encoding {excerpt(version)} is unknown here; a later bincurve may read it"
        )
    words = []
    for number, line in numbered[1:]:
        digits = line.partition("//")[0].strip()
        if re.fullmatch("[0-9a-fA-F]{4}", digits):
            words.append(int(digits, 16))
        elif digits:
            raise BadInput(f"{name}:{number}: {excerpt(line)} is not a word of four hex digits")
    if not 0 < len(words) <= isa.MAX_WORDS:
        raise BadInput(f"{name} must hold from 1 to {isa.MAX_WORDS} words, not {len(words)}")
    return Image(words)
