"""The barrel processor's key slots: a gate and a vault in front of the engines."""

from collections.abc import Collection

from bincurve.algebra.curve import Curve
from bincurve.backends.vault.vault import Vault
from bincurve.hdl.module import FALSE, Module
from bincurve.hdl.verilog import bits
from bincurve.interface.keys import ECDSA_SIGN, SECRET_PORT
from bincurve.interface.operations import Operation
from bincurve.interface.packets import words_in

GATED_PORT = "gated"  # the prefix of the stream from the gate to the engines
GATE_PLACES = 8
# In the gate's RAM, and so in the packet that the engines get.
_PLACES = {"INPUT": 0, "NEW_KEY": 0, "NONCE": 1, "SIGN": 1, "FIRST": 2, "MASK": 3, "SECOND": 4}
_PLACES["ENTROPY"] = 5


def vault_for(slots: int, curve: Curve) -> Vault:
    index_bits = bits(words_in(curve.m))
    return Vault(
        slots=slots,
        curves=[curve],
        width=32,
        lanes=32,
        index_bits=index_bits,
        window_words=words_in(curve.m),
        rows=[[("n", curve.n)]],
    )


def add_gate(top: Module, vault: Vault, table: Module, jobs: Collection[Operation]) -> None:
    top.add_ports([SECRET_PORT])
    stream = {"valid": 1, "ready": 1, "data": 32, "last": 1}
    for name, width in stream.items():
        top.signal(f"{GATED_PORT}_t{name}", width)
    to_vault = {"start": 1, "job": 3, "slot": vault.slot_bits, "uses": 3}
    to_vault |= {"operand": 32, "operand_is_damaged": 1}
    for name, width in to_vault.items():
        top.signal(name, width)
    vault.add_to(
        top,
        table,
        _PLACES,
        rst_i="rst_i",
        stop_i=FALSE,
        curve_i=FALSE,
        **{f"{name}_i": name for name in to_vault},
        mismatch_o=top.signal("vault_mismatch"),
    )
    top.signal("outputs", value="^{vault_done, vault_job, vault_place[5:3]}", used=False)

    from_vault = ("busy", "is_refused", "is_invalid", "lacks_nonce", "mismatch")
    job_bits = sum(1 << job.code - ECDSA_SIGN.code + 1 for job in jobs)
    sizes = {"WORDS": vault.window_words, "INDEX_BITS": vault.index_bits}
    sizes |= {"SLOTS": vault.slots, "SLOT_BITS": vault.slot_bits}
    top.instance(
        "stream_gate",
        "u_gate",
        {**sizes, "JOBS": f"8'b{job_bits:08b}"},
        *("clk_i", "rst_i"),
        **{f"in_{name}_{'o' if name == 'ready' else 'i'}": f"s_axis_t{name}" for name in stream},
        **{f"out_{n}_{'i' if n == 'ready' else 'o'}": f"{GATED_PORT}_t{n}" for n in stream},
        **{f"{name}_o": name for name in to_vault},
        **{f"{name}_i": f"vault_{name}" for name in (*from_vault, "index", "write", "word")},
        place_i="vault_place[2:0]",
    )
