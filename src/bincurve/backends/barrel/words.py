"""A control word: all that a thread does in one turn. stream_engine.sv has the same fields."""

from dataclasses import dataclass, field, fields
from typing import Any

INDEX_BITS = 5  # the lowest of the immediate: a bit in a word, or a word in a register
RAISED = {"infinity": 1, "bad-signature": 2, "fault": 4, "invalid": 8}


def _field(meaning: str, width: int | str = 1) -> Any:
    """A width in words is one that depends on the program."""
    return field(default=0, metadata={"meaning": meaning, "width": width})


@dataclass
class Word:
    a_register: int = _field("the register for a", "register")
    b_register: int = _field("the register for b", "register")
    c_register: int = _field("the register for c", "register")
    a_or_c_else: int = _field("for a or c instead, if it chooses and the bit is low", "register")
    b_else: int = _field("for b instead, if the bit is low", "register")
    d_register: int = _field("the register for the result", "register")
    writes: int = _field("the result is written")
    a_chooses: int = _field("a chooses")
    c_chooses: int = _field("c chooses")
    by_key_bit: int = _field("the bit that chooses is the latest key bit, and not the condition")
    by_key_flip: int = _field("it is whether that key bit differs from the one before")
    a_is_constant: int = _field("a comes from the constants")
    looks_up: int = _field("the comb's digit picks the point and its sign")
    constant_row: int = _field("which constant, or which table and column", "constant")
    takes_b: int = _field("the product is a b")
    squares_b: int = _field("it is a b^2")
    b_is_one: int = _field("it is a")
    b_shifts: int = _field("it is a x^32")
    takes_c: int = _field("c is added")
    squares_c: int = _field("c^2 is added")
    c_is_one: int = _field("1 is added")
    loads: int = _field("c is a word of the inbox")
    squarings: int = _field("how often the sum is squared", 2)
    adds: int = _field("c + a as integers, in place of c")
    subtracts: int = _field("c - a")
    halves: int = _field("c / 2")
    tests_zero: int = _field("the condition becomes whether the result is zero")
    tests_odd: int = _field("whether it is odd")
    tests_borrow: int = _field("whether c - a was negative")
    negates: int = _field("the opposite")
    also: int = _field("and the condition so far")
    raises: int = _field("the statuses that the new condition raises", len(RAISED))
    gathers: int = _field("a bit of the inbox becomes the latest key bit")
    latches: int = _field("the latest key bits become the comb's digit")
    to_inbox: int = _field("a row of the inbox is written")
    to_outbox: int = _field("a row of the outbox is written")
    stores: int = _field("with a word of c, and not with zero")
    begins: int = _field("the round is set")
    steps: int = _field("the round counts down")
    loops: int = _field("it jumps, unless the round was 0")
    sends: int = _field("it waits until the answer is sent")
    halts: int = _field("it waits for a job")
    results: int = _field("how many numbers the answer has", 2)
    immediate: int = _field("a round, a target, or a row and a place in it", "immediate")

    # The rest is for the assembler and the listing.
    target: str = ""
    labels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    part: str = ""

    @property
    def needs_immediate(self) -> bool:
        reads_or_writes = self.loads or self.gathers or self.to_inbox or self.to_outbox
        return bool(reads_or_writes or self.begins or self.target)

    @property
    def changes_flow(self) -> bool:
        return bool(self.begins or self.steps or self.target)


FIELDS = [each for each in fields(Word) if each.metadata]
