"""The accumulator machine's generated modules: its program, and the core."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bincurve.algebra.polynomial import PolynomialField
from bincurve.backends.accumulator import isa
from bincurve.backends.accumulator.isa import Flag, Literal, Status, Step
from bincurve.backends.accumulator.words import Word
from bincurve.backends.programmed.code import Constant, Place, Probe
from bincurve.hdl.module import FALSE, TRUE, Arm, Case, Module, Set, any_of, joined
from bincurve.hdl.verilog import bits, literal
from bincurve.interface.ports import Port

_PROGRAM = """\
The control word at pc_i. Combinational.
A store or a test takes what the accumulator held before the word's own operation. In the ladder's \
rounds, r0 changes places with r1, and r2 with r3, while the key bit is set."""
_CORE = """\
kP on one accumulator and {registers} other registers of {m} bits. It copies no input: hold \
them until in_ready_o, which comes with the result. datasheet.md has the rest."""
_OPERATIONS = {Step.ADD: "adds", Step.SQUARE: "squares", Step.MULTIPLY: "multiplies"}
_OPERATIONS |= dict.fromkeys((Step.LOAD, Step.CHOOSE), "loads")
_CONTROLS = ("in_round", "loops", "waits", "offers")
_INPUT_NAMES = {place: port for port, place in isa.INPUTS.items()}
_ZERO = Constant(0)


def _name(place: Place) -> str:
    if isinstance(place, Constant):
        return place.name or str(place.value) if place.value > 1 else str(place.value)
    assert isinstance(place, int)
    return "T" if place == isa.T else _INPUT_NAMES.get(place, f"r{place}")


def _condition(of: Literal, suffix: str = "") -> str:
    names = {Probe.BIT: "key_bit", Probe.STARTED: "started"}
    subject = of.subject
    name = (
        f"flags{suffix}[{subject.number}]" if isinstance(subject, Flag) else names[subject] + suffix
    )
    return name if of.holds else f"!{name}"


def listing(word: Word) -> str:
    sources = list(map(_name, word.sources)) or ["0"]
    notes = [f"{_name(register)} = acc" for register in word.stores]
    notes += [f"flag {flag.number} = acc is {flag.probe.name.lower()}" for flag in word.flags]
    forms: dict[Step | None, str] = {
        Step.LOAD: f"acc = {sources[0]}",
        Step.ADD: f"acc += {sources[0]}",
        Step.MULTIPLY: f"acc = T {sources[0]}",
        Step.SQUARE: "square" + (f" {word.cycles} times" if word.cycles > 1 else ""),
    }
    if word.chosen_by:
        forms[Step.CHOOSE] = f"acc = {_condition(word.chosen_by)} ? {' : '.join(sources)}"
    if word.part == "wipe" and not word.operation:
        return "wipe"
    controls = [name for name in _CONTROLS[1:] if getattr(word, name)]
    return "; ".join(filter(None, [*notes, forms.get(word.operation), *controls]))


@dataclass(frozen=True)
class Hardware:
    words: Sequence[Word]
    statuses: Sequence[Status]
    field: PolynomialField
    digit: int
    key_register: int | None
    ports: Sequence[Port]
    is_gated: bool
    is_checked: bool

    @cached_property
    def registers(self) -> list[int]:
        """T is the last."""
        stored = {register for word in self.words for register in word.stores}
        return [*range(1 + max(stored - {isa.T})), isa.T]

    @cached_property
    def sources(self) -> list[Place]:
        """The registers, and then the inputs and the constants that the program reads."""
        read = dict.fromkeys(source for word in self.words for source in word.sources)
        return [*self.registers, *(each for each in read if each not in (*self.registers, _ZERO))]

    @cached_property
    def flags(self) -> list[Flag]:
        return sorted({flag for word in self.words for flag in word.flags}, key=lambda f: f.number)

    @property
    def _digits(self) -> int:
        return -(-self.field.m // self.digit)

    @property
    def _pc_bits(self) -> int:
        """With the checks, the address after the last word is used too."""
        return bits(len(self.words) + self.is_checked)

    @property
    def _step_bits(self) -> int:
        return bits(max(word.cycles for word in self.words))

    def modules(self) -> list[Module]:
        program = self._program()
        return [program, self._core(program)]

    def _one_hot(self, chosen: Sequence[object], among: Sequence[object]) -> str:
        return f"{len(among)}'b" + "".join("01"[each in chosen] for each in reversed(among))

    def _settings(self, word: Word) -> Iterator[Set]:
        if word.operation:
            yield Set(f"{_OPERATIONS[word.operation]}_o", TRUE)
        if word.sources:
            first, *others = (self._one_hot([each], self.sources) for each in word.sources)
            choice = (
                word.chosen_by and f"{_condition(word.chosen_by, '_i')} ? {first} : {others[0]}"
            )
            yield Set("reads_o", choice or first)
        if word.stores:
            yield Set("stores_o", self._one_hot(word.stores, self.registers))
        if word.flags:
            yield Set("tests_o", self._one_hot(word.flags, self.flags))
        if word.operation is Step.SQUARE and word.cycles > 1:
            yield Set("last_square_o", f"{self._step_bits}'d{word.cycles - 1}")
        yield from (Set(f"{name}_o", TRUE) for name in _CONTROLS if getattr(word, name))

    def _program(self) -> Module:
        module, pc_bits = Module("program", _PROGRAM), self._pc_bits
        module.inputs("key_bit_i", "started_i", pc_i=pc_bits, flags_i=len(self.flags))
        module.signal("conditions", value="^{key_bit_i, started_i, flags_i}", used=False)
        widths = dict.fromkeys((*dict.fromkeys(_OPERATIONS.values()), *_CONTROLS), 1)
        widths |= {"reads": len(self.sources), "stores": len(self.registers)}
        widths |= {"tests": len(self.flags), "last_square": self._step_bits}
        outputs = [module.output(f"{name}_o", width) for name, width in widths.items()]
        arms = [
            Arm(f"{pc_bits}'d{address}", list(self._settings(word)), listing(word))
            for address, word in enumerate(self.words)
        ]
        past_the_end = Arm("default", [Set("offers_o", FALSE)])
        if self.is_checked:
            past_the_end = Arm("default", [Set("offers_o", TRUE)], "again, if a fault dropped it")
        module.comment(f"From the right, reads_o picks: {', '.join(map(_name, self.sources))}.")
        module.combinational(
            Set(joined(*outputs), "'0"),
            Case("pc_i", [*arms, past_the_end]),
        )
        return module

    def _outside_source(self, place: Place) -> str:
        if isinstance(place, Constant):
            return literal(place.value, self.field.m)
        if place == isa.INPUTS["entropy_i"]:
            return "{entropy_i[M-1:1], 1'b1}"
        return _name(place)

    def _status(self, name: str) -> str:
        cases = (each.literals for each in self.statuses if each.name == name)
        return any_of(*(f"({' && '.join(map(_condition, each))})" for each in cases))

    def _core(self, program: Module) -> Module:
        m, count = self.field.m, len(self.registers)
        core = Module("core", _CORE.format(registers=count, m=m))
        core.add_ports(self.ports)
        core.constant("M", m)
        for name in ("key_bit", "started", "runs", "restarts", "is_good"):
            core.signal(name)
        widths = {"pc": self._pc_bits, "flags": len(self.flags), "step": self._step_bits}
        for name, width in widths.items():
            core.signal(name, width)
        core.signal("registers", f"{count}*M")
        core.signal("mismatches", 2)
        core.instantiate(program, "u_program")
        protections = {"GATED": self.is_gated, "CHECKED": self.is_checked}
        common = ("clk_i", "test_enable_i")

        def register(number: int) -> str:
            return f"registers[{number}*M+:M]"

        def wired(*names: str) -> dict[str, str]:
            return {name: name[:-2] for name in names}

        first_of_round = next(at for at, word in enumerate(self.words) if word.in_round)
        sizes = {"M": "M", "PC_BITS": widths["pc"], "STEP_BITS": self._step_bits}
        sizes |= {"DIGITS": self._digits, "FIRST_OF_ROUND": f"{widths['pc']}'d{first_of_round}"}
        tracks_start = any(w.chosen_by and w.chosen_by.subject is Probe.STARTED for w in self.words)
        core.instance(
            "accumulator_sequencer",
            "u_control",
            {**sizes, "TRACKS_START": tracks_start, **protections},
            *common,
            "in_valid_i",
            **wired("runs_i", "restarts_i", "multiplies_i", "last_square_i", "in_round_i"),
            **wired("loops_i", "waits_i", "pc_o", "step_o", "key_bit_o", "started_o"),
            key_i="k_i" if self.key_register is None else register(self.key_register),
            is_lost_o=core.signal("is_lost"),
            mismatch_o="mismatches[0]",
        )

        outside = [
            f"(reads[{index}] ? {self._outside_source(place)} : '0)"
            for index, place in enumerate(self.sources)
            if index >= count
        ]
        core.comment("The inputs and the constants, as sources of the bus.")
        core.signal("operand", "M", "\n    | ".join(outside))
        exponents = (*self.field.exponents[:-1], 0, 0)[:4]
        shape: dict[str, int | str] = {
            "M": "M",
            "POLYS": joined(*(f"16'd{each}" for each in exponents)),
        }
        shape |= {"DIGIT": self.digit, "STEP_BITS": self._step_bits, "REGISTERS": count}
        shape |= {"FLAGS": len(self.flags)}
        shape["TESTS_ODD"] = self._one_hot(
            [f for f in self.flags if f.probe is Probe.ODD], self.flags
        )
        core.instance(
            "accumulator_datapath",
            "u_datapath",
            {**shape, **protections},
            *common,
            **wired("runs_i", "step_i", "loads_i", "adds_i", "squares_i", "multiplies_i"),
            swaps_i="in_round && key_bit",
            reads_i=f"reads[{count - 1}:0]",
            **wired("operand_i", "stores_i", "tests_i", "registers_o", "flags_o"),
            mismatch_o="mismatches[1]",
        )

        core.instance(
            "accumulator_shell",
            "u_shell",
            {"CHECKED": self.is_checked},
            *(
                "clk_i",
                "rst_i",
                "in_valid_i",
                "in_ready_o",
                "out_valid_o",
                "out_ready_i",
                "status_o",
            ),
            **wired("waits_i", "offers_i", "is_lost_i", "runs_o", "restarts_o", "is_good_o"),
            mismatch_i="mismatches != '0",
            **{f"{name}_i": self._status(name) for name in ("invalid", "fault", "infinity")},
        )
        results = {f"{name}_o": number for name, number in isa.RESULTS.items()}
        for port in (port for port in results if port in core.ports):
            core.assign(port, f"is_good ? {register(results[port])} : '0")
        if "entropy_i" in core.ports:
            core.signal("entropy", value="entropy_i[0]", used=False)
        core.signal("registers", value="^registers", used=False)
        return core
