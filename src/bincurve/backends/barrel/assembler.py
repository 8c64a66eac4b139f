"""Packs a job's instructions into control words.

A word computes, then tests its result, raises a status, gathers a key bit, latches a digit, and at
last steers the loop. An instruction joins the word before it wherever that keeps this order.
"""

from collections.abc import Callable, Mapping, Sequence

from bincurve.backends.barrel import isa
from bincurve.backends.barrel.isa import BarrelOpcode, Formula
from bincurve.backends.barrel.words import INDEX_BITS, RAISED, Word
from bincurve.backends.programmed.code import (
    Column,
    Constant,
    Instruction,
    Opcode,
    Place,
    Probe,
    Question,
)
from bincurve.backends.programmed.dataflow import Label

FIRST_RESULT_ROW = 2  # of the outbox, after the header's two copies

_INTEGER_FORMS = {Opcode.PLUS: "{c} + {a}", Opcode.MINUS: "{c} - {a}", Opcode.HALVE: "{c} / 2"}


class Assembler:
    def __init__(
        self,
        first_rows: Mapping[Place | None, int],
        m: int,
        row_of: Callable[[Constant | Column], int],
        *,
        check_result: bool,
    ) -> None:
        """`first_rows` says where each place begins in its box, and `row_of` finds a constant."""
        self._first_rows, self._m, self._row_of = first_rows, m, row_of
        self._word_count, self._check_result = -(-m // 32), check_result
        self._words: list[Word] = []
        self._labels: tuple[str, ...] = ()  # for the next word
        self._part = ""

    def assemble(self, instructions: Sequence[Instruction]) -> list[Word]:
        """Up to the HALT, which is left out."""
        for each in instructions:
            self._part = each.part or self._part
            match each.opcode:
                case Label.LABEL:
                    self._labels += each.labels
                case BarrelOpcode.COMPUTE:
                    self._compute(each)
                case BarrelOpcode.LOAD:
                    self._load(each)
                case BarrelOpcode.STORE:
                    self._store(each)
                case Opcode.TEST:
                    self._test(each)
                case Opcode.OFFSET | Opcode.HALT:
                    pass  # the receiver adds the offset
                case _:
                    self._control(each)
        return self._words

    def _new_word(self, note: str, **fields: int) -> Word:
        word = Word(labels=self._labels, notes=(note,) if note else (), part=self._part)
        vars(word).update(fields)
        self._labels = ()
        self._words.append(word)
        return word

    def _compute(self, each: Instruction) -> None:
        formula, (a, b, c, a_else, b_else, c_else) = each.argument, each.reads
        assert isinstance(formula, Formula)
        word = self._new_word(_listing(each, formula), squarings=formula.squarings)
        if isinstance(each.d, int) and each.d != isa.SCRATCH:
            word.writes, word.d_register = 1, each.d
        word.by_key_bit = formula.chosen_by is Probe.BIT
        word.by_key_flip = formula.chosen_by is Probe.FLIP
        word.adds = formula.combination is Opcode.PLUS
        word.subtracts = formula.combination is Opcode.MINUS
        word.halves = formula.combination is Opcode.HALVE
        if formula.column:
            word.a_is_constant, word.looks_up = 1, 1
            word.constant_row = self._row_of(formula.column)
        elif isinstance(a, int) and isinstance(a_else, int):
            word.a_register, word.a_or_c_else, word.a_chooses = a, a_else, a != a_else
        elif isinstance(a, Constant) and (a != isa.ZERO or b != isa.ZERO):
            word.a_is_constant, word.constant_row = 1, self._row_of(a)
        if isinstance(b, int) and isinstance(b_else, int):
            word.b_register, word.b_else = b, b_else
            word.takes_b, word.squares_b = not formula.squares_b, formula.squares_b
        if isinstance(c, int) and isinstance(c_else, int):
            word.c_register, word.c_chooses = c, c != c_else
            word.takes_c, word.squares_c = not formula.squares_c, formula.squares_c
            if word.c_chooses:
                word.a_or_c_else = c_else
        word.b_is_one, word.c_is_one = b == isa.ONE, c == isa.ONE

    def _load(self, each: Instruction) -> None:
        """By Horner's rule, from the top word down."""
        assert isinstance(each.d, int)
        for index in reversed(range(self._word_count)):
            row, is_top = self._first_rows[each.reads[0]] + index, index == self._word_count - 1
            note = f"r{each.d} = {'' if is_top else f'r{each.d} x^32 + '}inbox[{row}]"
            word = self._new_word(note, loads=1, takes_c=1, writes=1, d_register=each.d)
            word.immediate = row << INDEX_BITS
            if not is_top:
                word.a_register, word.b_shifts = each.d, 1

    def _store(self, each: Instruction) -> None:
        (register,), is_result = each.reads, each.d in isa.RESULTS.values()
        assert isinstance(register, int)
        for index in range(self._word_count):
            row = self._first_rows[each.d] + index
            note = f"{'outbox' if is_result else 'inbox'}[{row}] = word {index} of r{register}"
            word = self._new_word(note, stores=1, c_register=register)
            word.to_inbox, word.to_outbox = not is_result, is_result
            word.immediate = row << INDEX_BITS | index
            if is_result and self._check_result:
                # The fault check second-read: the register file's other copy must agree with c.
                word.a_register, word.b_is_one, word.takes_c = register, 1, 1
                word.tests_zero, word.negates, word.raises = 1, 1, RAISED["fault"]

    def _test(self, each: Instruction) -> None:
        """The selector has put what it tests just before it."""
        question, word = each.argument, self._words[-1]
        assert isinstance(question, Question)
        word.tests_zero = question.probe is Probe.ZERO
        word.tests_odd = question.probe is Probe.ODD
        word.tests_borrow = question.probe is Probe.BORROW
        word.negates, word.also = not question.holds, question.also
        asked = ["and" if question.also else "test", "" if question.holds else "not"]
        word.notes += (" ".join(filter(None, [*asked, question.probe.name.lower()])),)

    def _carrier(
        self, note: str, *, needs_immediate: bool = False, after_latch: bool = True
    ) -> Word:
        """The last word if it has room, and else a new one that computes nothing."""
        last = self._words[-1] if self._words and not self._labels else None
        if last is None or last.changes_flow or (needs_immediate and last.needs_immediate):
            return self._new_word(note)
        if last.latches and not after_latch:
            return self._new_word(note)
        last.notes += (note,)
        return last

    def _control(self, each: Instruction) -> None:
        argument = each.argument
        match each.opcode:
            case Opcode.RAISE:
                self._carrier(f"raise {argument}").raises |= RAISED[str(argument)]
            case Opcode.GATHER:
                assert isinstance(argument, int)
                note = f"gather bit {argument} + round"
                word = self._carrier(note, needs_immediate=True, after_latch=False)
                word.gathers = 1
                word.immediate = (self._first_rows[each.reads[0]] << INDEX_BITS) + argument
            case Opcode.LATCH:
                self._carrier("latch").latches = 1
            case Opcode.BEGIN:
                first = argument if isinstance(argument, int) else self._m - 1
                word = self._carrier(f"round = {first}", needs_immediate=True)
                word.begins, word.immediate = 1, first
            case Opcode.NEXT:
                self._carrier("next round").steps = 1
            case Opcode.LOOP:
                word = self._carrier("loop", needs_immediate=True)
                word.steps, word.loops, word.target = 1, 1, each.target


def _listing(each: Instruction, formula: Formula) -> str:
    def name(place: Place) -> str:
        return place.name or "a constant" if isinstance(place, Constant) else f"r{place}"

    def operand(index: int, is_squared: bool = False) -> str:
        then, otherwise = each.reads[index::3]
        bit = formula.chosen_by.name.lower() if formula.chosen_by else "condition"
        text = name(then) if then == otherwise else f"({bit} ? {name(then)} : {name(otherwise)})"
        return f"{text}^2" if is_squared else text

    a = f"{formula.column.name}[{formula.column.table}]" if formula.column else operand(0)
    b, c = operand(1, formula.squares_b), operand(2, formula.squares_c)
    if formula.combination is Opcode.MUL:
        product = {"0": "", "1": a}.get(b, f"{a} {b}")
        value = " + ".join(term for term in (product, c) if term not in ("", "0")) or "0"
        value = f"({value})^{1 << formula.squarings}" if formula.squarings else value
    else:
        value = "integer " + _INTEGER_FORMS[formula.combination].format(a=a, c=c)
    return value if each.d == isa.SCRATCH else f"r{each.d} = {value}"
