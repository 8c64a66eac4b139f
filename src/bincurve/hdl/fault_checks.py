"""Adds the fault checks of interface/fault_checks.py to a module. Each has one method here.

A machine asks for a register, a shell or a store's word, and gets it checked or plain.
"""

from bincurve.hdl.module import FALSE, TRUE, Module, Width, any_of, joined, register

CHECKSUM_BITS = 17


class FaultChecks:
    def __init__(self, module: Module, *, enabled: bool, hides_key: bool = False) -> None:
        self._module, self.enabled, self._hides_key = module, enabled, hides_key
        self._mismatches: list[str] = []

    @property
    def mismatch(self) -> str:
        """An expression that is true while any check that was added so far sees a fault."""
        return any_of(*self._mismatches)

    def watch(self, name: str, only_if: str = "") -> str:
        """A signal for the `mismatch_o` of an instance that has checks of its own."""
        signal = self._module.signal(f"{name}_mismatch", used=self.enabled)
        if self.enabled:
            self._mismatches.append(f"({only_if} && {signal})" if only_if else signal)
        return signal

    def shadowed_register(
        self,
        name: str,
        width: Width,
        q: str,
        d: str,
        *,
        clear: str = FALSE,
        load: str = TRUE,
        depends_on_key: bool = False,
    ) -> None:
        """SHADOW_REGISTERS. If the core hides its key, the shadow also evens out the toggles."""
        if not self.enabled:
            self._module.clocked(register(q, d, clear=clear, load=load))
            return
        parameters = {"W": width, "BALANCED": depends_on_key and self._hides_key}
        ports = {"clear_i": clear, "load_i": load, "d_i": d, "q_o": q}
        ports["mismatch_o"] = self.watch(name)
        self._module.instance("shadowed", f"u_{name}", parameters, "clk_i", **ports)

    def element_register(self, name: str, q: str, d: str, *, clear: str, load: str) -> None:
        """MARKED_STORAGE, for M bits."""
        if not self.enabled:
            self._module.clocked(register(q, d, clear=clear, load=load))
            return
        ports = {"clear_i": clear, "load_i": load, "d_i": d, "q_o": q}
        self._module.instance("marked_register", f"u_{name}", {"M": "M"}, "clk_i", **ports)

    def instruction_parity(self, word: str, width: int) -> None:
        """PROGRAM_PARITY, for a word that `with_parity` made."""
        if not self.enabled:
            self._module.signal("parity", value=f"{word}[{width - 1}]", used=False)
            return
        ports = {"word_i": word, "mismatch_o": self.watch("instruction")}
        self._module.instance("parity", "u_instruction_parity", {"W": width}, **ports)

    def operand_register(self, name: str, *, has_parity: bool, **ports: str) -> None:
        """OPERAND_PARITY, for M bits that a bus writes."""
        has_parity = has_parity and self.enabled
        damaged = self._module.signal(f"{name}_damaged", used=has_parity)
        if has_parity:
            self._mismatches.append(damaged)
        parameters = {"M": "M", "CHECKED": has_parity}
        self._module.instance(
            "operand", f"u_{name}", parameters, "clk_i", **ports, value_o=name, damaged_o=damaged
        )

    def checksum_of(self, name: str, element: str) -> str:
        """A term of the checksum that `result_shell` takes."""
        term = self._module.signal(f"{name}_term", CHECKSUM_BITS)
        self._module.instance("checksum", f"u_{name}", {"M": "M"}, bits_i=element, checksum_o=term)
        return term

    def cycle_count(
        self, count_width: int, release_cycle: str, *, start: str, release: str
    ) -> None:
        """CYCLE_COUNT. Add it last: it also remembers every mismatch since the start.

        It drives `abort_request` when the time is up, `aborted` a cycle later, `guard_fault`
        with the result, and `had_mismatch`.
        """
        signal = self._module.signal
        self._module.instance(
            "guard",
            "u_guard",
            {"COUNT_W": count_width},
            *("clk_i", "rst_i"),
            start_i=start,
            release_cycle_i=release_cycle,
            release_i=release,
            mismatch_i=self.mismatch,
            had_mismatch_o=signal("had_mismatch"),
            abort_o=signal("abort_request"),
            aborted_o=signal("aborted"),
            fault_o=signal("guard_fault"),
        )

    def result_shell(
        self, results: dict[str, str], checksum: str = "", fabric: str = "", **ports: str
    ) -> None:
        """The handshakes of wide ports; with RESULT_CHECKSUM, after `cycle_count`.

        `results` gives the value for each result port.
        """
        ports |= {"result_i": joined(*results.values()), "result_o": joined(*results)}
        shared = ("clk_i", "rst_i", "in_valid_i", "out_valid_o", "out_ready_i", "status_o")
        if self.enabled:
            ports |= {"checksum_i": checksum, "mismatch_i": "had_mismatch"}
            sizes = {"M": "M", "LUT_INPUTS": 4 if fabric == "lut4" else 6}
            self._module.instance("checked_shell", "u_shell", sizes, *shared, **ports)
        else:
            self._module.instance(
                "shell", "u_shell", {"W": f"{len(results)} * M"}, *shared, **ports
            )


def with_parity(word: int, width: int) -> int:
    """With one more bit on top, which makes the number of ones odd."""
    return word if word.bit_count() % 2 == 1 else word | 1 << width
