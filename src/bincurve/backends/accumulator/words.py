"""Packs instructions into control words.

In a word's first cycle, registers and flags may take what the accumulator held. Meanwhile its own
operation begins, which takes one cycle, or one for each digit or squaring.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bincurve.backends.accumulator import isa
from bincurve.backends.accumulator.isa import Flag, Literal, Step
from bincurve.backends.programmed.code import Instruction, Opcode, Place

_OPERATIONS = (Step.LOAD, Step.CHOOSE, Step.ADD, Step.SQUARE, Step.MULTIPLY)


@dataclass
class Word:
    stores: list[int] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    operation: Step | None = None  # with none, the accumulator keeps its value
    sources: tuple[Place, ...] = ()  # two for a CHOOSE; with none, the bus is zero
    chosen_by: Literal | None = None
    cycles: int = 1
    in_round: bool = False
    loops: bool = False
    waits: bool = False  # for a request
    offers: bool = False  # the result
    part: str = ""


def _packed(code: Sequence[Instruction], digits: int) -> list[Word]:
    """The last word has no operation yet."""
    words, in_round = [Word()], False
    for each in code:
        word = words[-1]
        if each.opcode in (Opcode.BEGIN, Opcode.LOOP):
            # A store must act with the addresses of its own round.
            if not (word.stores or word.flags):
                words.pop()
            words[-1].loops = each.opcode is Opcode.LOOP
            in_round = each.opcode is Opcode.BEGIN
            words.append(Word(in_round=in_round))
        elif each.opcode is Step.STORE and isinstance(each.d, int):
            word.stores.append(each.d)
        elif isinstance(each.argument, Flag):
            word.flags.append(each.argument)
        elif isinstance(each.opcode, Step) and each.opcode in _OPERATIONS:
            is_bare = not (word.stores or word.flags) and len(words) > 1
            goes_on = is_bare and words[-2].in_round == in_round and not words[-2].loops
            if goes_on and each.opcode is Step.SQUARE is words[-2].operation:
                words[-2].cycles += 1
                continue
            reads = (*each.reads, isa.T) if each.opcode is Step.MULTIPLY else each.reads
            chooser = each.argument.subject if isinstance(each.argument, Literal) else None
            if set(reads) & set(word.stores) or chooser in word.flags:
                word.part = each.part
                words.append(word := Word(in_round=in_round))
            word.operation, word.sources, word.part = each.opcode, each.reads, each.part
            word.chosen_by = each.argument if isinstance(each.argument, Literal) else None
            word.cycles = digits if each.opcode is Step.MULTIPLY else 1
            words.append(Word(in_round=in_round, part=each.part))
    return words


def assembled(code: Sequence[Instruction], digits: int, *, wipe: bool) -> list[Word]:
    """A reset and a result that is taken both lead to the first word."""
    body = _packed(code, digits)
    if not (body[-1].stores or body[-1].flags):
        body.pop()
    registers = sorted({register for word in body for register in word.stores})
    # A flag is written even with no wipe, so that it equals its shadow after power-up.
    clearing = Word(stores=registers if wipe else [], flags=[f for w in body for f in w.flags])
    opening = [Word(operation=Step.LOAD), clearing, Word(waits=True)]
    for word in opening[:2]:
        word.part = "wipe"
    return [*opening, *body, Word(offers=True)]


def cycles_by_part(words: Sequence[Word], rounds: int) -> dict[str, int]:
    """From the word that waits on."""
    first = next(address for address, word in enumerate(words) if word.waits)
    cycles: dict[str, int] = {}
    for word in words[first:]:
        part = "ladder" if word.in_round else word.part or "other"
        cycles[part] = cycles.get(part, 0) + word.cycles * (rounds if word.in_round else 1)
    return cycles
