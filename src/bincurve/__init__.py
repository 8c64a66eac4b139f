"""Generates verified hardware for elliptic-curve cryptography over GF(2^m).

Only the names in `__all__` are public; every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bincurve._version import VERSION as _VERSION

if TYPE_CHECKING:
    from bincurve.algebra.curve import Curve
    from bincurve.design import Design
    from bincurve.errors import BincurveError
    from bincurve.formats.curves import curve
    from bincurve.host.connection import connect
    from bincurve.simulation.core import simulate

__all__ = ["BincurveError", "Curve", "Design", "connect", "curve", "simulate"]
__version__ = _VERSION

# Each is imported when it is first used, so that the command is ready for Ctrl-C at once.
_HOMES = {
    "BincurveError": "errors",
    "Curve": "algebra.curve",
    "Design": "design",
    "connect": "host.connection",
    "curve": "formats.curves",
    "simulate": "simulation.core",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
