"""The folder's datasheet."""

from bincurve._version import VERSION
from bincurve.algebra.weaknesses import weaknesses
from bincurve.catalogue.options import OPTIONS, spell
from bincurve.catalogue.presets import PRESETS
from bincurve.emit.spec import Spec
from bincurve.emit.waveforms import waveform
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES
from bincurve.interface.packets import LAYOUTS, words_in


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
        waveform=waveform(spec.bus) if spec.bus else None,
        core=spec.core,
        layouts=LAYOUTS,
        words=words_in(spec.m),
        request=spec.request,
        summary=PRESETS[spec.request.preset].summary,
        options=[(name, spell(v), OPTIONS[name].meaning) for name, v in spec.options.items()],
    )
