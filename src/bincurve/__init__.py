"""Generates verified hardware for elliptic-curve point multiplication over GF(2^m).

Only the names in `__all__` are public; every submodule is private.
"""

from bincurve._version import VERSION as _VERSION
from bincurve.algebra.curve import Curve
from bincurve.design import Design
from bincurve.errors import BincurveError
from bincurve.formats.curves import curve
from bincurve.simulation.core import simulate

__all__ = ["BincurveError", "Curve", "Design", "curve", "simulate"]
__version__ = _VERSION
