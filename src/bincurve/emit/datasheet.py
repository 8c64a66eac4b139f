"""The folder's datasheet."""

from collections.abc import Iterator

from bincurve._version import VERSION
from bincurve.algebra.curve import Curve
from bincurve.algebra.domain import Domain
from bincurve.algebra.field import prime_factors
from bincurve.catalogue.options import OPTIONS, spell
from bincurve.catalogue.presets import PRESETS
from bincurve.catalogue.space import estimated_area
from bincurve.emit.spec import Spec
from bincurve.emit.waveforms import waveform
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES

_STRONG_ORDER_BITS = 224  # the least for 112-bit security, by NIST SP 800-57


def weaknesses(curve: Curve) -> Iterator[str]:
    if prime_factors(curve.m) != [curve.m]:
        yield f"m = {curve.m} is composite, which may open the curve to Weil descent."
    if curve.n.bit_length() < _STRONG_ORDER_BITS:
        yield (
            f"The group is small: m = {curve.m} and a {curve.n.bit_length()}-bit n give at most "
            f"{curve.n.bit_length() // 2} bits of security, where 112 is the usual minimum."
        )
    if not Domain.of(curve).n_is_prime:
        yield "n is not prime, so a key is only as safe as n's largest prime factor."


def datasheet(spec: Spec) -> str:
    return verilog.render(
        __package__,
        "datasheet.md",
        spec=spec,
        name=spec.name,
        version=VERSION,
        regmap=regmap,
        bus=BUSES[spec.bus] if spec.bus else None,
        weaknesses=weaknesses,
        hides_length=all(map(spec.core.key_offset, range(len(spec.curves)))),
        estimate=int(float(f"{estimated_area(spec.core):.2g}")),
        waveform=waveform(spec.bus) if spec.bus else None,
        core=spec.core,
        request=spec.request,
        summary=PRESETS[spec.request.preset].summary,
        options=[(name, spell(v), OPTIONS[name].meaning) for name, v in spec.options.items()],
    )
