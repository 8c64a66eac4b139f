"""The module that walks the control table, and gives the datapath one word of it in each cycle."""

from collections.abc import Sequence

from bincurve.backends.scheduled.control import Control, Row
from bincurve.backends.scheduled.rtl.selection import Selector, by_number
from bincurve.hdl.fault_checks import FaultChecks
from bincurve.hdl.library import KEPT
from bincurve.hdl.module import TRUE, Arm, Case, Declaration, Module, Set, any_of, joined, vector
from bincurve.hdl.verilog import bits
from bincurve.interface.operations import CODE_BITS

_PAGE_ROW_BITS = 6  # what one six-input LUT looks up
_PAGE_ROWS = 1 << _PAGE_ROW_BITS
_SUMMARY = (
    "The program: one control word for each step. The word is registered, so the datapath does a "
    "step's work in the cycle after step_q holds its number. datasheet.md has the same table by "
    "cycle. The table is constant, so that it maps to a small ROM. Where a field depends on the "
    "key or on a flag, the table also gives FIELD_on_CONDITION, to be XORed in if that holds."
)


def modules(control: Control, fabric: str) -> list[Module]:
    """The table's pages, if it has any, and last the control module itself."""
    module = Module("control", _SUMMARY)
    module.inputs("clk_i", "rst_i", "start_i", "last_round_i")
    module.constant("STEP_W", control.step_width)
    _declare_word(module, control)
    for signal in ("step_q", "step"):
        module.signal(signal, "STEP_W")
    if fabric == "lut6" and len(control.rows) > _PAGE_ROWS:
        pages = _add_pages(module, control)
    else:
        pages = []
        _add_table(module, control, control.rows, "step")
    checks = FaultChecks(module, enabled=control.plan.guarded, hides_key=control.plan.randomized)
    _add_sequencer(module, control, checks)
    _add_word_register(module, control, checks)
    if checks.enabled:
        module.output("mismatch_o", value=checks.mismatch)
    return [*pages, module]


def _declare_word(module: Module, control: Control) -> None:
    columns = "".join(f"  {vector(width)} {name};\n" for name, width in control.columns.items())
    module.signals.append(Declaration(f"typedef struct packed {{\n{columns}}}", "word_t"))
    module.signals.append(Declaration("word_t", "word"))


def _declare_labels(module: Module, control: Control, rows: Sequence[Row]) -> None:
    for row in rows:
        module.constant(row.label, f"{control.step_width}'d{row.number}", "STEP_W")


def _add_table(module: Module, control: Control, rows: Sequence[Row], step: str) -> None:
    _declare_labels(module, control, rows)
    for name in sorted({name for row in rows for name in row.codes}):
        width, code = control.codes[name]
        module.constant(name, f"{width}'d{code}", width)
    arms = [
        Arm(row.label, [Set(f"word.{name}", v) for name, v in row.assignments], row.step.note)
        for row in rows
    ]
    arms.append(Arm("default", [Set("word.program_ends", TRUE)]))
    module.combinational(Set("word", "'0"), Case(step, arms))


def _add_pages(module: Module, control: Control) -> list[Module]:
    word_bits, pages = sum(control.columns.values()), []
    _declare_labels(module, control, control.targets)
    for number, first in enumerate(range(0, len(control.rows), _PAGE_ROWS)):
        rows = control.rows[first : first + _PAGE_ROWS]
        summary = (
            f"Steps {first} to {rows[-1].number} of the control table. Synthesis keeps the module, "
            "so that each column is one six-input LUT: left to itself, it takes half as many again."
        )
        page = Module(f"control_page{number}", summary, KEPT)
        page.input("row_i", _PAGE_ROW_BITS)
        page.constant("STEP_W", control.step_width)
        _declare_word(page, control)
        page.output("word_o", word_bits, "word")
        step = joined(f"{control.step_width - _PAGE_ROW_BITS}'d{number}", "row_i")
        _add_table(page, control, rows, step)
        word = module.signal(f"page{number}", word_bits)
        module.instantiate(page, f"u_{word}", row_i=f"step[{_PAGE_ROW_BITS - 1}:0]", word_o=word)
        pages.append(page)
    module.instance(
        "pick",
        "u_word",
        {"W": word_bits, "COUNT": len(pages)},
        words_i=joined(*(f"page{number}" for number in reversed(range(len(pages))))),
        index_i=f"step[STEP_W-1:{_PAGE_ROW_BITS}]",
        word_o="word",
    )
    return pages


def _add_sequencer(module: Module, control: Control, checks: FaultChecks) -> None:
    plan = control.plan
    sizes = {"STEP_W": "STEP_W", "COUNT_W": control.count_width}
    module.instance(
        "sequencer",
        "u_sequencer",
        sizes | {"RESET_STEP": "WIPE_0" if plan.cleanup else "START_0", "CHECKED": checks.enabled},
        *("clk_i", "rst_i", "start_i", module.output("running_o")),
        extra_cycles_i="word.extra_cycles",
        jump_i="jump",
        target_i="target",
        step_o="step_q",
        mismatch_o=checks.watch("step"),
    )
    module.comment(
        "Yosys would merge step_q into the table as a ROM's address register, and so duplicate the "
        "logic that feeds it. This kept module hides the register."
    )
    module.instance("lut_edge", "u_edge_step", {"W": "STEP_W"}, d_i="step_q", d_o="step")

    # `asked_i` is the operation as a request starts, and `operation_i` the same from then on.
    is_curve = by_number("curve_i", bits(plan.curve_count))
    asked, running = Selector("asked_i", is_curve), Selector("operation_i", is_curve)
    loop_start = running.choose(control.loop_steps) if control.loop_steps else "START_0"
    jumps = ["word.program_ends", "(word.round_ends && !last_round_i)"]
    target = f"word.round_ends ? {loop_start} : START_0"
    if plan.cleanup:
        jumps.insert(0, "word.wipe_ends")
        target = f"word.program_ends ? WIPE_0\n    : {target}"
        module.output("wipe_key_o", value="word.wipe")
    if len(plan.entries) > 1:
        jumps.insert(0, "!running_o")
        target = f"!running_o ? {asked.choose(control.first_steps)}\n    : {target}"
    module.signal("jump", value=any_of(*jumps))
    module.signal("target", "STEP_W", target)
    module.output("advance_o", value="word.advance")
    module.output("ends_o", value="word.offer")
    if plan.curve_count > 1:
        module.input("curve_i", bits(plan.curve_count))
    if asked.reads_operation:
        module.input("asked_i", CODE_BITS)
    if running.reads_operation:
        module.input("operation_i", CODE_BITS)


def _add_word_register(module: Module, control: Control, checks: FaultChecks) -> None:
    module.inputs(*(f"{condition}_i" for condition in control.conditions))
    module.signal("rests", value="rst_i || !(start_i || running_o)")
    for field, width in control.fields.items():
        toggles = [f"({c}_i ? word.{field}_on_{c} : '0)" for c in control.conditions_on(field)]
        module.signal(f"{field}_d", width, " ^ ".join([f"word.{field}", *toggles]))
        module.output(f"{field}_o", width)
    if checks.enabled:
        module.comment(
            "A wrong address can give a wrong point of the curve, which passes all tests."
        )
    checks.shadowed_register(
        "fields",
        sum(control.fields.values()),
        q=joined(*(f"{field}_o" for field in control.fields)),
        d=joined(*(f"{field}_d" for field in control.fields)),
        clear="rests",
        depends_on_key=True,
    )
