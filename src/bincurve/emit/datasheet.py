"""The folder's datasheet."""

from collections.abc import Iterator

from bincurve._version import VERSION
from bincurve.algebra.curve import Curve
from bincurve.algebra.field import prime_factors
from bincurve.arch.options import OPTIONS, spell
from bincurve.emit import verilog
from bincurve.emit.control import labelled
from bincurve.emit.spec import Spec
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES
from bincurve.program.program import Program, duration

_STRONG_ORDER_BITS = 224  # the least for 112-bit security, by NIST SP 800-57


def weaknesses(curve: Curve) -> Iterator[str]:
    if prime_factors(curve.m) != [curve.m]:
        yield f"m = {curve.m} is composite, which may open the curve to Weil descent."
    if curve.n.bit_length() < _STRONG_ORDER_BITS:
        yield (
            f"The group is small: m = {curve.m} and a {curve.n.bit_length()}-bit n give at most "
            f"{curve.n.bit_length() // 2} bits of security, where 112 is the usual minimum."
        )
    if any(pow(base, curve.n - 1, curve.n) != 1 for base in (2, 3, 5, 7) if base < curve.n):
        yield "n is not prime, so a key is only as safe as n's largest prime factor."


def cycle_table(program: Program, curve: int | None) -> Iterator[tuple[str, str, str]]:
    """Cycles, label and work of each step. The loop's cycles are those of its first pass."""
    cycle = 1
    for label, step in labelled(program, curve):
        if label.endswith("FINISH_0"):
            cycle = program.cycles - duration(program.epilogue)
        span = f"{cycle}-{cycle + step.repeat - 1}" if step.repeat > 1 else f"{cycle}"
        yield span, label, step.note
        cycle += step.repeat


def datasheet(spec: Spec) -> str:
    return verilog.render(
        "datasheet.md",
        spec=spec,
        name=spec.name,
        version=VERSION,
        regmap=regmap,
        bus=BUSES[spec.bus] if spec.bus else None,
        weaknesses=weaknesses,
        cycle_table=cycle_table,
        options=[(name, spell(v), OPTIONS[name].meaning) for name, v in spec.options.items()],
    )
