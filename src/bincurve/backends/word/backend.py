"""Builds the word processor, and the constants of each curve for it."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

from bincurve.algebra.basis import POLYNOMIAL
from bincurve.algebra.domain import Domain
from bincurve.backends.programmed.checker import Checker
from bincurve.backends.protocol import AUTO, Core, CoreRequest, Setting
from bincurve.backends.vault import timing, vault
from bincurve.backends.word import rtl
from bincurve.backends.word.constants import constants
from bincurve.backends.word.program import ProgramStore, WordSettings
from bincurve.backends.word.shape import words_for
from bincurve.backends.word.slots import WordSlots
from bincurve.errors import BadInput, Unsupported
from bincurve.hdl import verilog
from bincurve.hdl.module import Module
from bincurve.interface import registers as regmap
from bincurve.interface.core_ports import Extras
from bincurve.interface.fault_checks import FaultCheck
from bincurve.interface.host import HostInterface, PortKind
from bincurve.interface.keys import KEY_JOBS
from bincurve.interface.operations import MULTIPLY, Operation

LARGEST_M = 32 * regmap.WINDOW_WORDS - 1  # the polynomial has m + 1 bits, and fills one window
_CHECKS = (
    *(FaultCheck.RESULT_ALGEBRA, FaultCheck.CONVERSION, FaultCheck.SHADOW_REGISTERS),
    *(FaultCheck.RAM_PARITY, FaultCheck.PROGRAM_PARITY),
)

Profile = Counter[str]  # cycles, by part


@dataclass(frozen=True, kw_only=True)
class WordCore(Core):
    store: ProgramStore
    profiles: tuple[Mapping[Operation, Profile], ...]  # by curve
    unusable: Mapping[Operation, str]  # on some curve, and why
    slots: WordSlots | None

    @property
    def m(self) -> int:
        return self.store.machine.shape.max_m

    @property
    def wait_states(self) -> int:
        """One for each of the RAM's words, and two for its answer."""
        return 32 // self.store.machine.shape.width + 2

    @property
    def stored_options(self) -> Mapping[str, Setting]:
        options = {**self.request.options, "max-m": self.m}
        if self.unusable:
            # Asked for by name, an operation that a curve cannot have would be refused.
            named = (each.name for each in self.interface.commands if not each.is_in_all)
            options["operations"] = ",".join(["all", *named])
        return options

    def modules(self) -> list[Module]:
        return rtl.modules(self.store, self.slots, self.request.fabric)

    def units(self) -> list[tuple[str, str]]:
        return [("u_product", "mul_word")]

    def datasheet_section(self) -> str:
        return verilog.render(
            __package__,
            "program.md",
            name=self.request.name,
            shape=self.store.machine.shape,
            length=len(self.store.instructions),
            opcodes=sorted(
                {each.opcode for each in self.store.instructions}, key=lambda op: op.name
            ),
            runs=zip(self.request.curves, self.profiles, strict=True),
            unusable=self.unusable,
        )

    def estimated_luts(self) -> float:
        width = self.store.machine.shape.width
        return 330 + 3 * width + 0.47 * width**2


class _LoadedCurve:
    """The program with one curve in it."""

    def __init__(self, settings: WordSettings, store: ProgramStore, domain: Domain) -> None:
        self._store, self.checker = store, Checker(store.machine, domain)
        self._procedures, self._variants = {}, 0
        self.unusable: dict[Operation, str] = {}
        for operation in store.operations:
            try:
                self._procedures[operation] = procedure = settings.procedure(operation, domain)
                self._variants |= 1 << store.compiler.variant_for(operation, procedure)
            except Unsupported as reason:
                self.unusable[operation] = str(reason)
        self.constants = constants(domain, store, self._variants)

    def check(self, operation: Operation) -> Profile:
        program, procedure = self._store.instructions, self._procedures[operation]
        return self.checker.check(program, operation.command, procedure, self._variants)


class WordWide:
    basis = POLYNOMIAL

    def build(self, request: CoreRequest) -> Core:
        settings = request.settings(WordSettings)
        max_m = request.m if settings.max_m == AUTO else int(settings.max_m)
        if request.m > min(max_m, LARGEST_M):
            limit = f"max-m is {max_m}" if max_m <= LARGEST_M else f"its limit is {LARGEST_M}"
            raise BadInput(f"a curve has m = {request.m}, but {limit}")
        if settings.keys:
            vault.check_request(request)
        key_jobs = tuple(KEY_JOBS.values()) if settings.keys else ()
        operations = (MULTIPLY, *request.added, *key_jobs)
        store = ProgramStore(settings, max_m, operations, request.domains)
        loaded = [_LoadedCurve(settings, store, domain) for domain in request.domains]
        for operation in (each for each in request.added if each not in store.operations):
            request.cannot_have(operation, "it needs a table or constants that the RAM lacks")
        unusable = {operation: why for on in loaded for operation, why in on.unusable.items()}
        for operation, reason in unusable.items():
            request.cannot_have(operation, reason)
        usable = [operation for operation in store.operations if operation not in unusable]
        profiles = tuple({operation: on.check(operation) for operation in usable} for on in loaded)

        shape = store.machine.shape
        widths = shape.field_widths(len(store.compiler.variants))
        layout: tuple[object, ...] = (
            shape.width,
            shape.slot_words,
            widths,
            [*store.constant_slots],
        )
        wipe_cycles = loaded[0].checker.cycles(store.instructions, 0).total()
        slots = None
        if settings.keys:
            slots = WordSlots.of(
                settings.keys, store, request.curves, [on.constants for on in loaded]
            )
            # A driver names a built-in curve by its number, so it must fit these very curves.
            layout += (regmap.curve_id(request.curves, ()),)
            wipe_cycles += timing.cleaning_cycles(slots.vault)
            for curve, profile in zip(request.curves, profiles, strict=True):
                for job in key_jobs:
                    profile[job]["vault"] = timing.job_cycles(slots.vault, curve, job)
        latencies = {op: tuple(each[op].total() for each in profiles) for op in usable}
        checks = (*_CHECKS, FaultCheck.VAULT) if slots else _CHECKS
        return WordCore(
            request=request,
            interface=HostInterface(
                PortKind.SLOT,
                commands=tuple(each for each in store.operations if each not in key_jobs),
                key_slots=settings.keys,
                key_jobs=key_jobs,
                curve_id=int.from_bytes(hashlib.sha256(repr(layout).encode()).digest()[:4]),
                wipe_cycles=wipe_cycles,
                constants=tuple(on.constants for on in loaded),
                constant_words=max(2, ceil(words_for(request.m, shape.width) * shape.width / 32)),
            ),
            latencies={op: latencies[op] for op in usable if op not in key_jobs},
            key_latencies={job: latencies[job] for job in key_jobs},
            extras=Extras(entropy=store.has_entropy),
            fault_checks=checks if settings.check_result else (),
            store=store,
            profiles=profiles,
            unusable=unusable,
            slots=slots,
        )
