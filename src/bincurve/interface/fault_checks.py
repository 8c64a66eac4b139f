"""The checks that `check-result` stands for. A datasheet lists its core's by these names."""

from enum import Enum


class FaultCheck(Enum):
    """Each is built in one module, named here by its path in the package."""

    RESULT_ALGEBRA = (
        "algorithms/checks.py",
        "the result is on the curve, and agrees with the values that led to it",
    )
    CONVERSION = (
        "backends/programmed/kernels.py",
        "a result, converted from the machine's working form, converts back to the same value",
    )
    MARKED_STORAGE = (
        "rtl/checks/mark.sv",
        "an element is stored so that neither a zeroed register nor one flipped bit makes it 0",
    )
    SHADOW_REGISTERS = (
        "rtl/checks/shadow.sv",
        "the key, the flags and each control register equal a second copy, which synthesis must "
        "not merge",
    )
    CYCLE_COUNT = ("rtl/checks/guard.sv", "the result comes in exactly its cycle")
    RESULT_CHECKSUM = (
        "rtl/checks/checked_shell.sv",
        "an offered result still has the checksum that it had before it was checked. If not, the "
        "status turns to 3 at once, and the result to zero two cycles later",
    )
    OPERAND_PARITY = (
        "rtl/bus/operand.sv",
        "each byte of a number in the bus registers has its parity. If not, the status is 3 until "
        "an abort",
    )
    RAM_PARITY = ("rtl/word/word_memory.sv", "each byte that is read from the RAM has its parity")
    PROGRAM_PARITY = ("rtl/checks/parity.sv", "each instruction has its parity")
    INVERTED_BIT = (
        "rtl/control/delay.sv",
        "an element is stored with one bit inverted, so that a zeroed register does not hold 0",
    )
    VOTED_REGISTERS = (
        "rtl/checks/voted.sv",
        "two of three copies agree, for the state of the ports and for which threads owe an "
        "answer. One that differs is outvoted, and raises no status",
    )
    INBOX_COPY = (
        "rtl/stream/stream_inbox.sv",
        "each word that a thread reads of its packet equals a second copy",
    )
    SECOND_READ = (
        "backends/barrel/assembler.py",
        "a result that leaves the register file equals another copy of that register",
    )
    SECOND_RUN = (
        "backends/barrel/second_run.py",
        "a job on a key, run twice from its packet, gives the same results",
    )
    VAULT = (
        "rtl/vault/vault.sv",
        "each share of a key and of the hash's state has its parity, and a slot's uses and curve "
        "equal a second copy. If not, every slot is emptied",
    )
    KEY_COPY = (
        "backends/accumulator/self_checks.py",
        "the copy of k from which the rounds took their bits still equals `k_i` after them",
    )
    RESULT_SUM = (
        "backends/accumulator/self_checks.py",
        "just before the result is offered, x + y is what it was before the other checks read them",
    )
    ANSWER_PARITY = ("rtl/stream/stream_sender.sv", "each word of a waiting answer has its parity")

    def __init__(self, module: str, condition: str) -> None:
        self.module, self.condition = module, condition

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")
