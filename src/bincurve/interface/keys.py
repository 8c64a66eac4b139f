"""The jobs on a key slot, which a core has with the option `keys`.

A host gives each its operands, as packets.py lists them. The vault (rtl/vault) then adds the key's
shares, a nonce and masks. The `inputs` of a record here are what its procedure gets after that.
"""

from collections.abc import Mapping
from enum import IntFlag

from bincurve.interface.operations import Kind, Operation
from bincurve.interface.ports import Signal

MOST_SLOTS = 16
MOST_LABEL_BYTES = 64
SECRET_PORT = Signal("input", "secret_i", 256)
# What every simulation ties that port to. The documented test vectors have it too.
SIMULATED_SECRET = int.from_bytes(bytes(range(32)), "little")


class Use(IntFlag):
    ECDSA = 1
    DSTU = 2
    ECDH = 4


KEY_PORTS = ("share1_i", "mask_i", "share2_i")  # the last inputs of a job that uses its key
VAULT_PORTS = (*KEY_PORTS, "nonce_i", "negates_i")  # all that the vault fills


def _job(name: str, code: int, summary: str, procedure: str = "", **inputs: Kind) -> Operation:
    """One with no procedure is all the vault's own work."""
    key = dict.fromkeys(KEY_PORTS if procedure else (), Kind.INTEGER)
    return Operation(
        name=name,
        code=code,
        summary=summary,
        inputs=inputs | key,
        result=Kind.INTEGER if procedure else None,
        procedure=procedure,
        secrets=(*KEY_PORTS, "nonce_i"),
    )


_JOBS = (
    ECDSA_SIGN := _job(
        "ecdsa-sign",
        18,
        "the ECDSA signature (r, s) of the digest's number e",
        "ecdsa.sign",
        x_i=Kind.INTEGER,
        nonce_i=Kind.INTEGER,
    ),
    DSTU_SIGN := _job(
        "dstu-sign",
        19,
        "the DSTU 4145 signature (r, s) of the digest's element t",
        "dstu.sign",
        x_i=Kind.COORDINATE,
        nonce_i=Kind.INTEGER,
    ),
    ECDH := _job(
        "ecdh",
        20,
        "x of hdQ; status 2 unless Q is in the subgroup of G",
        "ecdh.shared_secret",
        x_i=Kind.COORDINATE,
        y_i=Kind.COORDINATE,
    ),
    PUBLIC_KEY := _job(
        "public-key",
        21,
        "dG, or -dG if the key may be used for DSTU 4145",
        "ecdh.public_key",
        negates_i=Kind.COORDINATE,
    ),
    IMPORT := _job("import", 22, "puts d into the slot; status 2 unless it is from 1 to n - 1"),
    DERIVE := _job("derive", 23, "fills the slot with a key from `secret_i` and a label's digest"),
    ERASE := _job("erase", 24, "empties the slot"),
)

KEY_JOBS = {job.name: job for job in _JOBS}

# The use that each needs. `stream` has these only if `operations` names them.
NEEDED_USE: Mapping[Operation, Use] = {ECDSA_SIGN: Use.ECDSA, DSTU_SIGN: Use.DSTU, ECDH: Use.ECDH}
