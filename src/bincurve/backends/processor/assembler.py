"""A two-pass assembler: the first pass lays out words and labels, the second fills in jumps."""

import re
from collections.abc import Iterable

from bincurve.backends.processor import expand
from bincurve.backends.processor.expand import Target
from bincurve.backends.processor.image import Image
from bincurve.errors import BadInput, excerpt
from bincurve.interface import isa
from bincurve.interface.isa import Opcode, Operand

_NAME = re.compile(r"[a-z_][a-z0-9_]*")
_NUMBER = re.compile(r"0x[0-9a-f]{1,256}|[0-9]{1,309}")


def assemble(text: str, file_name: str, target: Target | None) -> Image:
    assembler = _Assembler(target)
    number = 0
    try:
        for number, line in enumerate(text.split("\n"), 1):
            assembler.take(line, number)
        if assembler.open_ifs:
            number = assembler.open_ifs[-1][0]
            raise BadInput("this .if has no .endif")
        for address, (line_number, label) in assembler.jumps.items():
            number = line_number
            assembler.resolve(address, label)
    except BadInput as error:
        raise BadInput(f"{file_name}:{number}: {error}") from error
    if not assembler.words:
        raise BadInput(f"{file_name} holds no instruction")
    names = {index: name for name, index in assembler.registers.items()}
    return Image(assembler.words, assembler.labels, assembler.lines, names)


def _number(text: str, width: int, what: str) -> int:
    value = int(text, 16 if text.startswith("0x") else 10) if _NUMBER.fullmatch(text) else -1
    if not 0 <= value < 1 << width:
        raise BadInput(f"{excerpt(text)} is not {what}")
    return value


def _one_of(text: str, names: Iterable[str]) -> str:
    if text not in names:
        raise BadInput(f"{excerpt(text)} is not one of {', '.join(names)}")
    return text


class _Assembler:
    def __init__(self, target: Target | None) -> None:
        self._target = target
        self.words: list[int] = []
        self.labels: dict[str, int] = {}
        self.lines: dict[int, str] = {}
        self.jumps: dict[int, tuple[int, str]] = {}
        self.registers = {f"r{index}": index for index in range(isa.REGISTERS)} | {"k": isa.K}
        self.open_ifs: list[tuple[int, bool, bool]] = []  # line, taken, past its .else

    def target(self, needed_by: str) -> Target:
        if self._target is None:
            raise BadInput(f"{needed_by} depends on the curve; give one with --curve")
        return self._target

    def take(self, line: str, number: int) -> None:
        code = re.split(r"[;#]|//", line, maxsplit=1)[0].strip().lower()
        *labels, statement = code.split(":")
        mnemonic, *operands = re.split(r"[\s,]+", statement.strip())
        active = all(taken for _, taken, _ in self.open_ifs)
        for label in labels if active else ():
            self._define(self.labels, label.strip(), len(self.words), "label")
        if mnemonic in (".if", ".else", ".endif"):
            self._conditional(mnemonic, operands, number)
        elif active and (mnemonic or operands):
            address = len(self.words)
            self.words += self._statement(mnemonic, operands, number)
            if len(self.words) > isa.MAX_WORDS:
                raise BadInput(f"the program grows past the limit of {isa.MAX_WORDS} words")
            if len(self.words) > address:
                self.lines[address] = "".join(c if c.isprintable() else " " for c in line).strip()

    def resolve(self, address: int, label: str) -> None:
        if label not in self.labels:
            raise BadInput(f"the label {excerpt(label)} is not defined")
        if self.labels[label] == isa.MAX_WORDS:
            raise BadInput(f"the label {label} lies past the last address")
        self.words[address] |= self.labels[label]

    def _define(self, table: dict[str, int], name: str, value: int, kind: str) -> None:
        if not _NAME.fullmatch(name):
            raise BadInput(f"{excerpt(name)} is not a name for a {kind}")
        if name in table:
            raise BadInput(f"the {kind} {excerpt(name)} is already defined")
        table[name] = value

    def _expect(self, mnemonic: str, operands: list[str], *kinds: str) -> None:
        if len(operands) != len(kinds):
            wanted = ", ".join(kinds) or "no operand"
            raise BadInput(f"{mnemonic.upper()} takes {wanted}; it has {len(operands)} here")

    def _conditional(self, directive: str, operands: list[str], number: int) -> None:
        kinds = ["switch"] if directive == ".if" else []
        self._expect(directive, operands, *kinds)
        if directive == ".if":
            switch = _one_of(operands[0], expand.SWITCHES)
            self.open_ifs.append((number, getattr(self.target(".if"), switch), False))
            if len(self.open_ifs) > 16:
                raise BadInput(".if is nested past the limit of 16")
            return
        if not self.open_ifs or (directive == ".else" and self.open_ifs[-1][2]):
            raise BadInput(f"{directive} has no .if")
        line, taken, _ = self.open_ifs.pop()
        if directive == ".else":
            self.open_ifs.append((line, not taken, True))

    def _register(self, text: str) -> int:
        if text not in self.registers:
            raise BadInput(
                f"{excerpt(text)} is not a register; there are r0 to r15, and .reg names"
            )
        return self.registers[text]

    def _statement(self, mnemonic: str, operands: list[str], number: int) -> Iterable[int]:
        match mnemonic:
            case ".reg":
                self._expect(mnemonic, operands, "name", "register")
                self._define(self.registers, operands[0], self._register(operands[1]), "register")
                return ()
            case ".word":
                self._expect(mnemonic, operands, "number")
                return [_number(operands[0], 16, "a 16-bit number")]
            case "const":
                self._expect(mnemonic, operands, "register", "constant")
                target = self.target("CONST")
                if operands[1] in expand.CONSTANTS:
                    value = target.constant(operands[1])
                else:
                    what = f"a {target.curve.m}-bit number or one of {', '.join(expand.CONSTANTS)}"
                    value = _number(operands[1], target.curve.m, what)
                return expand.load_constant(self._register(operands[0]), value, target.curve.m)
            case "inv":
                self._expect(mnemonic, operands, "register", "register", "register")
                result, source, scratch = map(self._register, operands)
                if len({result, source, scratch}) < 3:
                    raise BadInput("INV needs three different registers")
                return expand.invert(result, source, scratch, self.target("INV").curve.m)
        if mnemonic.upper() not in Opcode.__members__:
            raise BadInput(f"{excerpt(mnemonic)} is not an instruction")
        opcode = Opcode[mnemonic.upper()]
        self._expect(mnemonic, operands, *(operand.kind for operand in isa.OPERANDS[opcode]))
        pairs = zip(isa.OPERANDS[opcode], operands, strict=True)
        return [isa.encode(opcode, *(self._operand(kind, text, number) for kind, text in pairs))]

    def _operand(self, operand: Operand, text: str, number: int) -> int:
        match operand.kind:
            case "register":
                return self._register(text)
            case "status":
                return isa.STATUS_CODES[_one_of(text, isa.STATUS_CODES)]
            case "test":
                return isa.TESTS[_one_of(text, isa.TESTS)]
            case "label" if _NAME.fullmatch(text):
                self.jumps[len(self.words)] = number, text
                return 0
        return _number(text, operand.width, f"a {operand.kind}")
