"""The word processor's key slots: its vault, and how that joins the engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bincurve.algebra.curve import Curve
from bincurve.backends.vault.vault import Vault
from bincurve.backends.word import isa
from bincurve.backends.word.program import ProgramStore
from bincurve.hdl.fault_checks import FaultChecks
from bincurve.hdl.module import Module
from bincurve.interface.keys import SECRET_PORT
from bincurve.interface.registers import SHAPE_WINDOW

_LANES = 2  # the hash is then small, and takes a fortieth of a signature's time
_HOST_PORTS = ("rst", "start", "entry", "address", "write", "word", "read")


@dataclass(frozen=True)
class WordSlots:
    vault: Vault
    shapes: Sequence[int]  # of each built-in curve

    @classmethod
    def of(
        cls,
        count: int,
        program: ProgramStore,
        curves: Sequence[Curve],
        constants: Sequence[Mapping[int, int]],
    ) -> "WordSlots":
        """`constants` has each curve's, by their windows."""
        shape, named = program.machine.shape, program.constant_slots
        by_slot = [{isa.slot_of(offset): v for offset, v in each.items()} for each in constants]
        vault = Vault(
            slots=count,
            curves=curves,
            width=shape.width,
            lanes=_LANES,
            index_bits=shape.index_bits,
            window_words=max(2, shape.max_m // 32 + 1) * 32 // shape.width,
            rows=[[(name, values[slot]) for name, slot in named.items()] for values in by_slot],
            # The fingerprint's row goes where it does no harm.
            constants_at=[isa.QUOTIENT, *named.values()],
        )
        return cls(vault, [each[SHAPE_WINDOW] for each in constants])

    def add_to_engine(
        self, engine: Module, table: Module, checks: FaultChecks, refusal: int
    ) -> dict[str, str]:
        """Returns what the processor's ports are connected to, in place of the engine's own."""
        vault = self.vault
        engine.inputs("forgets_i", uses_i=3, slot_i=vault.slot_bits, curve_i=vault.curve_bits)
        engine.input(SECRET_PORT.name, SECRET_PORT.width)
        places = {"INPUT": "x_i", "NEW_KEY": "k_i", "ENTROPY": "entropy_i", "NONCE": "nonce_i"}
        places |= {"SIGN": "negates_i", "MASK": "mask_i", "FIRST": "share1_i", "SECOND": "share2_i"}
        vault.add_to(
            engine,
            table,
            {name: isa.INPUTS[port] for name, port in places.items()},
            rst_i="forgets_i",
            stop_i="rst_i",
            start_i="start_i",
            job_i=engine.signal("new_job", 3),
            slot_i="slot_i",
            uses_i="uses_i",
            curve_i="curve_i",
            operand_i="ram_a",
            operand_is_damaged_i="ram_a_damaged",
            mismatch_o=checks.watch("vault"),
        )

        widths = {name: engine.widths[f"{name}_i"] for name in _HOST_PORTS}
        widths["address"] = 6 + vault.index_bits
        shared = {name: engine.signal(f"shared_{name}", width) for name, width in widths.items()}
        flags = ("job", "busy", "done", "is_refused", "is_invalid")
        engine.instance(
            "word_handover",
            "u_handover",
            {"W": vault.width, "INDEX_BITS": vault.index_bits, "REFUSAL": f"5'd{refusal}"},
            *(f"{name}_i" for name in _HOST_PORTS),
            new_job_o="new_job",
            **{f"{name}_i": f"vault_{name}" for name in flags},
            vault_address_i="{vault_place, vault_index}",
            vault_write_i="vault_write",
            vault_word_i="vault_word",
            **{f"{name}_o": signal for name, signal in shared.items()},
        )

        engine.comment("A command on a key takes nothing of the curve that software has loaded.")
        engine.signal("is_on_a_key")
        checks.shadowed_register(
            "on_a_key", 1, "is_on_a_key", "new_job != '0", clear="rst_i", load="start_i"
        )
        width = engine.widths["shape_i"]
        *others, last = (f"{width}'h{shape:x}" for shape in self.shapes)
        choices = [
            f"curve_i == {vault.curve_bits}'d{n} ? {each} : " for n, each in enumerate(others)
        ]
        engine.signal("built_in_shape", width, "".join([*choices, last]))
        engine.output("unloads_curve_o", value="start_i && new_job != '0")
        engine.assign("running_o", f"{engine.signal('processor_runs')} || vault_busy")
        own_status = engine.signal("processor_status", 3)
        engine.assign("status_o", f"vault_is_refused ? 3'd5 : {own_status}")
        return {f"{name}_i": signal for name, signal in shared.items()} | {
            "shape_i": "is_on_a_key ? built_in_shape : shape_i",
            "fault_i": "vault_lacks_nonce",
            "running_o": "processor_runs",
            "status_o": own_status,
        }
