"""The cycles for which the vault is busy, from the passes of rtl/vault/vault_sequencer.sv."""

from bincurve.algebra.curve import Curve
from bincurve.backends.vault.vault import Vault, candidates
from bincurve.interface import keys
from bincurve.interface.operations import Operation

_BLOCK_BITS, _ROUNDS = 64, 12


class _Clock:
    def __init__(self, vault: Vault) -> None:
        self._vault, self.now = vault, 0
        self._hash_is_ready_at = self._bits_in_block = 0

    def copy(self, words: int) -> None:
        """A pass that does not wait for the hash."""
        self.now += words * (2 + self._vault.width // self._vault.lanes)

    def hash(self, bits: int) -> None:
        width, lanes = self._vault.width, self._vault.lanes
        steps_a_block = _BLOCK_BITS // lanes
        for _ in range(bits // width):
            self.now = max(self.now + 1, self._hash_is_ready_at) + width // lanes
            self._bits_in_block = (self._bits_in_block + width) % _BLOCK_BITS
            if self._bits_in_block == 0:
                # A block's own steps are the first half of the first round.
                rest = _ROUNDS * (2 * steps_a_block + 1) - steps_a_block
                self._hash_is_ready_at = self.now + rest
            self.now += 1

    def pad(self) -> None:
        self.hash(_BLOCK_BITS - self._bits_in_block)

    def clean(self) -> None:
        self.now += 2 * self._vault.slots * self._vault.window_words

    def wipe(self) -> None:
        self.copy(256 // self._vault.width)


def cleaning_cycles(vault: Vault) -> int:
    """After a reset or an abort."""
    clock = _Clock(vault)
    clock.clean()
    clock.wipe()
    return clock.now


def job_cycles(vault: Vault, curve: Curve, job: Operation) -> int:
    """Of one that the slot may do."""
    clock, words = _Clock(vault), vault.number_words(curve)
    number = words * vault.width
    if job == keys.ERASE:
        clock.clean()
    elif job == keys.IMPORT:
        clock.copy(vault.window_words)
        clock.hash(_BLOCK_BITS + number)
    elif job == keys.DERIVE:
        clock.hash(3 * _BLOCK_BITS + keys.SECRET_PORT.width + number)
        clock.pad()
        clock.hash(number)
    else:
        clock.copy(len(vault.constants_at) * vault.window_words)
        clock.hash(2 * _BLOCK_BITS + 3 * number)
        clock.pad()
        nonces = candidates(curve) if "nonce_i" in job.inputs else 0
        clock.hash(nonces * number)
        clock.copy(words)
        clock.hash(number)
        clock.copy((2 if job == keys.PUBLIC_KEY else 1) * words)
    clock.wipe()
    return clock.now
